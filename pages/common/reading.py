"""How a file was read, and a way to overrule each guess: for the project's table, and for any file that is brought."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from hci_core.errors import InputError
from hci_core.present.style import count
from hci_core.tables import Note, Reading, ReadOptions, overview
from pages.common import text
from pages.common.controls import bound, guarded, with_values
from pages.common.sheet import show_sheet

KINDS = {"number": "Number", "date": "Date", "text": "Text"}
MOST_WARNINGS = 3  # More would push the table itself down the page.
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030", "big5")
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "transpose": ("Alternatives are in", {False: "Rows", True: "Columns"}),
    "decimal": ("Decimal mark", {".": "Point, 1.5", ",": "Comma, 1,5"}),
    "day_first": ("01/02/2024 is", {True: "1 February", False: "2 January"}),
    "separator": ("Between cells", {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}),
    "encoding": ("Text encoding", {name: name for name in _ENCODINGS}),
}
_OF_TEXT_FILES = ("separator", "encoding")
T = TypeVar("T")


@dataclass
class Brought:
    """A file that belongs to no project yet, and its `options` once the user has overruled a guess."""

    name: str
    content: bytes = field(repr=False)
    options: ReadOptions | None = None
    _results: dict[str, tuple[object, Any]] = field(default_factory=dict, repr=False)

    def cached(self, what: str, compute: Callable[[], T], *given: Any) -> T:
        """`compute()`, remembered until the options or anything `given` change."""
        if what not in self._results or self._results[what][0] != (self.options, given):
            self._results[what] = (self.options, given), compute()
        return self._results[what][1]

    def show_reading(self, given: ReadOptions, reading: Reading, notes: Sequence[Note] = (), *, key: str) -> None:
        show_reading(reading, given, self._overrule, notes=notes, key=key)

    def show_failure(self, error: InputError, *, key: str) -> None:
        """Why the file gave no table, and its sheet if it has one. A change is kept even if another is needed too."""
        text.notice(str(error), "error")
        given = self.options or ReadOptions()
        try:
            reading = self.cached("unread", lambda: overview.unread(self.content, given))
        except InputError:
            reading = None
        show_reading(reading, given, self._overrule, key=key)

    def _overrule(self, options: ReadOptions, _: str) -> None:
        self.options = options


def bring_file(label: str, *, key: str, **options: Any) -> None:
    """An uploader whose file `brought(key)` gives, also after the uploader has left the page and forgotten it."""

    def keep(file: Any) -> None:
        set_brought(key, file and Brought(file.name, file.getvalue()))

    st.file_uploader(label, key=key, on_change=with_values(keep, key), **options)


def brought(key: str) -> Brought | None:
    return st.session_state.get(f"{key}_file")


def set_brought(key: str, file: Brought | None) -> None:
    st.session_state[f"{key}_file"] = file


def show_warnings(notes: Sequence[Note], columns: Collection[Any]) -> None:
    """The first few in one box, and how many more there are. Those about other `columns` are only counted."""
    warnings = [note for note in notes if note.warning]
    pressing = [note.text for note in warnings if note.column is None or note.column in columns]
    more, aside = len(pressing[MOST_WARNINGS:]), len(warnings) - len(pressing)
    hidden = [count(more, "more warning")] if more else []
    if aside:
        hidden.append(f"{count(aside, 'warning')} about columns outside the tree")
    if pressing:
        text.notice("\n".join(pressing[:MOST_WARNINGS]), "warning")
    if hidden:
        text.caption(f"See “How it was read” for {', and '.join(hidden)}.")


def show_reading(
    reading: Reading | None,
    given: ReadOptions,
    apply: Callable[[ReadOptions, str], object],
    *,
    notes: Sequence[Note] = (),
    key: str,
) -> None:
    """`apply` gets the new options, and words for the change. Without a `reading`, the file does not even open."""

    def change(options: ReadOptions, label: str = "Change how the file is read") -> None:
        apply(overview.without_outdated(options, given, reading.options if reading else given), label)

    def turn(sheet: str) -> None:
        change(replace(given, sheet=sheet), f"Read the sheet “{sheet}”")

    if reading is None:
        st.text_input("Sheet, if it is a workbook", width=220, **bound(f"{key}_sheet_name", given.sheet or "", turn))
    elif len(reading.sheets) > 1:
        st.selectbox("Sheet", reading.sheets, width=220, **bound(f"{key}_sheet", reading.options.sheet, turn))
    tools = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    if reading and not reading.source.empty:
        show_sheet(reading, given, change, tools, key=key)
        tools.space("stretch")
    with tools:
        with st.popover("Column types and more", icon=":material/tune:", key=f"{key}_guesses"):
            if reading and len(reading.table.columns):
                with st.container(horizontal=True, width=460):
                    _column_type(reading, given, change, key)
            _guesses(reading, given, change, key)
        if (guessed := overview.without_rows(given)) != given:
            reset = guarded(partial(change, guessed, "Guess the rows' roles again"))
            st.button("Guess the rows again", key=f"{key}_reset", icon=":material/restart_alt:", on_click=reset)
    if reading is None or reading.source.empty:
        return
    if said := sorted([*notes, *reading.notes], key=lambda note: not note.warning):
        text.bullets([f"⚠ {note}" if note.warning else note.text for note in said])


def _column_type(reading: Reading, given: ReadOptions, change: Callable[..., None], key: str) -> None:
    formats = reading.table.attrs["formats"]
    column = st.selectbox("Read the column", list(formats), key=f"{key}_column")

    def retype(kind: str) -> None:
        change(replace(given, types=given.types | {column: kind}), f"Read “{column}” as {KINDS[kind].lower()}")

    as_read = bound(f"{key}_type", formats[column]["kind"], retype)
    st.selectbox("as", list(KINDS), format_func=KINDS.__getitem__, width=130, **as_read)


def _guesses(reading: Reading | None, given: ReadOptions, change: Callable[..., None], key: str) -> None:
    """An empty box leaves its guess to the reader, and shows what the reader found."""

    def setting(name: str, value: Any) -> dict[str, Any]:
        return bound(f"{key}_{name}", value, lambda new: change(replace(given, **{name: new})))

    found, columns = reading.options if reading else ReadOptions(), st.columns(2, width=460)
    offered = [name for name in _CHOICES if name not in _OF_TEXT_FILES or reading is None or found.separator]
    for place, name in enumerate(offered):
        (label, words), value, guess = _CHOICES[name], getattr(given, name), getattr(found, name)
        columns[place % 2].selectbox(
            label,
            [*words, *([] if value is None or value in words else [value])],
            index=None,  # Also what lets the box be cleared again.
            format_func=partial(_in_words, words),
            placeholder="Automatic" if guess is None else f"Found: {_in_words(words, guess)}",
            accept_new_options=name in _OF_TEXT_FILES,
            **setting(name, value),
        )
    marks = {"extra_empty_marks": "What else marks an empty cell, beside the usual NA and the like"}
    if given.empty_marks:
        marks["empty_marks"] = "What marks an empty cell in place of the usual marks"
    for name, label in marks.items():
        now = list(getattr(given, name))
        st.multiselect(label, now, accept_new_options=True, placeholder="Type a mark", **setting(name, now))


def _in_words(words: dict[Any, str], value: Any) -> str:
    return words.get(value, value)
