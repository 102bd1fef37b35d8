"""Read a results file of any format, told by its content, and write one that reads back alike."""

from station.bridge import EventKind, Method, Results
from station.errors import InputError
from station.formats.bridgemate import bws
from station.formats.choices import NO_CHOICES, Choices
from station.formats.csv import traveller_sheet, writer
from station.formats.csv.sheet import Sheet, open_sheet
from station.formats.csv.workbook import is_workbook
from station.formats.csv.writer import write_ranking
from station.formats.deals import pbn_syntax
from station.formats.results import pbn_travellers, pbn_writer, usebio, usebio_writer
from station.formats.results.draft import Draft
from station.formats.results.match_draft import MatchDraft
from station.formats.results.match_scales import saying_what_is_missing, with_its_scale
from station.formats.text import ALPHABETS, OPENING, decode_text
from station.formats.values import at, quoted
from station.scoring import Scores, ScoringOptions

__all__ = [
    "RESULT_FORMATS",
    "pbn_in",
    "read_results",
    "read_with_options",
    "traveller_sheet_in",
    "typed_choices",
    "write_ranking",
    "write_results",
]

RESULT_FORMATS = {"usebio": "xml", "pbn": "pbn", "csv": "csv"}
"""The formats that can be written, and the extension of each."""

_WRITERS = {"usebio": usebio_writer.write, "pbn": pbn_writer.write, "csv": writer.write_travellers}


def read_results(
    data: bytes, name: str, choices: Choices = NO_CHOICES, *, replays_allowed: bool = False
) -> Results:
    """Read an event from USEBIO, PBN, a Bridgemate database, CSV or a workbook.

    Lines have ids from 1 in the file's order, and sit-outs have none. A written score is kept even if its
    contract contradicts it, and a line or a deal that is unreadable is left out with a warning. Raises
    `InputError`, naming the file, the place and the cause, for a fault that puts the rest in doubt. Two
    results on a board between the same pairs are such a fault, unless `replays_allowed`.
    """
    with at(name):
        draft = _draft(data, choices)
        draft.replays_allowed |= replays_allowed
        return _settled(draft, choices)[0]


def read_with_options(
    data: bytes, name: str, choices: Choices = NO_CHOICES
) -> tuple[Results, ScoringOptions]:
    """Read results with the options that the station wrote them under, or else their method's defaults."""
    with at(name):
        return _settled(_draft(data, choices), choices)


def _settled(draft: Draft, choices: Choices) -> tuple[Results, ScoringOptions]:
    if choices.event:
        _take_kind(draft, choices.event)
    results, contest = draft.results(), draft.contest
    stated = draft.options if draft.options is not None else contest.options if contest else {}
    options = ScoringOptions.from_dict({**stated, "method": draft.method})
    if contest and draft.options is None:
        results, options = with_its_scale(results, options, contest)
    return saying_what_is_missing(results) if contest else results, options


def _take_kind(draft: Draft, kind: EventKind) -> None:
    """Read the lines as the kind of event that a person says they are. Raises `InputError`."""
    if draft.contest and (draft.contest.kind.has_teams, True) != (kind.has_teams, kind.has_matches):
        raise InputError(f"the file is of {draft.contest.kind.label}, and cannot be read as {kind.label}")
    if draft.contest:
        draft.contest.kind = kind
    elif kind.has_matches:
        draft.contest, draft.known_pairs = MatchDraft(kind), {}
        draft.method = Method.CROSS_IMPS if kind.has_teams else draft.method


def write_results(results: Results, scores: Scores, format: str) -> bytes:
    """Write an event and its scores in one of `RESULT_FORMATS`, with the hands unless that is CSV."""
    if format not in _WRITERS:
        raise InputError(f"{format[:20]!r} is not a results format: use one of {', '.join(RESULT_FORMATS)}")
    return _WRITERS[format](results, scores)


def typed_choices(columns: str, alphabet: str, event: EventKind | None = None) -> Choices:
    """Read the roles of a sheet's columns, parted by commas, and an alphabet. Raises `InputError`."""
    roles, known = (
        tuple(role.strip().lower() for role in columns.split(",")),
        traveller_sheet.TRAVELLERS.roles,
    )
    if unknown := [role for role in roles if role and role not in known]:
        raise InputError(
            f"{quoted(unknown[0])} is not a column: use {', '.join(known)}, or nothing to skip one"
        )
    if alphabet.lower() not in ALPHABETS:
        raise InputError(f"{quoted(alphabet)} is not an alphabet: use {', '.join(filter(None, ALPHABETS))}")
    return Choices(alphabet.lower(), columns=roles if columns else None, event=event)


def traveller_sheet_in(data: bytes, choices: Choices) -> Sheet | None:
    """Return the file as a sheet, if it is one whose columns a person may name. Raises `InputError`."""
    if bws.is_bws(data) or (not is_workbook(data) and _format_of(_text(data, choices)) != "csv"):
        return None
    sheet = open_sheet(data, traveller_sheet.TRAVELLERS, choices)
    return None if traveller_sheet.is_bridgemate_table(sheet) else sheet


def pbn_in(data: bytes, choices: Choices) -> str:
    """Return the file's text if it is PBN, and otherwise nothing. Raises `InputError`."""
    text = "" if bws.is_bws(data) or is_workbook(data) else _text(data, choices)
    return text if _format_of(text) == "pbn" else ""


def _draft(data: bytes, choices: Choices) -> Draft:
    if bws.is_bws(data):
        return bws.read_event(data)
    if not is_workbook(data):
        match _format_of(text := _text(data, choices)):
            case "usebio":
                return usebio.read_event(data, choices.alphabet)
            case "pbn":
                return pbn_travellers.read_event(text)
    return traveller_sheet.read_event(open_sheet(data, traveller_sheet.TRAVELLERS, choices))


def _text(data: bytes, choices: Choices) -> str:
    text = decode_text(data, long_lines=True, alphabet=choices.alphabet)
    if not text.strip():
        raise InputError("the file is empty")
    return text


def _format_of(text: str) -> str:
    return "usebio" if usebio.is_xml(text) else "pbn" if pbn_syntax.is_pbn(text[:OPENING]) else "csv"
