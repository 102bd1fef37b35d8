"""One page of things to tick off, for whoever is running tonight's session."""

from collections.abc import Mapping, Sequence

from station.print.document import GREEN, INK, MUTED, TINT, Pdf, Rectangle
from station.print.lettering import width_of, wrapped

_SIZE, _LINE, _GAP = 14, 17, 5
_HEADING = 26
_BOX = 11

_IF_STUCK = (
    "A pair is late or leaves: Set-up. No result is lost.",
    "A wrong result: Boards, then its board, then its line. History undoes a slip.",
    "The laptop stopped: start the station again. Everything that it accepted is saved.",
)


def _steps(phones: bool) -> Mapping[str, Sequence[str]]:
    """Return the steps under their headings. A word with a capital is the console's own."""
    return {
        "Before play": [
            "Plug the laptop in, and start the station.",
            *["Turn the hall's Wi-Fi on, and join it with the laptop."] * phones,
            "If the boards are dealt already: under Boxes, open tonight's box and check one board.",
            "Count the pairs. Press tonight's Start button, type the number, and choose the box.",
            "Put out table cards, travellers and boards. Publish prints the cards and travellers.",
            *["Scan one table card's code with a phone, to see that it opens."] * phones,
            "Under Pairs, tick or type the names. If you are playing, say which pair is yours.",
        ],
        "During play": [
            "Under Room, start each round's timer, and call out any skip or arrow switch.",
            "Room shows which tables are late with results. Type any paper ones under Enter."
            if phones
            else "Type the travellers under Enter, or read the Bridgemate file there.",
            "If Findings shows a red number, open it, and accept or dismiss each one.",
        ],
        "After play": [
            "When every table has finished, press End play.",
            "Publish lists any missing result or open finding. See to them.",
            "Print the ranking, and save the file for the club's website.",
            "Plug the memory stick in. Under Backups, back up to it, and take it home.",
            "When the time for corrections is over, press Make the result final, under Publish.",
        ],
    }


def checklist(club: str, paper: str = "A4", *, phones: bool = False) -> bytes:
    """Make the PDF. `phones` adds the steps for results that are entered at the tables."""
    document = Pdf("Checklist", paper)
    title, room = document.page().inset(10).split(32)
    document.text(title, "Running tonight's session", 22, bold=True, colour=GREEN)
    name, room = room.split(18)
    document.phrase(name, club, _SIZE, colour=MUTED)
    room = _blanks(document, room, "Date", "Run by")
    for heading, steps in _steps(phones).items():
        room = _heading(document, room, heading)
        for step in steps:
            document.frame(Rectangle(room.left + 4, room.top + (_LINE - _BOX) / 2, _BOX, _BOX), INK, 0.9)
            room = _paragraph(document, room, step, indent=24)
    room = _heading(document, room, "If something goes wrong")
    for advice in _IF_STUCK:
        room = _paragraph(document, room, advice, indent=4)
    _blanks(document, room, "For help, ring")
    return document.finish()


def _heading(document: Pdf, room: Rectangle, text: str) -> Rectangle:
    band, room = room.split(8)[1].split(_HEADING - 4)
    document.fill(band, TINT)
    document.text(band.inset(4), text, 14, bold=True, colour=GREEN)
    return room.split(6)[1]


def _paragraph(document: Pdf, room: Rectangle, text: str, indent: float) -> Rectangle:
    for words in wrapped(text, room.width - indent, _SIZE):
        line, room = room.split(_LINE)
        document.text(Rectangle(line.left + indent, line.top, line.width - indent, line.height), words, _SIZE)
    return room.split(_GAP)[1]


def _blanks(document: Pdf, room: Rectangle, *labels: str) -> Rectangle:
    """Draw a row of labelled lines to write on."""
    row, room = room.split(8)[1].split(22)
    for label, cell in zip(labels, row.columns(*[1] * len(labels)), strict=True):
        document.text(cell.inset(4), label, _SIZE, colour=MUTED)
        start = cell.left + 12 + width_of(label, _SIZE, False)
        document.line(Rectangle(start, cell.bottom - 4, cell.right - start - 12, 0))
    return room
