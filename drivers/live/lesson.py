"""Learning the code table of a deck that is shown to a camera in sorted order."""

from collections.abc import Iterator
from dataclasses import dataclass

from drivers.camera import Frame, Frames
from drivers.live.showings import Showings
from drivers.live.watcher import FrameWatcher
from drivers.readers.barcode.table import CARD_NAMES, CodeTable, CodeTableError
from drivers.readers.reader import Reader

_FRAMES_NEEDED = 3
"""One more than in dealing: no table stands behind these readings, and a mistake would last."""


@dataclass(frozen=True)
class DeckProgress:
    learnt: int
    """How many of the 52 cards are known."""
    problem: str | None = None
    """Why the card just shown was not learnt."""

    @property
    def wanted(self) -> str | None:
        """The card to show next, or None when all are known."""
        return CARD_NAMES[self.learnt] if self.learnt < len(CARD_NAMES) else None


class DeckLesson(FrameWatcher[DeckProgress]):
    """Gives a `DeckProgress` for each card shown: spades from the ace down, then hearts, diamonds, clubs."""

    def __init__(self, frames: Frames, reader: Reader) -> None:
        super().__init__(frames)
        self._reader = reader
        self._showings = Showings()
        self._codes: list[str] = []

    @property
    def progress(self) -> DeckProgress:
        return DeckProgress(len(self._codes))

    def undo(self) -> DeckProgress:
        """Forget the last card learnt, if there is one."""
        del self._codes[-1:]
        return self.progress

    def table(self) -> CodeTable:
        """What was learnt. Raises `CodeTableError` unless that is all 52 cards."""
        if self.progress.wanted:
            raise CodeTableError(
                f"only {len(self._codes)} of the 52 cards were learnt: sort the deck, and show every card"
            )
        return CodeTable(dict(zip(CARD_NAMES, self._codes, strict=True)))

    def _look(self, frame: Frame) -> Iterator[DeckProgress]:
        wanted = self.progress.wanted
        if wanted is None:
            return
        code = self._reader.read_modules(frame.image)
        if code is None:
            if self._showings.missed(frame):
                yield DeckProgress(
                    len(self._codes),
                    f"No bar code can be read on this card. Show {wanted} again, flat and still. "
                    "A pack without bar codes needs no teaching: its faces are read.",
                )
        elif self._showings.read(code, frame, _FRAMES_NEEDED):
            yield self._learn(wanted, code)

    def _learn(self, wanted: str, code: str) -> DeckProgress:
        if code in self._codes:
            other = CARD_NAMES[self._codes.index(code)]
            return DeckProgress(
                len(self._codes),
                f"This card reads the same as {other}. Show {wanted}; "
                f"if this is {wanted}, the two cannot be told apart and the deck cannot be used.",
            )
        self._codes.append(code)
        return self.progress
