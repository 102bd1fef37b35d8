"""Which session the visitors' page shows."""

import datetime

from station.store import session_facts as facts
from station.workflows.state.club import Club
from station.workflows.state.session import Session

_SESSIONS_CONSIDERED = 20
_SIGNS_OF_LIFE = (facts.LineEntered, facts.TimerSet, facts.PhaseSet)


def watched_session(club: Club) -> Session | None:
    """Return the session of the latest day, and of several the one in which something last happened.

    Being in play counts for nothing, since last week's may never have been ended.
    """
    today = datetime.date.today()
    days = {heading.id: min(heading.date, today) for heading in club.sessions(_SESSIONS_CONSIDERED)}
    latest = [club.session(session_id) for session_id, day in days.items() if day == max(days.values())]
    return max(latest, key=_last_sign_of_life, default=None)


def _last_sign_of_life(session: Session) -> int:
    return max(record.seq for kind in _SIGNS_OF_LIFE for record in session.standing(kind))
