"""The text of a hierarchy file with its nodes and comments, and splices of it that lose no comment."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from yaml import MappingNode, Node, ScalarNode

from hci_core.hierarchy.reading import tidy
from hci_core.hierarchy.syntax import compose
from hci_core.hierarchy.values import canonical


class Splice(NamedTuple):
    """Replace the characters from `start` to `end`. Comments among them move to the lines above, unless `placed`."""

    start: int
    end: int
    new: str
    placed: bool = False


class Comment(NamedTuple):
    start: int
    line: int
    column: int
    text: str


def scalars(node: Node) -> Iterator[ScalarNode]:
    if isinstance(node, ScalarNode):
        yield node
        return
    for item in node.value:
        for part in item if isinstance(item, tuple) else [item]:
            yield from scalars(part)


def is_block(node: Node) -> bool:
    return not isinstance(node, ScalarNode) and not getattr(node, "flow_style", False)


def find(node: Node | None, keyword: str) -> tuple[Node, Node] | tuple[None, None]:
    """The key and value nodes of a keyword in a mapping."""
    pairs = node.value if isinstance(node, MappingNode) else []
    return next(((key, value) for key, value in pairs if canonical(key.value) == keyword), (None, None))


class Source:
    """A valid hierarchy file, ready to be spliced."""

    def __init__(self, text: str) -> None:
        self.text = tidy(text).removesuffix("\n") + "\n"
        self.document = cast(MappingNode, compose(self.text))
        self.comments = list(self._comments())

    def _comments(self) -> Iterator[Comment]:
        """A "#" starts a comment wherever it is outside a scalar."""
        spans = [(node.start_mark.index, node.end_mark.index, node.end_mark.line) for node in scalars(self.document)]
        position, line = 0, 0
        for start, end, end_line in [*spans, (len(self.text), 0, 0)]:
            for match in re.compile("#.*").finditer(self.text, position, start):
                at = match.start()
                line, position = line + self.text.count("\n", position, at), at
                yield Comment(at, line, at - self.line_start(at), match[0].rstrip())
            position, line = end, end_line

    def comments_in(self, start: int, end: int) -> list[Comment]:
        return [comment for comment in self.comments if start <= comment.start < end]

    def end(self, node: Node) -> int:
        """Where a node's own text ends. The parser's mark for a block runs on over the comments after it."""
        if is_block(node):
            last = node.value[-1]
            return self.end(last[1] if isinstance(last, tuple) else last)
        start = node.start_mark.index
        return start + len(self.text[start : node.end_mark.index].rstrip())

    def line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def line_end(self, index: int) -> int:
        return self.text.index("\n", index)

    def spliced(self, splices: list[Splice]) -> str:
        """The text after splices that do not overlap. Insertions at one place keep their order."""
        text, displaced = self.text, list[Comment]()
        waiting = sorted(splices, key=lambda splice: splice[:2])
        while waiting:
            start, end, new, placed = waiting.pop()
            text = text[:start] + new + text[end:]
            displaced[:0] = [] if placed else self.comments_in(start, end)
            above = self.line_start(start)
            if displaced and not (waiting and waiting[-1].end > above):
                indent = re.compile(" *").findall(self.text, above, self.line_end(above))[0]
                text = text[:above] + "".join(f"{indent}{comment.text}\n" for comment in displaced) + text[above:]
                displaced = []
        return text
