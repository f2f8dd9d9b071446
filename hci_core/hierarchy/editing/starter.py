"""The first hierarchy file for a table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hci_core.hierarchy.editing.rewriting import restated
from hci_core.hierarchy.parts import MAX_CRITERIA, Target
from hci_core.hierarchy.tree import Hierarchy
from hci_core.hierarchy.writing import entry_lines, sections_of, settings_of, tree_lines

_COMMENTS = {
    "tree": "# Criteria are columns of your table. Group them like this:\n#   - Cost: [price, upkeep]",
    "criteria": "# Levels run from worst to best.\n# shape: increasing, decreasing, peak, valley or auto",
    "target": "# What the model learns to predict.",
    "id": "# The column that names the alternatives.",
}


def starter_text(
    criteria: Iterable[str],
    *,
    target: str | Target | None = None,
    id: str | None = None,
    directions: Mapping[str, str] | None = None,
    levels: Mapping[str, Sequence[str]] | None = None,
    units: Mapping[str, str] | None = None,
    weights: Mapping[str, float] | None = None,
) -> str:
    """A short commented file with the criteria under one group.

    The mappings are by column. `directions` holds shapes; `levels` and `units` may speak of the target too; `weights`
    count only if every criterion has one. Criteria past the limit are left out, and the file says so.
    """
    target = target if isinstance(target, Target) else Target(target)
    names = [name for name in criteria if name not in (target.column, id)]
    flat = Hierarchy.of_columns(names[:MAX_CRITERIA])

    def known(column: str | None, **sources: Mapping[str, Any] | None) -> dict[str, Any]:
        return {key: source[column] for key, source in sources.items() if source and column and source.get(column)}

    sections = sections_of(flat)
    sections["criteria"] = {name: known(name, shape=directions, levels=levels, unit=units) for name in flat.criteria}
    sections["target"] = known(target.column, levels=levels, unit=units) | settings_of(target)
    if id is not None:
        sections["id"] = id
    if weights and all(name in weights for name in flat.criteria):
        root = sections.setdefault("groups", {}).setdefault(flat.root, {})
        root["weights"] = {name: weights[name] for name in flat.criteria}
    return _commented(restated(flat, sections), left_out=len(names) - len(flat.criteria))


def without_hints(text: str) -> str:
    """For a reader who will not edit it. The author's own comments stay."""
    hints = {line for comment in _COMMENTS.values() for line in comment.splitlines()}
    return "".join(line for line in text.splitlines(keepends=True) if line.rstrip() not in hints)


def _commented(hierarchy: Hierarchy, *, left_out: int) -> str:
    lines = _COMMENTS["tree"].splitlines()
    if left_out:
        lines.append(f"# Columns left out, as a tree holds at most {MAX_CRITERIA} criteria: {left_out}")
    lines += ["tree:", *(line for _, line in tree_lines(hierarchy, hierarchy.root, inline={hierarchy.root: False}))]
    for key, value in sections_of(hierarchy).items():
        lines += ["", *_COMMENTS.get(key, "").splitlines(), *entry_lines((key,), value)]
    return "\n".join(lines) + "\n"
