"""From bytes or text, as editors save them, to YAML nodes that know their place in the text."""

import codecs
import re
from typing import Any

import yaml

from hci_core.errors import HierarchyError
from hci_core.hierarchy.parts import MAX_DEPTH

# Far above any real hierarchy, and low enough that a wrong file is refused quickly.
MAX_SIZE = 1_000_000
MAX_VALUES = 30_000
TOO_DEEP = f"This is nested too deeply. A tree can have up to {MAX_DEPTH} levels: dissolve some groups."

_ODD_SPACE = re.compile("[\t\u00a0\u2000-\u200a\u202f\u3000]")
_LINE_END = re.compile("\r\n|[\r\x85\u2028\u2029]")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # Comes along when YAML is copied from Markdown.
TAB_INDENT = re.compile(r"^ *\t[ \t]*(?=[^\s#])", re.MULTILINE)
# Straight quotes are matched too, so that curly ones inside them are left alone.
_QUOTED = re.compile(
    r"""(?P<before>(?:^|[\[{,]|[:-][ ])[ ]{0,99})
    (?:"(?:[^"\\\n]|\\.)*" | '(?:[^'\n]|'')*'
      | (?:[“”„](?P<double>[^“”„\n]*)[”“"] | [‘’‚](?P<single>[^‘‚\n]{0,999}?)[’‘])(?=[ ]*(?:$|[,\]}:\#])))""",
    re.MULTILINE | re.VERBOSE,
)

_INDENT = "The indentation is off here. Line it up with the entries of the same level, using spaces."
_EXPLANATIONS = (  # A part of the parser's message, whether the fault lies where the construct began, and our words.
    ("flow sequence", True, 'A list opened with "[" is not closed. Add the "]", and put names with signs in quotes.'),
    ("flow mapping", True, 'A "{" is not closed. Add the "}", and separate the settings inside it with commas.'),
    ("flow node", False, 'Something is missing here. Close each "[" and "{", and leave no two commas in a row.'),
    ("escape", False, "A backslash has a special meaning in double quotes. Use single quotes, or double it."),
    ("quoted scalar", True, "A quotation mark is not closed. Add the closing one."),
    ("simple key", True, 'A colon is missing. Write "name: value" for a setting, or "- name" for an item of a list.'),
    (
        "mapping values are not allowed",
        False,
        "A colon is not expected here. Check the indentation and that the line above has its colon, "
        "or put the text in quotes if the colon is part of it.",
    ),
    ("sequence entries are not allowed", False, 'A "-" is not expected here. Start each item on a line of its own.'),
    ("single document", False, 'A second document starts here. Remove the "---" line.'),
    ("expected <block end>", False, f"{_INDENT} If a name holds brackets or quotes, put the whole name in quotes."),
    ("document start", False, _INDENT),
)
_SIGN = "A name or value that starts with a sign such as % @ & * ! | or > must be in quotes."


class _Loader(yaml.BaseLoader):
    """Keeps every scalar as text, and refuses what could make a small file expand without bound."""

    depth = 0
    count = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()
        line = event.start_mark.line + 1
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            raise HierarchyError(f"YAML aliases and tags are not supported: write the entry out. {_SIGN}", line)
        if self.depth > 2 * MAX_DEPTH + 4:
            raise HierarchyError(TOO_DEEP, line)
        if self.count >= MAX_VALUES:
            raise HierarchyError(f"A hierarchy holds at most {MAX_VALUES:,} names and values. Shorten its lists.", line)
        self.count += 1
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


def decode(source: str | bytes) -> str:
    """The text of a hierarchy file in any usual encoding, with plain line ends and no byte-order mark."""
    if len(source) > MAX_SIZE:
        raise HierarchyError("This is larger than 1 MB, the limit for a hierarchy. Check that it is the right file.")
    try:
        text = source if isinstance(source, str) else source.decode(_encoding(source))
    except UnicodeDecodeError as error:
        text = error.object.decode("cp1252", errors="replace")
    return _LINE_END.sub("\n", text.replace("\ufeff", "").replace("\u200b", ""))


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def straightened(text: str, tab_width: int) -> str:
    """Undo what word processors do to YAML (tabs, odd spaces, curly quotes). Every line keeps its number."""
    text = _CODE_FENCE.sub("", text)
    text = TAB_INDENT.sub(lambda match: match[0].expandtabs(tab_width), text)
    return _QUOTED.sub(_straighten, _ODD_SPACE.sub(" ", text))


def _straighten(match: re.Match[str]) -> str:
    inside = match["double"] if match["double"] is not None else match["single"]
    if inside is None:
        return match[0]
    return match["before"] + "'" + inside.replace("'", "''") + "'"


def compose(text: str) -> yaml.Node | None:
    """The nodes of tidy text; None if it holds only comments."""
    try:
        return yaml.compose(text, Loader=_Loader)
    except yaml.reader.ReaderError as error:
        raise HierarchyError(
            "This holds a character that is not text. Remove it, or save the hierarchy as plain text.",
            text.count("\n", 0, error.position) + 1,
        ) from None
    except yaml.MarkedYAMLError as error:
        raise _in_plain_words(error, text) from None
    except HierarchyError:
        raise
    except (ValueError, OverflowError):  # The parser's own failure on an escape beyond Unicode.
        raise HierarchyError("A backslash in double quotes starts no valid character. Use single quotes.") from None


def _in_plain_words(error: yaml.MarkedYAMLError, text: str) -> HierarchyError:
    said = f"{error.context} {error.problem}"
    at_start, message = next(((at, words) for part, at, words in _EXPLANATIONS if part in said), (False, _SIGN))
    mark = error.context_mark if at_start else error.problem_mark
    last_line = text.rstrip().count("\n") + 1
    return HierarchyError(message, min(mark.line + 1, last_line) if mark else None)
