"""What a picture shows: its cards, whose hand each lies in, and where."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from drivers.errors import PictureError
from drivers.readers.reading import Arrangement, Reading, Spot, Witness
from drivers.source import HandsSeen
from station.bridge import SEATS, Card, Seat
from station.errors import InputError
from station.registry.labels import parse_tray_label

if TYPE_CHECKING:
    from drivers.readers.reader import Reader

_ADVICE_GIVEN = 6
_LONGEST_SIDE = 2200


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A picture as the correction step shows it. It gives the cards away."""

    jpeg: bytes = field(repr=False)
    width: int
    height: int
    """Of the picture that was read, in whose pixels places are given. The JPEG may be smaller."""
    unread: tuple[Spot, ...] = ()
    """Where a card seems to be, but was not read."""
    key: str = field(default_factory=lambda: secrets.token_hex(6))


@dataclass(frozen=True)
class Pin:
    """Where in a picture a card was read."""

    picture: Snapshot
    spot: Spot
    angle: float
    """Degrees clockwise from upright."""


@dataclass(frozen=True)
class SeenCard:
    """One physical card."""

    card: Card = field(repr=False)
    seat: Seat | None
    """None if it lies with no hand, or in the only hand of a picture."""
    pins: tuple[Pin, ...] = ()
    placed: bool = False
    """A person said that it is there, and the station did not read it so."""


@dataclass(frozen=True)
class Photo:
    """One picture, or what a camera has gathered from cards that lay still."""

    name: str = ""
    cards: tuple[SeenCard, ...] = ()
    hands: int = 0
    """Four for a board, one for a hand, and none if no hands can be told apart."""
    round_table: bool = False
    """The hands have their seats from their places, with North taken to be at the top."""
    by_faces: bool = False
    label: str | None = None
    advice: tuple[str, ...] = ()
    """What to mend, in words that name no card."""
    marked: bytes = field(default=b"", repr=False)
    """A JPEG that rings the trouble spots and gives no card away, if there are any."""
    layout: int = 0
    """The camera's number for these cards, or 0 for a single picture."""


def read_photo(data: bytes, name: str, reader: Reader) -> Photo:
    """Read a picture file. Raises `InputError` if the data is not a picture."""
    from drivers.pictures import decode_picture
    from drivers.readers.overlay import mark_spots

    try:
        image = decode_picture(data)
    except PictureError as error:
        raise InputError(f"{name}: {error}") from None
    reading = reader.read(image, trays=True)
    labels = [text for text in reading.tray_labels if parse_tray_label(text)]
    if len(labels) > 1:
        return Photo(name, advice=("More than one tray's label is in view. Leave only this board's.",))
    advice = list(dict.fromkeys(problem.message for problem in reading.problems))[:_ADVICE_GIVEN]
    if len(reading.cards) == 1:
        advice.append("Show the whole board, or one whole hand.")
    return Photo(
        name,
        () if reading.tight_crop else _seen_cards(reading, image),
        len(reading.groups),
        reading.arrangement is Arrangement.ROUND_TABLE,
        _by_faces(reading),
        next(iter(labels), None),
        tuple(advice),
        mark_spots(image, reading) if any(problem.spot for problem in reading.problems) else b"",
    )


def camera_photo(seen: HandsSeen) -> Photo:
    """Return what a camera has gathered. Its picture is kept only once the cards have settled."""
    reading, seats = seen.reading, SEATS if len(seen.groups) == 4 else [None]
    if seen.settled and seen.image is not None:
        cards = _seen_cards(reading, seen.image)
    else:
        hands = zip(seats, seen.groups, strict=True)
        cards = tuple(SeenCard(Card.parse(name), seat) for seat, names in hands for name in names)
    round_table = reading.arrangement is Arrangement.ROUND_TABLE
    return Photo(
        "", cards, len(seats), round_table, _by_faces(reading), None, seen.advice, seen.marked, seen.layout
    )


def _by_faces(reading: Reading) -> bool:
    return any(one.by == {Witness.FACES} for one in reading.placed)


def _seen_cards(reading: Reading, image: Any) -> tuple[SeenCard, ...]:
    import cv2

    height, width = image.shape[:2]
    scale = min(1.0, _LONGEST_SIDE / max(height, width))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    jpeg = cv2.imencode(".jpg", cv2.resize(image, size), [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()
    picture = Snapshot(jpeg, width, height, tuple(one.spot for one in reading.unread))
    return tuple(
        SeenCard(
            Card.parse(one.card), Seat(one.seat) if one.seat else None, (Pin(picture, one.spot, one.angle),)
        )
        for one in reading.placed
    )
