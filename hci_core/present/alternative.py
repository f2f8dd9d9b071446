"""One alternative's score in words, and on the cards of the tree. Every text is plain and unescaped."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hci_core.estimators.base import HCIModel
from hci_core.estimators.ranks import TIE
from hci_core.explain.breakdown import POINTS, Breakdown, Units, apportion, balance
from hci_core.explain.ranking import Alternative, predictions_of
from hci_core.explain.results import nearest_levels
from hci_core.hierarchy import Task
from hci_core.present import style
from hci_core.present.chances import chances_sentence, rival_chances_sentence
from hci_core.present.tree import Card
from hci_core.tables.text import cell_text, listed

REFERENCE_NAMES = {"typical": "Typical", "worst": "Worst possible", "best": "Best possible"}
_NEUTRAL_NAMES = {"typical": "Typical", "worst": "Lowest possible", "best": "Highest possible"}


def is_neutral(model: HCIModel) -> bool:
    """Whether a high score is neither good nor bad, as for a risk. Nothing is then a strength or an improvement."""
    return model.hierarchy_.target.better == "neither"


def reference_name(model: HCIModel, against: str | Alternative) -> str:
    if isinstance(against, Alternative):
        return against.name
    return (_NEUTRAL_NAMES if is_neutral(model) else REFERENCE_NAMES)[against]


def target_name(model: HCIModel) -> str:
    target = model.hierarchy_.target
    return target.label or (target.column or "target").replace("_", " ")


def value_text(model: HCIModel, criterion: str, value: Any) -> str:
    """A number that someone typed is shown whole; one that came out of a calculation is rounded."""
    if isinstance(value, pd.Timestamp):
        return f"{value.day} {value:%b %Y}"
    is_short = isinstance(value, float) and float(f"{value:.6g}") == value
    return style.value(value, model.hierarchy_.criteria[criterion].unit, digits=6 if is_short else 4)


def values_apart(model: HCIModel, criterion: str, *values: Any) -> list[str]:
    """As `value_text`, with as many more digits as it takes for those that differ to read differently."""
    texts, unit = [value_text(model, criterion, value) for value in values], model.hierarchy_.criteria[criterion].unit
    for digits in range(5, 18):
        if len(set(texts)) == len(set(values)):
            break
        texts = [
            f"{value_text(model, criterion, value)} {value:%H:%M:%S}".removesuffix(":00")
            if isinstance(value, pd.Timestamp)
            else style.value(value, unit, digits=digits)
            for value in values
        ]
    return texts


def amount(figure: float, units: Units = POINTS, *, signed: bool = False, unit: bool = False) -> str:
    """A figure that is already in `units`, with their fixed number of decimals so that columns of them add up."""
    figure = round(float(figure), units.decimals)
    plus = "+" if signed and figure > 0 else ""
    sign = "−" if figure < 0 else plus
    text = f"{abs(figure):,.{units.decimals}f}"
    if text in ("0.0", "100.0") and not units.of_target:
        text = text.removesuffix(".0")
    if unit and not units.of_target:
        return f"{sign}{text} points"
    return sign + (style.value(1, units.unit).replace("1", text, 1) if unit else text)


def part_text(part: float, units: Units = POINTS, *, unit: bool = False) -> str:
    """A contribution that is already in `units`: '+12.0', '+12.0 points', '−$350' or '+8.2%'."""
    if units.in_percent:
        return amount(part, replace(units, decimals=units.part_decimals(part)), signed=True) + "%"
    return amount(part, units, signed=True, unit=unit)


def score_text(score: float) -> str:
    return amount(100 * score)


def rank_text(alternative: Alternative) -> str:
    """'3rd of 406', 'joint 1st of 1,728', or 'with no rank'."""
    if alternative.rank is None:
        return "with no rank"
    return f"{'joint ' if alternative.tied else ''}{ordinal(alternative.rank)} of {alternative.among:,}"


def exclusion(alternative: Alternative) -> str:
    """'Birch is excluded: ISO 27001 is no, but must be yes.', or "" if it meets the requirements."""
    return f"{alternative.name} is excluded: {alternative.excluded}." if alternative.unmet else ""


def ordinal(rank: int) -> str:
    suffix = "th" if rank % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    return f"{rank:,}{suffix}"


def empty_text(model: HCIModel, criterion: str) -> str:
    """What an empty cell counts as: 'typical', 'worst', a value, or 'a utility of 12, learned from 340 such rows'."""
    if rows := model.learned_empties_.get(criterion):
        utility = style.points(model.network_.utility(criterion).empty.item())
        return f"a utility of {utility}, learned from {style.count(rows, 'such row')}"
    settings = model.hierarchy_.criteria[criterion]
    said = settings.if_empty_among(model.scales_[criterion].levels)
    if said == "skip":
        return "the weighted mean of the rest of its group"
    return "typical" if said == "learned" else settings.missing


def predicted_text(model: HCIModel, score: float) -> str | None:
    """The class, or the number in the target's units; None where the score is all that the model predicts."""
    if units := Units.target(model):
        return amount(units.level(score), units, unit=True)
    if model.kind not in (Task.CLASSIFICATION, Task.REGRESSION):
        return None
    levels = nearest_levels(model, scores := np.array([score]))
    return cell_text((predictions_of(model, scores) if levels is None else levels)[0])


def prediction_text(alternative: Alternative) -> str | None:
    return predicted_text(alternative.model, alternative.score)


def outcome(alternative: Alternative) -> str:
    """'Verdict: predicted good, actually very good.', then any chances. For a stated model, that it is one."""
    model, predicted = alternative.model, prediction_text(alternative)
    if model.kind == Task.STATED:
        return "This score is stated, not learned: it follows the hierarchy's weights."
    parts = [f"predicted {predicted}"] if predicted else []
    if alternative.actual is not None:
        actual = style.value(alternative.actual, model.hierarchy_.target.unit)
        parts.append(f"actually {actual}" if predicted else f"{actual} in the table")
    return (
        f"{target_name(model)}: {', '.join(parts)}. {chances_sentence(model, alternative.score)}".strip()
        if parts
        else ""
    )


def outcomes(alternative: Alternative, rival: Alternative) -> str:
    """'Verdict: predicted good against acceptable.'"""
    own, other = prediction_text(alternative), prediction_text(rival)
    if own is None:
        return ""
    model, against = alternative.model, "for both" if own == other else f"against {other}"
    chances = rival_chances_sentence(model, alternative.score, rival.score)
    return f"{target_name(model)}: predicted {own} {against}. {chances}".strip()


def named_values(alternative: Alternative, criteria: list[str], *, most: int = 2) -> str:
    """'Safety (high) and Seats (4)'."""
    model = alternative.model
    named = [(model.hierarchy_.label(c), value_text(model, c, alternative.values[c])) for c in criteria[:most]]
    return listed([style.with_figure(*pair) for pair in named])


def headline(explained: Breakdown) -> str:
    """Where the alternative stands and chiefly why; against a rival, who is ahead and on what."""
    if explained.rival is not None:
        excluded = map(exclusion, (explained.alternative, explained.rival))
        return " ".join(filter(None, [*excluded, _against_rival(explained, explained.rival)]))
    alternative, neutral = explained.alternative, is_neutral(explained.model)
    if len(alternative.unknown) == len(alternative.values):
        return (
            f"{alternative.name} has no value in any criterion, so it has no rank, and its score says nothing about it."
        )
    lean = -1 if explained.gap < 0 else 1
    most = {lean: 2, -lean: 1}  # The side that prevails gets a second reason.
    ups, downs = (named_values(alternative, explained.notable(sign), most=most[sign]) for sign in (1, -1))
    subject = f"{exclusion(alternative)} It" if alternative.unmet else alternative.name
    standing = f"{subject} scores {score_text(alternative.score)} out of 100, {rank_text(alternative)}."
    if explained.against == "worst":
        why = ups and f"It owes most to {ups}."
    elif explained.against == "best":
        why = downs and f"{'It is lowered most by' if neutral else 'It loses most on'} {downs}."
    else:
        up, down = ("raised by", "lowered by") if neutral else ("lifted by", "held back by")
        reasons = [f"{verb} {names}" for verb, names in ((up, ups), (down, downs)) if names]
        why = f"It is {', but '.join(reasons[::lean])}." if reasons else "Nothing sets it far from a typical one."
    return f"{standing} {why}".strip()


def _against_rival(explained: Breakdown, rival: Alternative) -> str:
    sign, label = -1 if explained.gap < 0 else 1, explained.model.hierarchy_.label
    first, second = (explained.alternative, rival) if sign > 0 else (rival, explained.alternative)
    ahead, behind = (listed([*map(label, explained.notable(side)[:2])]) for side in (sign, -sign))
    gap = abs(explained.ledger().parts[explained.model.hierarchy_.root])
    if abs(explained.gap) <= TIE:
        standing = f"{first.name} and {second.name} both score {score_text(first.score)}."
    else:
        margin = amount(gap, unit=True) if gap else "less than 0.1 points"
        standing = f"{first.name} scores {margin} above {second.name}{ahead and f', mainly through {ahead}'}."
    if dominance := explained.dominance():
        winner = (explained.alternative if dominance > 0 else rival).name
        good = "high" if is_neutral(explained.model) else "good"
        known = " as empty cells are counted" if first.unknown or second.unknown else ""
        return f"{standing} {winner} is at least as {good} on every criterion{known}."
    return f"{standing} {second.name} is ahead on {behind}." if behind else standing


def strengths_and_weaknesses(explained: Breakdown, units: Units = POINTS) -> dict[str, list[str]]:
    """Lines such as 'Safety (high): +12.0 points' under their headings. A heading with no line is left out."""
    headings = ("Strengths", "Weaknesses")
    if is_neutral(explained.model) or explained.against != "typical":
        headings = ("Raises the score", "Lowers the score")
    parts = explained.ledger(units).parts
    found = {
        heading: [
            f"{named_values(explained.alternative, [name])}: {_about(explained, name)}"
            + part_text(parts[name], units, unit=True)
            for name in explained.notable(sign)
        ]
        for heading, sign in zip(headings, (1, -1), strict=True)
    }
    return {heading: lines for heading, lines in found.items() if lines}


def balance_sentence(alternative: Alternative, group: str) -> str:
    """A group's score as a weighted average, less a penalty, plus a credit, in figures that add up."""
    hierarchy, split = alternative.model.hierarchy_, balance(alternative, group)
    units = Units(decimals=_decimals(alternative.model, group))
    total = units.level(alternative.scores[group])
    parts = apportion(100 * np.array([split.average, -split.penalty, split.credit]), total, units.decimals)
    average, penalty, credit = (amount(abs(part), units) for part in parts)
    start = f"{hierarchy.label(group)} scores {amount(total, units)}"
    if not parts[1] and not parts[2]:
        return f"{start}, the weighted average of its parts."
    less = f", less {penalty} for imbalance (parts that count only together)" if parts[1] else ""
    plus = f", plus {credit} for compensation (one part stands in for another)" if parts[2] else ""
    return f"{start}: a weighted average of {average}{less}{plus}."


def criterion_sentence(explained: Breakdown, criterion: str, units: Units = POINTS) -> str:
    """A value, its score on the curve, and what that contributes."""
    alternative, part = explained.alternative, explained.ledger(units).parts[criterion]
    own, other = (style.points(scores[criterion]) for scores in (alternative.scores, explained.reference_scores))
    effect = f"contributes {_about(explained, criterion)}{part_text(part, units, unit=True)}"
    effect += f" to the predicted {target_name(explained.model)}" if units.in_percent else ""
    where = "" if criterion in alternative.unknown else " on its curve"
    return (
        f"{named_values(alternative, [criterion])} scores {own}{where}, against {other} "
        f"for {_reference(explained)}. That {effect if part else 'makes no difference here'}."
    )


def rank_range_sentence(low: int, high: int, refits: int) -> str:
    span = f"is {low:,}" if low == high else f"lies between {low:,} and {high:,}"
    return f"In nine out of ten of {refits} refits on resampled data, its rank {span}."


def wins_sentence(explained: Breakdown, share: float, refits: int) -> str:
    """`share` is how often the alternative scores above its rival."""
    return f"{explained.alternative.name} is ahead in {style.percent(share)} of {refits} refits on resampled data."


def legend(explained: Breakdown, units: Units = POINTS) -> str:
    """How to read the cards."""
    what = f"effect on {target_name(explained.model)}" if units.of_target else "points added"
    ledger = explained.ledger(units)
    start = amount(ledger.start, units, unit=units.of_target)
    text = f"Scores out of 100. ▲▼ {what} against {_reference(explained)} ({start})."
    if ledger.floor:
        return f"{text} A prediction is never below 0, which accounts for {part_text(ledger.floor, units, unit=True)}."
    return f"{text} The percentages multiply." if units.in_percent else text


def percent_sentence(explained: Breakdown) -> str:
    """From the reference's prediction to the alternative's. Empty unless the target is on a logarithmic scale."""
    units = Units.usual(explained.model)
    if not units.in_percent:
        return ""
    ledger = explained.ledger(units)
    start, end = (amount(level, units, unit=True) for level in (ledger.start, ledger.end))
    whole = part_text(ledger.parts[explained.model.hierarchy_.root], units)
    return f"From {start} for {_reference(explained)}, the effects multiply to {whole}, which gives {end}."


def _reference(explained: Breakdown) -> str:
    name = reference_name(explained.model, explained.against)
    return name if explained.rival else f"the {name.lower()} alternative"


def cards(explained: Breakdown, units: Units = POINTS) -> dict[str, Card]:
    """For `tree_html`: each node's score and contribution and each criterion's value, beside a rival's if any."""
    model, parts, rival = explained.model, explained.ledger(units).parts, explained.rival
    shown = [one for one in (explained.alternative, rival) if one]
    found = {}
    for node, score in explained.alternative.scores.items():
        written = score_text if _decimals(model, node) else style.points
        if node in model.scales_:
            note = " vs ".join(dict.fromkeys(values_apart(model, node, *(one.values[node] for one in shown))))
        else:
            note = f"vs {written(rival.scores[node])}" if rival else ""
        found[node] = Card(
            figure=written(score),
            note=note,
            bar=score,
            rival_bar=rival.scores[node] if rival else None,
            change=parts[node] and explained.contributions[node] if units.in_percent else parts[node] / units.slope,
            change_text=_about(explained, node) + (part_text(parts[node], units) if parts[node] else "±0"),
        )
    return found


def _decimals(model: HCIModel, node: str) -> int:
    """Only the overall score needs a decimal: contributions add up to it, and it decides the ranks."""
    return POINTS.decimals if node == model.hierarchy_.root else 0


def _about(explained: Breakdown, node: str) -> str:
    return "≈" if node in explained.estimated else ""
