"""A camera that is shown one card at a time."""

from collections.abc import Iterator
from functools import partial

from drivers.camera import Frame, Frames
from drivers.live.showings import Showings
from drivers.live.watcher import FrameWatcher
from drivers.readers.reader import Reader
from drivers.readers.reading import PlacedCard, Reading, Witness
from drivers.source import CardSeen, LabelSeen, Sighting, Unreadable

_LABEL_INTERVAL = 0.19
"""Seconds between searches for labels, which take longer than a frame lasts."""
_LABEL_GONE_SECONDS = 1.0
_FACE_INTERVAL = 0.35
"""Seconds without a code, in a pack that has them, before a card is looked for by its face."""


class CardCamera(FrameWatcher[Sighting]):
    """Gives `CardSeen` and `LabelSeen` once a showing, and `Unreadable` for a card that will not read."""

    def __init__(self, frames: Frames, reader: Reader) -> None:
        super().__init__(frames)
        self._reader = reader
        self._showings = Showings()
        self._mirrored: bool | None = None
        """What the last whole card showed of this camera. With it, a half-covered card can be read."""
        self._label_interval = _LABEL_INTERVAL
        self._searched_at = float("-inf")
        self._labels: dict[str, float] = {}
        """When each label in view was last read."""
        self._coded = False
        """The latest card had a code, and its face did not dispute it."""
        self._faces_due_at = float("-inf")

    def _look(self, frame: Frame) -> Iterator[Sighting]:
        due = frame.seconds - self._searched_at >= self._label_interval
        reading = self._read(frame, labels=due)
        if due:
            yield from self._new_labels(reading.tray_labels, frame.seconds)
        cards = () if reading.tight_crop else reading.placed
        if cards:
            self._label_interval = 0 if Witness.LABELS in cards[0].by else _LABEL_GONE_SECONDS
        elif self._label_interval:
            self._label_interval = _LABEL_INTERVAL
        if len(cards) == 1:
            if self._showings.read(cards[0].card, frame, _frames_needed(cards[0])):
                if reading.mirror_known:
                    self._mirrored = reading.mirrored
                yield CardSeen(cards[0].card)
        elif self._showings.missed(frame, cards_in_view=bool(cards)) and not self._labels:
            yield Unreadable(_advice(reading))

    def _read(self, frame: Frame, *, labels: bool) -> Reading:
        """Read a frame by every means, unless the pack has codes and they tell all that is needed."""
        read = partial(self._reader.read, frame.image, trays=labels, close_up=True, mirrored=self._mirrored)
        by = (Witness.CODES, Witness.LABELS) if labels else (Witness.CODES,)
        if self._coded and not self._needs_faces(reading := read(by=by), frame):
            if reading.placed:
                self._faces_due_at = frame.seconds + _FACE_INTERVAL
            return reading
        reading = read(by=(*by, Witness.FACES))
        self._faces_due_at = frame.seconds + _FACE_INTERVAL
        if any(one.disputed for one in reading.unread):
            self._coded = False
        elif reading.placed:
            self._coded = all(Witness.CODES in one.by for one in reading.placed)
        return reading

    def _needs_faces(self, by_codes: Reading, frame: Frame) -> bool:
        """Faces take ten times as long, so they check only the frame that would send a card to its pocket."""
        if not by_codes.placed:
            return frame.seconds >= self._faces_due_at
        return any(map(self._showings.awaits, by_codes.cards))

    def _new_labels(self, texts: tuple[str, ...], now: float) -> list[LabelSeen]:
        new = [LabelSeen(text) for text in texts if text not in self._labels]
        kept = {text: seen for text, seen in self._labels.items() if now - seen < _LABEL_GONE_SECONDS}
        self._labels, self._searched_at = kept | dict.fromkeys(texts, now), now
        return new


def _frames_needed(card: PlacedCard) -> int:
    """A misread card goes into the wrong pocket, so the less that a frame shows, the more must agree."""
    if card.by != {Witness.FACES}:
        return 2
    return 3 if len(card.spots) > 1 else 4


def _advice(reading: Reading) -> str:
    if len(reading.placed) > 1:
        return "More than one card is in view. Show one at a time."
    return "This card will not read. Hold it flat and still with its corners uncovered, or set it aside."
