"""Read the parts that every kind of USEBIO event has: players, traveller lines and the station's notes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ProcessingInstruction

from station.bridge import Player
from station.formats.results import notes
from station.formats.results.draft import DraftLine
from station.formats.results.names import player
from station.formats.results.outcomes import Cells
from station.formats.text import one_line
from station.formats.values import board_number, leaving_out


def text_of(element: Element, path: str) -> str:
    return one_line(element.findtext(path) or "")


def _note(element: Element) -> notes.Note | None:
    tag: object = element.tag
    mark, _, body = (element.text or "").partition(" ")
    return notes.decode(body) if tag is ProcessingInstruction and mark == notes.MARK else None


def notes_in(element: Element) -> Iterator[notes.Note]:
    return filter(None, map(_note, element))


def players_in(holder: Element) -> tuple[Player, ...]:
    listed = (
        player(text_of(one, "PLAYER_NAME"), text_of(one, "NATIONAL_ID_NUMBER"))
        for one in holder.findall("PLAYER")
    )
    return tuple(filter(None, listed))


def rows_in(holder: Element, within: str, bad_lines: list[str], section: str = "") -> list[DraftLine]:
    """Return the lines of an element's boards. `within` begins each one's place, for messages."""
    rows = []
    for count, board in enumerate(holder.findall("BOARD"), 1):
        with leaving_out("the traveller", f"{within}BOARD element {count}", bad_lines):
            number = board_number(text_of(board, "BOARD_NUMBER"))
            for position, line in enumerate(list(_traveller(board)), 1):
                rows.append(_row(line, f"{within}board {number}, traveller line {position}", number, section))
    return rows


def _traveller(board: Element) -> Iterator[dict[str, str]]:
    """Yield each line's elements and notes by name. A line that was not played is only a note."""
    for child in board:
        if child.tag == "TRAVELLER_LINE":
            line = {cell.tag: one_line(cell.text or "") for cell in child if isinstance(cell.tag, str)}
            for note in notes_in(child):
                line.update(note)
            yield line
        elif unplayed := _note(child):
            yield {"CONTRACT": "NP", **unplayed}


def _row(line: dict[str, str], place: str, board: int, section: str) -> DraftLine:
    def cell(*names: str) -> str:
        return next(filter(None, map(line.get, names)), "")

    return DraftLine(
        place,
        board,
        cell("NS_PAIR_NUMBER", "ns"),
        cell("EW_PAIR_NUMBER", "ew"),
        Cells(
            contract=cell("CONTRACT"),
            declarer=cell("PLAYED_BY"),
            tricks=cell("TRICKS"),
            lead=cell("LEAD"),
            ns_score=cell("SCORE", "NS_SCORE"),
            ew_score=cell("EW_SCORE"),
            ns_award=cell("ns_award"),
            ew_award=cell("ew_award"),
        ),
        section=section or cell("section"),
        table=cell("table", "TABLE_NUMBER", "TABLE"),
        round=cell("round", "ROUND_NUMBER", "ROUND"),
        copy=cell("copy"),
        group=cell("group"),
        direction=cell("DIRECTION"),
    )
