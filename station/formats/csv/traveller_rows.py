"""Tell a sheet's results from what stands among them: boards' titles, remarks, totals and other tables."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from station.bridge import Method
from station.errors import InputError
from station.formats.csv.cells import Record
from station.formats.csv.rows import SheetRow
from station.formats.csv.sheet import Sheet, is_number
from station.formats.results.draft import Draft
from station.formats.results.outcomes import is_ruling
from station.formats.values import as_date, as_integer, is_true, squeezed

_BOARD_TITLE = re.compile(
    r"(?:travell?er\W+(?:for )?|.{1,60}(?: [-–—]|[:,]) (?=board \d+$))?"
    r"(?:board|bd|hand|deal|#|spel|spill?|donne|étui|bricka|giv|rozdanie)\W*(?:(?:no|nr|number|n°)\W*)?([0-9]+)\b",
    re.IGNORECASE,
)
_SESSION_TITLE = re.compile(
    r"\b(?:sessi(?:on|e)|zitting|séance|sitzung|sesja)\W*([1-9]|two)\b|\b(second|[2-9])(?:nd|rd|th)? session",
    re.IGNORECASE,
)
_BEGINS_A_RANKING = re.compile(
    r"(?:FINAL|OVERALL|NS|EW)?(?:RANK(?:INGS?)?|STANDINGS|PLACE|POS(?:ITION)?|UITSLAG|CLASSEMENT|RANGLISTE)|PAIR"
)
_ABOUT_A_BOARD = re.compile(r"(?:top|average|session|page|date)\b", re.IGNORECASE)
_METHODS = {"CROSSIMPS": Method.CROSS_IMPS, "BUTLER": Method.BUTLER}
_MARKINGS = re.compile(r"(?:dealer|dlr|vul)", re.IGNORECASE)


def without_other_tables(sheet: Sheet) -> Sheet:
    """Leave out any table that stands under the travellers, such as a ranking, with a warning.

    It begins at its own headings, and ends where the travellers' headings or a board's title come again.
    """
    kept: list[SheetRow] = []
    others: list[list[SheetRow]] = []
    repeats, inside = iter(sheet.repeats), False
    repeat = next(repeats, None)
    for row, below in zip(sheet.rows, [*sheet.rows[1:], None], strict=False):
        while repeat is not None and repeat < row.line:
            repeat, inside = next(repeats, None), False
        if inside and not board_title(row):
            others[-1].append(row)
        elif inside := bool(kept) and _heads_a_table(row, below):
            others.append([kept.pop(), row] if _is_a_title(kept[-1]) else [row])
        else:
            kept.append(row)
    said = (f"lines {rows[0].line} to {rows[-1].line} are another table, and are left out" for rows in others)
    return replace(sheet, rows=kept, warnings=(*sheet.warnings, *said))


def _heads_a_table(row: SheetRow, below: SheetRow | None) -> bool:
    """Whether a row begins a ranking, or is all words with nothing below it that reaches past its end."""
    if _BEGINS_A_RANKING.fullmatch(squeezed(next(filter(None, row.cells))[:30])):
        return True
    if len(row.cells) < 2 or not all(row.cells[1:]) or any(map(is_number, row.cells)):
        return False
    is_about_a_board = board_title(row) or _MARKINGS.match(row.cell(0)) or any(map(is_ruling, row.cells))
    return not is_about_a_board and (below is None or len(below.cells) <= len(row.cells))


def _is_a_title(row: SheetRow) -> bool:
    return len(row.cells) == 1 and not is_number(row.cell(0))


def described_above(sheet: Sheet) -> Draft:
    """Start an event from the rows above the headings: a title, or labelled ones such as ``#Date,...``."""
    said = {squeezed(row.cell(0)): row.cell(1) for row in sheet.preamble}
    if squeezed(said.get("RANKING", "")) == "TEAMS":
        raise InputError("this is BBO Extractor's sheet of a teams event: save the event as USEBIO instead")
    first = next((row.cell(0).lstrip("# ") for row in sheet.preamble if not board_title(row)), "")
    return Draft(
        title=said.get("TITLE") or first,
        date=as_date(said.get("DATE", "")) if re.match(r"[0-9]{4}", said.get("DATE", "")) else None,
        method=_METHODS.get(squeezed(said.get("SCORINGTYPE", "")), Method.MATCHPOINTS),
        warnings=list(sheet.warnings),
    )


def records_of(sheet: Sheet, columns: Mapping[str, int], draft: Draft) -> list[tuple[str, Record]]:
    """Return each result with its place. A board or a section may be given once for the rows under it."""
    records = list(_records(sheet, columns, draft))
    if "erased" in columns:
        records = _without_erased(records, draft)
    if "section" in columns and "notes" not in columns:  # In our own files, a nameless section is meant.
        for (_, above), (_, record) in pairwise(records):
            record["section"] = record["section"] or above["section"]
    return records


def _without_erased(records: list[tuple[str, Record]], draft: Draft) -> list[tuple[str, Record]]:
    """Leave out each row that is marked as erased, and an earlier row of which it is a copy."""
    kept: dict[str, Record] = {}
    places: dict[tuple[str, ...], str] = {}
    for place, record in records:
        is_erased, said = is_true(record.pop("erased")), tuple(record.values())
        if not is_erased:
            kept[place], places[said] = record, place
        elif earlier := places.pop(said, None):
            del kept[earlier]
            draft.warnings.append(f"{place} erases {earlier}, so both are left out")
        else:
            draft.warnings.append(f"{place} is marked as erased, and is left out")
    return list(kept.items())


def _session_titled(row: SheetRow) -> str:
    match = _SESSION_TITLE.search(" ".join(row.cells)[:200])
    return re.sub("(?i)two|second", "2", match[1] or match[2]) if match else ""


def _records(sheet: Sheet, columns: Mapping[str, int], draft: Draft) -> Iterator[tuple[str, Record]]:
    session = next(filter(None, map(_session_titled, reversed(sheet.preamble))), "1")
    sessions_of: dict[str, str] = {}
    above = filter(None, (sheet.headings, *reversed(sheet.preamble)))
    board = next(filter(None, map(board_title, above)), "")
    width = max(len(sheet.headings.cells), max(columns.values()) + 1) if sheet.headings else None
    for row in sheet.rows:
        record = {role: row.cell(column) for role, column in columns.items()}
        if "ns" not in record or "ew" not in record:
            record["ns"], record["ew"] = _both_pairs(record["pairs"])
        filled = [cell for cell in row.cells if cell]
        if title := board_title(row):
            board = title
        elif not _is_result(record, filled):
            session = _session_titled(row) or session
            if len(filled) > 1 or filled != [record.get("notes")]:
                draft.warnings.append(f"line {row.line} is not a result, and is left out")
        else:
            written = record.get("board", "")
            board = (match[1] if (match := _BOARD_TITLE.match(written)) else written) or board
            if sessions_of.setdefault(board, session) != session:
                raise InputError(
                    f"line {row.line}: the board numbers start again in session {session}. Save each session "
                    "as a file of its own"
                )
            # A number past the last heading is more than a remark in the margin: the cells have shifted.
            if width and any(re.search("[0-9]", cell) for cell in row.cells[width:]):
                draft.bad_lines.append(
                    f"line {row.line}: the row has {len(row.cells)} cells under {width} headings. "
                    "The line is left out"
                )
            else:
                yield f"line {row.line}", record | {"board": board}


def _both_pairs(text: str) -> tuple[str, str]:
    """Read ``3 v 9`` or ``3-9``."""
    ns, ew, *_ = (*re.split(r"vs?\.?|[-/]", text, maxsplit=1, flags=re.IGNORECASE), "")
    return ns.strip(), ew.strip()


def _is_result(record: Record, filled: list[str]) -> bool:
    """Whether a row has a board's number or two pairs, as titles, remarks and totals do not."""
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


def board_title(row: SheetRow) -> str:
    """Return the number in a row such as ``Board 7``, if no later cell looks like a pair or a score."""
    filled = [cell for cell in row.cells if cell]
    for taken in (1, 2):
        if match := _BOARD_TITLE.match(" ".join(filled[:taken])):
            rest = [cell for cell in filled[taken:] if not (as_date(cell) or _ABOUT_A_BOARD.match(cell))]
            return "" if any(re.search("[0-9]", cell) for cell in rest) else match[1]
    return ""
