"""Dealing a run by hand, guided card by card."""

from dataclasses import replace

from drivers.source import CardSeen, Ended, LabelSeen, Sighting, Unreadable
from station.bridge import SEATS, Card, Scan
from station.errors import InputError
from station.registry.labels import parse_tray_label
from station.registry.trays import Origin
from station.workflows.desk.deal import runs
from station.workflows.desk.deal.guide import Guide
from station.workflows.desk.deal.run_job import DealingJob
from station.workflows.desk.deal.runs import RunTray
from station.workflows.desk.scan import scans
from station.workflows.desk.view import Choice, Mood, News, Scene

_MOST_NAMED = 4


class GuidedDealing(DealingJob):
    _guide: Guide
    _begun: RunTray | None = None
    """The tray whose dealing has been stored as begun by this job."""
    _previous: tuple[RunTray, Guide] | None = None
    """The board before this one, as it was before its last card, for undo."""
    _previous_card: Card | None = None

    def _begin(self) -> None:
        super()._begin()
        self._take_up()
        if self._queue[0] in self.run.begun:
            title = self.run.title(self._queue[0])
            self._say(News(f"{title} was interrupted. Gather its cards, and deal them all again.", Mood.WARN))

    @property
    def cards_left(self) -> tuple[Card, ...]:
        return () if self.over else self._guide.left

    def _take_up(self) -> None:
        if self._queue:
            self._guide = Guide(self.run.deals[self._queue[0].board])
        else:
            self._over.set()

    def _scene(self) -> Scene:
        progress = self.run.dealt, self.run.size
        if self.over:
            return Scene(self.run.deal_set.name, self.summary(), progress=progress)
        guide, choices = self._guide, []
        if seat := guide.last_seat:
            label = f"I have given {'it' if len(guide.left) == 1 else 'them'} to {seat.label}"
            choices.append(Choice("placed", label, self._place_last, awaited=True, on_enter=True))
        if guide.placed or self._previous:
            choices.append(Choice("undo", "Undo", self._undo))
        if guide.at_the_end and len(guide.left) <= _MOST_NAMED:
            choices.append(Choice("name", "Name what is missing", self._name_missing, awaited=True))
        if guide.placed and not guide.at_the_end:
            choices.append(Choice("end", "No more cards", lambda: self._apply(guide.used_up())))
        if guide.placed:
            choices.append(Choice("again", "Start this board again", self._start_again))
        choices.append(Choice("skip", "Skip this board", self._skip))
        counts = {seat: len(guide.scan.hand(seat)) for seat in SEATS}
        return Scene(
            self.run.title(self._queue[0]), guide.prompt(), tuple(choices), counts, progress=progress
        )

    def _see(self, sighting: Sighting) -> None:
        match sighting:
            case CardSeen(card):
                self._card(Card.parse(card))
            case Unreadable(advice):
                self._apply(self._guide.unreadable(advice))
            case LabelSeen(text):
                self._label(text)
            case Ended() if self._guide.placed:
                self._apply(self._guide.used_up())

    def _apply(self, change: tuple[Guide, News]) -> None:
        self._guide, news = change
        self._say(news)

    def _card(self, card: Card) -> None:
        if not self._guide.placed and self._previous and card == self._previous_card:
            slot, guide = self._previous
            # One pack in 52 does begin with the card that ended the last, and only the person can tell.
            self._guide = replace(self._guide, aside=1)
            advice = ("If it is from the next pack, set it aside and show it again later.",)
            message = f"That was the last card of board {slot.board}."
            self._say(News(message, Mood.WARN, advice, guide.deal.holder_of(card)))
            return
        self._open_tray(self._queue[0])
        guide, news = self._guide.shown(card)
        if guide.done:
            self._finish(news, seen=None)
            self._previous_card = card
        else:
            self._apply((guide, news))

    def _open_tray(self, slot: RunTray) -> None:
        if self._begun != slot:
            runs.begin_board(self._club, self.run, slot, Origin.SCAN)
            self._begun = slot

    def _place_last(self) -> None:
        self._finish(News(), self._guide.scan)

    def _finish(self, news: News, seen: Scan | None) -> None:
        slot = self._queue[0]
        runs.finish_board(self._club, self.run, slot, Origin.SCAN, seen)
        self._previous, self._previous_card, self._begun = (self._move_on(), self._guide), None, None
        last_card = f"{news.message}, and " if news.seat else ""
        message = f"{last_card}{'b' if last_card else 'B'}oard {slot.board} is dealt. Put it in its tray."
        self._say(replace(news, message=message, mood=Mood.GOOD))
        self._take_up()

    def _undo(self) -> None:
        if self._guide.placed or not self._previous:
            self._apply(self._guide.undone())
            return
        slot, guide = self._previous
        self._open_tray(slot)
        self._queue.insert(0, slot)
        self.run, self._guide, self._previous = runs.load_run(self._club, self.run.id), guide, None
        seat = guide.deal.holder_of(guide.left[0])
        self._say(News(f"Back to board {slot.board}. Take the last card back from {seat.label}.", Mood.WARN))

    def _start_again(self) -> None:
        self._take_up()
        self._previous = None
        self._say(News("Gather this board's cards, and deal them all again.", Mood.WARN))

    def _skip(self) -> None:
        super()._skip()
        self._previous = None
        self._take_up()

    def _name_missing(self) -> None:
        slot, guide = self._queue[0], self._guide
        scans.note_asking(
            self._club, scans.TrayAddress(self.run.boxes[slot.box], slot.board), "the missing cards"
        )
        missing = tuple(f"{card.label}, for {guide.deal.holder_of(card).label}" for card in guide.left)
        self._confide(News("Not seen yet:", Mood.WARN, missing))

    def _label(self, text: str) -> None:
        """Between boards a tray's label picks the next one."""
        label = parse_tray_label(text)
        if label is None:
            raise InputError("That is not a card or one of our tray labels. Type a card like SA or D10.")
        box = self._club.box_named(label[0])
        slot, title = RunTray(box.id if box else 0, label[1]), f"Board {label[1]} of {label[0]}"
        if slot not in self.run.waiting:
            raise InputError(f"{title} is not waiting to be dealt in this run.")
        if slot != self._queue[0]:
            if self._guide.placed:
                raise InputError(f"That is another tray: these cards are for board {self._queue[0].board}.")
            self._queue = [slot, *(other for other in self._queue if other != slot)]
            self._take_up()
        self._say(News(f"{title}, by its label."))
