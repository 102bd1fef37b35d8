"""``station read``: the cards in pictures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from drivers.errors import PictureError
from drivers.readers.reading import Reading, Witness
from station.bridge import SEATS, Card, Seat, Suit
from station.card_reader import reader_for
from station.cli.output import AsJson, print_json, print_table, warn
from station.decks import load_deck
from station.errors import InputError
from station.formats.files import read_file, write_file

if TYPE_CHECKING:
    from drivers.labels import Pixels


def read(
    pictures: Annotated[
        list[str], typer.Argument(metavar="PICTURE...", help="JPEG, HEIC, PNG or WebP files.")
    ],
    as_json: AsJson = False,
    by: Annotated[
        list[Witness] | None,
        typer.Option(
            case_sensitive=False, help="Read only by this; may be repeated. All are used by default."
        ),
    ] = None,
    top: Annotated[
        Seat,
        typer.Option(case_sensitive=False, help="Whose hand is at the top, if they lie round the table."),
    ] = Seat.NORTH,
    deck: Annotated[
        str | None, typer.Option(metavar="NAME", help="A taught deck, in place of the one in the settings.")
    ] = None,
    mark: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each picture here with its trouble spots ringed.")
    ] = None,
) -> None:
    """Read the cards in pictures: hands round the table, four columns from North to West, or one hand."""
    from station.settings import load_settings

    reader = reader_for(load_deck(load_settings().camera.deck if deck is None else deck))
    failed = False
    for name in pictures:
        try:
            image = _load(Path(name))
            reading = reader.read(image, by=by or tuple(Witness), top=top)
            marked = _save_marked(image, reading, mark, Path(name).stem) if mark else None
        except (InputError, PictureError) as error:
            failed = True
            cause = str(error).removeprefix(f"{Path(name)}: ")
            warn(f"{name}: {cause}")
            if as_json:
                print_json({"file": name, "error": cause})
            continue
        if as_json:
            print_json(_as_json(name, reading) | ({"marked": str(marked)} if marked else {}))
        else:
            _show(name, reading, marked)
    if failed:
        raise typer.Exit(2)


def _load(path: Path) -> Pixels:
    from drivers.pictures import decode_picture

    return decode_picture(read_file(path))


def _save_marked(image: Pixels, reading: Reading, folder: Path, stem: str) -> Path:
    """Write the marked picture under a name that no file has yet."""
    from drivers.readers.overlay import mark_spots

    path, copy = folder / f"{stem}-marked.jpg", 1
    while path.exists():
        copy += 1
        path = folder / f"{stem}-marked-{copy}.jpg"
    write_file(path, mark_spots(image, reading, sharp=True), make_folder=True)
    return path


def _as_json(name: str, reading: Reading) -> dict[str, object]:
    return {
        "file": name,
        "cards": reading.cards,
        "hands": reading.hands,
        "complete": reading.complete,
        "problems": _messages(reading),
        "mirrored": reading.mirrored,
    }


def _messages(reading: Reading) -> list[str]:
    """Each problem once, however many spots have it."""
    counts = Counter(problem.message for problem in reading.problems)
    return [message if count == 1 else f"{message} ({count} places)" for message, count in counts.items()]


def _show(name: str, reading: Reading, marked: Path | None) -> None:
    count = len(reading.cards)
    summary = "a complete board" if reading.complete else f"{count} card{'s' * (count != 1)}"
    print(f"{name}: {summary}{', in a mirror image' * reading.mirrored}")
    rows = [(seat.label, reading.hands[seat]) for seat in SEATS] if reading.hands else []
    if others := [one.card for one in reading.placed if one.seat is None]:
        rows.append(("Elsewhere" if rows else "In view", tuple(others)))
    if rows:
        headings = ["", *(suit.name.title() for suit in Suit), "Cards>"]
        print_table("", headings, ([label, *_holdings(cards), len(cards)] for label, cards in rows))
    for message in _messages(reading):
        print(f"  {message}")
    if marked:
        print(f"  The marked picture is {marked}")


def _holdings(names: Iterable[str]) -> list[str]:
    cards = sorted(map(Card.parse, names))
    return ["".join(card.rank for card in cards if card.suit is suit) or "-" for suit in Suit]
