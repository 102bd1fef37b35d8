"""The text on a tray's label, which names its box and its board.

It is all digits. A scanner that acts as a keyboard then types it rightly whatever Caps Lock says and
wherever the keyboard's letters are, and Code 128 packs two digits into the room of one letter::

    8  007  50 69 68  NN
    |  |    |         two check digits (ISO 7064, modulo 97), so that other bar codes are not taken for ours
    |  |    the box's name in UTF-8: a printable ASCII byte less 32, or 9500 plus any other byte
    |  the board
    this format
"""

import re
import unicodedata

from station.errors import InputError
from station.limits import MAX_BOX_BOARDS, MAX_NAME_LENGTH

_LABEL = re.compile(r"8([0-9]{3})((?:[0-9]{2}){1,1600})[0-9]{2}")
_BYTE = re.compile(r"9[5-9]..|..")
_AIM_IDENTIFIER = re.compile(r"^\][A-Za-z][0-9A-Za-z]")
# A scanner set up for an American keyboard types these on a French, Belgian or Czech one.
_UNSHIFTED_DIGITS = ("à&é\"'(-è_ç", "à&é\"'(§è!ç", "é+ěščřžýáí")


def tray_label(box: str, board: int) -> str:
    """Write the text for one tray's label. Raises `InputError`."""
    if not box.strip() or len(box) > MAX_NAME_LENGTH or not _is_text(box):
        raise InputError(f"a box's name must be a line of 1 to {MAX_NAME_LENGTH} characters")
    if not 1 <= board <= MAX_BOX_BOARDS:
        raise InputError(f"board {board}: a tray's number must be from 1 to {MAX_BOX_BOARDS}")
    name = "".join(f"{byte - 32:02}" if 32 <= byte < 127 else str(9500 + byte) for byte in box.encode())
    digits = f"8{board:03}{name}"
    return f"{digits}{98 - int(digits) * 100 % 97:02}"


def parse_tray_label(text: str) -> tuple[str, int] | None:
    """Read the box and board from a scanned label, or return None if it is not one of ours."""
    typed = _AIM_IDENTIFIER.sub("", text.strip("\x02\x03 \t\r\n"))
    spellings = (typed.translate(str.maketrans(keys, "0123456789")) for keys in _UNSHIFTED_DIGITS)
    return next((tray for digits in spellings if (tray := _parse(digits))), None)


def _parse(digits: str) -> tuple[str, int] | None:
    match = _LABEL.fullmatch(digits)
    if not match:
        return None
    numbers = map(int, _BYTE.findall(match[2]))
    try:
        box = bytes(number + 32 if number < 95 else number - 9500 for number in numbers).decode()
        return (box, int(match[1])) if tray_label(box, int(match[1])) == digits else None
    except ValueError:
        return None


def _is_text(name: str) -> bool:
    return not any(unicodedata.category(character) in ("Cc", "Cs") for character in name)
