"""Read travellers from a spreadsheet: one row for each table's result on a board."""

import contextlib
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial

from station.bridge import Contract, EventKind, Markings, Method, Player, Seat
from station.errors import InputError
from station.formats.bridgemate import bws
from station.formats.csv import headings
from station.formats.csv.cells import Record, take_apart, take_rulings
from station.formats.csv.languages import translate_play
from station.formats.csv.sheet import Sheet, SheetKind
from station.formats.csv.signs import settle_one_column, settle_two_columns
from station.formats.csv.traveller_rows import described_above, records_of, without_other_tables
from station.formats.csv.tricks import ResultColumn
from station.formats.results import notes
from station.formats.results.draft import AS_A_COMPETITION, MOST_PLAYERS, Draft, DraftLine
from station.formats.results.match_draft import MatchDraft
from station.formats.results.names import player, split_names
from station.formats.results.outcomes import Cells, only_the_score, read_tricks
from station.formats.text import one_line
from station.formats.values import (
    WholeFileError,
    as_integer,
    board_number,
    leaving_out,
    squeezed,
    vulnerability,
)

_PLAY = ("contract", "level", "strain", "doubled", "redoubled", "declarer", "lead", "beside")
_TRICKS = ("tricks", "result", "made", "over", "down")


def _with_roles(sheet: Sheet) -> Sheet:
    sheet = without_other_tables(headings.with_second_row(sheet))
    return replace(sheet, roles=headings.roles_of(sheet))


TRAVELLERS = SheetKind("travellers", headings.ROLES, headings.merit, _with_roles)


def is_bridgemate_table(sheet: Sheet) -> bool:
    """Whether this is Bridgemate's ``ReceivedData``, exported, whose columns need no naming."""
    return {"PAIRNS", "NSEW", "ERASED"} <= set(map(squeezed, sheet.headings.cells if sheet.headings else ()))


def read_event(sheet: Sheet) -> Draft:
    """Read a sheet of `TRAVELLERS`. Raises `InputError` if a column is lacking, or the sheet is ambiguous."""
    if sheet.headings and is_bridgemate_table(sheet):
        names = [squeezed(heading) for heading in sheet.headings.cells]
        entries = [dict(zip(names, row.cells, strict=False)) for row in sheet.rows]
        return bws.event_of({"ReceivedData": entries})
    columns = headings.columns_of(sheet)
    draft = described_above(sheet)
    if "ns_team" in columns and columns["ns_team"] == columns.get("ns"):
        draft.contest, draft.method = MatchDraft(EventKind.TEAMS), Method.CROSS_IMPS
    records = records_of(sheet, columns, draft)
    if len({record["session"] for _, record in records if record.get("session")}) > 1:
        raise InputError(f"the sheet holds several sessions: {AS_A_COMPETITION}")
    draft.warnings += translate_play(
        [record for _, record in records], foreign_headings=headings.are_translated(sheet)
    )
    _add_rows(draft, records, columns)
    written = [row.cell(columns.get("notes")) for row in sheet.rows]
    notes.take_all(draft, map(notes.decode, filter(None, written)))
    if not (records or draft.bad_lines or any(written)):
        raise InputError("there are headings, but no results under them")
    if "ew_score" in columns:
        settle_two_columns(draft)
    elif "minus" not in columns:
        settle_one_column(draft)
    return draft


def _add_rows(draft: Draft, records: list[tuple[str, Record]], columns: Mapping[str, int]) -> None:
    # Where Tricks holds = or -1, a bare number under it is as doubtful as one under Result.
    relative = columns.keys().isdisjoint(("result", "made")) and any(
        re.match(r"=|[-−–][0-9]|#", record.get("tricks", "")) for _, record in records
    )
    made = "made" in columns or any(
        re.search("ma(de|king) [0-9]", record.get(role, ""), re.IGNORECASE)
        for _, record in records
        for role in ("contract", "result")
    )
    readable = []
    for place, record in records:
        if relative:
            record["result"] = record.pop("tricks", "")
        with leaving_out("the line", place, draft.bad_lines):
            _or_only_the_score(take_apart, record, place, draft)
            if oddity := take_rulings(record):
                draft.warnings.append(f"{place}: {oddity}")
            readable.append((place, record))
    played = [
        (contract, record) for _, record in readable if (contract := _contract(record["contract"][:40]))
    ]
    results = {
        role: ResultColumn(
            ((contract, record.get(role, "")) for contract, record in played), headed_made=made
        )
        for role in ("result", "beside")
    }
    for place, record in readable:
        with leaving_out("the line", place, draft.bad_lines):
            _or_only_the_score(partial(_count_tricks, results), record, place, draft)
            row = _row(place, record)
            _take_markings(draft, row.board, record)
            draft.add_row(row)


def _or_only_the_score(step: Callable[[Record], None], record: Record, place: str, draft: Draft) -> None:
    """Take a step in reading a row's contract. If it fails and the row has a score, keep only that."""
    try:
        step(record)
    except InputError as error:
        has_score = any(as_integer(record.get(role, "")) for role in headings.SCORE_ROLES)
        if isinstance(error, WholeFileError) or not has_score:
            raise
        draft.warnings.append(f"{place}: {only_the_score(error)}")
        record.update(dict.fromkeys((*_PLAY, *_TRICKS), ""))


def _count_tricks(results: Mapping[str, ResultColumn], record: Record) -> None:
    """Put all the tricks won under ``tricks``. Raises `InputError` if the cells that give them differ."""
    if contract := _contract(record["contract"][:40]):
        ns_score, ew_score = _scores(record)
        score = as_integer(ns_score or ew_score)
        said = [column.tricks(contract, record.get(role, ""), score) for role, column in results.items()]
        counts = {read_tricks(one_line(text), contract) for text in (record.get("tricks", ""), *said)} - {
            None
        }
        if len(counts) > 1:
            raise InputError(f"the row gives {contract} both {' and '.join(sorted(map(str, counts)))} tricks")
        record["tricks"] = "".join(map(str, counts))
    else:
        record["tricks"] = ""


def _scores(record: Record) -> tuple[str, str]:
    ew_score = record.get("ew_score", "")
    return one_line(record.get("ns_score") or ("" if ew_score else record.get("score", ""))), one_line(
        ew_score
    )


@lru_cache(maxsize=512)
def _contract(text: str) -> Contract | None:
    with contextlib.suppress(InputError):
        return Contract.parse(text)
    return None


def _row(place: str, record: Record) -> DraftLine:
    def cell(role: str) -> str:
        return one_line(record.get(role, ""))

    cells = Cells(
        cell("contract"),
        cell("declarer"),
        cell("tricks"),
        cell("lead"),
        *_scores(record),
        ns_award=record.get("ns_award", ""),
        ew_award=record.get("ew_award", ""),
    )
    return DraftLine(
        place,
        board_number(cell("board")),
        _pair_number(cell("ns")),
        _pair_number(cell("ew")),
        cells,
        section=cell("section"),
        table=cell("table"),
        round=cell("round"),
        copy=cell("copy"),
        group=cell("group"),
        ns_players=_players(record, "ns"),
        ew_players=_players(record, "ew"),
    )


def _pair_number(text: str) -> str:
    return re.sub(r"(?<=[0-9])[.,]0+$", "", text)  # A spreadsheet may have made 3 into 3.0.


def _players(record: Record, side: str) -> tuple[Player, ...]:
    if names := record.get(f"{side}_names"):
        return tuple(filter(None, map(player, split_names(names))))
    if f"{side}_player_1" not in record:
        return ()
    listed = (
        player(record.get(f"{side}_player_{n}", ""), record.get(f"{side}_member_{n}", ""))
        for n in range(1, MOST_PLAYERS + 1)
    )
    return tuple(filter(None, listed))


def _take_markings(draft: Draft, board: int, record: Record) -> None:
    dealer, vulnerable, before = record.get("dealer"), record.get("vulnerable"), draft.markings_of(board)
    if dealer or vulnerable:
        markings = Markings(
            Seat.parse(dealer) if dealer else before.dealer,
            vulnerability(vulnerable) if vulnerable else before.vulnerability,
        )
        if draft.markings.setdefault(board, markings) != markings:
            raise WholeFileError(f"board {board} has another dealer or vulnerability in an earlier row")
