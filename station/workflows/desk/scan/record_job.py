"""Recording the boards of a box as they lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from station.bridge import Scan
from station.store.club_facts import TrayFilled
from station.store.journal import By
from station.workflows.boxes import trays
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.scan_job import ScanJob
from station.workflows.desk.scan.scans import ScanOutcome, TrayAddress
from station.workflows.desk.view import Choice, Mood, News
from station.workflows.state.club import Club


@dataclass(frozen=True)
class HeldDeal:
    """A whole deal that was read, and waits for a person's word before it is recorded."""

    place: TrayAddress
    scan: Scan
    filled: TrayFilled
    reason: str
    replaces: bool


class RecordJob(ScanJob):
    """A known deal is recorded over only if `replacing`, or if the person says so when asked."""

    def __init__(
        self,
        club: Club,
        means: Means,
        place: TrayAddress,
        *,
        session_id: int | None = None,
        replacing: bool = False,
        growing: bool = False,
    ) -> None:
        super().__init__(club, means, place)
        self.name = f"Recording box {place.box}"
        self._session_id, self._replacing, self._growing = session_id, replacing, growing
        self._doubt: HeldDeal | None = None
        self._named: Scan | None = None
        """The scan whose one missing card has been named."""

    def _consider(self, place: TrayAddress, scan: Scan, lacking: News) -> None:
        self._doubt = None
        if scan.complete:
            self._propose(place, scan)
        elif self._cards.size >= 52:
            faults = ", ".join(scan.faults())
            self._say(replace(lacking, message=f"This is not a deal: {faults}.", mood=Mood.BAD))
        else:
            self._say(lacking)

    def _offers(self) -> Sequence[Choice]:
        scan, doubt = self._cards.scan, self._doubt
        if doubt and (doubt.place, doubt.scan) == (self.place, scan):
            record = partial(self._record, doubt.place, scan, doubt.filled)
            if not doubt.replaces:
                return [Choice("record", "Record it even so", record, awaited=True)]
            return [
                Choice("replace", "Replace the record", record, awaited=True),
                Choice("all", "Replace this and the rest", partial(self._replace_all, doubt), awaited=True),
            ]
        if self.place is None or not trays.one_card_short(scan):
            return []
        if self._named == scan:
            confirm = partial(self._propose, self.place, scan)
            return [Choice("yes", "I can see it there: record the board", confirm, awaited=True)]
        return [Choice("name", "Name the missing card", partial(self._name_card, self.place, scan), True)]

    def _name_card(self, place: TrayAddress, scan: Scan) -> None:
        if short := trays.one_card_short(scan):
            scans.note_asking(self._club, place, "the name of the one unread card")
            self._named = scan
            self._confide(News(f"Look in {short[0].label}'s hand. Is the {short[1].label} there?", Mood.WARN))

    def _propose(self, place: TrayAddress, scan: Scan) -> None:
        filled = trays.filling(place.board, scan, self._origin, confirmed=not scan.complete)
        known = scans.known_deal(self._club, place, self._session_id)
        twin = scans.twin_of(self._club, place, filled.deal) if filled.deal else None
        if known == filled.deal:
            self._finish(ScanOutcome(place, "unchanged", "It was recorded with these cards already."), scan)
        elif twin:
            self._ask(HeldDeal(place, scan, filled, f"These are the cards of board {twin}.", replaces=False))
        elif known and (not self._replacing or self._was_recorded_here(place)):
            self._ask(HeldDeal(place, scan, filled, "It is recorded with other cards.", replaces=True))
        else:
            self._record(place, scan, filled)

    def _was_recorded_here(self, place: TrayAddress) -> bool:
        """If so, its label may have been left lying beside the next board."""
        return place in self.reports and self.reports[place].status != "not_recorded"

    def _ask(self, doubt: HeldDeal) -> None:
        self._doubt = doubt
        advice = ("Make sure that this is the right tray.",)
        self._say(News(f"{doubt.place} is not recorded yet. {doubt.reason}", Mood.WARN, advice))

    def _replace_all(self, doubt: HeldDeal) -> None:
        self._replacing = True
        self._record(doubt.place, doubt.scan, doubt.filled)

    def _record(self, place: TrayAddress, scan: Scan, filled: TrayFilled) -> None:
        scans.record(self._club, By(), {place: filled}, self._session_id)
        self._finish(ScanOutcome(place, "recorded", "Recorded."), scan)

    def _finish(self, report: ScanOutcome, scan: Scan) -> None:
        self._doubt = None
        self._conclude(report, scan)
        self._say(News(f"{report.place}: {report.message}", Mood.GOOD))

    def _give_up(self, place: TrayAddress) -> None:
        scan = self._cards.scan
        doubt = self._doubt if self._doubt and self._doubt.place == place else None
        reason = doubt.reason if doubt else f"{', '.join(scan.faults())}."
        self.reports.setdefault(place, ScanOutcome(place, "not_recorded", f"Not recorded. {reason}"))
