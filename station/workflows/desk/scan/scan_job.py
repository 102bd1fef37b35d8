"""Going through a box board by board: what recording and checking have in common.

Whatever the cards come from, they gather in one `Collection` for the board in hand. After each addition the
subclass is asked to `_consider` it, and either concludes the board, which moves on to the next, or says what
is lacking. A tray's label, or a typed number, picks another board at any time.
"""

import threading
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from drivers.dealer import Dealer, ReadBack
from drivers.source import CardSeen, HandsSeen, LabelSeen, Sighting, Unreadable
from station.bridge import SEATS, Card, Scan, Seat
from station.errors import InputError
from station.registry.trays import Origin
from station.workflows.desk.equipment import Equipment, Means
from station.workflows.desk.job import POLL_SECONDS, Job, Work
from station.workflows.desk.operator import Attendant
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.partial_scan import Collection, repeats, same_board
from station.workflows.desk.scan.pictures import Columns, Photo, as_cards
from station.workflows.desk.scan.scans import ScanOutcome, TrayAddress
from station.workflows.desk.view import Choice, Mood, News, Scene
from station.workflows.state.club import Club

_CARD_BY_CARD = (Means.SCANNER, Means.KEYBOARD)
_PROMPTS = {
    Means.PICTURE: "Photograph the four hands in columns, North to West, or one hand at a time.",
    Means.CAMERA: "Lay the four hands out in columns, North to West, or one hand at a time.",
    Means.MACHINE: "",
}


class ScanJob(Job):
    _wants_layouts = True
    _growing = False
    """Whether trays that the box lacks may be added to it."""
    _refuses_repeats = True
    """Whether a card that is in another hand already is a slip, and not something to be reported."""

    def __init__(self, club: Club, means: Means, place: TrayAddress) -> None:
        super().__init__(means)
        self._club = club
        self.place: TrayAddress | None = place
        """The board in hand, or None after the last."""
        self.reports: dict[TrayAddress, ScanOutcome] = {}
        self._box_name = place.box
        self._cards = Collection()
        self._origin = Origin.TYPED if means is Means.KEYBOARD else Origin.SCAN
        self._last: tuple[TrayAddress, Scan] | None = None
        """The board that was concluded last."""
        self._last_card: Card | None = None
        self._layout = self._concluded_layout = 0
        self._glimpse: Collection | None = None
        """What the camera has so far of cards that it is still reading."""
        self._repeat: Collection | None = None
        """Cards that were taken for the last board's, in case they are truly this one's too."""
        self._picked = False
        """The board was picked by its label or number, so the next cards are its own whatever they are."""
        self._attendant = Attendant(self._step, self._say)
        self._reading_back = threading.Event()

    @abstractmethod
    def _consider(self, place: TrayAddress, scan: Scan, lacking: News) -> None:
        """Conclude the board if this is enough, and otherwise say `lacking` or something more useful."""

    @abstractmethod
    def _give_up(self, place: TrayAddress) -> None:
        """Report a board that is being left unfinished."""

    @abstractmethod
    def _offers(self) -> Sequence[Choice]: ...

    def _begin(self) -> None:
        if self.place:
            self._go_to(self.place)
        box = self._club.box_named(self._box_name)
        self.box = box.id if box else None
        if self.means is Means.MACHINE:
            self._reading_back.set()

    def _leave_unfinished(self) -> None:
        if self.place and self._cards.size:
            self._give_up(self.place)

    def _scene(self) -> Scene:
        if self.place is None:
            return Scene(f"Box {self._box_name}", "That was its last board.", tuple(self._offers()))
        if self._reading_back.is_set():
            return Scene(str(self.place), choices=self._attendant.choices(), cards=self._attendant.cards)
        cards = self._glimpse or self._cards
        in_turn = self.means in _CARD_BY_CARD or (cards.size > 0 and not all(cards.scan.pockets))
        is_next = self._last and not cards.size and not self._picked
        return Scene(
            f"Next: board {self.place.board} of {self.place.box}" if is_next else str(self.place),
            f"Now {cards.seat.label}'s cards." if in_turn else "" if cards.size else _PROMPTS[self.means],
            (*self._offers(), *self._controls(self.place)),
            cards.counts if cards.size or in_turn or self.means is Means.CAMERA else {},
            cards.seat if in_turn else None,
        )

    def _controls(self, place: TrayAddress) -> Iterator[Choice]:
        if self.means is Means.MACHINE:
            yield Choice("read", f"Read board {place.board}", self._reading_back.set, True, on_enter=True)
        if cards := self._repeat:
            yield Choice(
                "really", f"They are from tray {place.board}", partial(self._accept, cards, cards.tally())
            )
        if self.means in _CARD_BY_CARD:
            yield from (Choice(seat.lower(), seat.label, partial(self._turn_to, seat)) for seat in SEATS)
        if self._cards.before:
            yield Choice("undo", "Undo", self._undo)
        if self._cards.size:
            yield Choice("again", "Start this board again", self._start_again)
        yield Choice("skip", f"Skip board {place.board}", self._skip)

    def show(self, photo: Photo) -> None:
        with self._step():
            if photo.label:
                self._read(photo.label)
            lacking = News("The picture could not be read.", Mood.WARN, photo.advice, picture=photo.marked)
            if photo.columns:
                self._origin = Origin.SCAN
                self._take(photo.columns, lacking)
            elif not photo.label or photo.marked:
                self._say(lacking)

    def _see(self, sighting: Sighting) -> None:
        if self._reading_back.is_set():
            return
        match sighting:
            case CardSeen(card):
                self._add(Card.parse(card))
            case LabelSeen(text):
                self._read(text)
            case HandsSeen():
                self._watch(sighting)
            case Unreadable(advice):
                self._say(News(advice, Mood.WARN))

    def _in_hand(self) -> TrayAddress:
        if self.place is None:
            raise InputError("The box's last board is done. Give a board's number, or show its label.")
        return self.place

    def _add(self, card: Card) -> None:
        place, holder = self._in_hand(), self._cards.holder_of(card)
        twice = card == self._last_card or holder is self._cards.seat
        if twice or (holder and self._refuses_repeats):
            self._last_card = card if holder else None
            where = f"in {holder.label}'s hand" if holder else "as the last of the board before"
            self._say(News(f"That card has been read already, {where}.", Mood.WARN))
            return
        seat, self._last_card = self._cards.seat, card
        self._cards = self._cards.with_card(card)
        count = self._cards.counts[seat]
        news = News(f"{seat.label} has {count}.", Mood.GOOD if count == 13 else Mood.CALM)
        self._consider(place, self._cards.scan, news)

    def _read(self, text: str) -> None:
        """A label, a board's number, or typed cards."""
        if place := scans.labelled_place(self._club, text, self._box_name):
            if place != self.place:
                if self.means is Means.CAMERA:
                    self._leave_unfinished()
                self._go_to(place)
                self._say(News(f"{place}, by its label."))
            self._picked = True
        elif (number := text.casefold().removeprefix("board").strip()).isdecimal() and len(number) < 4:
            self._go_to(TrayAddress(self._box_name, int(number)))
            self._picked = True
            self._say(News())
        else:
            place, self._cards = self._in_hand(), self._cards.with_typing(text)
            self._origin, self._last_card = Origin.TYPED, None
            self._consider(place, self._cards.scan, self._cards.tally())

    def _watch(self, seen: HandsSeen) -> None:
        self._layout, columns = seen.layout, as_cards(seen.groups)
        if seen.layout == self._concluded_layout:
            return
        if len(columns) == 4:
            cards = Collection.of(columns)
            if not seen.settled:
                self._glimpse = cards
                return
            if (
                self.place
                and self._cards.size > 26
                and not self._picked
                and not same_board(self._cards.scan, cards.scan)
            ):
                self._skip()  # The person has given up on one board, and laid out the next.
        if seen.settled:
            self._take(columns, News(mood=Mood.WARN, details=seen.advice, picture=seen.marked))

    def _take(self, columns: Columns, lacking: News) -> None:
        cards = Collection.of(columns) if len(columns) == 4 else self._cards.with_column(columns[0])
        self._glimpse = None
        if cards is self._cards:
            self._say(replace(lacking, message="Too few cards could be read to tell whose they are."))
        elif self._last and not self._picked and repeats(cards.scan, self._last[1]):
            self._seen_again(self._last[0], cards)
        else:
            self._accept(cards, cards.tally() if list(map(len, columns)) == [13] else lacking)

    def _accept(self, cards: Collection, lacking: News) -> None:
        place, self._cards, self._picked, self._repeat = self._in_hand(), cards, False, None
        self._consider(place, cards.scan, replace(lacking, message=cards.shortfall()))

    def _seen_again(self, place: TrayAddress, cards: Collection) -> None:
        self._repeat = cards
        self._say(News(f"These are the cards of board {place.board} again, so nothing was done.", Mood.WARN))

    def _conclude(self, report: ScanOutcome, scan: Scan) -> None:
        self.reports[report.place] = report
        self._last, self._concluded_layout = (report.place, scan), self._layout
        self._go_on(report.place)

    def _go_on(self, place: TrayAddress) -> None:
        self.place = scans.place_after(self._club, place, growing=self._growing)
        self._clear()

    def _go_to(self, place: TrayAddress) -> None:
        if not self._growing:
            scans.tray_at(self._club, place)
        self.place, self._box_name = place, place.box
        self._clear()

    def _clear(self) -> None:
        self._cards, self._glimpse, self._repeat, self._picked = Collection(), None, None, False

    def _turn_to(self, seat: Seat) -> None:
        self._cards = self._cards.at(seat)
        self._say(News())

    def _undo(self) -> None:
        self._cards, self._last_card = self._cards.before or self._cards, None
        self._say(News("Undone."))

    def _start_again(self) -> None:
        self._clear()
        self._last_card = None
        self._say(News())

    def _skip(self) -> None:
        place = self._in_hand()
        self._leave_unfinished()
        self._go_on(place)
        self._say(News(f"{place} was skipped.", Mood.WARN))

    @contextmanager
    def connect(self, equipment: Equipment) -> Iterator[Work]:
        if self.means is not Means.MACHINE:
            with super().connect(equipment) as work:
                yield work
        else:
            with equipment.dealer() as dealer:
                yield partial(self._read_back, dealer)

    def _read_back(self, dealer: Dealer) -> None:
        while not self.over:
            if self._reading_back.wait(POLL_SECONDS):
                read = self._attendant.read_back(dealer, self._over)
                with self._step():
                    self._reading_back.clear()
                    if isinstance(read, ReadBack):
                        self._cards = Collection(Scan.from_names(read.hands))
                        self._consider(self._in_hand(), self._cards.scan, self._cards.tally())
                    else:
                        self._say(News(read.reason, Mood.WARN))
