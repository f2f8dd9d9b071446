"""The hierarchy: a tree of groups over criteria, with what is known of each."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike

from hci_core.errors import HierarchyError, did_you_mean
from hci_core.files import read_file
from hci_core.hierarchy import consistency, reading, slips, syntax, writing
from hci_core.hierarchy.parts import Criterion, Group, HierarchyFields, unused_name
from hci_core.hierarchy.walking import walk

UNNAMED_ROOT = "Overall"


@dataclass(frozen=True, repr=False)
class Hierarchy(HierarchyFields):
    """A tree of criteria, with what is known of each.

    It says which columns of a table are criteria, how they are grouped, and what a model must respect: directions,
    ranges, weights and rules. Make one with `load`, `from_yaml` or `of_columns`, which check it. It is immutable, and
    two are equal when they mean the same, whatever their comments and layout.

    Parameters
    ----------
    root : str
        The name of the group at the top. Like the other parameters, it is also an attribute.
    groups : dict of str to Group
        Every group with its children and settings, root first and depth first.
    criteria : dict of str to Criterion
        Every criterion with its settings, in tree order.
    target : Target, optional
        What is to be learned. Its `column` is None if nothing is.
    id : str, optional
        The column that names the alternatives.
    split_by : str, optional
        The column whose equal values stay on one side when rows are held out.
    row_weight : str, optional
        The column that says how much each row counts in a fit.
    evaluator : str, optional
        The column that says who gave a row's marks, where several people mark the same alternatives.
    require : tuple of Requirement, optional
        What an alternative must meet to be ranked. Each has a `column`, and `values`, `at_least` or `at_most`.

    Examples
    --------
    >>> from hci_core import Hierarchy
    >>> tree = Hierarchy.from_yaml('''
    ... tree:
    ...   Car:
    ...     - price
    ...     - Comfort: [seats, boot]
    ... criteria:
    ...   price: {shape: decreasing}
    ... ''')
    >>> tree
    <Hierarchy 'Car': 3 criteria, 2 groups>
    >>> tree.criteria["price"].shape
    'decreasing'
    """

    # Not arguments, so that a copy made with `dataclasses.replace` never keeps a text that says something else.
    _text: str | None = field(default=None, init=False, compare=False)
    _lines: reading.Lines = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Hierarchy":
        """Read a hierarchy file, in any usual encoding.

        Parameters
        ----------
        path : str or path-like
            A YAML file.

        Returns
        -------
        Hierarchy

        Raises
        ------
        HierarchyError
            If the file cannot be read or has a fault.

        Examples
        --------
        >>> from hci_core import Hierarchy
        >>> from pathlib import Path
        >>> _ = Path("car.yaml").write_text("tree: {Car: [price, comfort]}")
        >>> Hierarchy.load("car.yaml").root
        'Car'
        """
        return cls.from_yaml(read_file(path, HierarchyError, most=syntax.MAX_SIZE))

    @classmethod
    def from_yaml(cls, text: str | bytes) -> "Hierarchy":
        """Read the text of a hierarchy file.

        Parameters
        ----------
        text : str or bytes
            YAML, in which only `tree` is required.

        Returns
        -------
        Hierarchy

        Raises
        ------
        HierarchyError
            At the first fault, with its line.

        Examples
        --------
        >>> from hci_core import Hierarchy
        >>> list(Hierarchy.from_yaml("tree: {Car: [price, comfort]}").criteria)
        ['price', 'comfort']
        """
        if not isinstance(text, str | bytes):
            raise HierarchyError(f"Expected YAML text, not a {type(text).__name__}. For a file, use Hierarchy.load.")
        text = syntax.decode(text)
        try:
            return cls._read(text)
        except HierarchyError as error:
            raise slips.traced(text, error, cls._read) from None

    @classmethod
    def _read(cls, text: str) -> "Hierarchy":
        fields, lines = reading.read(text)
        hierarchy = cls(**fields)
        object.__setattr__(hierarchy, "_text", text)
        object.__setattr__(hierarchy, "_lines", lines)
        hierarchy._check()
        walk({name: group.children for name, group in hierarchy.groups.items()}, hierarchy.root, hierarchy.line)
        return hierarchy

    @classmethod
    def of_columns(cls, names: Iterable[str]) -> "Hierarchy":
        """Put all the columns under one root.

        Parameters
        ----------
        names : iterable of str
            The columns that are criteria.

        Returns
        -------
        Hierarchy
            Its root is a weighted sum if the columns are too many for a 2-additive group.

        Examples
        --------
        >>> from hci_core import Hierarchy
        >>> Hierarchy.of_columns(["price", "comfort"]).nodes
        ('Overall', 'price', 'comfort')
        """
        columns = [str(name) for name in names]
        root = unused_name(UNNAMED_ROOT, columns)
        return cls(root, {}, {}).regrouped({root: columns})

    def to_yaml(self) -> str:
        """The text of this hierarchy's file.

        Returns
        -------
        str
            The text that it was read from, comments included; else text written from its meaning.

        Examples
        --------
        >>> from hci_core import Hierarchy
        >>> print(Hierarchy.of_columns(["price", "comfort"]).to_yaml())
        tree:
          Overall: [price, comfort]
        """
        return writing.write(self, writing.sections_of(self)) if self._text is None else self._text

    def flat(self) -> "Hierarchy":
        """The same criteria directly under the root.

        Returns
        -------
        Hierarchy
            It keeps the target and the settings of the criteria, and has no settings for groups.

        Examples
        --------
        >>> from hci_core import Hierarchy
        >>> tree = Hierarchy.from_yaml("tree: {Car: [price, Comfort: [seats, boot]]}")
        >>> tree.flat().children("Car")
        ('price', 'seats', 'boot')
        """
        return replace(self, groups={}).regrouped({self.root: list(self.criteria)})

    def regrouped(self, children: Mapping[str, Sequence[str]]) -> "Hierarchy":
        """The same criteria and target under another tree, given as the children of each group.

        A group that keeps its name keeps the settings that still apply to it.
        """
        below = {name for names in children.values() for name in names}
        tops = [name for name in children if name not in below]
        if len(tops) != 1:
            raise HierarchyError("The tree needs exactly one group at the top, with a name that no column has.")
        nodes = walk(children, tops[0], self.line)
        if stray := [name for name in children if name not in nodes]:
            raise HierarchyError(f'The group "{stray[0]}" lies inside itself. Put it under the top group.')
        groups = {n: self.groups.get(n, Group(n, ())).with_children(children[n]) for n in nodes if n in children}
        criteria = {n: self.criteria.get(n, Criterion(n)) for n in nodes if n not in children}
        hierarchy = replace(self, root=tops[0], groups=groups, criteria=criteria)
        hierarchy._check()
        return hierarchy

    def _check(self) -> None:
        """Raise the first fault found, with its line."""
        for keys, message in consistency.faults(self):
            raise HierarchyError(message, self.line(*keys))

    @property
    def nodes(self) -> tuple[str, ...]:
        """Every name, root first and depth first."""
        return self._subtree(self.root)

    def _subtree(self, name: str) -> tuple[str, ...]:
        return (name, *(node for child in self.children(name) for node in self._subtree(child)))

    def _part(self, name: str) -> Group | Criterion:
        part = self.groups.get(name) or self.criteria.get(name)
        if part is None:
            raise HierarchyError(f'"{name}" is not in the tree.{did_you_mean(name, [*self.groups, *self.criteria])}')
        return part

    def children(self, name: str) -> tuple[str, ...]:
        """A group's children; none for a criterion."""
        part = self._part(name)
        return part.children if isinstance(part, Group) else ()

    def parent(self, name: str) -> str | None:
        """The group that holds a node; None for the root."""
        self._part(name)
        return next((group.name for group in self.groups.values() if name in group.children), None)

    def path(self, name: str) -> tuple[str, ...]:
        """The names from the root down to a node, both included."""
        parent = self.parent(name)
        return (name,) if parent is None else (*self.path(parent), name)

    def leaves(self, name: str) -> tuple[str, ...]:
        """The criteria under a node.

        Parameters
        ----------
        name : str
            A group, or a criterion, which is its own leaf.

        Returns
        -------
        tuple of str
            In tree order.

        Examples
        --------
        >>> from hci_core import Hierarchy
        >>> tree = Hierarchy.from_yaml("tree: {Car: [price, Comfort: [seats, boot]]}")
        >>> tree.leaves("Comfort")
        ('seats', 'boot')
        """
        return tuple(node for node in self._subtree(name) if node in self.criteria)

    def label(self, name: str) -> str:
        """What to call a node in front of people. A heading loses its unit, which is written beside each value."""
        return self._part(name).label or self._without_unit(name).replace("_", " ").strip() or name

    def _without_unit(self, name: str) -> str:
        """Whole, if the unit is all that tells it from another node."""
        unit = self.criteria[name].unit if name in self.criteria else None
        if not unit or not name.endswith((f"({unit})", f"[{unit}]")):
            return name
        stem = name[: -len(f"({unit})")].rstrip()
        others = {other.replace("[", "(").rsplit("(", 1)[0].rstrip() for other in self.nodes if other != name}
        return name if stem in others else stem

    def line(self, *keys: str) -> int | None:
        """The line of an entry, such as ("criteria", "boot", "range"), or of the nearest thing that the text has."""
        places = [keys[:end] for end in range(len(keys), 0, -1)]
        if len(keys) > 1 and keys[0] in ("criteria", "groups"):
            places.insert(-1, ("tree", keys[1]))
        return next((self._lines[place] for place in places if place in self._lines), None)

    def for_fitting(self) -> "Hierarchy":
        """Without the requirements and the cut-off, which apply to a model's scores and change no fit."""
        return replace(self, require=(), target=replace(self.target, cutoff=None))

    def fingerprint(self) -> str:
        """A hash of all that a fit depends on. Projects store it, so it covers only what a file must state."""
        tree = [[name, group.children] for name, group in self.groups.items()]
        stated = writing.sections_of(self.for_fitting())
        meaning = json.dumps([tree, stated], sort_keys=True, default=writing.flow)
        return hashlib.sha256(meaning.encode()).hexdigest()

    def __hash__(self) -> int:
        return hash((self.nodes, self.target))

    def __repr__(self) -> str:
        return f"<Hierarchy {self.root!r}: {len(self.criteria)} criteria, {len(self.groups)} groups>"
