"""What headers and the rows around them say: names, units, directions and weights."""

import re

from hci_core.tables.dates import is_date
from hci_core.tables.marks import EMPTY_AMONG_NUMBERS
from hci_core.tables.numbers import is_number, parse_number
from hci_core.tables.text import text_key

_UP = r"max|maximi[sz]e|maximi[sz]ation|benefit|beneficial|profit|increasing|(?:higher|more)(?: is)? better|[+↑▲]"
_DOWN = r"min|minimi[sz]e|minimi[sz]ation|cost|non-? ?beneficial|decreasing|(?:lower|less)(?: is)? better|[-↓▼]"
_UP_IN_SHORT = r"b|up|high(?:er)?|more|asc|pos(?:itive?)?|m[aá](?:x|ks)\w*|[↗⬆]"
_DOWN_IN_SHORT = r"c|nb|down|low(?:er)?|less|desc|neg(?:ative?)?|m[ií]ni\w*|mín|non-? ?benefit|0|[↘⬇]"
_ROW_LABELS = {
    "weights": r"(?:criteri(?:a|on) )?(?:weight(?:s|ing|age)?|importance)(?: ?\(.*\))?|poids|gewicht(?:ung|e)?|pesos?"
    r"|wag[ai]|wj",
    "directions": r"(?:criteri(?:a|on) )?(?:types?|directions?)|impacts?|objectives?|goal|sense?|optimi[sz]ation"
    r"|min ?/ ?max|max ?/ ?min|benefit ?/ ?cost|cost ?/ ?benefit",
    "units": r"units?|unités?|einheit(?:en)?|unidad(?:es)?",
    "totals": r"(?:grand |sub-?)?totals?|totaux|sum|summe|gesamt|average|avg|mean|median|min(?:imum)?|max(?:imum)?"
    r"|count|std\.? ?(?:dev)?|standard deviation",
}
_UNIT_WORDS = (
    "mm cm m km in ft mi miles g kg mg t lb lbs oz l ml cc s ms ns sec min mins minutes h hr hrs hours days weeks "
    "months years yr yrs w kw mw wh kwh mwh gwh mah v hp nm mph kph mpg rpm kb mb gb tb hz mhz ghz db ha eur usd gbp "
    "chf jpy pln pcs points pts stars m2 m3 sqm sqft"
)
_UNIT = re.compile(rf"(?:{_UNIT_WORDS.replace(' ', '|')})|.{{0,6}}[%€$£¥°²³].{{0,6}}|\w{{1,4}}/\w[\w ]{{0,6}}", re.I)
_BRACKETED = re.compile(r"(.*?) ?[(\[]([^()\[\]]{1,30})[)\]]")
_TIME_WORDS = re.compile(r"time|durat|delay|wait|commut|travel|walk|temps|dur[ée]e|zeit|dauer", re.I)
_NAME_WORDS = re.compile(
    r"\b(?:names?|id|alternatives?|options?|models?|products?|items?|suppliers?|vendors?|candidates?|country|company"
    r"|title|label|nom|nombre|nome|nazwa|naam)\b"
)


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def is_word(cell: str) -> bool:
    """Whether a cell is something else than a number, a date or a mark for empty."""
    return text_key(cell) not in EMPTY_AMONG_NUMBERS and not is_value(cell)


def names_alternatives(header: str) -> bool:
    return bool(_NAME_WORDS.search(text_key(header).replace("_", " ")))


def row_label(cell: str) -> str | None:
    """What a row with this first cell holds: "weights", "directions", "units" or "totals"."""
    key = text_key(cell).rstrip(": ")
    return next((role for role, words in _ROW_LABELS.items() if re.fullmatch(words, key)), None)


def direction(cell: str, *, numeric: bool = False) -> str | None:
    """The direction that a cell such as "max" or "cost" states; with `numeric`, also 1 and -1."""
    key = text_key(cell).strip("()[].")
    if re.fullmatch(_UP, key) or (numeric and parse_number(key)[0] == 1):
        return "increasing"
    return "decreasing" if re.fullmatch(_DOWN, key) or (numeric and parse_number(key)[0] == -1) else None


def stated_direction(cell: str) -> str | None:
    """As `direction`, in a row that is known to hold directions, where initials and figures are safe to read."""
    key = text_key(cell).strip("()[].")
    if re.fullmatch(_UP_IN_SHORT, key):
        return "increasing"
    return "decreasing" if re.fullmatch(_DOWN_IN_SHORT, key) else direction(cell, numeric=True)


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell.strip("()[]")))


def header_hints(names: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The directions and units in headers such as "price (min)" and "weight [kg]"."""
    directions, units = {}, {}
    for name in names:
        rest = name
        while match := _BRACKETED.fullmatch(rest):
            rest, hint = match.groups()
            minutes = text_key(hint) == "min" and _TIME_WORDS.search(rest) and not _has_max(names)
            if not minutes and (stated := direction(hint)):
                directions[name] = stated
            elif is_unit(hint):
                units[name] = hint
        if name[-1] in "↑↓▲▼":
            directions[name] = direction(name[-1]) or ""
    # "Temperature (min)" beside "Temperature (max)" are two measurements, and no directions.
    stems = [text_key(re.split(r"[(\[]", name)[0]) for name in directions]
    return {
        name: way for (name, way), stem in zip(directions.items(), stems, strict=True) if stems.count(stem) == 1
    }, units


def _has_max(names: list[str]) -> bool:
    return any(re.search(r"[(\[]max[)\]]", name, re.I) for name in names)
