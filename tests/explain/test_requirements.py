"""Knock-outs: a failing alternative keeps its score, has its reason, and takes no rank."""

import numpy as np
import pandas as pd
import pytest

from hci_core import DataError, DataWarning, Hierarchy, HierarchyError, robustness, stated_model
from hci_core.analysis.movement import Movement
from hci_core.estimators.checks import check_table
from hci_core.explain.advice import Goal, advise
from hci_core.explain.breakdown import breakdown
from hci_core.explain.moves import Change, criterion_moves, steps
from hci_core.explain.ranking import Ranking
from hci_core.explain.tradeoffs import offsets
from hci_core.present.alternative import headline, ordinal
from hci_core.present.changes import advice_sentence
from hci_core.present.movement import movement_caption, movement_sentence
from hci_core.present.rankings import marks, new_file_sentence, row_notes

TREE = """
tree: {Bid: [Price, Fit, Support]}
criteria:
  Price: {shape: decreasing, range: [700, 1400], unit: k€, codes: [-9]}
  Fit: {shape: increasing, range: [0, 10]}
  Support: {levels: [none, e-mail, on site]}
id: Name
"""
BIDS = pd.DataFrame(
    {
        "Name": ["A", "B", "C", "D", "E"],
        "Price": [980, 740, 1300, 1320.5, -9],
        "Fit": [6, 9, 7, 10, 5],
        "Support": ["e-mail", "on site", "none", "On Site", None],
        "ISO": ["Yes", "no", "Y", "TRUE", None],
        "Flag": [True, False, True, True, False],
        "Dummy": [1, 0, 1, np.nan, 1],
        "Sent": pd.to_datetime(["2024-03-01 09:00", "2024-03-31 23:30", "2024-04-01 00:00", None, "2023-01-01 00:00"]),
        "Record": ["good", "poor", "excellent", "fair", "good"],
        "Region": ["north", "south", "east", "north", "west"],
    }
)


def tree(require):
    return Hierarchy.from_yaml(f"{TREE}require: {{{require}}}")


def ranking(require, table=BIDS):
    return Ranking(stated_model(tree(require), BIDS), table)


@pytest.mark.parametrize(
    ("require", "passing"),
    [
        ("ISO: yes", "ACD"),
        ("iso: true", "ACD"),
        ("ISO: 1", "ACD"),
        ("Flag: yes", "ACD"),
        ("Dummy: yes", "ACE"),
        ("Dummy: 0", "B"),
        ("Region: [North, west]", "ADE"),
        ("Price: {at_most: 1300}", "ABC"),
        ("price: {at_least: 980, at_most: 1300}", "AC"),
        ("Price: [980.0, 7.4e2]", "AB"),
        ("Dummy: {at_least: 1}", "ACE"),
        ("Support: {at_least: e-mail}", "ABD"),
        ("Support: {at_most: e-mail}", "AC"),
        ("Record: {at_least: good}", "ACE"),
        ("Record: {at_least: very good}", "C"),
        ("Sent: {at_most: 2024-03-31}", "ABE"),
        ("Sent: {at_least: 2024-03-01, at_most: '2024-03-31 12:00'}", "A"),
        ("ISO: yes, Price: {at_most: 1300}", "AC"),
    ],
)
def test_only_those_who_pass_are_ranked_and_all_keep_their_scores(require, passing):
    check_table(tree(require), BIDS)
    found, free = stated_model(tree(require), BIDS).ranking(BIDS), ranking("")
    passes = BIDS["Name"].isin(list(passing))
    assert found["score"].tolist() == free.scores.tolist()
    assert found["excluded"].isna().tolist() == passes.tolist()
    assert found["rank"].astype(float).equals(found["score"].where(passes).rank(ascending=False, method="min"))


def test_the_reason_names_the_value_and_what_it_must_be():
    found = ranking("ISO: yes, Price: {at_most: 1300}")
    assert found.excluded.tolist() == [
        "",
        "ISO is no, but must be yes",
        "",
        "Price is 1320.5 k€, but must be at most 1300 k€",
        "ISO is empty, but must be yes; Price is empty, but must be at most 1300 k€",
    ]
    assert found.names[found.order].tolist() == ["A", "C", "B", "D", "E"]


@pytest.mark.parametrize(
    ("require", "words"),
    [
        ("IS0: yes", 'Did you mean "ISO"'),
        ("Price: <= 1300", "at_most"),
        ("Price: {at_most: 1300 k€}", "plain number"),
        ("Fit: {at_least: 8, at_most: 3}", "Swap"),
        ("Support: on-site", 'Did you mean "on site"'),
        ("Region: {at_least: north}", "no known order"),
        ("Sent: {at_least: 2024}", "is no number"),
        ("Sent: {at_least: 31/03/2024}", "2024-01-31"),
        ("Dummy: {at_least: 2024-01-01}", "is no date"),
    ],
)
def test_a_requirement_that_cannot_be_applied_is_refused_at_its_line(require, words):
    with pytest.raises(HierarchyError, match=words) as caught:
        check_table(tree(require), BIDS)
    assert caught.value.line == 8


def test_at_most_on_levels_listed_from_high_to_low_is_not_guessed():
    text = "tree: {All: [Risk]}\ncriteria: {Risk: {levels: [high, medium, low]}}\nrequire: {Risk: {at_most: medium}}"
    with pytest.raises(HierarchyError, match="two ways"):
        check_table(Hierarchy.from_yaml(text), pd.DataFrame({"Risk": ["low", "high"]}))


def test_a_new_file_must_have_the_required_column():
    with pytest.raises(DataError, match='no column "ISO", which must be yes'):
        ranking("ISO: yes", BIDS.drop(columns="ISO"))


def test_a_value_that_nobody_has_and_nobody_passing_are_said():
    assert ranking("Region: [north, centre], ISO: yes").screening.notes == []
    assert ranking("Region: [north, suoth]").screening.notes == [
        'No alternative has suoth in "Region". Did you mean "south"?'
    ]
    nobody = ranking("Region: nort")
    assert not nobody.ranked.any()
    assert "none is ranked" in nobody.screening.notes[0] and 'Did you mean "north"' in nobody.screening.notes[1]


def test_a_changed_value_can_meet_or_break_a_requirement_but_not_one_on_another_column():
    found = ranking("ISO: yes, Price: {at_most: 1300}")

    def with_price(position, price):
        return found.imagine(found.alternative(position).values | {"Price": price}, "it", instead_of=position)

    assert (with_price(3, 1300).rank, with_price(3, 1300).among) == (1, 3)
    assert (with_price(0, 1301).rank, list(with_price(0, 1301).unmet)) == (None, ["Price"])
    assert (with_price(1, 700).rank, list(with_price(1, 700).unmet)) == (None, ["ISO"])
    assert list(found.imagine({"Fit": 10}, "made up").unmet) == ["Price"]


def advised(found, name, score):
    one = found.alternative(found.find(name))
    advice = advise(found, criterion_moves(found), one, Goal.of_score(score))
    return advice, advice_sentence(one, advice, "get there")


def test_advice_starts_with_what_must_be_met():
    found = ranking("ISO: yes, Price: {at_most: 1299.5}")
    advice, sentence = advised(found, "D", 0.5)
    assert (advice.required, advice.changes) == ((Change("Price", 1320.5, 1299.5),), ())
    assert (advice.result.rank, advice.result.among) == (1, 2) and "That is enough" in sentence
    advice, sentence = advised(found, "B", 0.97)
    assert advice.reached and advice.required == () and advice.result.rank == 1
    assert sentence.startswith(
        "B must first meet a requirement: ISO is no, but must be yes. Then, to get there, change"
    )


def test_no_advice_step_or_offset_breaks_a_requirement():
    """An abnormally low price is refused, though the score would gain by it."""
    found = ranking("Price: {at_least: 955}, Support: [e-mail, none]")
    moves, one = criterion_moves(found), found.alternative(0)
    advice, _ = advised(found, "A", 1)
    assert not advice.reached and advice.result.values == {"Price": 955, "Fit": 10, "Support": "e-mail"}
    every = [step for criterion in moves.values() for step in steps(one, criterion)]
    every += [offset for step in every for offset in offsets(one, moves, step)]
    assert {change.criterion for change in every} == {"Price", "Fit", "Support"}
    assert all(found.imagine(one.values | {change.criterion: change.after}, "A").rank for change in every)


def test_the_sentences_say_who_is_excluded_and_never_that_it_has_no_values():
    found = ranking("ISO: yes, Price: {at_most: 1300}", BIDS[:4])
    out, rival = found.alternative(1), found.alternative(0)
    for sentence in (headline(breakdown(out)), headline(breakdown(rival, out)), row_notes(found)[0]):
        assert sentence.startswith("B is excluded: ISO is no, but must be yes.")
    assert marks(found, found.order) == ["", "", "excluded", "excluded"]
    assert "None meets the requirements" in new_file_sentence(Ranking(found.model, BIDS[1:2]), found)


def test_a_change_of_the_table_tells_the_excluded_from_those_who_left():
    before, after = (ranking("ISO: yes", BIDS[:4].assign(ISO=list(answers))) for answers in ("ynyy", "nyyy"))
    moved = Movement(before, after, np.arange(4))
    assert "1 now qualifies and 1 is newly excluded." in movement_sentence(moved)
    assert movement_caption(moved) == "Newly excluded: A."


def test_python_warns_where_nobody_passes():
    model = stated_model(Hierarchy.from_yaml(f"{TREE}require: {{Price: {{at_most: 1}}}}"), BIDS)
    for ask in (model.ranking, lambda table: robustness(model, table)):
        with pytest.warns(DataWarning, match="No alternative meets all the requirements"):
            assert ask(BIDS)["rank"].isna().all()


def test_a_late_bid_is_told_where_its_empty_cell_could_put_it():
    known = Ranking(stated_model(Hierarchy.from_yaml(TREE), BIDS), BIDS)
    late = pd.DataFrame({"Name": ["F"], "Price": [None], "Fit": [7], "Support": ["e-mail"]})
    best, worst = (
        known.join(Ranking(known.model, late.assign(Price=price)).alternative(0)).rank for price in (700, 1400)
    )
    said = new_file_sentence(Ranking(known.model, late), known)
    assert said.startswith("F scores") and said.endswith(f"anywhere from {ordinal(best)} to {ordinal(worst)}.")


@pytest.mark.parametrize(
    ("unit", "reason"),
    [
        ("£", "Price is £1,320,000, but must be at least -£20 and at most £1,250,000"),
        ("'%'", "Price is 1,320,000%, but must be at least -20% and at most 1,250,000%"),
    ],
)
def test_a_reason_writes_amounts_as_people_do(unit, reason):
    bids = pd.DataFrame({"Price": [1320000, 900000]})
    text = f"tree: {{Bid: [Price]}}\ncriteria: {{Price: {{shape: decreasing, unit: {unit}}}}}\n"
    model = stated_model(Hierarchy.from_yaml(text + "require: {Price: {at_least: -20, at_most: 1250000}}"), bids)
    assert model.ranking(bids)["excluded"][0] == reason
