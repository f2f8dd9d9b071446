"""The editions of the reader's guesses. Projects pin one, so that a better reader never moves their rows.

The first edition is the plain reader. A later one adds rules to it, at fixed stages. Whatever would give a file
other rows, columns or values must be such a rule, in an edition that has not been released yet.
"""

from collections.abc import Callable
from dataclasses import dataclass

from hci_core.tables import blocks, formatting, heads, odd_rows, quantities, summaries
from hci_core.tables.body import Body
from hci_core.tables.column import Column
from hci_core.tables.findings import Finding, Layout
from hci_core.tables.grid import Grid
from hci_core.tables.options import ReadOptions
from hci_core.tables.source import Source
from hci_core.tables.text import name_key, text_key


@dataclass(frozen=True)
class Edition:
    """The rules of each stage, in the order in which they apply."""

    on_source: tuple[Callable[[Source], None], ...] = ()
    before_header: tuple[Callable[[Grid, ReadOptions], dict[int, Finding]], ...] = ()
    against_transposing: tuple[Callable[[Grid, ReadOptions], bool], ...] = ()
    on_layout: tuple[Callable[[Source, Layout], None], ...] = ()
    on_body: tuple[Callable[[Body], dict[int, Finding]], ...] = ()
    column_key: Callable[[str], str] = text_key  # By which `types` and `formats` find their columns.
    before_typing: tuple[Callable[[Column], None], ...] = ()
    after_typing: tuple[Callable[[Column], None], ...] = ()


EDITIONS = {
    1: Edition(),
    2: Edition(
        on_source=(formatting.show_percents,),
        before_header=(heads.settings_above_header, heads.settings_below_words),
        against_transposing=(heads.is_upright,),
        on_layout=(formatting.fill_merged, heads.describe_second_header),
        on_body=(
            blocks.rows_without_values,
            blocks.rows_of_words,
            summaries.subtotals,
            blocks.later_blocks,
            summaries.summaries_at_ends,
            odd_rows.odd_ends,
            odd_rows.figures_among_levels,
            summaries.summaries_at_ends,  # Again, for a total that settings followed.
            summaries.mean_inside,
            blocks.loose_ends,
        ),
        column_key=name_key,
        before_typing=(
            quantities.exact_decimals,
            quantities.percent_cells,
            quantities.durations,
            quantities.zeros_in_front,
            quantities.grouped_thousands,
        ),
        after_typing=(quantities.ordered_categories, quantities.size_of_percentages),
    ),
}
