"""Actions on one session, and the rule that a late change gives its reason."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Concatenate, ParamSpec

from station.errors import ConflictError
from station.store.fact import Fact, NeedsReason
from station.store.journal import By, Write
from station.store.session_facts import Phase
from station.workflows.state.club import Club, Done, tidy
from station.workflows.state.session import Session

P = ParamSpec("P")

_DUE = {
    Phase.IN_PLAY: (),
    Phase.PROVISIONAL: (NeedsReason.AFTER_PLAY,),
    Phase.FINAL: (NeedsReason.AFTER_PLAY, NeedsReason.ONCE_FINAL),
}


class ReasonNeededError(ConflictError):
    """The same request will succeed once it gives a reason."""


def session_action(
    decide: Callable[Concatenate[Club, Session, P], Iterable[Fact | Write]],
) -> Callable[Concatenate[Club, By, int, P], Done]:
    """Make a workflow on one session, as `action` does. It is called with the session's id.

    A fact that is yielded without a stream goes to the session's.
    """

    @functools.wraps(decide)
    def act(club: Club, by: By, session_id: int, /, *args: P.args, **kwargs: P.kwargs) -> Done:
        reason = tidy(by.reason, "The reason", required=False)

        def writes() -> Iterator[Write]:
            session = _with_uncommitted(club, session_id)
            if session.described.discarded:
                raise ConflictError(f"{session.title} was discarded. To use it, bring it back under Set-up.")
            for write in decide(club, session, *args, **kwargs):
                stream, fact = (session.stream, write) if isinstance(write, Fact) else write
                if not reason and fact.needs_reason in _DUE[session.phase]:
                    raise ReasonNeededError("Play has ended, so give the reason for this change.")
                yield stream, fact

        return club.journal.append(replace(by, reason=reason), writes)

    return act


def _with_uncommitted(club: Club, session_id: int) -> Session:
    """Return a session with the facts of the earlier actions that share this one's commit."""
    committed, commit = club.session(session_id), club.journal.open_commit
    session: Session = commit.snapshots.get(committed.stream, committed)
    if new := [r for r in commit.records if r.seq > session.seq and r.stream == session.stream]:
        session = commit.snapshots[session.stream] = session.after(new)
    return session
