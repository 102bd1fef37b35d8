"""Where a job that goes through a box has got to. Pure: no device, clock or store.

A `ScanState` is at one `ScanStage`, and `STEPS` lists the steps that may be taken there. Each step is a
method that returns the next state, and raises `ConflictError`, saying what to do instead, at any other stage.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from station.bridge import Card, Seat
from station.errors import ConflictError
from station.workflows.desk.scan.partial_scan import PartialScan
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.scan.scans import ScanOutcome, TrayAddress

_MOST_WAITING = 40


class ScanStage(Enum):
    EMPTY = auto()
    """A board is in turn, and none of its cards has been seen."""
    GATHERING = auto()
    ASKING = auto()
    """Cards have come, and a person must say whose they are."""
    READING_BACK = auto()
    FINISHED = auto()
    """The box's last board is done."""


class ScanMove(Enum):
    PICK = auto()
    """Go to a board that a number or a label names."""
    ADD = auto()
    CORRECT = auto()
    MOVE_ON = auto()
    """Conclude the board, or skip it."""
    REOPEN = auto()
    ASK = auto()
    ANSWER = auto()
    READ_BACK = auto()


STEPS: Mapping[ScanStage, set[ScanMove]] = {
    ScanStage.EMPTY: {
        ScanMove.PICK,
        ScanMove.ADD,
        ScanMove.MOVE_ON,
        ScanMove.REOPEN,
        ScanMove.ASK,
        ScanMove.READ_BACK,
    },
    ScanStage.GATHERING: {ScanMove.ADD, ScanMove.CORRECT, ScanMove.MOVE_ON, ScanMove.ASK, ScanMove.READ_BACK},
    ScanStage.ASKING: {ScanMove.ANSWER},
    ScanStage.READING_BACK: set(),
    ScanStage.FINISHED: {ScanMove.PICK, ScanMove.REOPEN, ScanMove.ASK},
}

_REFUSALS = {
    ScanStage.EMPTY: "No card of this board has been seen yet. Show its cards first.",
    ScanStage.GATHERING: "This board is unfinished, and keeps its cards. To leave it, choose Skip.",
    ScanStage.ASKING: "Answer the question first.",
    ScanStage.READING_BACK: "Wait until the machine has read the board.",
    ScanStage.FINISHED: "The box's last board is done. Give a board's number, or show its label.",
}


class Hold(Enum):
    """Why a whole deal waits for a person's word."""

    BY_EYE = auto()
    """Some of it is a person's doing, or it is not clear which hand is North."""
    TWIN = auto()
    """Another tray of the box is recorded with these cards."""
    REPLACES = auto()


@dataclass(frozen=True)
class BoardInHand:
    """All that is forgotten when a board is left."""

    cards: PartialScan = field(default_factory=PartialScan)
    picked: bool = False
    """It was picked by its label or number, so the next cards are its own whatever they are."""
    missed: int = 0
    """How many pictures running could not be read. Each may have been of another board."""
    hold: Hold | None = None
    shown: bool = False
    """Its cards are on the screen."""
    glimpse: Photo | None = None
    """What the camera has so far of cards that it is still reading."""
    repeat: Photo | None = None
    """Cards that were taken for the last board's, in case they are truly this one's too."""
    layout: int = 0
    """The camera's number for its cards."""


@dataclass(frozen=True)
class Question:
    """Whose cards these are: which of these trays', or which of these seats'."""

    photo: Photo | None
    """None while only a label has been seen."""
    trays: tuple[TrayAddress, ...] = ()
    seats: tuple[Seat, ...] = ()
    waiting: tuple[Photo, ...] = ()
    """Pictures that have come since, in order."""


@dataclass(frozen=True)
class Concluded:
    place: TrayAddress
    board: BoardInHand
    action: int | None
    """The action that stored it, if one did and it can still be undone."""


@dataclass(frozen=True)
class ScanState:
    home: TrayAddress
    """The tray that is in turn, or was last."""
    past_the_end: bool = False
    board: BoardInHand = field(default_factory=BoardInHand)
    question: Question | None = None
    reading_back: bool = False
    last: Concluded | None = None
    last_card: Card | None = None
    """The card that came last, as long as the same again would be a slip."""
    reports: Mapping[TrayAddress, ScanOutcome] = field(default_factory=dict)

    @property
    def stage(self) -> ScanStage:
        if self.question:
            return ScanStage.ASKING
        if self.reading_back:
            return ScanStage.READING_BACK
        return (
            ScanStage.FINISHED
            if self.past_the_end
            else ScanStage.GATHERING
            if self.cards.size
            else ScanStage.EMPTY
        )

    @property
    def place(self) -> TrayAddress | None:
        return None if self.past_the_end else self.home

    @property
    def cards(self) -> PartialScan:
        return self.board.cards

    def alone(self, photo: Photo) -> PartialScan:
        """Return what a picture shows by itself, without the cards in hand."""
        return PartialScan(top=self.cards.top).with_photo(photo)

    def allows(self, move: ScanMove) -> bool:
        return move in STEPS[self.stage]

    def require(self, move: ScanMove) -> ScanState:
        if not self.allows(move):
            raise ConflictError(_REFUSALS[self.stage])
        return self

    def boards_passed(self, photo: Photo, *, by_camera: bool) -> range:
        """Return how many boards on from this one a picture may be, when it is not of the cards in hand.

        Other cards after most of a board are the next board's. After a whole deal that was held back, they
        may as well be from the right tray, fetched in place of a wrong one. A camera cannot stop to ask.
        """
        cards, board = self.cards, self.board
        surely = cards.size > 26 and cards.fits(photo) is False and (by_camera or not board.hold)
        perhaps = surely or (cards.size > 0 and not by_camera)
        return range(surely, perhaps + board.missed + 1)

    def with_board(self, **changes: object) -> ScanState:
        """Note something about the board in hand, which takes no step."""
        return replace(self, board=replace(self.board, **changes))  # type: ignore[arg-type]

    def picked(self, place: TrayAddress) -> ScanState:
        board = BoardInHand(PartialScan(top=self.cards.top), picked=True)
        return replace(
            self.require(ScanMove.PICK), home=place, past_the_end=False, board=board, last_card=None
        )

    def added(self, cards: PartialScan, *, card: Card | None = None, layout: int = 0) -> ScanState:
        board = BoardInHand(cards, shown=self.board.shown, layout=layout or self.board.layout)
        return replace(self.require(ScanMove.ADD), board=board, last_card=card)

    def corrected(self, cards: PartialScan) -> ScanState:
        return self.require(ScanMove.CORRECT).added(cards)

    def emptied(self) -> ScanState:
        """Forget the board's cards, until Undo."""
        nothing = PartialScan(top=self.cards.top, before=self.cards if self.cards.size else None)
        return replace(self, board=BoardInHand(nothing), last_card=None)

    def reported(self, report: ScanOutcome) -> ScanState:
        return replace(self, reports={**self.reports, report.place: report})

    def concluded(self, report: ScanOutcome, action: int | None) -> ScanState:
        return replace(self.reported(report), last=Concluded(report.place, self.board, action))

    def moved_on(self, following: TrayAddress | None, top: Seat) -> ScanState:
        board = BoardInHand(PartialScan(top=top))
        return replace(
            self.require(ScanMove.MOVE_ON),
            home=following or self.home,
            past_the_end=not following,
            board=board,
        )

    def reopened(self, last: Concluded) -> ScanState:
        """Take up the board that was concluded last, with its cards, as if it had not been."""
        reports = {
            place: report
            for place, report in self.require(ScanMove.REOPEN).reports.items()
            if place != last.place
        }
        board = BoardInHand(last.board.cards, hold=Hold.BY_EYE, layout=last.board.layout)
        return ScanState(last.place, board=board, reports=reports)

    def asked(self, question: Question) -> ScanState:
        return replace(self.require(ScanMove.ASK), question=question)

    def queued(self, question: Question, photo: Photo) -> ScanState:
        if len(question.waiting) >= _MOST_WAITING:
            raise ConflictError(f"That picture was not used. {_REFUSALS[ScanStage.ASKING]}")
        return replace(self, question=replace(question, waiting=(*question.waiting, photo)))

    def answered(self) -> ScanState:
        return replace(self.require(ScanMove.ANSWER), question=None)

    def read_back(self) -> ScanState:
        return replace(self.require(ScanMove.READ_BACK), reading_back=True)
