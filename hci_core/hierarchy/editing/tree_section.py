"""Write the tree section anew, in the file's own style, with each comment following its node."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from yaml import Node, SequenceNode

from hci_core.hierarchy.editing.source import Comment, Source, Splice, find, is_block
from hci_core.hierarchy.reading import members
from hci_core.hierarchy.tree import Hierarchy
from hci_core.hierarchy.writing import tree_lines

Member = tuple[Node, Node | None]


def tree_data(hierarchy: Hierarchy, name: str) -> Any:
    children = hierarchy.children(name)
    return {name: [tree_data(hierarchy, child) for child in children]} if children else name


def descendants(body: Node | None) -> Iterator[Member]:
    """The name and the body of every node under a body, in the order of the text."""
    for name, inner in members(body) if body else ():
        yield name, inner
        yield from descendants(inner)


def tree_splice(source: Source, new: Hierarchy) -> Splice:
    key, body = find(source.document, "tree")
    assert key is not None and body is not None
    written = list(descendants(body))
    start, end = key.end_mark.index, source.line_end(source.end(body))
    comments = source.comments_in(start, end)
    heading = comments.pop(0) if comments and comments[0].line == key.start_mark.line else None
    beside, above = _owners(comments, written, set(new.nodes))

    inline = {name.value: not is_block(inner) for name, inner in written if inner}
    inline.update({parent: False for name in (*beside, *above) if name and (parent := new.parent(name))})
    margin = key.start_mark.column
    indent = written[0][0].start_mark.column if is_block(body) else margin + 2
    lines = [_annotated(":", heading, key.end_mark.column)]
    for name, line in tree_lines(new, new.root, inline=inline, step=_step(written), indent=indent):
        lines += [line[: -len(line.lstrip())] + comment.text for comment in above[name]]
        lines.append(_annotated(line, beside.get(name)))
    lines += [" " * indent + comment.text for comment in above[None]]
    return Splice(start, end, "\n".join(lines), placed=True)


def _owners(
    comments: list[Comment], written: list[Member], kept: set[str]
) -> tuple[dict[str, Comment], dict[str | None, list[Comment]]]:
    """The comment beside each node, and those above it. Under None are those that no kept node follows."""
    beside: dict[str, Comment] = {}
    above: dict[str | None, list[Comment]] = defaultdict(list)
    for comment in comments:
        later = [name for name, _ in written if name.start_mark.line >= comment.line]
        if later and later[0].start_mark.line == comment.line and later[0].value in kept:
            beside[later[0].value] = comment
        else:
            above[next((name.value for name in later if name.value in kept), None)].append(comment)
    return beside, above


def _step(written: list[Member]) -> int:
    """How far the file indents a list of children from the dash of their group."""
    for name, body in written:
        if isinstance(body, SequenceNode) and is_block(body):
            return max(2, body.value[0].start_mark.column - name.start_mark.column)
    return 4


def _annotated(line: str, comment: Comment | None, offset: int = 0) -> str:
    """The line with its comment, in the comment's old column where there is room."""
    return line if comment is None else f"{line} ".ljust(comment.column - offset) + comment.text
