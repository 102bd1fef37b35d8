"""Taking in pictures, cards and labels, and deciding whose they are. Recording and checking share this.

The danger is to file cards under the wrong tray. So a picture joins the board in hand only if it shows the
same cards, and when it could be of two trays, or carries another box's label, the person is asked.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from drivers.source import CardSeen, Ended, HandsSeen, LabelSeen, Sighting, Unreadable
from station.bridge import SEATS, Card, Scan, Seat
from station.errors import InputError
from station.workflows.desk.equipment import Equipment, Means
from station.workflows.desk.job import Work
from station.workflows.desk.scan import camera_steps, scans
from station.workflows.desk.scan import scan_wording as wording
from station.workflows.desk.scan.box_job import BoxJob
from station.workflows.desk.scan.corrections import corrected, is_correction, with_placed
from station.workflows.desk.scan.machine_reader import MachineReader
from station.workflows.desk.scan.partial_scan import PartialScan, repeats
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.scan.scan_scene import CARD_BY_CARD, closing_scene, scene_of
from station.workflows.desk.scan.scan_state import Concluded, Question, ScanMove, ScanStage, ScanState
from station.workflows.desk.scan.scans import TrayAddress
from station.workflows.desk.view import Choice, Mood, News, Scene
from station.workflows.state.club import Club

_MOST_TRAYS_OFFERED = 5


class ScanJob(BoxJob):
    _wants_layouts = True
    _refuses_repeats = True
    """Whether a card that is in another hand already is a slip, and not something to be reported."""

    def __init__(self, club: Club, means: Means, place: TrayAddress, top: Seat = Seat.NORTH) -> None:
        super().__init__(club, means, place, top)
        self._machine = MachineReader(self._step, self._say, self._over, self._take_read_back)

    def _begin(self) -> None:
        super()._begin()
        if self.means is Means.MACHINE:
            self._start_reading()

    @contextmanager
    def connect(self, equipment: Equipment) -> Iterator[Work]:
        if self.means is not Means.MACHINE:
            with super().connect(equipment) as work:
                yield work
        else:
            with equipment.dealer() as dealer:
                yield partial(self._machine.serve, dealer)

    # What is shown

    def _scene(self) -> Scene:
        state, attendant = self._state, self._machine.attendant
        if self.over:
            return closing_scene(state)
        if state.question:
            return Scene(f"Box {state.home.box}", choices=tuple(self._answers(state.question)))
        if state.stage is ScanStage.READING_BACK:
            return Scene(str(state.home), choices=attendant.choices(), cards=attendant.cards)
        choices = (*self._offers(), *self._corrections(), *self._ways_to_add(), *self._controls())
        return scene_of(state, self.means, choices)

    def _ways_to_add(self) -> Iterator[Choice]:
        state, number = self._state, self._state.home.board
        if self.means is Means.MACHINE and state.allows(ScanMove.READ_BACK):
            yield Choice("read", f"Read board {number}", self._start_reading, awaited=True, on_enter=True)
        if photo := state.board.repeat:
            yield Choice(
                "really", f"They are from tray {number}", partial(self._start_with, state.home, photo)
            )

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
        if self._state.stage is ScanStage.READING_BACK:
            return
        match sighting:
            case CardSeen(card):
                self._add(Card.parse(card))
            case LabelSeen(text):
                self._read(text)
            case HandsSeen():
                self._watch(*camera_steps.taken_away(self._state, unless_of=sighting.layout))
                self._watch(*camera_steps.watched(self._state, sighting))
            case Ended():
                self._watch(*camera_steps.taken_away(self._state))
            case Unreadable(advice) if not self._state.question:
                self._say(News(advice, Mood.WARN))

    def _add(self, card: Card) -> None:
        state = self._state.require(ScanMove.ADD)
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
            self._change(corrected(self._state.require(ScanMove.CORRECT).cards, text))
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
            trays = (place, state.home) if state.place and self.means not in CARD_BY_CARD else (place,)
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

    def _watch(self, state: ScanState, photo: Photo | None) -> None:
        self._state = state
        if photo:
            self._take(photo)

    def _start_reading(self) -> None:
        self._state = self._state.read_back()
        self._machine.wake()

    def _take_read_back(self, read: Scan | News) -> None:
        self._state = replace(self._state, reading_back=False)
        if isinstance(read, News):
            self._say(read)
        else:
            self._state = self._state.added(PartialScan().with_hands(zip(SEATS, read.pockets, strict=True)))
            self._consider(wording.tally(self._state.cards))

    # Whose cards they are

    def _take(self, photo: Photo) -> None:
        state, alone = self._state, self._state.alone(photo)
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
        passed = self._state.require(ScanMove.ADD).boards_passed(photo, by_camera=self.means is Means.CAMERA)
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
