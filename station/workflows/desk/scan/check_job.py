"""Checking the boards of a box against their records."""

import time
from collections.abc import Sequence
from functools import partial

from station.bridge import Scan
from station.errors import ConflictError
from station.verify.scans import VerdictKind, compare
from station.workflows.boxes.checks import Occasion
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.partial_scan import Collection
from station.workflows.desk.scan.scan_job import ScanJob
from station.workflows.desk.scan.scans import Checked, ScanOutcome, TrayAddress, report_of
from station.workflows.desk.view import Choice, Mood, News
from station.workflows.state.club import Club

_FRESH_SECONDS = 120
"""Part of a board that was seen longer ago than this says nothing of the tray now."""


class CheckJob(ScanJob):
    """`checker` and `moves` answer in advance what would otherwise be offered after a faulty board."""

    _refuses_repeats = False

    def __init__(
        self,
        club: Club,
        means: Means,
        place: TrayAddress,
        occasion: Occasion,
        *,
        checker: bool = False,
        moves: bool = False,
    ) -> None:
        super().__init__(club, means, place)
        when = "" if occasion.after_round is None else f" after round {occasion.after_round}"
        self.name = f"Checking box {place.box}{when}" + (
            f" at table {occasion.table}" if occasion.table else ""
        )
        self._seen_at = time.monotonic()
        self._occasion, self._checker, self._moves = occasion, checker, moves
        self._faulty: Checked | None = None
        """The last check, if it failed."""
        self._told: News | None = None
        """Its verdict, as long as a checker has that on the screen."""

    def _consider(self, place: TrayAddress, scan: Scan, lacking: News) -> None:
        self._seen_at = time.monotonic()
        deal = scans.deal_to_check(self._club, place)
        if deal is None:
            raise ConflictError(f"{place} has no record to check against. Record it, or skip it.")
        # Part of a board can prove a fault. While hands are still being entered, wait for the rest.
        at_a_glance = self._cards.before is None
        if self._cards.size >= 52 or (at_a_glance and compare(scan, deal).faulty):
            self._check(place, scan)
        else:
            self._say(lacking)

    def _seen_again(self, place: TrayAddress, cards: Collection) -> None:
        """A faulty board that has been mended is checked once more."""
        if self._faulty and self._last and cards.scan != self._last[1] and cards.size >= 52:
            self._check(place, cards.scan)
        else:
            super()._seen_again(place, cards)

    def _check(self, place: TrayAddress, scan: Scan) -> None:
        checked = scans.check(self._club, place, scan, self._origin, self._occasion)
        self._faulty = checked if checked.verdict.faulty else None
        report = report_of(self._club, checked, checker=self._checker, moves=self._moves)
        self._conclude(report, scan)
        passed = checked.verdict.kind is VerdictKind.SAME
        mood = Mood.GOOD if passed else Mood.BAD if self._faulty else Mood.WARN
        self._say(News(f"{place}: {report.message}", mood, report.details))

    def _offers(self) -> Sequence[Choice]:
        offers = []
        if faulty := self._faulty:
            board = faulty.place.board
            if faulty.veiled and not self._checker and self._told is not self._news:
                offers.append(Choice("checker", "I am the checker", partial(self._tell, faulty, moves=False)))
            elif self._told is self._news and self._news.details:
                offers.append(Choice("hide", "Hide the moves", lambda: self._say(News())))
            elif not self._moves:
                label = f"Show how to restore board {board}"
                offers.append(Choice("moves", label, partial(self._tell, faulty, moves=True)))
            if self.place != faulty.place:
                offers.append(Choice("recheck", f"Check board {board} again", partial(self._recheck, faulty)))
        if self.place and self._cards.size:
            check = partial(self._check, self.place, self._cards.scan)
            offers.append(Choice("check", "That is all: check it", check))
        return offers

    def _tell(self, faulty: Checked, *, moves: bool) -> None:
        report = report_of(self._club, faulty, checker=True, moves=moves)
        self._told = News(f"{faulty.place}: {report.message}", Mood.BAD, report.details)
        self._confide(self._told)

    def _recheck(self, faulty: Checked) -> None:
        self._go_to(faulty.place)
        self._picked, self._last_card = True, None
        self._say(News())

    def _give_up(self, place: TrayAddress) -> None:
        """What was seen of it is kept, as a check that is incomplete."""
        if scans.deal_to_check(self._club, place) is None:
            self.reports[place] = ScanOutcome(place, "not_checked", "It has no record to check against.")
            return
        if time.monotonic() - self._seen_at > _FRESH_SECONDS:
            self.reports[place] = ScanOutcome(place, "not_checked", "It was left unfinished.")
            return
        checked = scans.check(self._club, place, self._cards.scan, self._origin, self._occasion)
        self.reports[place] = report_of(self._club, checked, checker=self._checker, moves=self._moves)
