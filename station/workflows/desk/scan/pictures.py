"""What an uploaded or saved picture shows."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from drivers.errors import PictureError
from drivers.readers.barcode.table import CodeTable
from station.bridge import Card
from station.card_reader import reader_for
from station.errors import InputError
from station.registry.labels import parse_tray_label

_ADVICE_GIVEN = 6

Columns = tuple[tuple[Card, ...], ...]


@dataclass(frozen=True)
class Photo:
    name: str
    columns: Columns = field(repr=False)
    """Four for a board, one for a hand, and none for anything else."""
    label: str | None
    advice: tuple[str, ...]
    marked: bytes = field(repr=False)
    """A JPEG that rings the trouble spots and gives no card away, if there are any."""


def read_photo(data: bytes, name: str, table: CodeTable) -> Photo:
    """Raises `InputError` if the data is not a picture."""
    from drivers.pictures import decode_picture
    from drivers.readers.overlay import mark_spots

    try:
        image = decode_picture(data)
    except PictureError as error:
        raise InputError(f"{name}: {error}") from None
    reading = reader_for(table).read(image, trays=True)
    labels = [text for text in reading.tray_labels if parse_tray_label(text)]
    advice = list(dict.fromkeys(problem.message for problem in reading.problems))[:_ADVICE_GIVEN]
    usable = bool(reading.groups)
    if len(labels) > 1:
        usable, labels, advice = (
            False,
            [],
            ["More than one tray's label is in view. Leave only this board's."],
        )
    elif len(reading.cards) == 1:
        advice.append("Show the whole board, or one whole hand.")
    marked = mark_spots(image, reading) if any(problem.spot for problem in reading.problems) else b""
    columns = as_cards(reading.groups) if usable else ()
    return Photo(name, columns, next(iter(labels), None), tuple(advice), marked)


def as_cards(columns: Iterable[Iterable[str]]) -> Columns:
    return tuple(tuple(map(Card.parse, column)) for column in columns)
