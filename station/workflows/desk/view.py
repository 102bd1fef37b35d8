"""What a job has to show. Nothing in it names a card, unless that was asked for and recorded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from station.bridge import Seat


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
    """The job is waiting for this answer, or for another of its kind."""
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


@dataclass(frozen=True)
class View:
    scene: Scene
    news: News
    news_number: int
    """Rises with each piece of news, so that two alike are still two."""
    trouble: str = ""
    """What is wrong with the device."""
    over: bool = False

    @property
    def asking(self) -> bool:
        return any(choice.awaited for choice in self.scene.choices)
