"""Read and write the notes that the station adds to a results file, where other programs ignore them.

No exchange format has room for fines, scoring options or a pair's exact identity. They travel as
notes, each a small JSON object on one line: in a processing instruction in USEBIO, on a ``%`` line in
PBN, and in a column of their own in CSV. A note never repeats a table result or a name, so those can
still be mended in the file.
"""

import json
from collections.abc import Iterable, Mapping

from station.bridge import Fine, Markings, Method, Pair, Seat
from station.errors import InputError
from station.formats.results import match_notes
from station.formats.results.draft import Draft
from station.formats.text import one_line
from station.formats.values import WholeFileError, as_date, as_side, at, board_number, fraction, vulnerability

MARK = "bridge-station"

Note = Mapping[str, str]


def encode(note: Note) -> str:
    """Write a note as one line of ASCII that cannot end the processing instruction that holds it."""
    return json.dumps({key: value for key, value in note.items() if value}).replace(">", "\\u003e")


def decode(text: str) -> dict[str, str]:
    """Read a note that `encode` wrote. Raises `InputError`."""
    try:
        note = json.loads(text)
    except (ValueError, RecursionError):
        note = None
    if not isinstance(note, dict) or not all(isinstance(value, str) for value in note.values()):
        raise WholeFileError(f"a {MARK} note is damaged")
    return {key: one_line(value) if "award" not in key else value for key, value in note.items()}


def take_all(draft: Draft, notes: Iterable[Note]) -> None:
    """Add what a file's notes say to its draft. Kinds that a later version may write are ignored."""
    found = list(notes)
    for note in found:
        _take(draft, note)
    if found and not any(note.get("notes") == str(len(found)) for note in found):
        draft.warnings.append(f"some {MARK} notes have been removed: check the fines and scoring options")


def _take(draft: Draft, note: Note) -> None:
    with at(f"a {MARK} note"):
        match note.get("note"):
            case "event":
                _take_event(draft, note)
            case "options":
                draft.options = {key: value for key, value in note.items() if key != "note"}
            case "pair":
                key = note.get("in", ""), note.get("written", ""), as_side(note.get("sitting", ""))
                draft.known_pairs[key] = _pair(note)
            case "fine":
                amount = fraction(note.get("amount", ""), "the fine")
                draft.fines.append(Fine(_pair(note), amount, note.get("reason", "")))
            case "ties" | "stratum":
                draft.conditions.take_rule(note)
            case "graded" | "lot":
                draft.conditions.take_for_pair(note, _pair(note))
            case "contest":
                draft.contest = match_notes.begin(note, draft.contest)
            case "entrant" if draft.contest:
                draft.contest.identities[note.get("written", "")] = _pair(note)
                draft.contest.members |= {note.get("written", ""): note["team"]} if note.get("team") else {}
            case "team" | "reserve" | "match" | "bye" | "carried" if draft.contest:
                match_notes.take(draft.contest, note)
            case "markings":
                draft.markings[board_number(note.get("board", ""))] = Markings(
                    Seat.parse(note.get("dealer", "")), vulnerability(note.get("vulnerable", ""))
                )


def _take_event(draft: Draft, note: Note) -> None:
    draft.replays_allowed = note.get("replays") == "yes"
    draft.winners = {"1": 1, "2": 2}.get(note.get("winners", ""), draft.winners)
    draft.method = {method.value: method for method in Method}.get(note.get("method", ""), draft.method)
    draft.title = note.get("title", draft.title)
    draft.date = as_date(note.get("date", "")) or draft.date
    draft.club = note.get("club", draft.club)
    draft.club_number = note.get("club_number", draft.club_number)


def _pair(note: Note) -> Pair:
    if not note.get("number"):
        raise InputError("a pair has no number")
    return Pair(note["number"], as_side(note.get("side", "")), note.get("section", ""))
