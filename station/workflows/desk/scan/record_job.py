"""Recording the boards of a box as they lie."""

from collections.abc import Sequence
from dataclasses import replace

from station.bridge import Seat
from station.store.club_facts import TrayFilled
from station.store.journal import By
from station.workflows.boxes import trays
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan import scan_wording as wording
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.scan_job import ScanJob
from station.workflows.desk.scan.scan_state import Hold
from station.workflows.desk.scan.scans import ScanOutcome, TrayAddress
from station.workflows.desk.view import Choice, Mood, News
from station.workflows.state.club import Club

_REASONS = {
    Hold.BY_EYE: "Nobody said that the hands were right.",
    Hold.TWIN: "These are the cards of another board.",
    Hold.REPLACES: "It is recorded with other cards.",
}


class RecordJob(ScanJob):
    """Records over a known deal only if `replacing`, which covers the first box alone, or if told to."""

    _left_status = "not_recorded"

    def __init__(
        self,
        club: Club,
        means: Means,
        place: TrayAddress,
        *,
        session_id: int | None = None,
        replacing: bool = False,
        growing: bool = False,
        top: Seat = Seat.NORTH,
    ) -> None:
        super().__init__(club, means, place, top)
        self._session_id, self._growing = session_id, growing
        self._replacing = {self._state.home.box} if replacing else set()
        """The boxes whose records may be replaced without asking."""

    @property
    def name(self) -> str:
        return f"Recording box {self._state.home.box}"

    def _consider(self, lacking: News) -> None:
        cards = self._state.cards
        if cards.complete:
            if not self._waits_for_a_word():
                self._confirm()
        elif cards.size >= 52:
            faults = ", ".join(cards.scan.faults())
            self._say(replace(lacking, message=f"This is not a deal: {faults}.", mood=Mood.BAD))
        else:
            self._say(lacking)

    def _offers(self) -> Sequence[Choice]:
        match self._state.board.hold:
            case Hold.BY_EYE:
                return [Choice("record", f"Yes, record board {self._state.home.board}", self._confirm, True)]
            case Hold.TWIN:
                return [Choice("record", "Record it even so", self._record, awaited=True)]
            case Hold.REPLACES:
                return [
                    Choice("replace", "Replace the record", self._record, awaited=True),
                    Choice("all", "Replace this and the rest", self._replace_all, awaited=True),
                ]
        return []

    def _confirm(self) -> None:
        place, deal = self._state.home, self._state.cards.scan.deal()
        known = scans.known_deal(self._club, place, self._session_id)
        # A board that this job has recorded may have had its label left lying beside the next.
        done_here = place in self.reports and self.reports[place].status != self._left_status
        if known == deal:
            report = ScanOutcome(place, "unchanged", "It was recorded with these cards already.")
            self._conclude(report, None, Mood.GOOD)
        elif twin := scans.twin_of(self._club, place, deal):
            also = f" {_REASONS[Hold.REPLACES]}" if known else ""
            self._hold(Hold.TWIN, f"These are the cards of board {twin}.{also}")
        elif known and (place.box not in self._replacing or done_here):
            self._hold(Hold.REPLACES, _REASONS[Hold.REPLACES])
        else:
            self._record()

    def _hold(self, hold: Hold, reason: str) -> None:
        self._state = self._state.with_board(hold=hold)
        advice = ("Make sure that this is the right tray.", *wording.north_note(self._state.cards))
        self._say(News(f"{self._state.home} is not recorded yet. {reason}", Mood.WARN, advice))

    def _replace_all(self) -> None:
        self._replacing.add(self._state.home.box)
        self._record()

    def _filling(self) -> TrayFilled:
        cards = self._state.cards
        return trays.filling(self._state.home.board, cards.scan, self._origin, read=cards.read_scan)

    def _record(self) -> None:
        place = self._state.home
        stored = scans.record(self._club, By(), {place: self._filling()}, self._session_id)
        self._conclude(ScanOutcome(place, "recorded", "Recorded."), stored[0].action, Mood.GOOD)

    def _take_back(self, place: TrayAddress, action: int) -> None:
        trays.undo_recording(self._club, By(), action)

    def _give_up(self) -> ScanOutcome:
        hold, faults = self._state.board.hold, ", ".join(self._state.cards.scan.faults())
        reason = _REASONS[hold] if hold else f"{faults[:1].upper()}{faults[1:]}."
        return ScanOutcome(self._state.home, self._left_status, f"Not recorded. {reason}")
