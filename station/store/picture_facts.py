"""A session's facts about the pictures that tables take with their phones."""

from station.bridge import Seat
from station.store.fact import Fact, Undoing
from station.store.values import StoredScan


class PicturesOffered(Fact):
    """Whether tables are asked to photograph boards that have no hand record. By default they are."""

    kind = "evening.pictures_offered"
    offered: bool


class PictureAsked(Fact):
    """The director asked the table that has a line on a board for a picture of it."""

    kind = "evening.picture_asked"
    undoing = Undoing.ALLOWS
    line: int
    board: int
    seat: Seat | None
    """The one hand that is wanted, or None for all four."""


class PictureTaken(Fact):
    """A table sent a picture. The hand record or the inspection that came of it is in the same action."""

    kind = "evening.picture_taken"
    routine = True
    line: int
    board: int
    read: StoredScan
    """The cards that the station read. The table placed any others."""
    file: str
    """The picture's name in the album, which is emptied when the session is final."""
