"""Bridgemate's ``.bws`` database: the movement, the results entered at the tables, names and hands.

A section is always known by its letter, and every line has its table and round. Who is who is settled by
the movement, so a pair keeps its identity however often the file is read during play.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from station.bridge import SEATS, Board, Deal, EventKind, Method, Pair, Player, Seat, Side, Suit
from station.errors import InputError
from station.formats.bridgemate import bws_teams
from station.formats.bridgemate.access import Table, read_tables
from station.formats.deals.hands import DealFile, deal_if_whole, hand
from station.formats.results.draft import Draft, DraftLine
from station.formats.results.field import Entrant, Field, Meeting
from station.formats.results.match_draft import MatchDraft
from station.formats.results.names import player
from station.formats.results.outcomes import Cells, both_awards
from station.formats.text import one_line
from station.formats.values import (
    as_date,
    as_integer,
    at,
    board_number,
    is_true,
    leaving_out,
    quoted,
    squeezed,
    whole_number,
)
from station.limits import MAX_BOX_BOARDS
from station.movement import Seating

Tables = Mapping[str, Table]

_METHODS = {"1": Method.MATCHPOINTS, "2": Method.BUTLER, "3": Method.CROSS_IMPS}
"""By a section's ``ScoringType``. Older files have none."""
_TEAMS = "4"


@dataclass(frozen=True, slots=True)
class RoundRow:
    """One row of the movement. An absent pair is None."""

    section: str
    round: int
    table: int
    ns: Pair | None
    ew: Pair | None
    boards: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class _Planned:
    """One row of the movement, with its pairs as the file numbers them. An absent pair is empty."""

    section: str
    round: int
    table: int
    ns: str
    ew: str
    boards: tuple[int, ...]


def is_bws(data: bytes) -> bool:
    return data[4:19] in (b"Standard Jet DB", b"Standard ACE DB")


def read_event(data: bytes) -> Draft:
    tables = _tables(data, "RoundData", "ReceivedData", "PlayerNumbers", "HandRecord", "Tables")
    # The list of names may hold a whole federation, so it is read only when it is needed.
    if any(row.get("NUMBER") and not row.get("NAME") for row in tables.get("PlayerNumbers", ())):
        tables |= read_tables(data, ["PlayerNames"])
    return event_of(tables)


def read_hands(data: bytes) -> DealFile:
    warnings: list[str] = []
    damaged: list[str] = []
    boards = tuple(Board.standard(*found) for found in _deals(_tables(data, "HandRecord"), warnings, damaged))
    return DealFile(boards, tuple(warnings), damaged=tuple(damaged))


def read_seatings(data: bytes, name: str) -> list[RoundRow]:
    """Read the movement by section, round and table, without idle tables. Raises `InputError`."""
    with at(name):
        return seatings_of(_tables(data, "RoundData", "Tables"))


def seatings_of(tables: Tables) -> list[RoundRow]:
    contest, tables = _teams(tables)
    plan = _plan(tables)
    return _seatings(plan, contest or Field(_meetings(plan), (), None))


def _seatings(plan: list[_Planned], pairs: Field | MatchDraft) -> list[RoundRow]:
    return [
        RoundRow(
            row.section,
            row.round,
            row.table,
            pairs.pair(row.section, row.ns, Side.NS) if row.ns else None,
            pairs.pair(row.section, row.ew, Side.EW) if row.ew else None,
            row.boards,
        )
        for row in plan
    ]


def event_of(tables: Tables) -> Draft:
    """Read the event in a database's tables, of which only ``ReceivedData`` is needed."""
    contest, tables = _teams(tables)
    plan = _plan(tables)
    draft = Draft(plan=_meetings(plan), entrants=list(_entrants(tables, plan)), replays_allowed=True)
    draft.method = Method.CROSS_IMPS if contest else _method(tables, draft.warnings)
    if contest:
        draft.contest = contest
        seatings = (Seating(at.round, at.table, at.ns, at.ew, at.boards) for at in _seatings(plan, contest))
        bws_teams.plan_matches(contest, seatings)
    for entry in _live_entries(tables, draft.warnings):
        with leaving_out("the line", _place(entry), draft.bad_lines):
            if row := _row(tables, entry, draft.warnings):
                draft.add_row(row)
    for number, deal in _deals(tables, draft.warnings, draft.warnings):
        draft.add_deal(number, deal)
    dates = (entry.get("DATELOG", "") for entry in tables["ReceivedData"])
    draft.date = next(filter(None, map(as_date, dates)), None)
    return draft


def _tables(data: bytes, *names: str) -> dict[str, Table]:
    if not is_bws(data):
        raise InputError("this is not a Bridgemate .bws file")
    tables = read_tables(data, ["Section", *names], whole=["ReceivedData"])
    if "Section" not in tables or ("ReceivedData" in names and "ReceivedData" not in tables):
        raise InputError("this is an Access database, but it lacks Bridgemate's tables")
    return tables


def _scoring_types(tables: Tables) -> list[str]:
    return [kind for row in tables.get("Section", ()) if (kind := row.get("SCORINGTYPE", "")).strip("0")]


def _teams(tables: Tables) -> tuple[MatchDraft | None, Tables]:
    """If the file is of teams, start its matches, and put each pair under its team's number."""
    kinds = set(_scoring_types(tables))
    if _TEAMS in kinds and len(kinds) > 1:
        raise InputError(
            "some of its sections play teams and others pairs: give each event a file of its own"
        )
    if _TEAMS in kinds or (not kinds and bws_teams.looks_like_teams(tables.get("RoundData", []))):
        return MatchDraft(EventKind.TEAMS), bws_teams.numbered_by_team(tables, partial(_letter, tables))
    return None, tables


def _method(tables: Tables, warnings: list[str]) -> Method:
    """Return the method that the first section names. Raises `InputError`."""
    kinds = _scoring_types(tables)
    if unknown := [kind for kind in kinds if kind not in _METHODS]:
        raise InputError(
            f"Section: ScoringType {quoted(unknown[0])} is no way of scoring that the station knows"
        )
    method = _METHODS[kinds[0]] if kinds else Method.MATCHPOINTS
    if len(set(kinds)) > 1:
        warnings.append(
            f"the sections name different ways of scoring, and the first, {method}, is taken for all"
        )
    return method


def _section(tables: Tables, row: Mapping[str, str]) -> Mapping[str, str]:
    return next((its for its in tables.get("Section", ()) if its.get("ID") == row.get("SECTION")), {})


def _letter(tables: Tables, row: Mapping[str, str]) -> str:
    if letter := one_line(_section(tables, row).get("LETTER", "")):
        return letter
    laps, place = divmod(whole_number(row.get("SECTION", ""), "the section", 1, 78) - 1, 26)
    return chr(ord("A") + place) * (laps + 1)


def _plan(tables: Tables) -> list[_Planned]:
    rows = tables.get("RoundData", [])
    ns_numbers = {(row.get("SECTION"), row.get("ROUND"), row.get("NSPAIR")) for row in rows}
    # MissingPair names nobody in particular where each direction has a pair of that number.
    shared = {
        row.get("SECTION") for row in rows if _ew_number(row) in ns_numbers and row.get("EWPAIR") != "0"
    }
    plan = []
    for count, row in enumerate(rows, 1):
        missing = "" if row.get("SECTION") in shared else _section(tables, row).get("MISSINGPAIR")
        ns, ew = ("" if row.get(key) in ("0", missing) else row.get(key, "") for key in ("NSPAIR", "EWPAIR"))
        if ns or ew:
            with at(f"RoundData row {count}"):
                when = whole_number(row.get("ROUND", ""), "the round", 1)
                where = whole_number(row.get("TABLE", ""), "the table", 1)
                plan.append(_Planned(_letter(tables, row), when, where, ns, ew, _boards(row)))
    return sorted(plan, key=lambda row: (row.section, row.round, row.table))


def _ew_number(row: Mapping[str, str]) -> tuple[str | None, ...]:
    return row.get("SECTION"), row.get("ROUND"), row.get("EWPAIR")


def _boards(row: Mapping[str, str]) -> tuple[int, ...]:
    if custom := re.findall(r"\d+", row.get("CUSTOMBOARDS", "")):
        return tuple(map(board_number, custom))
    low, high = (
        whole_number(row.get(key) or "0", "the board number", 0, MAX_BOX_BOARDS)
        for key in ("LOWBOARD", "HIGHBOARD")
    )
    return tuple(range(low, high + 1)) if low else ()


def _meetings(plan: list[_Planned]) -> list[Meeting]:
    return [
        Meeting(row.section, row.boards[0], row.ns, row.ew, row.round)
        for row in plan
        if row.ns and row.ew and row.boards
    ]


def _live_entries(tables: Tables, warnings: list[str]) -> list[dict[str, str]]:
    """Return the entry that counts for each board, table and round: the last, unless it was erased."""
    live: dict[tuple[str | None, ...], dict[str, str]] = {}
    replaced: dict[tuple[str | None, ...], str] = {}
    for entry in sorted(tables["ReceivedData"], key=lambda entry: as_integer(entry.get("ID", "")) or 0):
        key = tuple(entry.get(column) for column in ("SECTION", "TABLE", "ROUND", "BOARD"))
        if not (entry.get("TABLE") and entry.get("ROUND")):
            key += (entry.get("PAIRNS"), entry.get("PAIREW"))
        if not _is_erased(entry):
            if key in live:
                replaced[key] = f"{_place(entry)}: it was entered twice, and the later entry counts"
            live[key] = entry
        elif key in live and _cancels(entry, live[key]):
            del live[key]
            replaced.pop(key, None)
    warnings += replaced.values()
    return list(live.values())


def _is_erased(entry: Mapping[str, str]) -> bool:
    return is_true(entry.get("ERASED", "")) or "ERASED" in entry.get("REMARKS", "").upper()


def _cancels(erased: Mapping[str, str], earlier: Mapping[str, str]) -> bool:
    """Whether an erased row records the erasure of an earlier one, and not just its own.

    Some versions mark the entry itself. Others leave it unmarked, and add a copy or an empty row.
    """
    result, earlier_result = (
        [squeezed(entry.get("CONTRACT", "")), entry.get("NSEW", ""), entry.get("RESULT", "")]
        for entry in (erased, earlier)
    )
    return "ERASED" in erased.get("REMARKS", "").upper() or not result[0] or result == earlier_result


def _place(entry: Mapping[str, str]) -> str:
    where = ", ".join(f"{key.lower()} {entry.get(key, '?')[:9]}" for key in ("TABLE", "ROUND", "BOARD"))
    return one_line(f"entry {entry.get('ID', '')[:9]} ({where})")


def _row(tables: Tables, entry: Mapping[str, str], warnings: list[str]) -> DraftLine | None:
    place, remarks = _place(entry), entry.get("REMARKS", "")
    if squeezed(remarks) == "ARBITRALSCORE":
        warnings.append(f"{place}: the director's ruling is still to be entered")
        return None
    if squeezed(remarks) == "NOTPLAYED" or ("%" in remarks and both_awards(remarks)):
        cells = Cells(ns_score=remarks)
    else:
        cells = Cells(*(entry.get(column, "") for column in ("CONTRACT", "NSEW", "RESULT", "LEADCARD")))
    return DraftLine(
        place,
        board_number(entry.get("BOARD", "")),
        one_line(entry.get("PAIRNS", "")),
        one_line(entry.get("PAIREW", "")),
        cells,
        section=_letter(tables, entry),
        table=entry.get("TABLE", ""),
        round=entry.get("ROUND", ""),
        wrong_way=squeezed(remarks) == "WRONGDIRECTION",
    )


def _entrants(tables: Tables, plan: list[_Planned]) -> Iterator[Entrant]:
    """Yield the named pairs. Names are entered by seat, so the movement says whose they are."""
    seated = {(row.section, row.round, row.table): row for row in plan}
    names = {
        key.lstrip("0"): row.get("NAME", "")
        for row in tables.get("PlayerNames", ())
        for key in (row.get("ID", ""), row.get("STRID", ""))
        if key.strip("0")
    }
    pairs: dict[tuple[str, str, Side], dict[Seat, Player]] = {}
    for row in tables.get("PlayerNumbers", ()):
        number = row.get("NUMBER", "")
        if named := player(row.get("NAME") or names.get(number.lstrip("0"), ""), number):
            with at("PlayerNumbers"):
                seat, letter = Seat.parse(row.get("DIRECTION", "")), _letter(tables, row)
            when = as_integer(row.get("ROUND", "")) or 1
            planned = seated.get((letter, when, _first_table(tables, row, seat.side, when)))
            if planned and (spelling := planned.ns if seat.side is Side.NS else planned.ew):
                pairs.setdefault((letter, spelling, seat.side), {})[seat] = named
    for (letter, spelling, side), players in pairs.items():
        yield Entrant(spelling, letter, side, tuple(players[seat] for seat in SEATS if seat in players))


def _first_table(tables: Tables, row: Mapping[str, str], side: Side, when: int) -> int:
    """Return the table at which a player starts, since East-West may move after giving their names."""
    section, table = _section(tables, row), as_integer(row.get("TABLE", "")) or 0
    move, count = (as_integer(section.get(key, "")) for key in ("EWMOVEBEFOREPLAY", "TABLES"))
    return (table + move - 1) % count + 1 if side is Side.EW and when == 1 and move and count else table


def _deals(tables: Tables, warnings: list[str], damaged: list[str]) -> Iterator[tuple[int, Deal]]:
    for row in tables.get("HandRecord", ()):
        written = one_line(row.get("BOARD", ""))
        with leaving_out("the deal", f"the hands of board {written[:9]}", damaged):
            number = board_number(written)
            hands = {seat: hand(row.get(seat.name + suit.name, "") for suit in Suit) for seat in SEATS}
            if deal := deal_if_whole(hands):
                yield number, deal
            elif any(hands.values()):
                warnings.append(f"board {number} has only part of a deal, which is left out")
