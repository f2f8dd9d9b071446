"""What limits the explanation of one alternative's score, and the reasons given for any."""

import numpy as np

from hci_core.estimators.base import HCIModel, unseen_as
from hci_core.explain.breakdown import Breakdown
from hci_core.explain.doubted import doubted, doubted_parts
from hci_core.explain.ranking import BEYOND, Alternative, typed
from hci_core.present.alternative import named_values, score_text, values_apart
from hci_core.present.style import with_figure
from hci_core.tables.text import listed


def cautions(explained: Breakdown) -> list[str]:
    """Unknown cells, values beyond the range, doubts, and sampled contributions."""
    lines = [line for one in (explained.alternative, explained.rival) if one for line in _cell_cautions(one)]
    if names := doubted_parts(explained):
        labels = listed([*map(explained.model.hierarchy_.label, names)], most=4)
        lines.append(f"Much here rests on {labels}, where the check-up doubts what was learned.")
    if explained.estimated:
        lines.append("Contributions marked ≈ are estimates, as the tree is very large. Their sums are exact.")
    return list(dict.fromkeys(lines))


def reasons_caution(model: HCIModel, *, most: int | None = None) -> str:
    """For whoever hands over a table of reasons. Empty if no criterion is doubted. By default it names them all."""
    if not (labels := [*map(model.hierarchy_.label, doubted(model))]):
        return ""
    names = listed(labels, most=most or len(labels))
    return f"The check-up doubts what was learned of {names}. Settle that before giving reasons."


def _cell_cautions(alternative: Alternative) -> list[str]:
    model, lines = alternative.model, []
    label = model.hierarchy_.label
    for name, flag in alternative.flags.items():
        if flag == "unseen":
            level = named_values(alternative, [name])
            lines.append(f"The model never saw {level}, so it counts as {unseen_as(model, name)}.")
        elif flag in BEYOND:
            scale = model.scales_[name]
            limit = typed(scale, np.array([scale.low if flag == "below" else scale.high]))[0]
            own, end = values_apart(model, name, alternative.values[name], limit)
            lines.append(f"{with_figure(label(name), own)} is {flag} the model's range, so it counts as {end}.")
    if unknown := alternative.unknown:
        low, high = map(score_text, alternative.interval)
        span = "would stay the same" if low == high else f"lies between {low} and {high}"
        names = listed([*map(label, unknown)], most=4)
        lines.insert(0, f"{alternative.name} has no known value for {names}. Whatever is missing, its score {span}.")
        if skipped := listed([*map(label, alternative.skipped)], most=4):
            lines.insert(1, f"An empty {skipped} is skipped: it takes the weighted mean of the rest of its group.")
        empty = [name for name in unknown if alternative.flags[name] == "empty"]
        if learned := [label(name) for name in empty if name in model.learned_empties_]:
            lines.insert(1, f"What an empty {listed(learned, most=4)} is worth was learned from other rows without it.")
    return lines
