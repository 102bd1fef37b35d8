"""How many findings are waiting, for the navigation of every page.

Counting them verifies the whole session. In a club that takes no time worth saving. With sixty tables it
takes a fifth of a second, and done after every entry it would hold up the entries themselves. So a count
that was dear is used again for a while, as long as nothing but more results has happened.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from station.store.session_facts import LineEntered
from station.workflows.review.inbox import inbox
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight
from station.workflows.state.session import Session

_CHEAP_SECONDS = 0.08
_KEPT_FOR_TIMES_ITS_COST = 25


@dataclass(frozen=True)
class Waiting:
    count: int
    behind: bool = False
    """It leaves out the latest results, so a page should ask again."""


@dataclass(frozen=True)
class _Counted:
    session: Session
    count: int
    kept_until: float


class FindingCounter:
    """Safe to share between threads."""

    def __init__(
        self,
        club: Club,
        clock: Callable[[], float] = time.monotonic,
        work: Callable[[], float] = time.thread_time,
    ) -> None:
        self._club, self._clock, self._work = club, clock, work
        self._last: _Counted | None = None
        self._counting = threading.Lock()

    def waiting(self, session: Session) -> Waiting:
        last = self._last
        if (
            last
            and _only_results_since(last.session, session)
            and (self._counting.locked() or self._clock() < last.kept_until)
        ):
            return Waiting(last.count, behind=True)
        with self._counting:
            began = self._work()
            count = sum(finding.sure for finding in inbox(self._club, Sight(session)))
            cost = self._work() - began
            if cost > _CHEAP_SECONDS:
                self._last = _Counted(session, count, self._clock() + _KEPT_FOR_TIMES_ITS_COST * cost)
            elif last and last.session is not session:
                self._last = None
        return Waiting(count)


def _only_results_since(earlier: Session, later: Session) -> bool:
    since = later.records[len(earlier.records) :] if later.id == earlier.id else ()
    return bool(since) and all(isinstance(record.fact, LineEntered) for record in since)
