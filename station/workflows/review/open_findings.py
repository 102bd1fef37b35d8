"""Counts the open findings and lists the urgent boards, for the top of every page.

That verifies the whole session, which is quick in a club. With sixty tables it takes a fifth of a second, and
done after every entry it would hold up the entries themselves. So a slow count is cached briefly while only
results are being added, and so is any count during a rush of them.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from station.store.session_facts import LineEntered, Phase
from station.workflows.review.inbox import inbox
from station.workflows.review.urgent_boards import UrgentBoard, urgent_boards
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight
from station.workflows.state.session import Session

_CHEAP_SECONDS = 0.08
_KEPT_FOR_TIMES_ITS_COST = 25
_RECENT_SESSIONS = 4


@dataclass(frozen=True)
class Waiting:
    count: int
    behind: bool = False
    """It leaves out the latest results, so a page should ask again."""
    urgent: tuple[UrgentBoard, ...] = ()


@dataclass(frozen=True)
class _Counted:
    session: Session
    waiting: Waiting
    kept_until: float


class FindingCounter:
    """Keeps the latest count. It is safe to share between threads."""

    def __init__(
        self,
        club: Club,
        clock: Callable[[], float] = time.monotonic,
        work: Callable[[], float] = time.thread_time,
    ) -> None:
        self._club, self._clock, self._work = club, clock, work
        self._last: _Counted | None = None
        self._counting = threading.Lock()

    def waiting(self, session: Session, *, in_a_rush: bool = False) -> Waiting:
        last = self._last
        if (
            last
            and _only_results_since(last.session, session)
            and (in_a_rush or self._counting.locked() or self._clock() < last.kept_until)
        ):
            return replace(last.waiting, behind=True)
        with self._counting:
            began = self._work()
            findings = inbox(self._club, Sight(session))
            count = sum(finding.pressing for finding in findings)
            waiting = Waiting(count, urgent=urgent_boards(session, findings))
            cost = self._work() - began
            if cost > _CHEAP_SECONDS:
                self._last = _Counted(session, waiting, self._clock() + _KEPT_FOR_TIMES_ITS_COST * cost)
            elif not (last and last.session is session):
                self._last = _Counted(session, waiting, self._clock())
        return waiting

    def waiting_today(self) -> list[Waiting]:
        """Count for the newest session in play, and for any other in play that has its date."""
        headings = self._club.sessions(_RECENT_SESSIONS)
        in_play = [self._club.session(heading.id) for heading in headings if heading.phase is Phase.IN_PLAY]
        return [self.waiting(session) for session in in_play if session.date == in_play[0].date]


def _only_results_since(earlier: Session, later: Session) -> bool:
    since = later.records[len(earlier.records) :] if later.id == earlier.id else ()
    return bool(since) and all(isinstance(record.fact, LineEntered) for record in since)
