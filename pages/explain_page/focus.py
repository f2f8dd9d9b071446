"""Which alternative and node the page is about. The URL holds both, so a link or a refresh comes back to them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from hci_core.errors import InputError
from hci_core.explain.moves import Moves, Step, criterion_moves, steps
from hci_core.explain.ranking import Alternative, Ranking
from hci_core.present.rankings import marks, opening, ranking_table
from hci_core.present.style import count
from hci_core.projects.runs import OpenRun
from pages.common.controls import bound, with_values
from pages.common.shown import ranking_of
from pages.common.text import caption, notice

MOST_LISTED = 2000  # A longer list makes the browser slow; the others are found by searching.
_SCORE = st.column_config.ProgressColumn(min_value=0, max_value=100, format="%.1f", color="blue", width=130)


class Focus:
    def __init__(self, opened: OpenRun) -> None:
        self.opened, self.model, self.hierarchy = opened, opened.model, opened.model.hierarchy_
        self.ranking = ranking_of(opened)
        name, node = _recalled("alternative"), _recalled("node")
        try:
            position = self.ranking.find(name) if name else opening(self.ranking)
        except InputError as error:
            position = self.ranking.order[0]
            notice(f"{error} The first in the ranking is shown instead.", "warning")
        self.alternative = self.ranking.alternative(position)
        self.position = int(position)
        self.node: str = node if node and node in self.hierarchy.nodes else self.hierarchy.root
        self.choose(self.position)
        self.select(self.node)

    def choose(self, position: int) -> None:
        _remember("alternative", self.ranking.names.iloc[position])

    def select(self, node: str) -> None:
        _remember("node", node)

    def key(self, name: str) -> str:
        """For a widget whose value means nothing for another alternative or run."""
        return f"{name}_{self.opened.id}_{self.position}"

    @cached_property
    def criterion_moves(self) -> dict[str, Moves]:
        return self.opened.cached("criterion_moves", lambda: criterion_moves(self.ranking))

    @cached_property
    def steps(self) -> list[Step]:
        return [step for moves in self.criterion_moves.values() for step in steps(self.alternative, moves)]

    def rival(self, label: str) -> Alternative:
        """Draw the choice of a rival. It starts as the nearest one ranked higher or, for the leader, lower."""
        ranking, kept = self.ranking, f"rival_of_run_{self.opened.id}"
        position = st.session_state.get(kept, self.position)
        if position == self.position:
            position = ranking.neighbour(self.position)
        picker(ranking, position, label, "rival", lambda row: st.session_state.update({kept: row}), skip=self.position)
        return ranking.alternative(position)


def _recalled(name: str) -> str | None:
    """A page switch clears the URL, so the session keeps a copy."""
    return st.query_params.get(name) or st.session_state.get(f"explained_{name}")


def _remember(name: str, value: str) -> None:
    st.session_state[f"explained_{name}"] = value
    if st.query_params.get(name) != value:
        st.query_params[name] = value


def picker(
    ranking: Ranking, position: int, label: str, key: str, choose: Callable[[int], None], *, skip: int | None = None
) -> None:
    """A list to type into, best first, and beside it the ranking as a table that searches every row."""
    rows = ranking.order[:MOST_LISTED]
    rows = rows[rows != skip] if position in rows else np.append(position, rows[rows != skip])
    names, ranks = ranking.names.iloc[rows], ranking.ranks[rows]
    texts = [
        (f"{rank:,}. " if rank else "") + (f"{name} ({mark})" if mark else name)
        for rank, name, mark in zip(ranks, names, marks(ranking, rows), strict=True)
    ]
    by_text = dict(zip(texts, rows.tolist(), strict=True))
    now = texts[rows.tolist().index(position)]
    chosen = bound(key, now, lambda text: choose(by_text[text]))
    st.selectbox(label, texts, label_visibility="collapsed", width=340, **chosen)
    opener = st.popover("Ranking", icon=":material/search:", key=f"{key}_ranking", on_change="rerun")
    if opener.open:
        with opener, st.container(width=680):
            _searchable(ranking, key, choose)


def _searchable(ranking: Ranking, key: str, choose: Callable[[int], None]) -> None:
    text = st.text_input("Search", key=f"{key}_search", placeholder="Search by name", label_visibility="collapsed")
    found = ranking.search(text)
    if not len(found):
        caption("No alternative has that in its name.")
        return

    def pick(row: int) -> None:
        choose(int(found[row]))
        st.session_state[f"{key}_ranking"] = False

    show_ranking(ranking_table(ranking, found[:MOST_LISTED]), key=f"{key}_table", pick=pick)
    shown = f"The first {MOST_LISTED:,} of " if len(found) > MOST_LISTED else ""
    caption(f"{shown}{count(len(found), 'alternative')}. Click one to choose it.")


def show_ranking(table: pd.DataFrame, *, key: str, pick: Callable[[int], None] | None = None, rows: int = 9) -> None:
    """`pick` gets the row that was clicked."""

    def clicked(state: Any) -> None:
        if pick and (cells := state.selection.cells):
            pick(cells[0][0])

    options: dict[str, Any] = {"on_select": with_values(clicked, key), "selection_mode": "single-cell"} if pick else {}
    columns = {"Score": _SCORE, "Rank": st.column_config.NumberColumn(format="localized", width=60, pinned=True)}
    height = 38 + 35 * min(len(table), rows)
    st.dataframe(table, key=key, hide_index=True, column_config=columns, height=height, **options)
