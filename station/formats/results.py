"""Results files, told apart by content."""

from station.bridge import Results
from station.errors import InputError
from station.formats import bws, pbn_syntax, pbn_travellers, usebio
from station.formats.draft import Draft
from station.formats.text import decode_text
from station.formats.values import at


def read_results(data: bytes, name: str) -> Results:
    """Read USEBIO or PBN. Raises `InputError`, naming the file, the place and the cause."""
    with at(name):
        return _draft(data).results()


def _draft(data: bytes) -> Draft:
    if bws.is_bws(data):
        return bws.read_event(data)
    text = decode_text(data, long_lines=True)
    if usebio.is_xml(text):
        return usebio.read_event(data)
    if pbn_syntax.is_pbn(text):
        return pbn_travellers.read_event(text)
    raise InputError("this is not a results file")
