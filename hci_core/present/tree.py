"""The tree as HTML that needs no script and no other file: cards from left to right, joined by lines."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files

from hci_core.hierarchy import Hierarchy
from hci_core.present import style

MOST_ROWS = 12  # What a 720-pixel screen shows at once. Larger trees start folded, and longer lists wrap into columns.
_MOST_ROOMY = 6  # With more criteria than this, each takes a single line where there is the width for it.
_MOST_AIRY = 8  # With more, a low screen has no room for air between them either.


@dataclass(frozen=True)
class Card:
    """What a node shows beside its label. Texts are shown literally.

    `figure` is the main number and `note` a small line under the label. `bar` is from 0 to 1, as is `rival_bar`, a
    second alternative's. `change` is signed and gets an arrow; it reads as points out of 100 unless `change_text` is
    given, which should then carry the sign.
    """

    figure: str = ""
    note: str = ""
    bar: float | None = None
    rival_bar: float | None = None
    change: float | None = None
    change_text: str = ""


def tree_html(
    hierarchy: Hierarchy,
    cards: Mapping[str, Card] | None = None,
    *,
    selected: str | None = None,
    clickable: bool = False,
) -> str:
    """The drawing with its styles. A card's `data-node` is its index in `nodes`; `clickable` makes it a button."""
    drawing = _Drawing(hierarchy, cards or {}, selected, clickable)
    columns = max(len(hierarchy.path(name)) for name in hierarchy.criteria)
    size = len(hierarchy.criteria)
    classes = "hci-tree"
    if size > _MOST_ROOMY:
        classes += " hci-dense"
    if size > _MOST_AIRY:
        classes += " hci-tight"
    return (
        f'<style>{_css()}</style><div class="{classes}" style="--columns:{columns}">'
        f'<ul aria-label="Tree of criteria">{drawing.branch(hierarchy.root)}</ul></div>'
    )


def open_groups(hierarchy: Hierarchy, selected: str | None = None) -> set[str]:
    """The groups that start unfolded: as many whole levels as fit on a screen, and the path to the selected node."""
    opened = {hierarchy.root}
    rows = list(hierarchy.children(hierarchy.root))
    while level := [name for name in rows if name in hierarchy.groups]:
        rows = [child for name in rows for child in hierarchy.children(name) or [name]]
        if len(rows) > MOST_ROWS:
            break
        opened.update(level)
    if selected is not None and selected in hierarchy.nodes:
        opened.update(name for name in hierarchy.path(selected) if name in hierarchy.groups)
    return opened


@cache
def _css() -> str:
    colours = {
        "primary": style.PRIMARY,
        "rival": style.SECONDARY,
        "up": style.POSITIVE,
        "down": style.NEGATIVE,
        "neutral": style.NEUTRAL,
        "focus": style.HIGHLIGHT,
    }
    variables = "".join(f"--{name}:{colour};" for name, colour in colours.items())
    sheet = files("hci_core.present").joinpath("tree.css").read_text(encoding="utf-8")
    return f".hci-tree{{{variables}font-family:var(--st-font,{style.FONT})}}\n{sheet}"


class _Drawing:
    def __init__(self, hierarchy: Hierarchy, cards: Mapping[str, Card], selected: str | None, clickable: bool) -> None:
        self.hierarchy = hierarchy
        self.cards = cards
        self.selected = selected
        self.clickable = clickable
        self.index = {name: position for position, name in enumerate(hierarchy.nodes)}
        self.opened = open_groups(hierarchy, selected)

    def branch(self, name: str) -> str:
        children = self.hierarchy.children(name)
        if not children:
            return f"<li>{self._card(name)}</li>"
        wraps = len(children) > MOST_ROWS and all(child in self.hierarchy.criteria for child in children)
        start = '<ul class="hci-many">' if wraps else "<ul>"
        return f"<li>{self._card(name)}{self._fold(name)}{start}{''.join(map(self.branch, children))}</ul></li>"

    def _fold(self, name: str) -> str:
        """A checkbox, since it folds without a script and can be reached by keyboard."""
        if name == self.hierarchy.root:
            return ""
        size = len(self.hierarchy.leaves(name))
        label = escape(f"Show the {style.count(size, 'criterion', 'criteria')} of {self.hierarchy.label(name)}")
        checked = " checked" if name in self.opened else ""
        return (
            f'<label class="hci-fold" title="Fold or unfold"><input type="checkbox" aria-label="{label}" '
            f'data-fold="{self.index[name]}"{checked}><span aria-hidden="true" data-size="{size}"></span></label>'
        )

    def _card(self, name: str) -> str:
        card, label = self.cards.get(name, Card()), self.hierarchy.label(name)
        kind = "hci-group" if name in self.hierarchy.groups else "hci-criterion"
        tooltip = escape("\n".join(filter(None, [label, card.note])))
        attributes = f'class="hci-card {kind}" title="{tooltip}" data-node="{self.index[name]}"'
        if name == self.selected:
            attributes += ' aria-current="true"'
        first = _span("hci-row", _span("hci-name", escape(label)) + _span("hci-figure", escape(card.figure)))
        second = _span("hci-row", _span("hci-note", escape(card.note)) + _change(card))
        inside = (
            _span("hci-face", first + second) + _bar("hci-bar", card.bar) + _bar("hci-bar hci-rival", card.rival_bar)
        )
        if self.clickable:
            return f'<button type="button" {attributes}>{inside}</button>'
        return f"<div {attributes}>{inside}</div>"


def _span(classes: str, inside: str) -> str:
    return f'<span class="{classes}">{inside}</span>' if inside else ""


def _change(card: Card) -> str:
    if card.change is None or math.isnan(card.change):
        return ""
    text = card.change_text or style.points(card.change, decimals=1, signed=True)
    digits = [char for char in text if char.isdigit()]
    if card.change == 0 or set(digits) == {"0"}:  # No arrow for what reads as nothing.
        return _span("hci-change", escape(text))
    direction, arrow = ("hci-up", "▲") if card.change > 0 else ("hci-down", "▼")
    return _span(f"hci-change {direction}", f'<i aria-hidden="true">{arrow}</i>{escape(text)}')


def _bar(classes: str, share: float | None) -> str:
    if share is None or math.isnan(share):
        return ""
    return _span(classes, f'<span style="width:{min(max(share, 0), 1):.1%}"></span>')
