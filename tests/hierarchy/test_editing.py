import random
import re
from dataclasses import replace

import pytest

from hci_core.errors import HierarchyError
from hci_core.hierarchy import MAX_CRITERIA, Hierarchy, Rule, Target, editing
from hci_core.hierarchy.editing import rewriting
from tests.hierarchy.samples import CAR, ODD_NAMES, random_text

read = Hierarchy.from_yaml


def notes(text):
    return sorted(re.findall(r"# note \d+\.", text))


def random_edit(rng, text):
    """A random edit's result, and whether it did what was asked."""
    old = read(text)
    leaf, group, node = (rng.choice(list(names)) for names in (old.criteria, old.groups, old.nodes[1:]))
    fresh = rng.choice([name for name in ODD_NAMES if name not in old.nodes])
    label = rng.choice([None, fresh])
    levels = rng.choice([None, tuple(rng.sample(ODD_NAMES, 3))])
    weights = rng.choice([None, {child: rng.randint(1, 5) for child in old.children(group)}])
    shape = rng.choice(["auto", "increasing", "valley"])
    edits = [
        (
            lambda: editing.set_criterion(text, leaf, label=label, levels=levels, shape=shape, unit=None),
            lambda new: (
                new.criteria
                == {
                    **old.criteria,
                    leaf: replace(old.criteria[leaf], label=label, levels=levels, shape=shape, unit=None),
                }
            ),
        ),
        (
            lambda: editing.set_group(text, group, weights=weights, synergy=None, label=label),
            lambda new: new.groups[group] == replace(old.groups[group], weights=weights, synergy=(), label=label),
        ),
        (lambda: editing.set_target(text, column="z", unit=label), lambda new: new.target == Target("z", unit=label)),
        (lambda: editing.set_target(text, column=None), lambda new: new.target == Target()),
        (lambda: editing.set_split_by(text, label), lambda new: new == replace(old, split_by=label)),
        (lambda: editing.set_id(text, None), lambda new: new == replace(old, id=None)),
        (lambda: editing.make_group(text, fresh, [node, leaf]), lambda new: fresh in new.path(node)[:-1]),
        (lambda: editing.add_criterion(text, fresh, group=group), lambda new: new.parent(fresh) == group),
        (lambda: editing.rename(text, node, fresh), lambda new: new.nodes.index(fresh) == old.nodes.index(node)),
        (lambda: editing.replace_tree(text, old.flat()), lambda new: new.flat() == old.flat() and len(new.groups) == 1),
    ]
    if node not in old.path(group):
        edits.append((lambda: editing.move(text, node, group), lambda new: new.children(group)[-1] == node))
    if group != old.root:
        edits.append((lambda: editing.dissolve(text, group), lambda new: {*old.nodes} - {*new.nodes} == {group}))
    if len(old.criteria) > 1:
        edits.append((lambda: editing.drop_criterion(text, leaf), lambda new: {*old.criteria} - {*new.nodes} == {leaf}))
    edit, holds = rng.choice(edits)
    result = edit()
    return result, holds(read(result))


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_do_what_is_asked_in_place_and_keep_every_comment(seed, monkeypatch):
    monkeypatch.setattr(rewriting, "rewrite_afresh", lambda *_: pytest.fail("The layout was given up."))
    rng = random.Random(seed)
    text = original = random_text(rng)
    for _ in range(5):
        text, done = random_edit(rng, text)
        assert done
        assert notes(text) == notes(original)


@pytest.mark.parametrize(
    ("edit", "before", "after"),
    [
        (lambda t: editing.set_criterion(t, "boot", shape="peak"), "increasing  # litres", "peak  # litres"),
        (lambda t: editing.set_criterion(t, "boot", shape=None), "shape: increasing  # litres", "# litres"),
        (lambda t: editing.set_criterion(t, "boot", unit="l"), "700]\n", "700]\n    unit: l\n"),
        (lambda t: editing.set_criterion(t, "buying", label=None), " label: Purchase price,", ""),
        (lambda t: editing.set_criterion(t, "doors", points=[(2, 0), (5, 1)]), " 4: 0.9,", ""),
        (lambda t: editing.write_shapes(t, {"upkeep": "valley"}), "groups:", "  upkeep: {shape: valley}\ngroups:"),
        (lambda t: editing.set_group(t, "Technical", synergy=[Rule("safety", "Comfort")]), ", 0.2]]", "]]"),
        (lambda t: editing.set_target(t, better="lower"), "good]}", "good], better: lower}"),
        (lambda t: editing.set_id(t, "no"), "id: model", 'id: "no"'),
        (lambda t: editing.rename(t, "Comfort", "Room"), "Comfort", "Room"),
        (lambda t: editing.rename(t, "buying", "cost"), "buying", "cost"),
        (lambda t: editing.drop_criterion(t, "persons"), " persons,", ""),
    ],
)
def test_an_edit_changes_nothing_else_in_the_text(edit, before, after):
    assert edit(CAR) == CAR.replace(before, after)


def test_a_comment_moves_with_its_node():
    assert re.search(
        r"- Price: +# money\n.*buying\n.*upkeep\n +- safety +# crash", editing.move(CAR, "safety", "Price")
    )


def test_a_layout_that_cannot_be_spliced_is_written_afresh_with_its_comments():
    text = "# mine\n? tree\n: {Top: [a, b]}\n? id\n: who\n"
    edited = editing.set_id(editing.add_criterion(text, "c"), "name")
    assert read(edited) == read("tree: {Top: [a, b, c]}\nid: name")
    assert "# mine" in edited


WEIGHTED = "tree: {Top: [a, b, c]}\ngroups: {Top: {weights: {a: 1, b: 3, c: 6}, synergy: [[a, b], [b, c]]}}"


def test_grouping_carries_weights_and_rules_and_dissolving_brings_them_back():
    text = editing.make_group(WEIGHTED, "G", ["b", "a"])
    top, made = read(text).groups.values()
    assert (top.weights, top.synergy) == ({"G": 4, "c": 6}, ())
    assert (made.weights, made.synergy) == ({"a": 1, "b": 3}, (Rule("a", "b"),))
    top = read(editing.dissolve(text, "G")).groups["Top"]
    assert (top.weights, top.synergy) == ({"a": 1, "b": 3, "c": 6}, (Rule("a", "b"),))


def test_a_newcomer_to_a_weighted_group_gets_the_mean_weight():
    assert read(editing.add_criterion(WEIGHTED, "d")).groups["Top"].weights["d"] == pytest.approx(10 / 3, abs=1e-3)


def test_a_group_left_empty_goes():
    assert "Price" not in editing.drop_criterion(editing.move(CAR, "buying", "Car"), "upkeep")


def test_a_column_that_becomes_the_target_leaves_the_tree():
    hierarchy = read(editing.set_target(CAR, column="boot"))
    assert hierarchy.target == Target("boot")
    assert "boot" not in hierarchy.nodes


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda t: editing.move(t, "Technical", "Comfort"), "inside itself"),
        (lambda t: editing.move(t, "boot", "safety"), "is a criterion"),
        (lambda t: editing.dissolve(t, "Car"), "must stay"),
        (lambda t: editing.make_group(t, "boot", ["doors"]), "already in the tree"),
        (lambda t: editing.make_group(t, "G", ["dors"]), 'Did you mean "doors"'),
        (lambda t: editing.rename(t, "Price", " "), "empty"),
        (lambda t: editing.add_criterion(t, "verdict"), "is the target"),
        (lambda t: editing.set_criterion(t, "boot", range=(7, 1)), "smaller number"),
        (lambda t: editing.set_criterion(t, "boot", points=[(1, 0), (1, 1), (2, 1)]), "same value"),
        (lambda t: editing.set_group(t, "Technical", aggregator="weighted-sum"), "no interactions"),
    ],
)
def test_an_impossible_edit_is_refused_with_its_cause(edit, cause):
    with pytest.raises(HierarchyError, match=cause):
        edit(CAR)


def test_the_starter_file_holds_what_the_table_suggested():
    text = editing.starter_text(
        ["name", "no", "size", "y"],
        target="y",
        id="name",
        directions={"no": "decreasing"},
        levels={"size": ["S", "L"], "y": ["bad", "good"]},
        units={"no": "€"},
        weights={"no": 2, "size": 1},
    )
    assert read(text) == read(
        "tree: {Overall: [no, size]}\ncriteria: {no: {shape: decreasing, unit: €}, size: {levels: [S, L]}}\n"
        "groups: {Overall: {weights: {no: 2, size: 1}}}\ntarget: {column: y, levels: [bad, good]}\nid: name"
    )


def test_the_starter_file_of_a_very_wide_table_is_valid_and_says_what_it_left_out():
    text = editing.starter_text([f"c{i}" for i in range(MAX_CRITERIA + 7)])
    assert len(read(text).criteria) == MAX_CRITERIA
    assert "criteria: 7" in text
