"""A letter for one alternative: its scores and reasons, with no name or value of any other but a chosen rival.

It is made from those two alone. It has no chart, range, typical value, list of levels or note on the table, since any
of these can be another's value: the cheapest bid is the end of a range, and the middle one is the typical.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hci_core.errors import InputError
from hci_core.explain.breakdown import NOTABLE, Breakdown, balance, breakdown
from hci_core.explain.doubted import doubted_reasons
from hci_core.explain.ranking import BEYOND, Alternative, Ranking
from hci_core.hierarchy import Task
from hci_core.hierarchy.tree import UNNAMED_ROOT
from hci_core.present import alternative as words
from hci_core.present import style
from hci_core.present.chances import chances_sentence
from hci_core.present.documents import SCORE, Row, TextTable, render
from hci_core.present.wholes import shown_importances
from hci_core.tables.text import listed

_EMPTY_AS = {
    "worst": "the value that scores lowest",
    "best": "the value that scores highest",
    "skip": "the weighted mean of the rest of its group",
}


def letter_html(ranking: Ranking, position: int, rival: int | None = None, *, against: str = "typical") -> str:
    """`against` chooses the reasons that the first sentence names. No figure is given against the typical."""
    model, one = ranking.model, _without_evaluators(ranking, position)
    other = None if rival is None else _without_evaluators(ranking, rival)
    if rival == position:
        raise InputError(f'"{one.name}" cannot be its own rival. Name another, or none.')
    if rival is not None and (blank := [row for row in (position, rival) if not ranking.has_values[row]]):
        name = ranking.names.iloc[blank[0]]
        raise InputError(f'"{name}" has no value in any criterion, so there is nothing to compare. Name no rival.')
    has_values, earned = ranking.has_values[position], breakdown(one, "worst")
    reasons, versus = breakdown(one, against), None if other is None else breakdown(one, other)
    subject = model.hierarchy_.label(model.hierarchy_.root)
    return render(
        "letter.html",
        title=one.name,
        subject="" if subject == UNNAMED_ROOT else subject,
        headline=words.headline(reasons),
        exclusion="" if has_values else words.exclusion(one),
        outcome=_outcome(one) if has_values else "",
        scores=_scores(earned) if has_values else None,
        key=_key(one, against, is_panel=ranking.panel is not None),
        balances=_balances(one),
        cautions=[*_doubts(reasons), *_cautions(one)] if has_values else [],
        versus=versus,
        comparison=versus and _comparison(versus),
        rival_lead=versus and _rival_lead(versus),
        rival_cautions=[*_doubts(versus), *_cautions(other)] if versus and other else [],
        is_estimated=bool(earned.estimated),
    )


def _without_evaluators(ranking: Ranking, position: int) -> Alternative:
    """A reason for exclusion may say whose mark failed."""
    one = ranking.alternative(position)
    for name in ranking.panel.evaluator_names if ranking.panel else ():
        named, nameless = f" according to {name}, but must", " according to an evaluator, but must"
        one = replace(one, unmet={column: why.replace(named, nameless) for column, why in one.unmet.items()})
    return one


def _outcome(one: Alternative) -> str:
    """The prediction, without what the table records as having happened."""
    if (predicted := words.prediction_text(one)) is None:
        return ""
    return f"{words.target_name(one.model)}: predicted {predicted}. {chances_sentence(one.model, one.score)}".strip()


def _value(one: Alternative, node: str) -> str:
    return words.value_text(one.model, node, one.values[node]) if node in one.values else ""


def _points(explained: Breakdown, sign: int = 1, *, signed: bool = False) -> Callable[[str], str]:
    parts = explained.ledger().parts
    return lambda node: "≈" * (node in explained.estimated) + words.amount(sign * parts[node], signed=signed)


def _by_node(one: Alternative, columns: Sequence[tuple[str, Callable[[str], str]]]) -> TextTable:
    """A row for each group and criterion, and last the whole."""
    tree = one.model.hierarchy_
    rows = [
        Row(
            [tree.label(node), *(cell(node) for _, cell in columns)],
            depth=max(len(tree.path(node)) - 2, 0),
            is_bold=node in tree.groups,
        )
        for node in (*tree.nodes[1:], tree.root)
    ]
    return TextTable(["Criterion", *(heading for heading, _ in columns)], rows, [0])


def _scores(earned: Breakdown) -> TextTable:
    one, weights = earned.alternative, shown_importances(earned.model)
    columns: list[tuple[str, Callable[[str], str]]] = [
        ("Value", lambda node: _value(one, node)),
        (SCORE, lambda node: words.score_text(one.scores[node])),
        ("Importance", lambda node: _weight(one, weights[node])),
        ("Points", _points(earned)),
    ]
    if not words.is_neutral(one.model):
        columns.append(("Points missed", _points(breakdown(one, "best"), -1)))
    return _by_node(one, columns)


def _weight(one: Alternative, share: float) -> str:
    """A stated one is given in full, so that its points can be checked by hand."""
    return f"{style.number(100 * share, digits=4)}%" if one.model.kind == Task.STATED else style.percent(share)


def _comparison(versus: Breakdown) -> TextTable:
    def side(one: Alternative) -> tuple[str, Callable[[str], str]]:
        return one.name, lambda node: _value(one, node) or f"score {words.score_text(one.scores[node])}"

    assert versus.rival is not None
    gaps = ("Difference in points", _points(versus, signed=True))
    return _by_node(versus.alternative, [side(versus.alternative), side(versus.rival), gaps])


def _rival_lead(versus: Breakdown) -> str:
    """The letter has opened with any exclusion of its own alternative."""
    return words.headline(replace(versus, alternative=replace(versus.alternative, unmet={})))


def _key(one: Alternative, against: str, *, is_panel: bool) -> list[str]:
    model = one.model
    source = "stated" if model.kind == Task.STATED else "learned from data"
    lines = [
        f"Each value gets a score from 0 to 100, and the scores combine by their importance, which is {source}.",
        f"The points are what each part adds to the overall score of {words.score_text(one.score)}.",
    ]
    if not words.is_neutral(model):
        lines.append("The points missed are what it lacks of the best possible.")
    if is_panel:
        lines.append("Where the evaluators' marks differ, their mean counts.")
    if against == "typical":
        lines.append("The reasons at the top compare it with a typical alternative.")
    return lines


def _balances(one: Alternative) -> list[str]:
    """Only of the groups whose score is not their weighted average."""
    splits = {group: balance(one, group) for group in one.model.hierarchy_.groups}
    uneven = [group for group, split in splits.items() if max(split.penalty, split.credit) >= NOTABLE]
    return [words.balance_sentence(one, group) for group in uneven]


def _doubts(explained: Breakdown) -> list[str]:
    """By the criteria's labels alone, since the check-up's own words quote values of the table."""
    if not (labels := [*map(explained.model.hierarchy_.label, doubted_reasons(explained))]):
        return []
    return [f"This rests partly on {listed(labels, most=len(labels))}, where the data leave the scoring in doubt."]


def _cautions(one: Alternative) -> list[str]:
    """Unlike Explain's, these never say which value stands in for a cell."""
    tree, lines = one.model.hierarchy_, []
    for name, flag in one.flags.items():
        cell, rule = words.named_values(one, [name]), tree.criteria[name].if_empty_among(one.model.scales_[name].levels)
        if flag in BEYOND:
            lines.append(f"{cell} is {flag} the scale, so it counts as the end of the scale.")
        elif flag == "unseen":
            lines.append(f"{cell} is no level that the model knows, so a standard score stands in.")
        else:
            worth = _EMPTY_AS.get(rule, "any empty cell of that criterion does")
            lines.append(f"{one.name} has no value for {tree.label(name)}. That counts as {worth}.")
    return lines if len(one.unknown) < len(one.values) else []
