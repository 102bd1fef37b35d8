"""Reading travellers from a spreadsheet: one row for each table's result on a board."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from station.bridge import Contract, Markings, Player, Seat
from station.errors import InputError
from station.formats.bridgemate import bws
from station.formats.csv.cells import Record, take_apart, take_rulings
from station.formats.csv.headings import columns_of, merit, with_second_row
from station.formats.csv.sheet import Sheet, SheetRow, read_sheet
from station.formats.csv.signs import settle_one_column, settle_two_columns
from station.formats.csv.tricks import ResultColumn
from station.formats.results import notes
from station.formats.results.draft import MOST_PLAYERS, Draft, DraftLine, player, split_names
from station.formats.results.outcomes import Cells, read_tricks
from station.formats.text import one_line
from station.formats.values import as_date, as_integer, at, board_number, squeezed, vulnerability

_BOARD_TITLE = re.compile(
    r"(?:travell?er\W+(?:for )?|.{1,60}(?: [-–—]|[:,]) (?=board \d+$))?"
    r"(?:board|bd|hand|deal|#)\W*(?:(?:no|nr|number)\W*)?([0-9]+)\b",
    re.IGNORECASE,
)
_ABOUT_A_BOARD = re.compile(r"(?:top|average|session|page|date)\b", re.IGNORECASE)


def read_event(text: str) -> Draft:
    """Raises `InputError` if the sheet has no headings, or a row that is unreadable or ambiguous."""
    sheet = with_second_row(read_sheet(text, merit))
    if sheet.headings is None:
        raise InputError(
            "this is not USEBIO, PBN or a Bridgemate file, and as CSV it lacks a row of headings, "
            "such as Board, NS, EW, Contract, Declarer, Tricks, Score"
        )
    names = [squeezed(heading) for heading in sheet.headings.cells]
    if {"PAIRNS", "NSEW", "ERASED"} <= set(names):  # Bridgemate's own table, exported.
        return bws.event_of(
            {"ReceivedData": [dict(zip(names, row.cells, strict=False)) for row in sheet.rows]}
        )
    with at(f"line {sheet.headings.line}"):
        columns = columns_of(sheet.headings.cells, sheet)
    titles = (row.cell(0) for row in sheet.preamble if not _board_title(row))
    draft = Draft(title=next(titles, "").lstrip("# "))
    records = list(_records(sheet, columns, len(names), draft.warnings))
    if len({record["session"] for _, record in records if record.get("session")}) > 1:
        raise InputError("the sheet holds several sessions: save each as a file of its own")
    if "section" in columns and "notes" not in columns:  # In our own files, a nameless section is meant.
        _carry_sections_down([record for _, record in records])
    _add_rows(draft, records, columns)
    written = [row.cell(columns.get("notes")) for row in sheet.rows]
    notes.take_all(draft, map(notes.decode, filter(None, written)))
    if not records and not any(written):
        raise InputError("there are headings, but no results under them")
    if "ew_score" in columns:
        settle_two_columns(draft)
    elif "minus" not in columns:
        settle_one_column(draft)
    return draft


def _records(
    sheet: Sheet, columns: Mapping[str, int], width: int, warnings: list[str]
) -> Iterator[tuple[str, Record]]:
    """Each result with its place. The board's number may be given once for all the rows under it."""
    above = filter(None, (sheet.headings, *reversed(sheet.preamble)))
    board = next(filter(None, map(_board_title, above)), "")
    for row in sheet.rows:
        record = {role: row.cell(column) for role, column in columns.items()}
        if "ns" not in record or "ew" not in record:
            record["ns"], record["ew"] = _both_pairs(record["pairs"])
        filled = [cell for cell in row.cells if cell]
        if title := _board_title(row):
            board = title
        elif not _is_result(record, filled):
            if len(filled) > 1 or filled != [record.get("notes")]:
                warnings.append(f"line {row.line} is not a result, and is left out")
        elif any(re.search("[0-9]", cell) for cell in row.cells[width:]):  # More than a remark in the margin.
            raise InputError(f"line {row.line}: the row has {len(row.cells)} cells under {width} headings")
        else:
            written = record.get("board", "")
            board = (match[1] if (match := _BOARD_TITLE.match(written)) else written) or board
            yield f"line {row.line}", record | {"board": board}


def _carry_sections_down(records: list[Record]) -> None:
    for above, record in pairwise(records):
        record["section"] = record["section"] or above["section"]


def _both_pairs(text: str) -> tuple[str, str]:
    """Read ``3 v 9`` or ``3-9``."""
    ns, ew, *_ = (*re.split(r"vs?\.?|[-/]", text, maxsplit=1, flags=re.IGNORECASE), "")
    return ns.strip(), ew.strip()


def _is_result(record: Record, filled: list[str]) -> bool:
    """Titles, remarks and totals have neither a board's number nor two pairs."""
    only_a_phrase = len(filled) == 1 and " " in filled[0] and "pairs" not in record
    if only_a_phrase or _is_total(record):
        return False
    if record["ns"] and record["ew"]:
        return True
    return as_integer(record.get("board") or "0") is not None and bool(
        re.search("[0-9]", record["ns"] + record["ew"]) or record.get("contract") or record.get("board")
    )


def _is_total(record: Record) -> bool:
    labels = filter(None, map(record.get, ("section", "session", "round", "table", "board", "ns")))
    return any(squeezed(label) in ("TOTAL", "TOTALS", "SUM") for label in labels)


def _board_title(row: SheetRow) -> str:
    """The number in ``Board 7``, which may take two cells. No later cell may look like a pair or a score."""
    filled = [cell for cell in row.cells if cell]
    for taken in (1, 2):
        if match := _BOARD_TITLE.match(" ".join(filled[:taken])):
            rest = [cell for cell in filled[taken:] if not (as_date(cell) or _ABOUT_A_BOARD.match(cell))]
            return "" if any(re.search("[0-9]", cell) for cell in rest) else match[1]
    return ""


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
    played = []
    for place, record in records:
        if relative:
            record["result"] = record.pop("tricks")
        with at(place):
            take_apart(record)
        if oddity := take_rulings(record):
            draft.warnings.append(f"{place}: {oddity}")
        if contract := _contract(record["contract"][:40]):
            played.append((contract, record))
    results = {
        role: ResultColumn(
            ((contract, record.get(role, "")) for contract, record in played), headed_made=made
        )
        for role in ("result", "beside")
    }
    for place, record in records:
        with at(place):
            row = _row(place, record, results)
            _take_markings(draft, row.board, record)
        draft.add_row(row)


@lru_cache(maxsize=512)
def _contract(text: str) -> Contract | None:
    with contextlib.suppress(InputError):
        return Contract.parse(text)
    return None


def _row(place: str, record: Record, results: Mapping[str, ResultColumn]) -> DraftLine:
    def cell(role: str) -> str:
        return one_line(record.get(role, ""))

    cells = Cells(
        contract=cell("contract"),
        declarer=cell("declarer"),
        lead=cell("lead"),
        ns_score=cell("ns_score") or ("" if cell("ew_score") else cell("score")),
        ew_score=cell("ew_score"),
        ns_award=record.get("ns_award", ""),
        ew_award=record.get("ew_award", ""),
    )
    if contract := _contract(record.get("contract", "")[:40]):
        score = as_integer(cells.ns_score or cells.ew_score)
        said = [column.tricks(contract, cell(role), score) for role, column in results.items()]
        cells = replace(cells, tricks=_agreed(contract, cell("tricks"), *said))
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


def _agreed(contract: Contract, *cells: str) -> str:
    """The tricks, from whichever cells give them. Raises `InputError` if they differ."""
    counts = {read_tricks(text, contract) for text in cells} - {None}
    if len(counts) > 1:
        raise InputError(f"the row gives {contract} both {' and '.join(sorted(map(str, counts)))} tricks")
    return "".join(map(str, counts))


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
            raise InputError(f"board {board} has another dealer or vulnerability in an earlier row")
