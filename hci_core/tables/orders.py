"""The order of familiar levels, so that nobody has to type it and nothing guesses it from the alphabet."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hci_core.tables.marks import yes_or_no
from hci_core.tables.numbers import unit_key
from hci_core.tables.text import text_key

_MIDDLE = "medium/med/mid/middle/moderate/average/normal"
# Steps run from low to high; "/" joins words for the same step.
_ORDERS = [
    f"none/no/zero, negligible/minimal, very low/vlow, low, medium low, {_MIDDLE}, medium high, high, "
    "very high/vhigh, extreme/critical",
    f"none, tiny/very small, small/little, {_MIDDLE}, large/big, very large/very big/extra large, huge",
    "terrible/awful, very poor/very bad, poor/bad, below average, fair/average/ok/okay/medium/moderate/neutral, "
    "above average, good, very good/vgood, great, excellent, outstanding/exceptional",
    "unacceptable/unacc/unsatisfactory/insufficient, poor, acceptable/acc/satisfactory/sufficient/adequate, good, "
    "very good/vgood, excellent, outstanding",
    "strongly disagree, disagree, somewhat disagree/slightly disagree, neutral/undecided/neither agree nor disagree, "
    "somewhat agree/slightly agree, agree, strongly agree",
    "very dissatisfied/very unsatisfied, dissatisfied/unsatisfied, neutral, satisfied, very satisfied",
    "very unlikely, unlikely, possible/neutral, likely, very likely, almost certain, certain",
    "never, rarely/seldom, occasionally, sometimes, often/frequently, very often/usually, always",
    "none, mild/minor/slight, moderate, major/serious, severe, critical/catastrophic",
    f"very weak, weak, {_MIDDLE}, strong, very strong",
    f"very slow, slow, {_MIDDLE}, fast, very fast",
    f"very short, short, {_MIDDLE}, long, very long",
    f"very cheap, cheap, {_MIDDLE}, expensive, very expensive",
    f"very easy, easy, {_MIDDLE}, hard/difficult, very hard/very difficult",
    f"light, {_MIDDLE}, heavy",
    "negative, neutral, positive",
    "no, partly/partial/partially/maybe, yes",
    "none, partial/some, full/complete/all",
    "fail/failed, pass/passed, merit, distinction",
    "rejected/reject/declined/denied, accepted/accept/approved",
    "beginner/novice/basic, intermediate, advanced, expert",
    "bronze, silver, gold, platinum",
    "xxs, xs, s, m, l, xl, xxl, xxxl",
    "zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve",
    "--, -, 0/o, +, ++, +++",
    "très faible, faible/bas, moyen/moyenne, élevé/élevée/fort/haut, très élevé/très élevée",
    "sehr niedrig, niedrig/gering, mittel, hoch, sehr hoch",
    "muy bajo, bajo/baja, medio/media, alto/alta, muy alto",
]
_STEPS = [{word: n for n, step in enumerate(order.split(", ")) for word in step.split("/")} for order in _ORDERS]
_FIGURE = r"[$€£]?(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?) ?((?!to\b|or\b|and\b|more|plus)[a-z%$€£]+|)"
_FIGURES = re.compile(r"([1-9][0-9]{0,2}(?:[.,' ][0-9]{3})+(?![0-9])|[0-9]+(?:[.,][0-9]+)?)")
_BELOW = r"<=?|≤|under|below|less than|up to|fewer than"
_ABOVE = r">=?|≥|over|above|more than|at least"
_BAND = re.compile(
    rf"(?:({_BELOW})|({_ABOVE}))? ?{_FIGURE}(?: ?(?:-|to) ?{_FIGURE})?"
    r" ?(?:((?:or|and) (?:less|fewer|under|below))|(\+|plus|(?:or |and )?(?:more|over|above|up|older)))?(?: ([a-z]+))?"
)


def familiar_order(levels: Sequence[str]) -> list[str] | None:
    """The levels from low to high, or None unless they are known words, or bands of numbers in any language."""
    return known_order(levels) or _adjoining_order(levels)


def known_order(levels: Sequence[str]) -> list[str] | None:
    """The levels from low to high, or None unless they are distinct steps of one order that is known."""
    keys = [text_key(level) for level in levels]
    if len(keys) < 2:
        return None
    words = [re.sub(r"(?<=[a-z])[-_](?=[a-z])", " ", key) for key in keys]
    answers = yes_or_no(keys)
    rankings: list[Sequence] = [[steps[w] for w in words] for steps in _STEPS if steps.keys() >= set(words)]
    rankings += [[answers[key] == "yes" for key in keys] if answers else [], _bands(keys)]
    for ranks in rankings:
        if len(set(ranks)) == len(keys):
            return [level for _, level in sorted(zip(ranks, levels, strict=True))]
    return None


def _adjoining_order(levels: Sequence[str]) -> list[str] | None:
    """Bands such as "From 20 to 29" and "From 30 to 39", whatever their words, with an open band at either end."""
    parts = {level: _FIGURES.split(text_key(level)) for level in levels}
    ends = {level: [_figure(text) for text in found[1::2]] for level, found in parts.items()}
    closed = sorted((level for level in levels if len(ends[level]) == 2), key=lambda level: ends[level])
    if not closed or len({tuple(map(unit_key, map(str.strip, parts[level][::2]))) for level in closed}) > 1:
        return None
    unit = set(map(unit_key, re.findall(r"[^\W\d]+", parts[closed[0]][-1])))
    open_ended = [
        level
        for level in levels
        if len(ends[level]) == 1 and unit <= set(map(unit_key, re.findall(r"[^\W\d]+", text_key(level))))
    ]
    first = [level for level in open_ended if ends[level][0] <= ends[closed[0]][0]]
    last = [level for level in open_ended if ends[level][0] >= ends[closed[-1]][1]]
    order = first + closed + last
    if sorted(order) != sorted(levels) or len(order) < 2 or len(first) > 1 or len(last) > 1:
        return None
    rising = all(ends[level][0] < ends[level][1] for level in closed)
    steps = [ends[after][0] - ends[before][-1] for before, after in pairwise(order)]
    # A band may be missing from the table, but mere names with two numbers hardly ever adjoin.
    return order if rising and min(steps) >= 0 and 2 * sum(step <= 1 for step in steps) >= len(steps) else None


def _figure(text: str) -> float:
    return float(re.sub(r"(?<!^0)[.,' ](?=[0-9]{3}(?![0-9]))", "", text).replace(",", "."))


def _bands(keys: list[str]) -> list[tuple[float, float]]:
    """The ends of bands such as "<5", "5-9" and "10+"; nothing if they overlap or their units differ."""
    bands, units = [], set()
    for key in keys:
        match = _BAND.fullmatch(key)
        if match:
            below, above, start, unit, end, end_unit, or_less, or_more, last_unit = match.groups()
            low, high = float(start.replace(",", "")), float((end or start).replace(",", ""))
            bands.append((-float("inf") if below or or_less else low, float("inf") if above or or_more else high))
            units.add(unit_key(end_unit or unit or last_unit or "") if low or high else "")
            units.add(unit_key(unit))
        elif key in ("more", "none"):
            bands.append((float("inf"),) * 2 if key == "more" else (-float("inf"),) * 2)
        else:
            return []
    ends = [end for band in sorted(bands) for end in band]
    return bands if ends == sorted(ends) and len(units - {"", "st", "nd", "rd"}) <= 1 else []
