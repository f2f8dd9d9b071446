"""A letter holds its own alternative's scores and reasons, and nothing of the others'."""

import io
import re
import warnings

import pandas as pd
import pytest

from hci_core import DataWarning, Hierarchy, InputError, stated_model
from hci_core.cli import main
from hci_core.explain.ranking import Ranking
from hci_core.present.letter import letter_html
from tests.present.specimens import KINDS
from tests.present.test_board_report import read
from tests.present.test_report import ranking_of

# The others' values are the ends of the ranges, the typical value and the one that fills an empty cell.
TREE = """
# Quince was late.
tree: {Bid: [Price, {Quality: [Design, Finish, Weeks]}]}
criteria:
  Price: {shape: decreasing}
  Design: {shape: increasing, range: [0, 10]}
  Finish: {levels: [quilted, zincked, plain, xylene], missing: zincked}
  Weeks: {shape: decreasing, range: [3137, 8971], missing: "5813"}
groups: {Bid: {weights: {Price: 1, Quality: 1}}}
require: {Safe: yes}
id: Bidder
evaluator: Judge
"""
MARKS = """Bidder,Judge,Price,Design,Finish,Weeks,Safe
Alder,Jocasta,50000,6,plain,9000,yes
Alder,Kwabena,50000,8,plain,9000,yes
Birch,Jocasta,,5,,,yes
Birch,Kwabena,,5,,,no
Quince,Jocasta,13579,9.137,quilted,3137,yes
Zelkova,Jocasta,46813,2.719,zincked,5813,no
Zelkova,Kwabena,46813,2.719,zincked,5813,no
Xylosma,Kwabena,97531,3.571,xylene,8971,yes
"""
SECRETS = {
    "Alder": "alder 50000 9000",
    "Birch": "birch",
    "Quince": "quince 13579 9.137 quilted 3137",
    "Zelkova": "zelkova 46813 2.719 zincked 5813",
    "Xylosma": "xylosma 97531 3.571 xylene 8971",
    "nobody's": "jocasta kwabena sealed",
}
TABLE = pd.read_csv(io.StringIO(MARKS))
MODEL = stated_model(Hierarchy.from_yaml(TREE), TABLE)
RANKING = Ranking(MODEL, TABLE)


def shown_in(letter):
    """Whose names or values are anywhere in the file, with or without a comma for thousands."""
    content = letter.casefold().replace(",", "")
    return {owner for owner, secrets in SECRETS.items() if any(secret in content for secret in secrets.split())}


@pytest.mark.parametrize("against", ["typical", "worst", "best"])
def test_a_letter_shows_only_its_own_alternative_and_any_rival(against):
    for position, name in enumerate(RANKING.names):
        assert shown_in(letter_html(RANKING, position, against=against)) == {name}
        rival = (position + 2) % len(RANKING)
        assert shown_in(letter_html(RANKING, position, rival, against=against)) == {name, RANKING.names.iloc[rival]}


def test_the_commands_letter_is_as_discreet_and_its_report_is_not(tmp_path, capsys):
    data, model, page = (tmp_path / name for name in ("sealed.csv", "sealed.json", "out.html"))
    data.write_text(MARKS)
    MODEL.save(model)

    def written(*flags):
        assert main(["report", str(model), str(data), "-o", str(page), *flags]) == 0
        return page.read_text("utf-8")

    assert shown_in(written("--only", "Birch")) == {"Birch"}
    assert shown_in(written("--only", "Alder", "--against-row", "Quince")) == {"Alder", "Quince"}
    assert shown_in(read(written())) == set(SECRETS)
    with pytest.raises(SystemExit):
        written("--against-row", "Quince")
    assert "with --only" in capsys.readouterr().err


def test_the_points_are_weight_times_score_and_the_excluded_are_told_why():
    price = (97531 - 50000) / (97531 - 13579)
    text = read(letter_html(RANKING, 0))
    assert f"Price 50,000 {100 * price:.1f} 50% {50 * price:.1f} {50 - 50 * price:.1f}" in text
    assert "Design 7 70.0 16.67% 11.7 5.0" in text and "Weeks (9000) is above the scale" in text
    assert "Birch is excluded: Safe is no according to an evaluator, but must be yes." in read(letter_html(RANKING, 1))


def test_an_unseen_level_or_an_empty_row_is_not_told_what_stands_in():
    rows = pd.DataFrame({"Bidder": ["Fir", "Gum"], "Judge": "Jocasta", "Finish": ["oiled", None], "Design": [5, None]})
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        ranking = Ranking(MODEL, pd.concat([TABLE, rows]))
    fir, gum = (letter_html(ranking, position) for position in (5, 6))
    assert not shown_in(fir + gum)
    assert "Gum is excluded: Safe is empty" in gum and "<table" not in gum
    with pytest.raises(InputError, match="nothing to compare"):
        letter_html(ranking, 0, 6)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_gives_a_letter_whose_text_stays_text(kind):
    ranking = ranking_of(kind)
    letter = letter_html(ranking, 4, 0)
    assert f"scores {100 * ranking.scores[4]:.1f} out of 100" in read(letter)
    assert "<script" not in letter and "<b>" not in letter
    assert not re.search(r"\b(nan|None|inf|actually)\b", read(letter))
    assert ("Points missed" in letter) == (kind != "risk")


def test_a_letter_is_headed_by_the_top_group_only_if_that_has_been_named():
    assert "Bid: scores and reasons" in read(letter_html(RANKING, 0))
    table = pd.DataFrame({"Price": [1, 2]})
    tree = Hierarchy.from_yaml("tree: {Overall: [Price]}\ncriteria: {Price: {shape: decreasing}}")
    assert "Scores and reasons ·" in read(letter_html(Ranking(stated_model(tree, table), table), 0))
