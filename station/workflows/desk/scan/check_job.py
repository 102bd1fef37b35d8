"""Checking the boards of a box against their records."""

import time
from collections.abc import Sequence
from functools import partial

from station.bridge import Seat
from station.errors import ConflictError
from station.store.journal import By
from station.verify.scans import VerdictKind, compare
from station.workflows.boxes.checks import Occasion, session_of, withdraw_check
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.scan.scan_job import ScanJob
from station.workflows.desk.scan.scan_state import Concluded, ScanMove
from station.workflows.desk.scan.scans import Checked, ScanOutcome, TrayAddress, report_of
from station.workflows.desk.view import Choice, Mood, News
from station.workflows.state.club import Club

_FRESH_SECONDS = 120
"""Part of a board that was seen longer ago than this says nothing of the tray now."""


class CheckJob(ScanJob):
    """`checker` and `moves` answer in advance what would otherwise be offered after a faulty board."""

    _refuses_repeats = False
    _left_status = "not_checked"

    def __init__(
        self,
        club: Club,
        means: Means,
        place: TrayAddress,
        occasion: Occasion,
        *,
        checker: bool = False,
        moves: bool = False,
        top: Seat = Seat.NORTH,
    ) -> None:
        super().__init__(club, means, place, top)
        self._seen_at = time.monotonic()
        self._occasion, self._checker, self._moves = occasion, checker, moves
        self._faulty: Checked | None = None
        """The last check, if it failed."""
        self._told: News | None = None
        """Its verdict, as long as a checker has that on the screen."""

    @property
    def name(self) -> str:
        after, table = self._occasion.after_round, self._occasion.table
        when = "" if after is None else f" after round {after}"
        return f"Checking box {self._state.home.box}{when}{f' at table {table}' if table else ''}"

    def _consider(self, lacking: News) -> None:
        self._seen_at = time.monotonic()
        place, cards = self._state.home, self._state.cards
        deal = scans.deal_to_check(self._club, place)
        if deal is None:
            raise ConflictError(f"{place} has no record to check against. Record it, or skip it.")
        # Part of a board can prove a fault. While hands are still being entered, wait for the rest.
        at_a_glance = cards.photo is not None and cards.photo.hands == 4 and not cards.corrected
        if cards.may_be_misread:
            advice = ("One of the two was probably misread. Photograph the board again, or correct it.",)
            self._say(News("A card was read twice.", Mood.WARN, advice, picture=lacking.picture))
        elif cards.size < 52 and not (at_a_glance and compare(cards.scan, deal).faulty):
            self._say(lacking)
        elif not self._waits_for_a_word():
            self._confirm()

    def _trays_for(self, photo: Photo) -> list[TrayAddress]:
        """Use the records to tell a second try at a board that failed from the next board."""
        failed, scan = [self._faulty.place] if self._faulty else [], self._state.alone(photo).scan
        if self.place is None and failed and scans.fits_record(self._club, failed[0], scan):
            return failed
        trays = super()._trays_for(photo)
        for tray in (*trays, self._state.home, *failed):
            if scans.fits_record(self._club, tray, scan):
                return [tray]
        was_another_deal = self._faulty and self._faulty.verdict.kind is VerdictKind.OTHER_DEAL
        in_doubt = was_another_deal and self.means is Means.PICTURE and not self._state.cards.size
        return [*failed, *trays] if in_doubt else trays

    def _seen_again(self, last: Concluded, photo: Photo) -> None:
        """Check a faulty board once more if it has been mended."""
        scan = self._state.alone(photo).scan
        changed = photo.hands == 4 and scan != last.board.cards.scan
        if self._faulty and changed and scans.fits_record(self._club, last.place, scan):
            self._start_with(last.place, photo)
        else:
            super()._seen_again(last, photo)

    def _check(self) -> Checked:
        place, cards = self._state.home, self._state.cards
        return scans.check(self._club, place, cards.scan, self._origin, self._occasion, cards.read_scan)

    def _confirm(self) -> None:
        checked = self._check()
        during = session_of(self._club, scans.tray_at(self._club, checked.place))
        self.session = during.id if during else None
        self._faulty = checked if checked.verdict.faulty else None
        passed = checked.verdict.kind is VerdictKind.SAME
        report = report_of(self._club, checked, checker=self._checker, moves=self._moves)
        self._conclude(
            report, checked.action, Mood.GOOD if passed else Mood.BAD if self._faulty else Mood.WARN
        )

    def _take_back(self, place: TrayAddress, action: int) -> None:
        withdraw_check(self._club, By(), scans.tray_at(self._club, place), action)
        self._faulty = None

    def _offers(self) -> Sequence[Choice]:
        offers, state = [], self._state
        if state.board.hold:
            offers.append(
                Choice("check", f"Yes, check board {state.home.board}", self._confirm, awaited=True)
            )
        elif state.allows(ScanMove.CORRECT):
            offers.append(Choice("check", "That is all: check it", self._confirm))
        if (faulty := self._faulty) and not state.board.shown:
            board = faulty.place.board
            if faulty.veiled and not self._checker and self._told is not self._news:
                offers.append(Choice("checker", "I am the checker", partial(self._tell, faulty, moves=False)))
            elif self._told is self._news and self._news.details:
                offers.append(Choice("hide", "Hide the moves", lambda: self._say(News())))
            elif not self._moves:
                label = f"Show how to restore board {board}"
                offers.append(Choice("moves", label, partial(self._tell, faulty, moves=True)))
            if state.place != faulty.place:
                offers.append(Choice("recheck", f"Check board {board} again", partial(self._recheck, faulty)))
        return offers

    def _tell(self, faulty: Checked, *, moves: bool) -> None:
        report = report_of(self._club, faulty, checker=True, moves=moves)
        self._told = News(f"{faulty.place}: {report.message}", Mood.BAD, report.details)
        self._confide(self._told)

    def _recheck(self, faulty: Checked) -> None:
        self._say(News())
        self._start_with(faulty.place, None)

    def _give_up(self) -> ScanOutcome:
        """Keep what was seen as a check, unless it is stale or in doubt."""
        place, cards = self._state.home, self._state.cards
        if scans.deal_to_check(self._club, place) is None:
            return ScanOutcome(place, self._left_status, "It has no record to check against.")
        in_doubt = self._state.board.hold or cards.corrected or cards.north_in_doubt or cards.may_be_misread
        if in_doubt or time.monotonic() - self._seen_at > _FRESH_SECONDS:
            return ScanOutcome(place, self._left_status, "It was left unfinished.")
        return report_of(self._club, self._check(), checker=self._checker, moves=self._moves)
