"""Going through a box board by board: what recording and checking have in common.

Whatever the cards come from, they gather in the `ScanState`. After each addition the subclass is asked to
`_consider` them, and either concludes the board, which moves on to the next, or says what is lacking.

The danger is to file cards under the wrong tray. So a picture joins the board in hand only if it shows the
same cards, and when it could be of two trays, or carries another box's label, the person is asked.
"""

import threading
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from drivers.dealer import Dealer, ReadBack
from drivers.source import CardSeen, Ended, HandsSeen, LabelSeen, Sighting, Unreadable
from station.bridge import SEATS, Card, Scan, Seat
from station.errors import InputError
from station.registry.trays import Origin
from station.workflows.boxes.trays import one_card_short
from station.workflows.desk.equipment import Equipment, Means
from station.workflows.desk.job import POLL_SECONDS, Job, Work
from station.workflows.desk.operator import Attendant
from station.workflows.desk.scan import scan_wording as wording
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.corrections import corrected, is_correction, with_north, with_placed
from station.workflows.desk.scan.partial_scan import PartialScan, repeats
from station.workflows.desk.scan.pictures import Photo, camera_photo
from station.workflows.desk.scan.scan_state import Concluded, Hold, Move, Question, ScanState, Stage
from station.workflows.desk.scan.scans import ScanOutcome, TrayAddress
from station.workflows.desk.scan.worksheet import MOST_OFFERED, Worksheet
from station.workflows.desk.view import Choice, Mood, News, Scene
from station.workflows.state.club import Club

_CARD_BY_CARD = (Means.SCANNER, Means.KEYBOARD)
_MOST_TRAYS_OFFERED = 5


class ScanJob(Job):
    """Begins at `place`. `top` says whose hand is at the top of the pictures."""

    _wants_layouts = True
    _growing = False
    """Whether trays that the box lacks may be added to it."""
    _refuses_repeats = True
    """Whether a card that is in another hand already is a slip, and not something to be reported."""
    _left_status: str
    """The status of a board that was left without a conclusion."""

    def __init__(self, club: Club, means: Means, place: TrayAddress, top: Seat = Seat.NORTH) -> None:
        super().__init__(means)
        self._club, self._top = club, top
        self._state = ScanState(scans.anchored(club, place)).with_board(cards=PartialScan(top=top))
        self._attendant = Attendant(self._step, self._say)
        self._wake_machine = threading.Event()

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
        if self.means is Means.MACHINE:
            self._start_reading()

    def _enter(self, place: TrayAddress) -> None:
        """Make sure that the job may go to a tray, and make that tray's box its own."""
        if not self._growing:
            scans.tray_at(self._club, place)
        self.box = place.box_id

    # What is shown

    def _scene(self) -> Scene:
        state, home = self._state, self._state.home
        if self.over:
            unused = len(state.question.waiting) + bool(state.question.photo) if state.question else 0
            prompt = f"{unused} of the pictures were not used." if unused else ""
            return Scene(f"Box {home.box}", prompt, summary=scans.summary(state.reports.values()))
        if state.question:
            return Scene(f"Box {home.box}", choices=tuple(self._answers(state.question)))
        if state.stage is Stage.READING_BACK:
            return Scene(str(home), choices=self._attendant.choices(), cards=self._attendant.cards)
        choices = (*self._offers(), *self._corrections(), *self._controls())
        if state.stage is Stage.FINISHED:
            summary = scans.summary(state.reports.values())
            return Scene(f"Box {home.box}", "That was its last board.", choices, summary=summary)
        cards = self._alone(state.board.glimpse) if state.board.glimpse else state.cards
        in_turn = self.means in _CARD_BY_CARD or (cards.size > 0 and not all(cards.scan.pockets))
        is_next = state.last and not cards.size and not state.board.picked
        return Scene(
            f"Next: board {home.board} of {home.box}" if is_next else str(home),
            f"Now {cards.seat.label}'s cards." if in_turn else wording.prompt(state.board, self.means),
            choices,
            cards.counts if cards.size or in_turn or self.means is Means.CAMERA else {},
            cards.seat if in_turn else None,
            worksheet=Worksheet(state.cards) if state.board.shown and state.cards.size else None,
        )

    def _corrections(self) -> Iterator[Choice]:
        state, cards = self._state, self._state.cards
        if not state.allows(Move.CORRECT):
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

    def _controls(self) -> Iterator[Choice]:
        state, number = self._state, self._state.home.board
        if self.means is Means.MACHINE and state.allows(Move.READ_BACK):
            yield Choice("read", f"Read board {number}", self._start_reading, awaited=True, on_enter=True)
        if photo := state.board.repeat:
            yield Choice(
                "really", f"They are from tray {number}", partial(self._start_with, state.home, photo)
            )
        if self.means in _CARD_BY_CARD and state.allows(Move.ADD):
            yield from (Choice(seat.lower(), seat.label, partial(self._turn_to, seat)) for seat in SEATS)
        if state.cards.before:
            yield Choice("undo", "Undo", self._undo)
        elif (last := state.last) and last.action and state.allows(Move.REOPEN):
            yield Choice("undo", f"Undo board {last.place.board}", partial(self._reopen, last, last.action))
        if state.cards.size:
            yield Choice("again", "Start this board again", self._start_again)
        if state.allows(Move.MOVE_ON):
            yield Choice("skip", f"Skip board {number}", self._skip)

    def _answers(self, question: Question) -> Iterator[Choice]:
        for seat in question.seats:
            yield Choice(seat.lower(), f"It is {seat.label}'s", partial(self._answer, question, seat), True)
        for tray in question.trays:
            own = tray.box == self._state.home.box
            word = str(tray.board) if own else "switch"
            label = f"It is board {tray.board} of {tray.box}" if own else f"Go on with the box {tray.box}"
            yield Choice(word, label, partial(self._answer, question, tray), awaited=True)
        yield Choice("neither", "Leave it out", partial(self._answer, question, None))

    # What comes in

    def show(self, photo: Photo) -> None:
        """Take a picture. One that comes while a question is open waits for the answer."""
        with self._step():
            if not self.over:
                self._receive(photo)

    def correct(self, correction: str) -> None:
        """Make one of the `corrections` to the board in hand."""
        with self._step():
            if not self.over:
                self._change(corrected(self._state.require(Move.CORRECT).cards, correction))

    def _receive(self, photo: Photo) -> None:
        if question := self._state.question:
            self._state = self._state.queued(question, photo)
            return
        if photo.label and not self._follow_label(photo.label, photo):
            return
        if photo.hands:
            self._take(photo)
        elif not photo.label or photo.cards or photo.marked:
            self._miss(photo, "The picture could not be read.")

    def _miss(self, photo: Photo, message: str) -> None:
        if self.means is Means.PICTURE:
            self._state = self._state.with_board(missed=self._state.board.missed + 1, picked=False)
        self._say(News(message, Mood.WARN, photo.advice, picture=photo.marked))

    def _see(self, sighting: Sighting) -> None:
        if self._state.stage is Stage.READING_BACK:
            return
        match sighting:
            case CardSeen(card):
                self._add(Card.parse(card))
            case LabelSeen(text):
                self._read(text)
            case HandsSeen():
                self._watch(sighting)
            case Ended():
                self._take_glimpse()
            case Unreadable(advice) if not self._state.question:
                self._say(News(advice, Mood.WARN))

    def _add(self, card: Card) -> None:
        state = self._state.require(Move.ADD)
        cards, holder = state.cards, state.cards.holder_of(card)
        if cards.photo:
            if len(cards.short_seats) != 1:
                raise InputError("Say whose card that is. For East's queen of hearts, type: place HQ E")
            self._change(with_placed(cards, [card], cards.short_seats[0]))
        elif card == state.last_card or holder is cards.seat or (holder and self._refuses_repeats):
            self._state = replace(state, last_card=card if holder else None)
            where = f"in {holder.label}'s hand" if holder else "as the last of the board before"
            self._say(News(f"That card has been read already, {where}.", Mood.WARN))
        else:
            self._state = state.added(cards.with_card(card), card=card)
            count = self._state.cards.counts[cards.seat]
            self._consider(News(f"{cards.seat.label} has {count}.", Mood.GOOD if count == 13 else Mood.CALM))

    def _read(self, text: str) -> None:
        """Take a label, a board's number, a correction or typed hands."""
        number = text.casefold().removeprefix("board").strip()
        if scans.is_label(text):
            self._follow_label(text, None)
        elif number.isdecimal() and len(number) < 4:
            place = replace(self._state.home, board=int(number))
            self._pick(place)
            self._say(News(f"{place}, by its number."))
        elif is_correction(text):
            self._change(corrected(self._state.require(Move.CORRECT).cards, text))
        else:
            self._state = self._state.added(self._state.cards.with_typing(text))
            self._consider(wording.tally(self._state.cards))

    def _follow_label(self, text: str, photo: Photo | None) -> bool:
        """Go to the tray that a label names, or ask first if it is another box's. Returns whether it went."""
        if self._state.question and self.means is Means.CAMERA:
            self._state = self._state.answered()
        state = self._state
        place = scans.labelled_place(self._club, text, state.home)
        if place.box != state.home.box:
            trays = (place, state.home) if state.place and self.means not in _CARD_BY_CARD else (place,)
            self._state = state.asked(Question(photo if photo and photo.hands else None, trays))
            self._say(
                News(f"That is the label of another box: board {place.board} of {place.box}.", Mood.WARN)
            )
            return False
        if place == state.place:
            self._state = state.with_board(picked=True)
            return True
        left = self._leave() if state.cards.photo else ()
        self._pick(place)
        self._say(News(f"{place}, by its label.", details=left))
        return True

    def _pick(self, place: TrayAddress) -> None:
        picked = self._state.picked(place)
        self._enter(place)
        self._state = picked

    def _watch(self, seen: HandsSeen) -> None:
        self._take_glimpse(unless_of=seen.layout)
        state, photo = self._state, camera_photo(seen)
        if state.last and seen.layout == state.last.board.layout:
            return
        if not seen.settled:
            if photo.hands == 4 and state.allows(Move.ADD):
                self._state = state.with_board(glimpse=photo)
            return
        self._state = state.with_board(glimpse=None)
        if question := state.question:
            if question.photo is None or question.photo.layout == seen.layout:
                self._state = replace(self._state, question=replace(question, photo=photo))
                return
            self._state = self._state.answered()  # Other cards have been laid out, without that label.
        self._take(photo)

    def _take_glimpse(self, unless_of: int | None = None) -> None:
        """Count a board that was taken away before the camera had finished, so that it keeps its number."""
        glimpse = self._state.board.glimpse
        if glimpse and glimpse.layout != unless_of:
            self._state = self._state.with_board(glimpse=None)
            if 26 < len(glimpse.cards) < 52:
                self._take(glimpse)

    # Whose cards they are

    def _alone(self, photo: Photo) -> PartialScan:
        return PartialScan(top=self._state.cards.top).with_photo(photo)

    def _take(self, photo: Photo) -> None:
        state, alone = self._state, self._alone(photo)
        cards, last = state.cards, state.last
        if cards.size and cards.fits(photo):
            seats = cards.seats_for(photo) if photo.hands == 1 else []
            if len(seats) > 1 and (state.board.missed or all(cards.scan.pockets)) and not photo.layout:
                self._state = state.asked(Question(photo, seats=tuple(seats)))
                self._say(News("Whose hand is this?", Mood.WARN))
            else:
                self._join(photo)
        elif not alone.size:
            self._miss(photo, "Too few cards could be read to tell whose they are.")
        elif state.board.picked:
            self._start_with(state.home, photo)
        elif last and repeats(alone.scan, last.board.cards.scan):
            self._seen_again(last, photo)
        elif len(trays := self._trays_for(photo)) > 1:
            self._state = state.asked(Question(photo, tuple(trays)))
            self._say(News("Which board is this picture of?", Mood.WARN))
        else:
            self._start_with(trays[0], photo)

    def _trays_for(self, photo: Photo) -> list[TrayAddress]:
        """Return the trays that a picture could be of, when it is not of the cards in hand."""
        passed = self._state.require(Move.ADD).boards_passed(photo, by_camera=self.means is Means.CAMERA)
        trays = [self._state.home]
        for _ in range(min(passed[-1], _MOST_TRAYS_OFFERED)):
            if following := scans.place_after(self._club, trays[-1], growing=self._growing):
                trays.append(following)
        return trays[passed[0] :] or trays

    def _seen_again(self, last: Concluded, photo: Photo) -> None:
        if self._state.place:
            self._state = self._state.with_board(repeat=photo)
        message = f"These are the cards of board {last.place.board} again, so nothing was done."
        self._say(News(message, Mood.WARN))

    def _answer(self, question: Question, answer: TrayAddress | Seat | None) -> None:
        if isinstance(answer, TrayAddress):
            self._enter(answer)
        self._state = self._state.answered()
        self._say(News())
        if isinstance(answer, TrayAddress):
            self._start_with(answer, question.photo)
        elif answer and question.photo:
            self._join(question.photo, answer)
        for photo in question.waiting:
            with self._step():
                self._receive(photo)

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

    # The machine

    def _start_reading(self) -> None:
        self._state = self._state.read_back()
        self._wake_machine.set()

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
            if self._wake_machine.wait(POLL_SECONDS):
                read = self._attendant.read_back(dealer, self._over)
                with self._step():
                    self._wake_machine.clear()
                    self._state = replace(self._state, reading_back=False)
                    if isinstance(read, ReadBack):
                        hands = zip(SEATS, Scan.from_names(read.hands).pockets, strict=True)
                        self._state = self._state.added(PartialScan().with_hands(hands))
                        self._consider(wording.tally(self._state.cards))
                    else:
                        self._say(News(read.reason, Mood.WARN))
