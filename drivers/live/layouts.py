"""A camera that looks down on a board that is laid out, or on one hand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from drivers.camera import Frame, Frames
from drivers.labels import Pixels
from drivers.live.votes import CardVotes, GatheredCards
from drivers.live.watcher import FrameWatcher, has_changed, thumbnail
from drivers.readers.overlay import mark_spots
from drivers.readers.reader import Reader
from drivers.readers.reading import SEAT_NAMES, Problem, ProblemKind, Reading, Witness
from drivers.source import HandsSeen, LabelSeen, Sighting, Unreadable

_QUIET_SECONDS = 1.5
"""After this long with nothing new, nothing more is coming."""
_HAND_SECONDS = 0.4
"""Thirteen cards, unlike 52, do not prove that there is no other."""
_SEARCH_INTERVAL = 1.0
_PRINTED = (Witness.CODES, Witness.FACES)


class LayoutCamera(FrameWatcher[Sighting]):
    """Gives `HandsSeen` whenever more is known, and `Unreadable` for cards that do not lie in hands.

    An arm passing over the cards, and taking them up, give nothing. A tray's label is given before the
    layout that lies with it settles. `top` is the seat at the top of the picture.
    """

    def __init__(self, frames: Frames, reader: Reader, top: str = "N") -> None:
        super().__init__(frames)
        self._reader, self._top = reader, top
        self._votes = CardVotes()
        self._frame: Frame | None = None
        self._reading = Reading()
        self._view: Pixels | None = None
        """The picture when it last changed."""
        self._news_at = 0.0
        self._complained = False
        self._number = 0
        self._told = GatheredCards()
        """Every card that has been reported of the present layout."""
        self._settled = False
        self._needed: tuple[Witness, ...] = _PRINTED
        self._searched_at = float("-inf")
        self._labels: tuple[str, ...] = ()
        self._label_told: str | None = None

    def _look(self, frame: Frame) -> Iterator[Sighting]:
        self._gather(frame)
        layout = self._votes.gathered
        quiet = frame.seconds - self._news_at
        sighting: Sighting | None = None
        if self._is_reportable(layout):
            sure = layout.complete and not self._votes.doubts(self._reading)
            wait = _QUIET_SECONDS if not sure else _HAND_SECONDS if layout.width == 1 else 0
            sighting = self._report(frame, layout, settled=quiet >= wait)
        elif quiet >= _QUIET_SECONDS:
            sighting = self._complaint()
        yield from self._after_label(frame, sighting)

    def _after_label(self, frame: Frame, sighting: Sighting | None) -> Iterator[Sighting]:
        if isinstance(sighting, HandsSeen) and sighting.settled and not self._is_fresh(frame):
            self._note_labels(frame, self._reader.read(frame.image, by=(), trays=True))
        if len(self._labels) == 1 and self._labels[0] != self._label_told and self._is_fresh(frame):
            self._label_told = self._labels[0]
            yield LabelSeen(self._labels[0])
        if sighting:
            yield sighting

    def _finish(self) -> Iterator[Sighting]:
        layout = self._votes.gathered
        if self._frame and self._is_reportable(layout):
            yield from self._after_label(self._frame, self._report(self._frame, layout, settled=True))

    def _gather(self, frame: Frame) -> None:
        view = thumbnail(frame.image)
        disturbed = has_changed(self._view, view)
        if disturbed:
            self._view, self._complained = view, False
        self._frame, self._reading = frame, self._read(frame)
        before = self._votes.gathered.holdings
        self._votes.add(self._reading, disturbed=disturbed)
        after = self._votes.gathered
        if after.holdings != before or (disturbed and not after.complete):
            self._news_at = frame.seconds

    def _read(self, frame: Frame) -> Reading:
        """Read a frame by what this pack is known to need, and now and then by everything."""
        if frame.seconds - self._searched_at < _SEARCH_INTERVAL and Witness.LABELS not in self._needed:
            reading = self._reader.read(frame.image, by=self._needed, top=self._top)
        else:
            reading = self._reader.read(frame.image, top=self._top, trays=True)
            self._note_labels(frame, reading)
            if reading.placed:
                self._needed = _witnesses_for(reading)
        return Reading() if reading.tight_crop else reading

    def _note_labels(self, frame: Frame, reading: Reading) -> None:
        self._labels, self._searched_at = reading.tray_labels, frame.seconds

    def _is_fresh(self, frame: Frame) -> bool:
        return self._searched_at == frame.seconds

    def _is_reportable(self, layout: GatheredCards) -> bool:
        """Four hands or one, but not the one that is left when the rest are covered or taken up."""
        if not layout.width or not all(layout.reading.groups):
            return False
        return layout.width >= self._told.width or not self._told.lies_as(layout.cards)

    def _report(self, frame: Frame, layout: GatheredCards, *, settled: bool) -> HandsSeen | None:
        if not layout.continues(self._told):
            self._number += 1
            self._told, self._label_told = GatheredCards(), None
        is_news = bool(layout.holdings - self._told.holdings) or (settled and not self._settled)
        self._told = layout.with_unseen(self._told)
        if not is_news:
            return None
        self._settled, problems = settled, self._problems(layout)
        unread = tuple(one for one in self._reading.unread if not layout.has_card_at(one.spot))
        reading = replace(layout.reading, unread=unread, problems=problems, mirrored=self._reading.mirrored)
        marked = mark_spots(frame.image, reading) if settled and problems else b""
        advice = tuple(self._advice(reading, problems))
        return HandsSeen(self._number, reading.groups, settled, advice, marked, reading, frame.image)

    def _advice(self, reading: Reading, problems: Sequence[Problem]) -> Iterator[str]:
        names = SEAT_NAMES.values() if reading.hands else ("The hand",)
        for name, hand in zip(names, reading.groups, strict=True):
            if len(hand) < 13:
                yield f"{name}: {len(hand)} of 13 cards read."
        yield from dict.fromkeys(problem.message for problem in problems)
        if len(self._labels) > 1:
            yield "More than one label is in view, so none was used. Leave only this board's."

    def _problems(self, layout: GatheredCards) -> tuple[Problem, ...]:
        """What the latest frame says to mend, leaving out what earlier frames have made good."""
        if layout.complete and not self._votes.doubts(self._reading):
            return ()
        gathered, in_frame = (
            Counter(one.seat for one in cards) for cards in (layout.cards, self._reading.placed)
        )

        def still_holds(problem: Problem) -> bool:
            if problem.kind is ProblemKind.SHORT_HAND and gathered[problem.seat] != in_frame[problem.seat]:
                return False
            return bool(
                problem.spot and not (problem.kind is ProblemKind.UNREAD and layout.has_card_at(problem.spot))
            )

        return tuple(filter(still_holds, self._reading.problems))

    def _complaint(self) -> Unreadable | None:
        reading = self._reading
        if self._complained or not (reading.placed or reading.unread) or self._told.lies_as(reading.placed):
            return None
        self._complained = True
        advice = " ".join(dict.fromkeys(problem.message for problem in reading.problems))
        return Unreadable(
            advice or "Lay out the four hands of a board, or one hand, with every corner showing."
        )


def _witnesses_for(reading: Reading) -> tuple[Witness, ...]:
    """What to read the next frames by. Faces and labels take ten times as long as codes."""
    if any(Witness.LABELS in one.by for one in reading.placed):
        return tuple(Witness)
    coded = sum(Witness.CODES in one.by for one in reading.placed)
    enough = coded == len(reading.placed) >= 12 and not any(one.disputed for one in reading.unread)
    return (Witness.CODES,) if enough else _PRINTED
