"""Scores, contributions and the model's own figures as tables, for a CSV or a workbook."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from hci_core.analysis.stability import Stability
from hci_core.errors import InputError
from hci_core.estimators.base import HCIModel, aggregate, reference_utilities
from hci_core.explain.ranking import Ranking
from hci_core.explain.results import results
from hci_core.export.spreadsheet import csv_bytes, workbook_bytes
from hci_core.model.links import LogLink
from hci_core.present import groups, importances, quality
from hci_core.present.alternative import reference_name
from hci_core.present.cautions import reasons_caution
from hci_core.present.column_key import column_key
from hci_core.present.curves import range_text
from hci_core.present.empties import empty_sentence, empty_utility

REASONS = 3  # In a download. More would seldom be filled.
# In a workbook. More take larger tables, and longer to write than anybody waits for a download.
_MOST_CELLS = 2_500_000
_OTHER_COLUMNS = 12  # Beside those for each node, roughly.


def model_json(model: HCIModel) -> bytes:
    """The very file that `model.save` writes."""
    with TemporaryDirectory() as folder:
        model.save(path := Path(folder, "model.json"))
        return path.read_bytes()


def results_csv(ranking: Ranking, *, against: str = "typical") -> bytes:
    """The results, then `contribution:NODE` for every node, and the reference that those are against."""
    return csv_bytes(_with_contributions(ranking, against))


def key_csv(ranking: Ranking) -> bytes:
    """A row for each column of `results_csv`: what the pages call it, and what it holds."""
    return csv_bytes(column_key(ranking.model, [*_with_contributions(ranking, "typical")]))


def _with_contributions(ranking: Ranking, against: str) -> pd.DataFrame:
    parts = ranking.contributions(against).add_prefix("contribution:").assign(against=against)
    return pd.concat([results(ranking, REASONS), parts], axis=1)


def workbook_refusal(ranking: Ranking) -> str:
    """Why the table is too large for `results_workbook`, or ""."""
    tree = ranking.model.hierarchy_
    columns = len(tree.nodes) * (2 if isinstance(ranking.model.link_, LogLink) else 1) + len(tree.groups)
    most = _MOST_CELLS // (columns + _OTHER_COLUMNS) // 1000 * 1000
    return f"For this model, the Excel file takes at most {most:,} rows. Take the CSV." if len(ranking) > most else ""


def results_workbook(ranking: Ranking, *, against: str = "typical", stability: Stability | None = None) -> bytes:
    """`stability` must come from the ranked table."""
    if refusal := workbook_refusal(ranking):
        raise InputError(refusal)
    model, scores, parts = ranking.model, results(ranking, REASONS), ranking.contributions(against)
    if stability:
        scores["best rank"], scores["worst rank"] = map(ranking.rank_column, stability.ranks.to_numpy().T)
    factors = {}
    if isinstance(model.link_, LogLink):
        factors["Factors"] = pd.concat([scores["id"], parts.apply(model.link_.factors)], axis=1)
    return workbook_bytes(
        {
            "Scores": scores,
            "Contributions": pd.concat([scores["id"], parts], axis=1),
            **factors,
            "Importances": _importances(model, ranking.table, stability),
            "Interactions": _interactions(model, stability),
            "Utilities": _utilities(model),
            "Key": column_key(model, [*scores, *parts.add_prefix("contribution:")]),
            "About": _about(model, against, parts.attrs["estimated"], stability),
        }
    )


def _importances(model: HCIModel, table: pd.DataFrame, stability: Stability | None) -> pd.DataFrame:
    nodes = model.hierarchy_.nodes
    columns = {
        "node": nodes,
        "label": [*map(model.hierarchy_.label, nodes)],
        "group": [*map(model.hierarchy_.parent, nodes)],
        "importance": model.importances(),
        **(dict(stability.importances.items()) if stability else {}),
        "mean absolute contribution": importances.mean_effects(model, table),
        "range": [range_text(model, node) if node in model.scales_ else None for node in nodes],
        "shape": [*map(model.shapes_.get, nodes)],
    }
    return pd.DataFrame(columns, list(nodes))


def _interactions(model: HCIModel, stability: Stability | None) -> pd.DataFrame:
    rows = [
        (group, *effect.members, effect.index, *(stability.interaction(group, *effect.members) if stability else ()))
        for group, settings in model.hierarchy_.groups.items()
        if settings.aggregator != "weighted-sum"
        for effect in groups.pair_effects(model, group)
    ]
    interval = ["low", "high"] if stability else []
    return pd.DataFrame(rows, columns=["group", "first", "second", "interaction", *interval])


def _utilities(model: HCIModel) -> pd.DataFrame:
    rows = [(name, value, height) for name in model.scales_ for value, height in model.utility(name).items()]
    rows += [(name, "(empty)", empty_utility(model, name)) for name in model.learned_empties_]
    return pd.DataFrame(rows, columns=["criterion", "value", "utility"])


def _doubts(model: HCIModel) -> list[str]:
    """What the check-up found that may mislead, and which reasons that touches."""
    lines = model.checkup_.lines(serious=True) if model.checkup_ else []
    return [*filter(None, [reasons_caution(model)]), *lines]


def _about(model: HCIModel, against: str, estimated: list[str], stability: Stability | None) -> pd.DataFrame:
    lines = [
        quality.quality_sentence(model),
        *quality.quality_warnings(model),
        *_doubts(model),
        "Scores, utilities, importances and contributions run from 0 to 1 here. Multiply by 100 for points.",
        f"Contributions are against the {reference_name(model, against).lower()} alternative. A group's is the sum of "
        "its children's, and the top group's is the whole gap in score.",
        "A positive interaction means that both are needed, and a negative one that either will do.",
    ]
    if isinstance(model.link_, LogLink):
        start = model.link_.predict(aggregate(model, reference_utilities(model, against)[:, None])[:, 0])[0]
        lines.append(importances.scale_sentence(model))
        lines.append(
            f"Factors multiply the reference's prediction, {start:.10g}, so that 1.2 adds 20%. A group's is the "
            "product of its children's."
        )
    lines += [f"{name}: {sentence}" for name in model.scales_ if (sentence := empty_sentence(model, name))]
    if estimated:
        lines.append(f"These contributions are estimates, though their sums are exact: {', '.join(estimated)}.")
    if stability:
        lines.append(f"Low to high, and best to worst rank, hold the middle 90% of {stability.refits} refits.")
        lines += stability.notes
    return pd.DataFrame({"How to read this workbook": lines})
