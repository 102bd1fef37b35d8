"""The views that a job gives to a page or a terminal. They name no card without a recorded request."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from station.bridge import Seat
from station.workflows.desk.scan.pictures import Snapshot
from station.workflows.desk.scan.worksheet import Figure, Worksheet


class Mood(StrEnum):
    CALM = auto()
    GOOD = auto()
    WARN = auto()
    BAD = auto()


@dataclass(frozen=True)
class News:
    """The answer to the last thing that was shown or asked."""

    message: str = ""
    mood: Mood = Mood.CALM
    details: tuple[str, ...] = ()
    seat: Seat | None = None
    """Where the card just shown belongs."""
    streak: int = 1
    """How many cards running have gone to that seat."""
    picture: bytes = field(default=b"", repr=False)
    """A JPEG that rings the trouble, and gives no card away."""


@dataclass(frozen=True)
class Choice:
    word: str
    """What to type for it."""
    label: str
    act: Callable[[], None] = field(repr=False, compare=False)
    awaited: bool = False
    """The job waits until this or another awaited choice is made."""
    on_enter: bool = False


@dataclass(frozen=True)
class Scene:
    """Where a job has got to."""

    title: str
    prompt: str = ""
    choices: tuple[Choice, ...] = ()
    counts: Mapping[Seat, int] = field(default_factory=dict)
    hand: Seat | None = None
    """The hand that is wanted now."""
    progress: tuple[int, int] | None = None
    """How much of the whole job is done, and of how much."""
    cards: int | None = None
    """How many of this board's cards the machine has moved."""
    summary: tuple[tuple[str, bool], ...] = ()
    """What came of the whole job, line by line, with whether each went well."""
    worksheet: Worksheet | None = None
    """The board's cards, once they have been asked for."""
    dealing: Figure | None = None
    """A picture of cards that are to be dealt, each tagged with the seat that it goes to."""


@dataclass(frozen=True)
class View:
    scene: Scene
    news: News
    news_number: int
    """Rises with each piece of news, so that two alike are still two."""
    trouble: str = ""
    """What is wrong with the device."""
    over: bool = False

    def picture(self, key: str) -> Snapshot | None:
        """Return one of the pictures that this view shows."""
        sheet, dealing = self.scene.worksheet, self.scene.dealing
        shown = sheet.cards.pictures if sheet else [dealing.picture] if dealing else []
        return next((picture for picture in shown if picture.key == key), None)

    @property
    def asking(self) -> bool:
        return any(choice.awaited for choice in self.scene.choices)
