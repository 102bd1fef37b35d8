"""A camera that is shown one card at a time."""

from collections.abc import Iterator

from drivers.camera import Frame, Frames
from drivers.live.showings import Showings
from drivers.live.still import fuller, look_for_labels
from drivers.live.watching import FrameWatcher
from drivers.readers.barcode.reader import CardReader
from drivers.readers.barcode.reading import Reading
from drivers.readers.barcode.table import CodeTable
from drivers.source import CardSeen, LabelSeen, Sighting, Unreadable

_LABEL_INTERVAL = 0.19
"""Seconds between searches for labels, which take longer than a frame lasts."""
_LABEL_GONE_SECONDS = 1.0


class CardCamera(FrameWatcher[Sighting]):
    """Gives `CardSeen` and `LabelSeen` once a showing, and `Unreadable` for a card that will not read."""

    def __init__(self, frames: Frames, table: CodeTable) -> None:
        super().__init__(frames)
        self._reader = CardReader(table)
        self._showings = Showings()
        self._mirrored: bool | None = None
        """What the last whole card showed of this camera. With it, a half-covered card can be read."""
        self._labelled_deck = False
        self._searched_at = float("-inf")
        self._labels: dict[str, float] = {}
        """When each label in view was last read."""

    def _look(self, frame: Frame) -> Iterator[Sighting]:
        reading = self._reader.read(frame.image, mirrored=self._mirrored)
        if reading.tight_crop:
            reading = Reading(unread=reading.unread)
        due = frame.seconds - self._searched_at >= (_LABEL_GONE_SECONDS if reading.codes else _LABEL_INTERVAL)
        if due or self._labelled_deck:
            labelled, texts = look_for_labels(frame.image, longest_side=1280)
            yield from self._new_labels(texts, frame.seconds)
            reading = fuller(labelled, reading)
            if reading.codes:
                self._labelled_deck = reading is labelled
        if len(reading.cards) == 1:
            if self._showings.read(reading.cards[0], frame):
                if reading.mirror_known:
                    self._mirrored = reading.mirrored
                yield CardSeen(reading.cards[0])
        elif self._showings.missed(frame, codes_in_view=bool(reading.codes)) and not self._labels:
            yield Unreadable(_advice(reading))

    def _new_labels(self, texts: tuple[str, ...], now: float) -> list[LabelSeen]:
        new = [LabelSeen(text) for text in texts if text not in self._labels]
        kept = {text: seen for text, seen in self._labels.items() if now - seen < _LABEL_GONE_SECONDS}
        self._labels, self._searched_at = kept | dict.fromkeys(texts, now), now
        return new


def _advice(reading: Reading) -> str:
    if reading.codes:
        return "More than one card is in view. Show one at a time."
    return "This card will not read. Hold it flat and still with its ends uncovered, or set it aside."
