"""The cards of a tree that has no model yet: only what its file states."""

from hci_core.hierarchy import RULE_KINDS, Criterion, Group, Hierarchy
from hci_core.present import style
from hci_core.present.tree import Card

_SHAPES = {
    "auto": "",
    "increasing": "higher is better",
    "decreasing": "lower is better",
    "peak": "best in between",
    "valley": "worst in between",
}


def stated_shares(group: Group) -> dict[str, float]:
    """The stated weights, rescaled to sum to 1."""
    weights = group.weights or {}
    return {child: weight / sum(weights.values()) for child, weight in weights.items()}


def stated_cards(hierarchy: Hierarchy) -> dict[str, Card]:
    notes = {name: _criterion_note(criterion) for name, criterion in hierarchy.criteria.items()}
    notes |= {name: _group_note(group) for name, group in hierarchy.groups.items()}
    weights = {child: share for group in hierarchy.groups.values() for child, share in stated_shares(group).items()}
    return {
        name: Card(style.percent(weights[name]), note, weights[name]) if name in weights else Card(note=note)
        for name, note in notes.items()
    }


def _criterion_note(criterion: Criterion) -> str:
    if criterion.points:
        return "fixed curve"
    if criterion.levels and criterion.shape in ("increasing", "decreasing"):
        return f"best: {criterion.levels[-1 if criterion.shape == 'increasing' else 0]}"
    return _SHAPES[criterion.shape]


def _group_note(group: Group) -> str:
    rules = sum(len(getattr(group, kind)) for kind in RULE_KINDS)
    parts = [
        "" if group.aggregator == "2-additive" else group.aggregator.replace("weighted-", "weighted "),
        style.count(rules, "rule") if rules else "",
    ]
    return ", ".join(filter(None, parts))
