"""The editions of the reader's guesses. Projects pin one, so that a better reader never moves their rows.

The first edition is the plain reader. A later one adds rules to it, at fixed stages. Whatever would give a file
other rows, columns or values must be such a rule, in an edition that has not been released yet.
"""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from hci_core.tables import blocks, formatting, heads, odd_rows, quantities, sideways, summaries, weight_rows
from hci_core.tables.body import Body
from hci_core.tables.column import Column
from hci_core.tables.findings import Finding, Layout
from hci_core.tables.grid import Grid
from hci_core.tables.notes import Suggestions
from hci_core.tables.options import ReadOptions
from hci_core.tables.source import Source
from hci_core.tables.suggestions import counter_as_names
from hci_core.tables.text import name_key, text_key


@dataclass(frozen=True)
class Edition:
    """The rules of each stage, in the order in which they apply."""

    on_source: tuple[Callable[[Source], None], ...] = ()
    before_header: tuple[Callable[[Grid, ReadOptions], dict[int, Finding]], ...] = ()
    against_transposing: tuple[Callable[[Grid, ReadOptions], bool], ...] = ()
    on_layout: tuple[Callable[[Source, Layout], None], ...] = ()
    on_body: tuple[Callable[[Body], dict[int, Finding]], ...] = ()
    for_transposing: tuple[Callable[[Layout], str], ...] = ()  # Each gives a sentence for a warning, or "".
    column_key: Callable[[str], str] = text_key  # By which `types` and `formats` find their columns.
    before_typing: tuple[Callable[[Column], None], ...] = ()
    after_typing: tuple[Callable[[Column], None], ...] = ()
    on_suggestions: tuple[Callable[[pd.DataFrame, Suggestions], None], ...] = ()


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
            weight_rows.labelled_rows,
            weight_rows.weights_behind_totals,
            summaries.summaries_at_ends,  # Again, for a total that settings followed.
            summaries.totals_past_odd_rows,
            summaries.extremes_at_ends,
            summaries.mean_inside,
            weight_rows.unlike_names,
            weight_rows.weights_beside_directions,
            blocks.loose_ends,
            summaries.summaries_at_ends,  # And again, for one that a doubted row had put out of true.
        ),
        for_transposing=(sideways.criteria_in_rows,),
        column_key=name_key,
        before_typing=(
            quantities.exact_decimals,
            quantities.percent_cells,
            quantities.durations,
            quantities.zeros_in_front,
            quantities.grouped_thousands,
        ),
        after_typing=(quantities.ordered_categories, quantities.size_of_percentages),
        on_suggestions=(weight_rows.spare_the_total, counter_as_names),
    ),
}
