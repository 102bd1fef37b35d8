"""How names and numbers are compared: without case, accents, punctuation or word order."""

import re
import unicodedata
from functools import lru_cache

# Unicode does not take these letters apart. An apostrophe joins, so that O'Neill is ONeill.
_PLAIN = str.maketrans(
    {
        "ł": "l",
        "ø": "o",
        "đ": "d",
        "ð": "d",
        "\u0131": "i",
        "æ": "ae",
        "œ": "oe",
        "þ": "th",
        "'": "",
        "\u2019": "",
    }
)


def name_words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN)
    bare = (c for c in letters if not unicodedata.combining(c))
    return "".join(" " if unicodedata.category(c)[0] == "P" else c for c in bare).split()


@lru_cache(maxsize=32_768)
def name_key(name: str) -> str:
    """Return what every spelling of a name shares: ``Lée, Ann`` and ``ann lee`` give ``ann lee``."""
    return " ".join(sorted(name_words(name))) or name


def number_key(number: str) -> str:
    """Return a member number without its leading zeros, which people leave out."""
    return "".join(number.casefold().split()).lstrip("0") or number


def unpadded(spelling: str) -> str:
    """Return a pair's number without leading zeros: ``7`` for ``07``, and ``A7`` for ``A07``."""
    return re.sub(r"^([A-Za-z]{0,2})0+(?=[1-9])", r"\1", spelling)


def begins(typed: str, name: str) -> bool:
    """Say whether each typed word begins a different word of a name, as ``lee a`` does of ``Ann Lee``."""
    left = name_key(name).split()
    for word in sorted(name_key(typed).split(), key=len, reverse=True):
        found = next((own for own in left if own.startswith(word)), None)
        if found is None:
            return False
        left.remove(found)
    return True
