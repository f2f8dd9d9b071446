"""What the reader hands back beside the table."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Note:
    """A sentence on what was inferred or left out. A `warning` needs the user's eye; `option` overrides the guess.

    `rows` are the file's rows that it is about. With a `column`, it is about that column of the table alone.
    """

    text: str
    warning: bool = False
    option: str | None = None
    rows: tuple[int, ...] = ()
    column: str | None = None

    def __str__(self) -> str:
        return self.text


@dataclass
class Suggestions:
    """What the file says about the hierarchy, by column. `levels` run from low to high."""

    directions: dict[str, str] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    levels: dict[str, list[str]] = field(default_factory=dict)
    id: str | None = None
