"""A camera that looks down on a board laid out in four columns, or on one hand in one."""

from collections.abc import Iterator, Sequence

from drivers.camera import Frame, Frames
from drivers.labels import Pixels
from drivers.live.gathering import GatheredCards, Gathering
from drivers.live.still import fuller, look_for_labels
from drivers.live.watching import FrameWatcher, has_changed, thumbnail
from drivers.readers.barcode.marking import mark_spots
from drivers.readers.barcode.reader import CardReader
from drivers.readers.barcode.reading import SEAT_NAMES, Problem, Reading
from drivers.readers.barcode.table import CodeTable
from drivers.source import ColumnsSeen, LabelSeen, Sighting, Unreadable

_QUIET_SECONDS = 1.5
"""After this long with nothing new, nothing more is coming."""
_HAND_SECONDS = 0.4
"""Thirteen cards, unlike 52, do not prove that there is no other."""
_LABEL_INTERVAL = 1.0


class LayoutCamera(FrameWatcher[Sighting]):
    """Gives `ColumnsSeen` whenever more is known, and `Unreadable` for cards that are not in such columns.

    Hands passing over the cards, and taking them up, give nothing. A tray's label is given before the
    layout that lies with it settles.
    """

    def __init__(self, frames: Frames, table: CodeTable) -> None:
        super().__init__(frames)
        self._reader = CardReader(table)
        self._gathering = Gathering()
        self._frame: Frame | None = None
        self._reading = Reading()
        self._view: Pixels | None = None
        """The picture when it last changed."""
        self._news_at = 0.0
        self._complained = False
        self._number = 0
        self._told = GatheredCards(0, ())
        """Every card that has been reported of the present layout."""
        self._settled = False
        self._labelled_deck = False
        self._searched_at = float("-inf")
        self._labels: tuple[str, ...] = ()
        self._label_told: str | None = None

    def _look(self, frame: Frame) -> Iterator[Sighting]:
        self._gather(frame)
        layout = self._gathering.layout
        quiet = frame.seconds - self._news_at
        sighting: Sighting | None = None
        if self._is_reportable(layout):
            sure = layout.complete and not self._gathering.doubts(self._reading)
            wait = _QUIET_SECONDS if not sure else _HAND_SECONDS if layout.width == 1 else 0
            sighting = self._report(layout, settled=quiet >= wait)
        elif quiet >= _QUIET_SECONDS:
            sighting = self._complaint()
        yield from self._after_label(frame, sighting)

    def _after_label(self, frame: Frame, sighting: Sighting | None) -> Iterator[Sighting]:
        if isinstance(sighting, ColumnsSeen) and sighting.settled:
            self._search(frame)
        if len(self._labels) == 1 and self._labels[0] != self._label_told and self._is_fresh(frame):
            self._label_told = self._labels[0]
            yield LabelSeen(self._labels[0])
        if sighting:
            yield sighting

    def _finish(self) -> Iterator[Sighting]:
        layout = self._gathering.layout
        if self._frame and self._is_reportable(layout):
            yield from self._after_label(self._frame, self._report(layout, settled=True))

    def _gather(self, frame: Frame) -> None:
        view = thumbnail(frame.image)
        disturbed = has_changed(self._view, view)
        if disturbed:
            self._view, self._complained = view, False
        self._frame, self._reading = frame, self._read(frame)
        before = self._gathering.layout.holdings
        self._gathering.add(self._reading, disturbed=disturbed)
        after = self._gathering.layout
        if after.holdings != before or (disturbed and not after.complete):
            self._news_at = frame.seconds

    def _read(self, frame: Frame) -> Reading:
        reading = self._reader.read(frame.image)
        if self._labelled_deck or frame.seconds - self._searched_at >= _LABEL_INTERVAL:
            labelled = self._search(frame)
            reading = fuller(labelled, reading)
            if reading.codes:
                self._labelled_deck = reading is labelled
        return Reading() if reading.tight_crop else reading

    def _search(self, frame: Frame) -> Reading | None:
        if self._is_fresh(frame):
            return None
        labelled, self._labels = look_for_labels(frame.image)
        self._searched_at = frame.seconds
        return labelled

    def _is_fresh(self, frame: Frame) -> bool:
        return self._searched_at == frame.seconds

    def _is_reportable(self, layout: GatheredCards) -> bool:
        """Four columns or one, but not the one that is left when the rest are covered or taken up."""
        if layout.width not in (1, 4) or not all(layout.columns):
            return False
        return layout.width >= self._told.width or not self._told.lies_as(layout.codes)

    def _report(self, layout: GatheredCards, *, settled: bool) -> ColumnsSeen | None:
        if not layout.continues(self._told):
            self._number += 1
            self._told, self._label_told = GatheredCards(0, ()), None
        if layout.holdings - self._told.holdings:
            self._settled = False
        elif self._settled or not settled:
            self._told = _merge(layout, self._told)
            return None
        self._told, self._settled = _merge(layout, self._told), settled
        problems, marked = self._problems(layout), b""
        if settled and problems and self._frame:
            marked = mark_spots(self._frame.image, Reading(layout.codes, problems=problems))
        return ColumnsSeen(
            self._number, layout.columns, settled, tuple(self._advice(layout, problems)), marked
        )

    def _advice(self, layout: GatheredCards, problems: Sequence[Problem]) -> Iterator[str]:
        names = SEAT_NAMES if layout.width == 4 else ("The hand",)
        for name, column in zip(names, layout.columns, strict=True):
            if len(column) < 13:
                yield f"{name}: {len(column)} of 13 cards read."
        yield from dict.fromkeys(problem.message for problem in problems)
        if len(self._labels) > 1:
            yield "More than one label is in view, so none was used. Leave only this board's."

    def _problems(self, layout: GatheredCards) -> tuple[Problem, ...]:
        """What the latest frame says to mend, leaving out the codes that earlier frames have read."""
        if layout.complete and not self._gathering.doubts(self._reading):
            return ()
        known = [(spot.x, spot.y) for spot in self._reading.unread if layout.has_code_at(spot)]
        return tuple(one for one in self._reading.problems if one.spot and one.spot[:2] not in known)

    def _complaint(self) -> Unreadable | None:
        reading = self._reading
        if self._complained or not (reading.codes or reading.unread) or self._told.lies_as(reading.codes):
            return None
        self._complained = True
        advice = " ".join(dict.fromkeys(problem.message for problem in reading.problems))
        return Unreadable(
            advice or "Lay the cards out in columns, as dummy is: four for a board, one for a hand."
        )


def _merge(now: GatheredCards, earlier: GatheredCards) -> GatheredCards:
    """The cards of both, where they were last seen."""
    lost = earlier.holdings - now.holdings
    unseen = {(code.column, code.card): code for code in earlier.codes if (code.column, code.card) in lost}
    return GatheredCards(now.width, (*unseen.values(), *now.codes))
