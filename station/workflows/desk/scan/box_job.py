"""Going through a box board by board: taking one up, correcting it, concluding it or leaving it.

After each change to the board in hand the subclass is asked to `_consider` its cards, and either concludes
the board, which moves on to the next, or says what is lacking.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from station.bridge import SEATS, Card, Seat
from station.registry.trays import Origin
from station.workflows.boxes.trays import one_card_short
from station.workflows.desk.equipment import Means
from station.workflows.desk.job import Job
from station.workflows.desk.scan import scan_wording as wording
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.corrections import corrected, with_north, with_placed
from station.workflows.desk.scan.partial_scan import PartialScan
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.scan.scan_scene import CARD_BY_CARD
from station.workflows.desk.scan.scan_state import Concluded, Hold, ScanMove, ScanState
from station.workflows.desk.scan.scans import ScanOutcome, TrayAddress
from station.workflows.desk.scan.worksheet import MOST_OFFERED
from station.workflows.desk.view import Choice, Mood, News
from station.workflows.state.club import Club


class BoxJob(Job):
    """Begins at `place`. `top` says whose hand is at the top of the pictures."""

    _growing = False
    """Whether trays that the box lacks may be added to it."""
    _left_status: str
    """The status of a board that was left without a conclusion."""

    def __init__(self, club: Club, means: Means, place: TrayAddress, top: Seat = Seat.NORTH) -> None:
        super().__init__(means)
        self._club, self._top = club, top
        self._state = ScanState(scans.anchored(club, place)).with_board(cards=PartialScan(top=top))

    @abstractmethod
    def _consider(self, lacking: News) -> None:
        """Conclude the board in hand if its cards are enough, and otherwise say `lacking` or better."""

    @abstractmethod
    def _confirm(self) -> None:
        """Conclude the board in hand, now that a person has said that its cards are right."""

    @abstractmethod
    def _give_up(self) -> ScanOutcome:
        """Report the board in hand, which has some cards and is being left unfinished."""

    @abstractmethod
    def _take_back(self, place: TrayAddress, action: int) -> None:
        """Undo what was stored when a board was concluded."""

    @abstractmethod
    def _offers(self) -> Sequence[Choice]: ...

    @property
    def place(self) -> TrayAddress | None:
        """The board in hand, or None after the last."""
        return self._state.place

    @property
    def reports(self) -> Mapping[TrayAddress, ScanOutcome]:
        return self._state.reports

    @property
    def _origin(self) -> Origin:
        cards = self._state.cards
        typed = cards.photo is None and (cards.typed or self.means is Means.KEYBOARD)
        return Origin.TYPED if typed else Origin.SCAN

    def _begin(self) -> None:
        self._enter(self._state.home)

    # Taking a board up

    def _enter(self, place: TrayAddress) -> None:
        """Make sure that the job may go to a tray, and make that tray's box its own."""
        if not self._growing:
            scans.tray_at(self._club, place)
        self.box = place.box_id

    def _pick(self, place: TrayAddress) -> None:
        picked = self._state.picked(place)
        self._enter(place)
        self._state = picked

    def _start_with(self, place: TrayAddress, photo: Photo | None) -> None:
        """Begin a tray afresh, with a picture if there is one, and report the board that this leaves."""
        home = self._state.home
        if place == self._state.place and photo is None:
            return
        passed_over = place.box == home.box and place.board > home.board
        left = self._leave(skipped=passed_over) if place != home else ()
        self._state = self._state.emptied()
        self._pick(place)
        if photo:
            self._join(photo)
        if left:
            self._say(replace(self._news, details=(*left, *self._news.details)))

    def _join(self, photo: Photo, seat: Seat | None = None) -> None:
        cards = self._state.cards.with_photo(photo, seat)
        self._state = self._state.added(cards, layout=photo.layout)
        self._consider(wording.after_picture(cards, photo))

    # Corrections

    def correct(self, correction: str) -> None:
        """Make one of the `corrections` to the board in hand."""
        with self._step():
            if not self.over:
                self._change(corrected(self._state.require(ScanMove.CORRECT).cards, correction))

    def _corrections(self) -> Iterator[Choice]:
        state, cards = self._state, self._state.cards
        if not state.allows(ScanMove.CORRECT):
            return
        short = one_card_short(cards.scan)
        if state.board.shown:
            if short:
                label = f"Yes, {short[0].label} has the {short[1].label}"
                yield Choice("yes", label, partial(self._place_last, *short), awaited=True)
            yield Choice("hide", "Hide the cards", self._hide)
            return
        if cards.photo or short:
            few = 0 < len(cards.scan.missing) <= MOST_OFFERED and all(cards.scan.pockets)
            label = "Place the missing cards myself" if few else "Show the cards, to correct them"
            yield Choice("name", label, self._show_cards, awaited=few)
        if cards.round_table and state.board.hold:
            for seat, side in wording.sides(cards).items():
                if seat is not Seat.NORTH:
                    yield Choice(side, f"North is at the {side}", partial(self._turn_hands, seat))

    def _show_cards(self) -> None:
        scans.note_asking(self._club, self._state.home, "the cards that were read, to correct them")
        self._state = self._state.with_board(shown=True)
        self._consider(wording.after_correction(self._state.board))

    def _hide(self) -> None:
        if self._state.board.shown:
            self._state = self._state.with_board(shown=False)
            self._say(News(self._state.cards.shortfall()))

    def _say(self, news: News) -> None:
        super()._say(news)
        if self._state.board.shown:
            self._when_idle(self._hide, times=2.5)

    def _change(self, cards: PartialScan) -> None:
        self._state = self._state.corrected(cards)
        self._consider(wording.after_correction(self._state.board))

    def _place_last(self, seat: Seat, card: Card) -> None:
        """Place the one missing card. That is a person's word on the whole deal, unless North is in doubt."""
        self._state = self._state.corrected(with_placed(self._state.cards, [card], seat))
        if self._state.cards.north_in_doubt:
            self._consider(wording.after_correction(self._state.board))
        else:
            self._confirm()

    def _turn_hands(self, north: Seat) -> None:
        self._change(with_north(self._state.cards, north))

    def _waits_for_a_word(self) -> bool:
        """Hold the board back if it was corrected or North is in doubt. Returns whether it did."""
        state, cards = self._state, self._state.cards
        if not (cards.corrected or cards.north_in_doubt or state.board.hold):
            return False
        self._state = state.with_board(hold=Hold.BY_EYE)
        doubt = "The pictures show the hands in different places. " if cards.north_in_doubt else ""
        self._say(News(f"{doubt}Are the hands right?", Mood.WARN, wording.north_note(self._state.cards)))
        return True

    # Leaving a board, and coming back

    def _controls(self) -> Iterator[Choice]:
        state, number = self._state, self._state.home.board
        if self.means in CARD_BY_CARD and state.allows(ScanMove.ADD):
            yield from (Choice(seat.lower(), seat.label, partial(self._turn_to, seat)) for seat in SEATS)
        if state.cards.before:
            yield Choice("undo", "Undo", self._undo)
        elif (last := state.last) and last.action and state.allows(ScanMove.REOPEN):
            yield Choice("undo", f"Undo board {last.place.board}", partial(self._reopen, last, last.action))
        if state.cards.size:
            yield Choice("again", "Start this board again", self._start_again)
        if state.allows(ScanMove.MOVE_ON):
            yield Choice("skip", f"Skip board {number}", self._skip)

    def _conclude(self, report: ScanOutcome, action: int | None, mood: Mood) -> None:
        news = News(
            f"{report.place}: {report.message}",
            mood,
            (*report.details, *wording.north_note(self._state.cards)),
        )
        self._state = self._state.concluded(report, action)
        self._move_on()
        self._say(news)

    def _move_on(self) -> None:
        state = self._state
        following = scans.place_after(
            self._club, scans.anchored(self._club, state.home), growing=self._growing
        )
        # A camera stays where it is, and a person with a phone does not.
        self._state = state.moved_on(following, state.cards.top if self.means is Means.CAMERA else self._top)
        self.box = following.box_id if following else self.box

    def _leave(self, *, skipped: bool = False) -> tuple[str, ...]:
        """Report the board in hand as unfinished, forget its cards, and return a line that says so."""
        state, home = self._state, self._state.home
        if not (state.place and (state.cards.size or state.board.missed or skipped)):
            return ()
        why = "Its picture could not be read." if state.board.missed else "It was skipped."
        report = self._give_up() if state.cards.size else ScanOutcome(home, self._left_status, why)
        if report.status != self._left_status or home not in state.reports:
            self._state = self._state.reported(report)
        self._state = self._state.emptied()
        return (f"{home} was left. {report.message}",)

    def _leave_unfinished(self) -> None:
        self._leave()
        if not self.failure:
            self._say(News())

    def _skip(self) -> None:
        place = self._state.home
        self._leave(skipped=True)
        self._move_on()
        self._say(News(f"{place} was skipped.", Mood.WARN))

    def _turn_to(self, seat: Seat) -> None:
        self._state = self._state.with_board(cards=self._state.cards.at(seat))
        self._say(News())

    def _undo(self) -> None:
        self._state = self._state.added(self._state.cards.before or self._state.cards)
        if self._state.cards.size >= 52:
            self._state = self._state.with_board(hold=Hold.BY_EYE)
            self._consider(wording.tally(self._state.cards))
        else:
            self._say(News("Undone."))

    def _start_again(self) -> None:
        self._state = self._state.emptied()
        self._say(News())

    def _reopen(self, last: Concluded, action: int) -> None:
        self._take_back(last.place, action)
        self._state = self._state.reopened(last)
        advice = "Put it right, or start it again."
        self._say(News(f"{last.place} is undone. {advice}", Mood.WARN, wording.north_note(self._state.cards)))
