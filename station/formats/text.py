"""Turn a file's bytes into text, however an editor or a spreadsheet saved it."""

import re
import unicodedata

from charset_normalizer import from_bytes

from station.errors import InputError
from station.formats.files import check_size
from station.limits import MAX_LINE_LENGTH, MAX_LINES, MAX_NAME_LENGTH

OPENING = 1_000_000
"""How many characters at the start of a text decide what format it is in."""

_MOST_LINES = 2 * MAX_LINES
_UNICODE = ("utf_8", "utf_16", "utf_32")
_USUAL = ("cp1252", "latin_1", "utf_16_le", "utf_16_be")  # Latin-1 has the five bytes that Windows' lacks.
_LONG_LINE = re.compile(rf"^.{{{MAX_LINE_LENGTH + 1}}}", re.MULTILINE)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_OTHER_KINDS = {
    rb"PK\x03\x04": "a zip archive, or a workbook not read here: unpack it, or save the sheet as CSV",
    rb"\xd0\xcf\x11\xe0": "a Word document, or an old or locked Excel one: save the sheet as CSV or .xlsx",
    rb"%PDF-": "a PDF, which the station cannot read",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"(?s)..\x00AC3": "an ACBLscore game file, which is not read here: use the same session's .bws file",
}

ALPHABETS = {
    "": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "iso8859_2": "Central European (ISO)",
    "cp850": "Western European (DOS)",
    "cp852": "Central European (DOS)",
    "mac_roman": "Western European (old Mac)",
    "gb18030": "Chinese (simplified)",
    "cp950": "Chinese (traditional)",
    "cp932": "Japanese",
}
"""The code pages that a person may choose for text that is not Unicode."""


def decode_text(data: bytes, *, long_lines: bool = False, alphabet: str = "") -> str:
    """Return the text, with every line ending in a bare line feed.

    What is not Unicode is read in the code page `alphabet`, or else as Western European: a short list of
    names is too little for the library to tell one code page from another. Raises `InputError`, without the
    file's name, if the data is not text or has a line past the limit, unless `long_lines` allows that.
    """
    check_size(data)
    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, data):
            raise InputError(f"this is {kind}")
    candidates = [*_UNICODE, *([alphabet] if alphabet else _USUAL)]
    # The threshold is out of reach because cards and scores look like noise to the library.
    fits = from_bytes(data, cp_isolation=candidates, threshold=100, preemptive_behaviour=False)
    # So it may also rank a code page above UTF-8, whose accented letters never fit by chance.
    found = next((fit for fit in fits if fit.encoding == "utf_8" and fit.multi_byte_usage), fits.best())
    if found is None:
        raise InputError(f"the text is not in the alphabet {alphabet}: choose another, or save it as UTF-8")
    text = str(found).replace("\ufeff", "").rstrip("\x00\x1a")  # DOS ends a file with ^Z.
    if binary := re.search("[\x00-\x02]", text):
        line = text.count("\n", 0, binary.start()) + 1
        raise InputError(
            f"line {line} has a zero byte or a control code: the file is damaged, or of another kind"
        )
    # A Windows file that is converted to Windows line ends once more gets two carriage returns.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not long_lines:
        check_lines(text)
    return text


def spellings(data: bytes) -> dict[str, str]:
    """Return some of a file's accented words as each of `ALPHABETS` would spell them, for a person to pick.

    Empty if the choice makes no difference, as for Unicode, plain English or a file that is not text.
    """
    try:
        if len({decode_text(data, long_lines=True, alphabet=name) for name in ("cp850", "mac_roman")}) == 1:
            return {}
    except InputError:
        return {}
    words = re.findall(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,20}", data[:OPENING])
    sample = b" ".join(list(dict.fromkeys(words))[:5])
    spelt = {name: one_line(sample.decode(name or _USUAL[0], "replace")) for name in ALPHABETS}
    return {name: text for name, text in spelt.items() if not name or "\ufffd" not in text}


def check_lines(text: str) -> None:
    """Raise `InputError` if there are too many lines, or at the first that is too long."""
    if text.count("\n") > _MOST_LINES:
        raise InputError(f"the file has more lines than the limit of {_MOST_LINES:,}")
    if match := _LONG_LINE.search(text):
        line = text.count("\n", 0, match.start()) + 1
        raise InputError(f"line {line} is longer than the limit of {MAX_LINE_LENGTH:,} characters")


def one_line(text: str) -> str:
    """Return a name or title that is safe in any format: no control characters, and of bounded length."""
    if not text or text.isalnum():  # Nearly every cell of a traveller.
        return text[:MAX_NAME_LENGTH]
    text = unicodedata.normalize("NFC", text[: 10 * MAX_NAME_LENGTH])  # A Mac may save an accent apart.
    return " ".join(_UNPRINTABLE.sub(" ", text).split())[:MAX_NAME_LENGTH].rstrip()
