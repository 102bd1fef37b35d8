"""Going through a box board by board: what recording and checking have in common.

Whatever the cards come from, they gather in one `Collection` for the board in hand. After each addition the
subclass is asked to `_consider` it, and either concludes the board, which moves on to the next, or says what
is lacking. A tray's label, or a typed number, picks another board at any time.
"""

import threading
import uuid
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from drivers.dealer import Dealer, ReadBack
from drivers.source import CardSeen, ColumnsSeen, Ended, LabelSeen, Sighting, Unreadable
from station.bridge import SEATS, Card, Scan, Seat
from station.errors import InputError
from station.registry.trays import Origin
from station.workflows.club import Club
from station.workflows.desk import scans
from station.workflows.desk.collecting import Collection, same_board
from station.workflows.desk.equipment import Equipment, Means
from station.workflows.desk.job import POLL_SECONDS, Job, Work
from station.workflows.desk.operating import Attendant
from station.workflows.desk.pictures import Columns, Photo, as_cards
from station.workflows.desk.scans import Place
from station.workflows.desk.view import Choice, Mood, News, Scene

_PROMPTS = {
    Means.PICTURE: "Photograph the four hands in columns, North to West, or one hand at a time.",
    Means.CAMERA: "Lay the four hands out in columns, North to West, or one hand at a time.",
    Means.SCANNER: "Scan {hand}'s cards.",
    Means.KEYBOARD: "Scan or type {hand}'s cards.",
    Means.MACHINE: "",
}


@dataclass(frozen=True)
class Report:
    """What came of one board. It names no card, unless its moves were asked for."""

    place: Place
    status: str
    """recorded, unchanged, not_recorded, not_checked, needs_checking, or a `VerdictKind`."""
    message: str
    details: tuple[str, ...] = ()


class Scanning(Job):
    _wants_layouts = True
    _growing = False
    """Whether trays that the box lacks may be added to it."""

    def __init__(self, club: Club, means: Means, place: Place) -> None:
        super().__init__(means)
        self._club = club
        self.place: Place | None = place
        """The board in hand, or None after the last."""
        self.reports: dict[Place, Report] = {}
        self._box_name = place.box
        self._cards = Collection()
        self._origin = {Means.KEYBOARD: Origin.TYPED}.get(means, Origin.SCAN)
        self._last: tuple[Place, Scan] | None = None
        """The board that was concluded last."""
        self._last_card: Card | None = None
        self._layout = self._concluded_layout = 0
        self._attempt: Scan | None = None
        """What the camera made of the board in hand, if that was not enough."""
        self._labelled = False
        self._attendant = Attendant(self._step, self._say)
        self._reading_back = threading.Event()

    @abstractmethod
    def _consider(self, place: Place, scan: Scan, lacking: News) -> None:
        """Conclude the board if this is enough, and otherwise say `lacking` or something more useful."""

    @abstractmethod
    def _give_up(self, place: Place) -> None:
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

    def _scene(self) -> Scene:
        if self.place is None:
            return Scene(f"Box {self._box_name}", "That was its last board.", tuple(self._offers()))
        if self._reading_back.is_set():
            return Scene(str(self.place), choices=self._attendant.choices(), cards=self._attendant.cards)
        cards, choices = self._cards, [*self._offers()]
        by_hand = self.means in (Means.SCANNER, Means.KEYBOARD) or 0 in cards.counts.values()
        if self.means is Means.MACHINE:
            read = f"Read board {self.place.board}"
            choices.append(Choice("read", read, self._reading_back.set, awaited=True, on_enter=True))
        elif self.means in (Means.SCANNER, Means.KEYBOARD):
            choices += [Choice(s.lower(), s.label, partial(self._turn_to, s)) for s in SEATS]
        if cards.before:
            choices.append(Choice("undo", "Undo", self._undo))
        if cards.size:
            choices.append(Choice("again", "Start this board again", self._start_again))
        choices.append(Choice("skip", "Skip this board", self._skip))
        prompt = _PROMPTS[self.means].format(hand=cards.seat.label)
        hand = (
            cards.seat if by_hand and (cards.size or self.means in (Means.SCANNER, Means.KEYBOARD)) else None
        )
        counts = {} if self.means is Means.MACHINE and not cards.size else cards.counts
        return Scene(str(self.place), prompt, tuple(choices), counts, hand)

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
            case ColumnsSeen():
                self._watch(sighting)
            case Unreadable(advice):
                self._say(News(advice, Mood.WARN))
            case Ended() if self.place and self._cards.size:
                self._give_up(self.place)

    def _in_hand(self) -> Place:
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
        self._consider(place, self._cards.scan, News(f"{seat.label} has {count}.", _mood(count)))

    _refuses_repeats = True
    """Whether a card that is in another hand already is a slip, and not something to be reported."""

    def _read(self, text: str) -> None:
        """A label, a board's number, or typed cards."""
        if place := scans.labelled_place(self._club, text, self._box_name):
            if place != self.place:
                self._go_to(place)
                self._say(News(f"{place}, by its label."))
            self._attempt, self._labelled = None, True
        elif (number := text.casefold().removeprefix("board").strip()).isdecimal() and len(number) < 4:
            self._go_to(Place(self._box_name, int(number)))
            self._labelled = True
            self._say(News())
        else:
            place, self._cards = self._in_hand(), self._cards.with_typing(text)
            self._origin, self._last_card = Origin.TYPED, None
            self._consider(place, self._cards.scan, self._tally())

    def _watch(self, seen: ColumnsSeen) -> None:
        self._layout = seen.layout
        if seen.layout == self._concluded_layout:
            return
        columns = as_cards(seen.columns)
        if len(columns) == 4:
            scan = _as_board(columns)
            if not seen.settled:
                self._cards = Collection(scan)
                return
            if self.place and self._attempt and not same_board(self._attempt, scan):
                self._skip()
            self._attempt = scan
        if seen.settled:
            self._take(columns, News("Not every card can be read yet.", Mood.WARN, seen.advice))

    def _take(self, columns: Columns, lacking: News) -> None:
        if len(columns) == 4:
            self._cards = Collection(_as_board(columns))
        else:
            self._cards = self._cards.with_column(columns[0])
            if len(columns[0]) == 13:
                lacking = self._tally()
        scan = self._cards.scan
        if self._last and not self._labelled and self._is_last_again(scan, self._last[1]):
            self._cards, self._attempt = Collection(), None
            self._seen_again(self._last[0], scan, lacking)
        else:
            self._consider(self._in_hand(), scan, replace(lacking, message=self._shortfall(lacking)))

    def _is_last_again(self, scan: Scan, last: Scan) -> bool:
        """Whether the board just concluded is still in view: whole, or the hand of it that was shown last."""
        hands = [hand for hand in scan.pockets if hand]
        if len(hands) == 1:
            return any(len(set(hands[0]).intersection(hand)) >= 11 for hand in last.pockets)
        return len(hands) == 4 and same_board(scan, last)

    def _seen_again(self, place: Place, scan: Scan, lacking: News) -> None:
        self._say(News(f"These are the cards of board {place.board} again, so nothing was done.", Mood.WARN))

    def _shortfall(self, lacking: News) -> str:
        unread = 52 - self._cards.size
        if lacking.mood is Mood.WARN and 0 not in self._cards.counts.values() and unread > 0:
            return f"{unread} card{' is' if unread == 1 else 's are'} still unread."
        return "That hand is not complete." if lacking.mood is Mood.WARN else lacking.message

    def _tally(self) -> News:
        counts = {seat: count for seat, count in self._cards.counts.items() if count}
        mood = Mood.CALM if set(counts.values()) == {13} else Mood.WARN
        return News(", ".join(f"{seat.label} has {count}" for seat, count in counts.items()) + ".", mood)

    def _conclude(self, report: Report, scan: Scan) -> None:
        self.reports[report.place] = report
        self._last, self._concluded_layout = (report.place, scan), self._layout
        self._go_on(report.place)

    def _go_on(self, place: Place) -> None:
        self.place = scans.place_after(self._club, place, growing=self._growing)
        self._clear()

    def _go_to(self, place: Place) -> None:
        if not self._growing:
            scans.tray_at(self._club, place)
        self.place, self._box_name = place, place.box
        self._clear()

    def _clear(self) -> None:
        self._cards, self._attempt, self._labelled = Collection(), None, False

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
        if self._cards.size:
            self._give_up(place)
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
            if not self._reading_back.wait(POLL_SECONDS):
                continue
            attendant = self._attendant
            attendant.count(0)
            read = dealer.read_back(
                uuid.uuid4().hex, operator=attendant, on_card=attendant.count, stop=self._over
            )
            with self._step():
                self._reading_back.clear()
                if isinstance(read, ReadBack):
                    self._cards = Collection(Scan.from_names(read.hands))
                    self._consider(self._in_hand(), self._cards.scan, self._tally())
                else:
                    self._say(News(read.reason, Mood.WARN))


def _as_board(columns: Columns) -> Scan:
    return Scan.of(dict(zip(SEATS, columns, strict=True)))


def _mood(count: int) -> Mood:
    return Mood.GOOD if count == 13 else Mood.CALM
