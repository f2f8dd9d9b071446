"""Bytes to text. Several code pages decode the same bytes, so the one that gives plausible words is chosen."""

import codecs
import re
import unicodedata

from charset_normalizer import from_bytes

from hci_core.errors import DataError
from hci_core.tables.notes import Note
from hci_core.tables.text import quoted

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LATIN = ("cp1252", "cp1250", "cp1254", "cp1257", "mac_roman", "cp850")
_OTHER = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874", "gb18030", "big5", "cp932", "euc_jp", "cp949"]
# The accented letters of a language each. A right decoding stays within one.
_ALPHABETS = [
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áâãàçéêíóôõú", "àèéìòù", "åäöé", "æøåé", "áðéíóúýþæö"),
    *("ąćęłńóśźż", "áčďéěíňóřšťúůýžäľĺôŕ", "áéíóöőúüű", "ăâîşţ", "čćđšž", "çğıöşüâi̇", "ąčęėįšųūž", "āčēģīķļņšūž"),
]
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")


def decode(data: bytes, encoding: str | None, notes: list[Note]) -> tuple[str, str]:
    """The text, and the encoding that gave it."""
    guessed = encoding is None
    encoding = encoding or _unicode_form(data) or _code_page(data)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise DataError(f"{quoted(encoding)} is not a known encoding. Try utf-8, cp1252 or cp1250.") from None
    except ValueError:
        raise DataError(f"The file is not {encoding} text. Choose another encoding, or save it as UTF-8.") from None
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    if text.count("\x00") > len(text) / 10 or ("\x00" in text and re.search("[\x01-\x08]", text)):
        raise DataError("The file holds no table that can be read. Save it as CSV, Excel, OpenDocument or Parquet.")
    if guessed and not encoding.startswith("utf"):
        found = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text[max(_first_special(text) - 20, 0) :])
        example = quoted(found[0] if found else "")
        message = f"The text was read as {encoding}, which gives {example}. If that is wrong, choose the encoding."
        notes.append(Note(message, warning=True, option="encoding"))
    return text.replace("\x00", ""), encoding


def _first_special(text: str) -> int:
    found = re.search(r"[^\x00-\x7f]", text)
    return found.start() if found else 0


def _unicode_form(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > len(data[:2000]) / 8 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        if len(re.findall(rb"[\xc2-\xc5\xe2][\x80-\xbf]", data[:200_000])) > 5 and _mostly_utf8(data[:200_000]):
            row = data.count(b"\n", 0, error.start) + 1
            raise DataError(
                f"The file is UTF-8 text, but line {row} is in another encoding. Retype that line, or choose the "
                "encoding."
            ) from None
        return None
    return "utf-8"


def _mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", "replace")
    return len(re.findall(r"[^\x00-\x7f]", text)) > 5 * text.count("\ufffd")


def _code_page(data: bytes) -> str:
    start = _first_special(data.decode("latin-1"))
    sample = data[max(start - 20, 0) : start + 200_000]
    words = [word for word in _WORD.findall(sample) if not word.isascii()]
    letters = b"".join(word for word in words if len(word) > 1)
    if 2 * sum(byte > 127 for byte in letters) > len(letters):  # Words of high bytes: not the Latin alphabet.
        lines = [line for line in data[: start + 200_000].splitlines()[:20_000] if not line.isascii()]
        best = from_bytes(b"\n".join(lines[:2000]), cp_isolation=_OTHER, threshold=0.5).best()
        if best is not None:
            return best.encoding
    distinct = list(dict.fromkeys(words))[:2000]
    return min(_LATIN, key=lambda encoding: _oddness(b" ".join(distinct).decode(encoding, "replace")))


def _oddness(text: str) -> float:
    """How unlike words a decoding is: signs or capitals inside words, and letters of no one language."""
    odd = 10.0 * text.count("\ufffd") + 2 * len(re.findall(r"[ƒˆ‡†‰‹›¤¦¨¬¯¸‚ˇ˘˛˝─-▟]", text))
    for before, sign, after in zip(f" {text}", text, f"{text[1:]} ", strict=False):
        if sign.isascii() or sign in "’–—°µ´·\xa0":
            continue
        if not sign.isalpha() or unicodedata.category(sign) == "Lo":
            odd += 2 * after.isalpha() + (before.isalpha() and sign not in "²³®™€”»…º")
        elif sign.isupper() and before.islower():
            odd += 2
    letters = {sign for sign in text.lower() if sign.isalpha() and not sign.isascii() and sign != "µ"}
    return odd + 0.4 * min(len(letters - set(alphabet)) for alphabet in _ALPHABETS)
