"""Trace a fault back to the slip of typing that caused it.

A missing space, colon, comma or quotation mark often still parses, as something else, and fails only lines later. So
each likely slip is mended in turn, and is blamed if the file is then valid.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hci_core.errors import HierarchyError
from hci_core.hierarchy.writing import quote

_BUDGET = 100_000  # Characters to parse again, which takes up to a second. More finds slips in longer files.
_LONGEST_LINE = 1000
_QUOTED = re.compile(r"""(?:^|(?<=[\s\[{,]))(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')""")
_COMMENT = re.compile(r"(?:^|\s)#")
_NAME = r"[^\s\[\]{},:-](?:[^\[\]{},:]*[^\s\[\]{},:])?"
_SIGNED_NAMES = (  # A name in a list or before its settings, in which a sign would have another meaning.
    rf"(?:^\s*-?\s*|(?<=[\[{{,])\s*|:\s+)({_NAME}: {_NAME})(?=\s*(?:$|[,\]}}]|: |:$))",
    r"(?<=[\[{,])\s*([^\s\[\]{},:][^\[\]{},:]*\?[^\[\]{},:]*?)(?=\s*(?:$|[,\]}:]))",
    r":\s+([^\s\[\]{},:][^\[\]{},:]*\?[^\[\]{},:]*?)(?=\s*(?:$|[,}]))",
    rf"(?<=[\[{{,])\s*({_NAME} ?\[[^\[\]{{}},:]+\])(?=\s*(?:$|[,\]}}:]))",
)


@dataclass(frozen=True)
class _Repair:
    """Replace `start:end` of the line at `index`. `cause` is the first sentence of the message."""

    index: int
    start: int
    end: int
    text: str
    cause: str

    def of(self, line: str) -> str:
        return line[: self.start] + self.text + line[self.end :]


def traced(text: str, error: HierarchyError, read: Callable[[str], object]) -> HierarchyError:
    """The slip behind `error`, or `error` itself. `read` raises a HierarchyError for a text that is not valid."""
    if error.line is None or len(text) > _BUDGET:
        return error
    lines = text.split("\n")
    repairs = [repair for index in range(len(lines)) for repair in _repairs(lines, index, error)]
    by_kind: dict[str, list[_Repair]] = {}  # A habit shows on several lines, and all must be mended together.
    for repair in repairs:
        by_kind.setdefault(repair.cause, []).append(repair)
    nearest = sorted(repairs, key=lambda repair: abs(repair.index + 1 - (error.line or 0)))
    habits = [same for same in by_kind.values() if len(same) > 1]
    for chosen in [*habits, *([repair] for repair in nearest)][: _BUDGET // max(len(text), 1)]:
        mended = list(lines)
        for repair in sorted(chosen, key=lambda repair: -repair.start):
            mended[repair.index] = repair.of(mended[repair.index])
        if _is_valid(mended, read) and (needed := _first_needed(chosen, lines, mended, read)):
            if needed.text.startswith('"') and needed.text in error.message:  # It offers this cure beside another.
                return error
            return HierarchyError(f"{needed.cause} Write: {mended[needed.index].strip()}", needed.index + 1)
    return error


def slip_in_name(name: str, is_column: Callable[[str], bool]) -> str:
    """A slip may leave a valid file, in which several columns make one name. The sentences that say so, or ""."""
    if found := re.fullmatch(r"([^:\[]*[^:\[\s])(:?)\s*(\[.*\])", name):
        group, colon, children = found.groups()
        if any(is_column(child.strip("\"' ")) for child in children[1:-1].split(",")):
            cause = "A colon needs a space after it." if colon else "A colon is missing."
            return f"{cause} Write: {group}: {children}"
    if "," in name and all(is_column(part.strip()) for part in name.split(",")):
        return f"A list on one line needs brackets. Write: [{name}]"
    if len(name) <= _LONGEST_LINE and len(parts := _columns_in(name.split(), is_column)) > 1:
        return f"A comma is missing. Write: {', '.join(parts)}"
    return ""


def _columns_in(words: list[str], is_column: Callable[[str], bool]) -> list[str]:
    """The words as a run of columns' names, or [] if they are none."""
    runs: dict[int, list[str]] = {0: []}  # By the number of words that they take.
    for start in range(len(words)):
        for stop in range(start + 1, len(words) + 1) if start in runs else ():
            part = " ".join(words[start:stop])
            if stop not in runs and is_column(part):
                runs[stop] = [*runs[start], part]
    return runs.get(len(words), [])


def _is_valid(lines: list[str], read: Callable[[str], object]) -> bool:
    try:
        read("\n".join(lines))
    except HierarchyError:
        return False
    return True


def _first_needed(
    repairs: list[_Repair], lines: list[str], mended: list[str], read: Callable[[str], object]
) -> _Repair | None:
    """The first repair whose line cannot stay as it was. What only looks like a slip is not blamed."""
    for repair in repairs:
        if not _is_valid([*mended[: repair.index], lines[repair.index], *mended[repair.index + 1 :]], read):
            return repair
    return None


def _repairs(lines: list[str], index: int, error: HierarchyError) -> Iterator[_Repair]:
    line = lines[index]
    if len(line) > _LONGEST_LINE:
        return
    whole = _QUOTED.sub(lambda match: "\0" * len(match[0]), line)  # Quoted text is blanked, and keeps its length.
    code = _COMMENT.split(whole)[0].rstrip()
    for match in re.finditer(r":(?=[^\s/])", code):
        yield _Repair(index, match.end(), match.end(), " ", "A colon needs a space after it.")
    if dash := re.match(r"\s*-(?=[^\s\d.-])", code):
        yield _Repair(index, dash.end(), dash.end(), " ", 'A "-" that starts an item needs a space after it.')
    for start, end in _signed_names(code, whole):
        cause = "A name that holds a sign such as : ? # or [ must be in quotes."
        yield _Repair(index, start, end, quote(line[start:end]), cause)
    for place in _colon_places(code, _is_parent(lines, index)):
        yield _Repair(index, place, place, ":", "A colon is missing.")
    for place in _comma_places(code, line, error):
        yield _Repair(index, place, place, ",", "A comma is missing.")


def _signed_names(code: str, whole: str) -> Iterator[tuple[int, int]]:
    spans = [match.span(1) for pattern in _SIGNED_NAMES for match in re.finditer(pattern, code)]
    if _open_bracket(code):  # A "#" may have cut the line short.
        spans += [m.span(1) for m in re.finditer(r"[\[{,]\s*([^\s\[\]{},:][^\[\]{},:]* #[^\[\]{},:]*)[,\]}:]", whole)]
    return (span for span in spans if "\0" not in whole[slice(*span)] and not _is_setting(code, *span))


def _is_setting(code: str, start: int, end: int) -> bool:
    """Whether text with a colon in it is a key and its value, and so no name."""
    before, after = code[:start].rstrip(), code[end:].lstrip()
    starts_entry = not before or (_open_bracket(before) == "{" and not before.endswith(":"))
    return ": " in code[start:end] and starts_entry and not after.startswith(":")


def _open_bracket(code: str) -> str:
    """The innermost bracket that is still open at the end of `code`, if any."""
    opened: list[str] = []
    for sign in code:
        if sign in "[{":
            opened.append(sign)
        elif sign in "]}":
            del opened[-1:]
    return "".join(opened[-1:])


def _is_parent(lines: list[str], index: int) -> bool:
    """Whether the next line with anything on it is indented further, or starts a list."""
    following = next((line for line in lines[index + 1 :] if _COMMENT.split(line)[0].strip()), "")
    depth, next_depth = (len(line) - len(line.lstrip()) for line in (lines[index], following))
    starts_list = following.lstrip().startswith("- ") and not lines[index].lstrip().startswith("- ")
    return next_depth > depth or (next_depth == depth and starts_list)


def _colon_places(code: str, is_parent: bool) -> Iterator[int]:
    if is_parent and code.strip() and not re.search(r"[:\[{,]$|: ", code):
        yield len(code)
    for match in re.finditer(r"(?<=[^\s:,\[\]{}-]) +(?=[\[{])", code):
        yield match.start()
    for entry in re.finditer(r"(?:^\s*|[{,]\s*)([^\s\[\]{},:-][^\[\]{},:]* [^\[\]{},:]+)(?=$|[,}])", code):
        before = code[: entry.start(1)]
        if not before.strip() or _open_bracket(before) == "{":
            yield from (entry.start(1) + space.start() for space in re.finditer(r" +(?=\S)", entry[1]))


def _comma_places(code: str, line: str, error: HierarchyError) -> Iterator[int]:
    """Between two items. Words part only where the error names one side, since most names of two words are meant."""
    for match in re.finditer(r"(?<=[^\s:,\[{-])(?: +(?=[^\s\]},])|$)", code):
        left = re.split(r"[\[{,:]", code[: match.start()])[-1].lstrip(" -")
        right = re.split(r"[\]},]", code[match.end() :])[0]
        if not right:
            is_break = bool(_open_bracket(code)) or ":" not in code
            is_likely = is_break and not code.lstrip().startswith("- ")
        elif _open_bracket(code[: match.start()]):
            sides = line[match.start() - len(left) : match.start()], line[match.end() : match.end() + len(right)]
            is_named = any(f'"{side.strip()}"' in error.message for side in sides)
            is_likely = (
                is_named or ":" in right or left[-1] in "]}\0" or right[0] in "[{\0" or _are_numbers(left, right)
            )
        else:
            is_likely = False
        if is_likely:
            yield match.start()


def _are_numbers(*texts: str) -> bool:
    return all(re.fullmatch(r"[-+]?[\d.]+%?", text.strip()) for text in texts)
