"""Results files, told apart by content. What is written here reads back to the same ranking."""

from station.bridge import Results
from station.errors import InputError
from station.formats.bridgemate import bws
from station.formats.csv import traveller_sheet, writer
from station.formats.csv.writer import write_ranking
from station.formats.deals import pbn_syntax
from station.formats.results import pbn_travellers, pbn_writer, usebio, usebio_writer
from station.formats.results.draft import Draft
from station.formats.text import OPENING, decode_text
from station.formats.values import at
from station.scoring import Scores, ScoringOptions

__all__ = [
    "RESULT_FORMATS",
    "read_results",
    "read_with_options",
    "write_ranking",
    "write_results",
]

RESULT_FORMATS = {"usebio": "xml", "pbn": "pbn", "csv": "csv"}
"""The formats that can be written, and the extension of each."""

_WRITERS = {"usebio": usebio_writer.write, "pbn": pbn_writer.write, "csv": writer.write_travellers}


def read_results(data: bytes, name: str, *, replays_allowed: bool = False) -> Results:
    """Read a pairs event from USEBIO, PBN, a Bridgemate database or CSV.

    Lines have ids from 1 in the file's order, and sit-outs have none. A written score is kept even if its
    contract contradicts it. Raises `InputError`, naming the file, the place and the cause. Two results on a
    board between the same pairs are such a cause, unless `replays_allowed`.
    """
    with at(name):
        draft = _draft(data)
        draft.replays_allowed |= replays_allowed
        return draft.results()


def read_with_options(data: bytes, name: str) -> tuple[Results, ScoringOptions]:
    """The results, with the options that the station wrote them under, or else their method's defaults."""
    with at(name):
        draft = _draft(data)
        return draft.results(), ScoringOptions.from_dict({**(draft.options or {}), "method": draft.method})


def write_results(results: Results, scores: Scores, format: str) -> bytes:
    """Write an event and its scores in one of `RESULT_FORMATS`, with the hands unless that is CSV."""
    if format not in _WRITERS:
        raise InputError(f"{format[:20]!r} is not a results format: use one of {', '.join(RESULT_FORMATS)}")
    return _WRITERS[format](results, scores)


def _draft(data: bytes) -> Draft:
    if bws.is_bws(data):
        return bws.read_event(data)
    text = decode_text(data, long_lines=True)
    if not text.strip():
        raise InputError("the file is empty")
    if usebio.is_xml(text):
        return usebio.read_event(data)
    if pbn_syntax.is_pbn(text[:OPENING]):
        return pbn_travellers.read_event(text)
    return traveller_sheet.read_event(text)
