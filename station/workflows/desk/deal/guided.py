"""Dealing a run by hand, guided card by card."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from drivers.source import CardSeen, Ended, LabelSeen, Sighting, Unreadable
from station.bridge import SEATS, Card, Scan
from station.errors import InputError, NotFoundError
from station.registry.labels import parse_tray_label
from station.registry.trays import Origin
from station.workflows.boxes.boxes import box_labelled
from station.workflows.desk.deal import runs
from station.workflows.desk.deal.guide import Guide
from station.workflows.desk.deal.run_job import DealingJob
from station.workflows.desk.deal.runs import RunTray
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.pictures import Photo, SeenCard
from station.workflows.desk.scan.worksheet import figures_of
from station.workflows.desk.view import Choice, Mood, News, Scene

_MOST_NAMED = 4


class GuidedDealing(DealingJob):
    """Says where each card goes. After the last it stays open for a while, so that it can be undone."""

    _guide: Guide
    _begun: RunTray | None = None
    """The tray whose dealing has been stored as begun by this job."""
    _previous: tuple[RunTray, Guide] | None = None
    """The board before this one, as it was before its last card, for undo."""
    _previous_card: Card | None = None
    _spread: tuple[SeenCard, ...] = ()
    """The cards of a picture, each with the seat that it goes to, until they have been dealt."""

    def _begin(self) -> None:
        super()._begin()
        self._take_up()
        slot = self._queue[0]
        if placed := runs.cards_dealt(self._club, self.run, slot):
            self._guide, self._begun = replace(self._guide, placed=placed), slot
            advice = ("If the four piles have the numbers shown, carry on. If not, start this board again.",)
            self._say(
                News(f"{self.run.title(slot)} was interrupted at card {len(placed)}.", Mood.WARN, advice)
            )
        elif slot in self.run.begun:
            title = self.run.title(slot)
            self._say(News(f"{title} was interrupted. Gather its cards, and deal them all again.", Mood.WARN))

    @property
    def finished(self) -> bool:
        return self.over or not self._queue

    @property
    def cards_left(self) -> tuple[Card, ...]:
        return () if self.finished else self._guide.left

    def _take_up(self) -> None:
        self._spread = ()
        if self._queue:
            self._guide = Guide(self.run.deals[self._queue[0].board])

    def _scene(self) -> Scene:
        progress = self.run.dealt, self.run.size
        if self.finished:
            last = (Choice("finish", "Finish", self.stop, on_enter=True), Choice("undo", "Undo", self._undo))
            return Scene(self.run.deal_set.name, self.summary(), () if self.over else last, progress=progress)
        if self._spread:
            answers = (
                Choice("dealt", "I have dealt these", self._deal_spread, awaited=True, on_enter=True),
                Choice("hide", "Leave them", self._drop_spread),
            )
            figure = figures_of(self._spread)[0]
            return Scene(self.run.title(self._queue[0]), "", answers, progress=progress, dealing=figure)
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
        by_pictures = self.means is Means.PICTURE and not guide.placed
        prompt = (
            "Spread a pack face up, or part of one, and photograph it." if by_pictures else guide.prompt()
        )
        return Scene(self.run.title(self._queue[0]), prompt, tuple(choices), counts, progress=progress)

    def show(self, photo: Photo) -> None:
        """Deal the one card in a picture, or show where each of several goes."""
        with self._step():
            shown = {one.card for one in photo.cards}
            if self._spread and shown and shown.isdisjoint(one.card for one in self._spread):
                self._deal_spread()  # The cards of the last picture have left the table.
            if self.finished:
                return
            self._spread = ()
            if photo.label:
                self._label(photo.label)
            names = Counter(one.card for one in photo.cards)
            # Of a card that was read twice, one reading is wrong.
            new = [one for one in photo.cards if names[one.card] == 1 and one.card in self._guide.left]
            if len(photo.cards) == 1:
                self._card(photo.cards[0].card)
            elif new:
                self._offer_spread(new)
            elif photo.cards:
                self._say(
                    News("Those cards have all been dealt. Photograph the ones that are left.", Mood.WARN)
                )
            elif not photo.label:
                self._say(News("No card could be read.", Mood.WARN, photo.advice))

    def _offer_spread(self, cards: Sequence[SeenCard]) -> None:
        scans.note_asking(self._club, self._address(), "a picture of cards to deal, with their seats")
        self._open_tray(self._queue[0])
        self._spread = tuple(replace(one, seat=self._guide.deal.holder_of(one.card)) for one in cards)
        hands = {seat: sorted(one.card for one in self._spread if one.seat is seat) for seat in SEATS}
        lines = [
            f"{seat.label}: {' '.join(card.label for card in hand)}" for seat, hand in hands.items() if hand
        ]
        self._say(News("Deal these cards, and keep any others for the next picture.", details=tuple(lines)))
        self._when_idle(self._drop_spread, times=5)

    def _deal_spread(self) -> None:
        guide, cards = self._guide, tuple(one.card for one in self._spread)
        self._spread, after = (), replace(guide, placed=(*guide.placed, *cards))
        if after.done:
            self._guide = replace(after, placed=after.placed[:-1])
            self._finish(News(), seen=None)
        else:
            self._apply((after, News(f"{len(after.left)} to go. Photograph the cards that are left.")))

    def _drop_spread(self) -> None:
        self._spread = ()
        self._say(News("Those cards were not counted. Photograph them again."))

    def _address(self) -> scans.TrayAddress:
        slot = self._queue[0]
        return scans.TrayAddress(self.run.boxes[slot.box], slot.board, slot.box)

    def _see(self, sighting: Sighting) -> None:
        if self.finished:
            return
        if self._spread:
            raise InputError("Say first whether you have dealt the cards in the picture.")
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
        guide, news = change
        if self._begun and guide.placed != self._guide.placed:
            runs.keep_cards_dealt(self._club, self.run, self._begun, guide.placed)
        self._guide = guide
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
        if self.finished:
            self._when_idle(self.stop)

    def _undo(self) -> None:
        if not self._previous or (self._guide.placed and not self.finished):
            self._apply(self._guide.undone())
            return
        slot, guide = self._previous
        self._open_tray(slot)
        self._queue.insert(0, slot)
        self.run, self._guide, self._previous = runs.load_run(self._club, self.run.id), guide, None
        runs.keep_cards_dealt(self._club, self.run, slot, guide.placed)
        seat = guide.deal.holder_of(guide.left[0])
        self._say(News(f"Back to board {slot.board}. Take the last card back from {seat.label}.", Mood.WARN))

    def _start_again(self) -> None:
        self._previous = None
        news = News("Gather this board's cards, and deal them all again.", Mood.WARN)
        self._apply((Guide(self._guide.deal), news))

    def _skip(self) -> None:
        super()._skip()
        self._previous = self._begun = None
        self._take_up()

    def _name_missing(self) -> None:
        guide = self._guide
        scans.note_asking(self._club, self._address(), "the missing cards")
        missing = tuple(f"{card.label}, for {guide.deal.holder_of(card).label}" for card in guide.left)
        self._confide(News("Not seen yet:", Mood.WARN, missing))

    def _label(self, text: str) -> None:
        """Make the tray that a label names the next, unless a board is half dealt."""
        label = parse_tray_label(text)
        if label is None:
            raise InputError("That is not a card or one of our tray labels. Type a card like SA or D10.")
        slot, title = RunTray(0, label[1]), f"Board {label[1]} of {label[0]}"
        with suppress(NotFoundError):
            slot = RunTray(box_labelled(self._club, label[0]).id, label[1])
        if slot not in self.run.waiting:
            raise InputError(f"{title} is not waiting to be dealt in this run.")
        if slot != self._queue[0]:
            if self._guide.placed:
                raise InputError(f"That is another tray: these cards are for board {self._queue[0].board}.")
            self._queue = [slot, *(other for other in self._queue if other != slot)]
            self._take_up()
        self._say(News(f"{title}, by its label."))
