"""The report: one HTML file that holds all it needs, made of the same sentences and figures as the pages.

It gives the result and its firmness, then the reasons, then the model, and last the record.
"""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from hci_core.analysis.comparison_result import Comparison
from hci_core.analysis.cutoffs import Costs, Decisions, share_accepted
from hci_core.analysis.held_out import HeldOut, chances_in
from hci_core.analysis.stability import Stability
from hci_core.analysis.study import Study
from hci_core.errors import InputError
from hci_core.estimators.checkup import check_without_evidence
from hci_core.estimators.findings import CheckUp
from hci_core.explain.breakdown import Breakdown, Units, breakdown
from hci_core.explain.panel import OwnRankings
from hci_core.explain.ranking import Ranking
from hci_core.explain.robustness import SPREAD, Firmness, firmness
from hci_core.explain.sensitivity import turns
from hci_core.hierarchy.editing.starter import without_hints
from hci_core.present import (
    alternative,
    alternative_charts,
    calibration,
    class_quality,
    curves,
    cutoffs,
    group_lists,
    groups,
    importances,
    panel,
    quality,
    rankings,
    report_model,
    standings,
)
from hci_core.present import comparison as compared
from hci_core.present import firmness as sureness
from hci_core.present.cautions import cautions
from hci_core.present.chances import class_link, cutoff_of, has_two_classes
from hci_core.present.documents import render
from hci_core.present.report_record import Source, record
from hci_core.present.tree import MOST_ROWS, tree_html

MOST_CHOSEN = 20  # Each adds charts to draw, and a page to print.
# The rows up to which a table is whole, and those that are kept of a longer one. Sixty fill a printed page.
_IN_FRONT, _AT_THE_BACK = (20, 10), (500, 100)
_MOST_WATERFALLS = 6  # For one alternative.
_WORDS_AND_FIGURES = {
    "alternative": alternative,
    "cautions": cautions,
    "alternative_charts": alternative_charts,
    "calibration": calibration,
    "class_quality": class_quality,
    "compared": compared,
    "curves": curves,
    "cutoffs": cutoffs,
    "group_lists": group_lists,
    "groups": groups,
    "importances": importances,
    "panel": panel,
    "quality": quality,
    "rankings": rankings,
    "report_model": report_model,
    "standings": standings,
    "sureness": sureness,
    "tree_html": tree_html,
    "without_hints": without_hints,
    "plotly_script": get_plotlyjs,
}


def report_html(
    ranking: Ranking,
    *,
    title: str | None = None,
    chosen: Sequence[int] | None = None,
    against: str = "typical",
    spread: float = SPREAD,
    held_out: pd.DataFrame | None = None,
    study: Study | None = None,
    comparison: Comparison | None = None,
    stability: Stability | None = None,
    checkup: CheckUp | None = None,
    source: Source | None = None,
) -> str:
    """`chosen` are the positions of the rows that get a drill-down, by default the best three.

    `stability` must come from the ranked table, and takes the place of weights that are off by `spread`. `held_out`
    comes from a training on `study`. `checkup` replaces the one that the model carries.
    """
    model, contested = ranking.model, ranking.ranked.sum() > 1
    chosen = list(dict.fromkeys(ranking.order[:3].tolist() if chosen is None else chosen))
    if len(chosen) > MOST_CHOSEN:
        raise InputError(f"A report explains at most {MOST_CHOSEN} alternatives, not {len(chosen)}. Choose fewer.")
    if not len(ranking):
        raise InputError("The table has no rows, so there is nothing to report.")
    effects, figures = importances.mean_effects(model, ranking.table), []
    firm = stability.firmness(ranking) if stability else firmness(ranking, spread)

    def draw(figure: go.Figure) -> dict[str, int]:
        figures.append(json.loads(figure.update_layout(font_color="#1B2433").to_json()))
        return {"number": len(figures) - 1, "height": figure.layout.height}

    return render(
        "report.html",
        **_WORDS_AND_FIGURES,
        **_classes(ranking, held_out, study),
        title=title or model.hierarchy_.label(model.hierarchy_.root),
        model=model,
        hierarchy=model.hierarchy_,
        ranking=ranking,
        ranked=_listing(_ranked(ranking, firm if contested else None), chosen),
        excluded=_listing(standings.excluded_table(ranking), chosen),
        links={position: f"#alternative-{number}" for number, position in enumerate(chosen, 1)},
        firm=firm if contested else None,
        turns=turns(ranking) if contested else [],
        own=OwnRankings(ranking, ranking.panel) if ranking.panel else None,
        lead=_lead(ranking),
        explained=[_drill_down(ranking, position, against) for position in chosen],
        units=Units.usual(model),
        effects=effects,
        stability=stability,
        held_out=held_out,
        comparison=comparison,
        checkup=checkup or model.checkup_ or check_without_evidence(model, ranking.table),
        source=source,
        record=record(ranking, source),
        most_edits=_AT_THE_BACK[0],
        draw=draw,
        figures=figures,  # Read at the end of the template, when all are drawn.
    )


def _ranked(ranking: Ranking, firm: Firmness | None) -> pd.DataFrame:
    table = standings.standings_table(ranking)
    if firm:
        ends = zip(firm.low[table.index], firm.high[table.index], ranking.ranked[table.index], strict=True)
        ranges = [(f"{low:,}–{high:,}" if low < high else f"{low:,}") if has else None for low, high, has in ends]
        table.insert(3, "Range of ranks", ranges)
    return table


def _listing(table: pd.DataFrame, chosen: list[int]) -> dict[str, Any]:
    """The rows for the first page and, if those are not all, the rows for the back, with any that are explained."""
    size = len(table)
    front, top = (size if size <= whole else kept for whole, kept in (_IN_FRONT, _AT_THE_BACK))
    back = None if front == size else table[(np.arange(size) < top) | table.index.isin(chosen)]
    return {"front": table[:front], "back": back, "size": size, "top": top}


def _classes(ranking: Ranking, held_out: pd.DataFrame | None, study: Study | None) -> dict[str, Any]:
    """The held-out chances where they were kept and, of two classes, the cut-off and what it does to them."""
    model, rule, decisions = ranking.model, "", None
    tested = None if study is None or held_out is None or chances_in(held_out) is None else HeldOut.of(study, held_out)
    if has_two_classes(model) and (link := class_link(model)):
        cutoff, share = cutoff_of(model), None
        if study:
            share = share_accepted(study.chances(model)[:, 1], study.weights, cutoff)
        elif not model.hierarchy_.row_weight:
            share = share_accepted(link.chances(ranking.scores)[:, 1], np.ones(len(ranking)), cutoff)
        rule = cutoffs.cutoff_sentence(model, share)
        decisions = Decisions.of(tested, cutoff, Costs.behind(cutoff)) if tested else None
    return {"tested": tested, "rule": rule, "decisions": decisions}


def _lead(ranking: Ranking) -> Breakdown | None:
    """The first against the second, unless the first place is shared."""
    if ranking.ranked.sum() < 2 or np.sum(ranking.ranks == 1) > 1:
        return None
    first, second = map(ranking.alternative, ranking.order[:2])
    return breakdown(first, second)


def _drill_down(ranking: Ranking, position: int, against: str) -> dict[str, Any]:
    """A tree too large to start unfolded gets a waterfall for each of the groups in which most happens."""
    explained, hierarchy = breakdown(ranking.alternative(position), against), ranking.model.hierarchy_
    sizes = explained.contributions.abs()
    below = sorted(list(hierarchy.groups)[1:], key=lambda group: -sizes[list(hierarchy.children(group))].sum())
    drawn = below[: _MOST_WATERFALLS - 1] if len(hierarchy.criteria) > MOST_ROWS else []
    return {"breakdown": explained, "groups": [group for group in hierarchy.groups if group in drawn]}
