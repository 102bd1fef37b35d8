"""Writing a deal file without destroying results, which a file of the same name may hold."""

import re
from pathlib import Path
from urllib.parse import unquote

from station.errors import InputError
from station.formats.bridgemate import bws
from station.formats.files import read_file, write_file
from station.formats.text import decode_text

_RESULTS = re.compile(
    r"""
      \[\s*(?:Total)?ScoreTable\s*"                                      # PBN's travellers and rankings
    | \[\s*(?:Contract|Result|Score|Auction|Play)\s*"\s*[^"?\s]          # PBN's record of one table
    | (?:^|\|)\s*(?:mb|pc|mc|rs)\s*\|[\s,]*[^|\s,]                       # LIN's bids, play and results
    | <\s*(?:TRAVELLER_LINE|PARTICIPANTS)\b                              # USEBIO
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def write_over_deals(path: Path, data: bytes) -> None:
    """Write a deal file. Raises `InputError`, changing nothing, if it would replace a file with results."""
    if path.is_file() and holds_results(read_file(path)):
        raise InputError(f"{path}: it holds results, which a file of deals would lose. Choose another name")
    write_file(path, data)


def holds_results(data: bytes) -> bool:
    """Whether a file has scores, bidding or play, even in a form that the station cannot score."""
    try:
        text = decode_text(data, long_lines=True)
    except InputError:
        text = data.decode("latin-1")
    return bws.is_bws(data) or _RESULTS.search(unquote(text)) is not None
