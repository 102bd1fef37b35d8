"""Reading travellers from a spreadsheet: one row for each table's result on a board."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from station.bridge import Contract, Markings, Played, Player, Seat
from station.bridge.cards import plain_suits
from station.errors import InputError
from station.formats import bws, notes
from station.formats.csv_headings import columns_of, merit
from station.formats.csv_tricks import ResultColumn
from station.formats.draft import MOST_PLAYERS, Draft, Row, player, split_names
from station.formats.outcomes import Cells, read_outcome, read_tricks
from station.formats.sheet import Sheet, SheetRow, read_sheet
from station.formats.text import one_line
from station.formats.values import as_integer, at, board_number, squeezed, vulnerability

_Record = dict[str, str]
"""One row's cells by role."""

_WHOLE_RESULT = re.compile(
    r"(?P<contract>[1-7] ?(?:NT|[NSHDC]) ?[X*]{0,2}) ?(?:BY |/ ?|- ?(?=[NESW]))?"
    r"(?P<declarer>NORTH|EAST|SOUTH|WEST|[NESW])?(?P<doubled>[X*]{0,2}) ?(?P<tricks>=|[-+]? ?[0-9]{1,2})?"
)
_BOARD_TITLE = re.compile(r"(?:board|bd|#)\.? ?(?:no\.? ?|#)?([0-9]+)\b.*", re.IGNORECASE)
_DOUBLES = {"X": "X", "XX": "XX", "Y": "X", "YES": "X", "TRUE": "X", "1": "X", "2": "XX", "D": "X", "R": "XX"}


def read_event(text: str) -> Draft:
    """Raises `InputError` if the sheet has no headings, or a row that is unreadable or ambiguous."""
    sheet = read_sheet(text, merit)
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
        columns = columns_of(sheet.headings.cells)
    titles = (row.cell(0) for row in sheet.preamble if not _BOARD_TITLE.fullmatch(row.cell(0)))
    draft = Draft(title=next(titles, "").lstrip("# "))
    records = list(_records(sheet, columns, len(names), draft.warnings))
    if len({record["session"] for _, record in records if record.get("session")}) > 1:
        raise InputError("the sheet holds several sessions: save each as a file of its own")
    _add_rows(draft, records, columns)
    written = [row.cell(columns.get("notes")) for row in sheet.rows]
    notes.take_all(draft, map(notes.decode, filter(None, written)))
    if not records and not any(written):
        raise InputError("there are headings, but no results under them")
    if "score" in columns:
        _check_signs(draft)
    return draft


def _records(
    sheet: Sheet, columns: Mapping[str, int], width: int, warnings: list[str]
) -> Iterator[tuple[str, _Record]]:
    """Each result with its place. The board's number may be given once for all the rows under it."""
    board = next(filter(None, map(_board_title, reversed(sheet.preamble))), "")
    for row in sheet.rows:
        record = {role: row.cell(column) for role, column in columns.items()}
        filled = [cell for cell in row.cells if cell]
        if title := _board_title(row):
            board = title
        elif not _is_result(record):
            if len(filled) > 1 or filled != [record.get("notes")]:
                warnings.append(f"line {row.line} is not a result, and is left out")
        elif any(re.search("[0-9]", cell) for cell in row.cells[width:]):  # More than a remark in the margin.
            raise InputError(f"line {row.line}: the row has {len(row.cells)} cells under {width} headings")
        else:
            written = record.get("board", "")
            board = (match[1] if (match := _BOARD_TITLE.fullmatch(written)) else written) or board
            yield f"line {row.line}", record | {"board": board}


def _is_result(record: _Record) -> bool:
    """Titles, remarks and totals have neither a board's number nor two pairs."""
    if record["ns"] and record["ew"]:
        return as_integer(record.get("board", "")) is not None or not _is_total(record)
    return as_integer(record.get("board") or "0") is not None and bool(
        re.search("[0-9]", record["ns"] + record["ew"]) or record.get("contract") or record.get("board")
    )


def _is_total(record: _Record) -> bool:
    return squeezed(record.get("board", "")) in ("TOTAL", "TOTALS", "SUM")


def _board_title(row: SheetRow) -> str:
    filled = [cell for cell in row.cells if cell]
    match = _BOARD_TITLE.fullmatch(filled[0])
    return match[1] if match and not any(re.search("[0-9]", cell) for cell in filled[1:]) else ""


def _add_rows(draft: Draft, records: list[tuple[str, _Record]], columns: Mapping[str, int]) -> None:
    results = []
    for place, record in records:
        with at(place):
            _take_apart(record)
        if contract := _contract(record.get("contract", "")[:40]):
            results.append((contract, record["result"]))
    column = ResultColumn(results, headed_made="made" in columns)
    for place, record in records:
        with at(place):
            row = _row(place, record, column)
            _take_markings(draft, row.board, record)
        draft.add_row(row)


def _take_apart(record: _Record) -> None:
    """Spread a cell such as ``4SxN+1`` over the roles that it fills, and gather the result in one."""
    down = record.get("down", "").lstrip("-")
    result = record.get("result") or record.get("made") or (f"-{down}" if down.strip("0") else "")
    result = plain_suits(result[:200]).replace("−", "-").replace("–", "-")
    if not record.get("contract") and result:
        has_score = any(record.get(role) for role in ("score", "ns_score", "ew_score"))
        record["contract" if has_score or not as_integer(result) else "score"], result = result, ""
    record["result"] = result
    contract = plain_suits(record.get("contract", "")[:200]).replace("−", "-").replace("–", "-")
    if match := _WHOLE_RESULT.fullmatch(_declarer_in_the_middle(" ".join(contract.split()))):
        doubled = match["doubled"] or _DOUBLES.get(record.get("doubled", "").upper(), "")
        record["contract"] = match["contract"].strip() + ("" if match["contract"][-1] in "X*" else doubled)
        declarer = record.get("declarer") or match["declarer"] or ""
        if match["declarer"] and squeezed(declarer)[:1] != match["declarer"][0]:
            raise InputError("the contract and the Declarer column name different declarers")
        record["declarer"], record["beside"] = declarer, (match["tricks"] or "").replace(" ", "")


def _declarer_in_the_middle(text: str) -> str:
    """Turn ``N 4S+1`` and ``4S+1 by N`` into ``4S N+1``."""
    contract, result, seat = (
        r"(?P<c>[1-7] ?(?:NT|[NSHDC]) ?[X*]{0,2}) ?",
        r"(?P<r>=|[-+][0-9]+)",
        "(?P<s>[NESW])",
    )
    for pattern in (f"{seat}:? ?{contract}{result}?", f"{contract}{result} ?(?:BY )?{seat}"):
        if match := re.fullmatch(pattern, text):
            return match.expand(r"\g<c> \g<s>\g<r>")
    return text


@lru_cache(maxsize=512)
def _contract(text: str) -> Contract | None:
    with contextlib.suppress(InputError):
        return Contract.parse(text)
    return None


def _row(place: str, record: _Record, column: ResultColumn) -> Row:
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
        result = column.tricks(contract, cell("result"), as_integer(cells.ns_score or cells.ew_score))
        cells = replace(cells, tricks=_agreed(contract, cell("beside"), cell("tricks"), result))
    return Row(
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


def _players(record: _Record, side: str) -> tuple[Player, ...]:
    if names := record.get(f"{side}_names"):
        return tuple(filter(None, map(player, split_names(names))))
    if f"{side}_player_1" not in record:
        return ()
    listed = (
        player(record.get(f"{side}_player_{n}", ""), record.get(f"{side}_member_{n}", ""))
        for n in range(1, MOST_PLAYERS + 1)
    )
    return tuple(filter(None, listed))


def _take_markings(draft: Draft, board: int, record: _Record) -> None:
    dealer, vulnerable, before = record.get("dealer"), record.get("vulnerable"), draft.markings_of(board)
    if dealer or vulnerable:
        markings = Markings(
            Seat.parse(dealer) if dealer else before.dealer,
            vulnerability(vulnerable) if vulnerable else before.vulnerability,
        )
        if draft.markings.setdefault(board, markings) != markings:
            raise InputError(f"board {board} has another dealer or vulnerability in an earlier row")


def _check_signs(draft: Draft) -> None:
    """A lone Score column is North-South's. One that is plainly declarer's, or unsigned, is refused."""
    right, reversed_at = 0, []
    for row in draft.rows:
        vulnerable = draft.markings_of(row.board).vulnerability
        with at(row.place):
            outcome, _ = read_outcome(row.cells, vulnerable)
        if isinstance(outcome, Played) and (expected := outcome.expected_ns_score(vulnerable)):
            right += outcome.ns_score == expected
            reversed_at += [row.place] * (outcome.ns_score == -expected)
    if len(reversed_at) > max(2, right / 4):
        raise InputError(
            f"{reversed_at[0]}: here and in {len(reversed_at) - 1} more rows the Score is not signed from "
            "N-S's side: give E-W's scores a minus, or a column of their own headed EW score"
        )
