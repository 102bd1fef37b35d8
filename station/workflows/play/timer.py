"""The round timer. It is stored, so that every screen shows the same and a restart does not lose it.

It runs by a steady clock, so that setting the computer's time of day does not move it.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from statistics import mode

from station.errors import ConflictError, InputError
from station.registry.whereabouts import announcements
from station.store.fact import Fact
from station.store.regular_facts import StartedAsRegular
from station.store.session_facts import TimerSet
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session

_SECONDS_A_BOARD = 420
_SECONDS_TO_MOVE = 60
_LONGEST_MINUTES = 180


@dataclass(frozen=True)
class Clock:
    """The timer as a screen shows it."""

    round: int
    on_break: bool
    running: bool
    seconds: float
    calls: list[str]
    """What to announce when the time is up: a skip, an arrow switch, the last round."""


def clock(session: Session) -> Clock | None:
    """Return the timer as it stands, or None before the first round is started and once play has ended."""
    timer = session.latest(TimerSet)
    if timer is None or not session.in_play:
        return None
    calls = [
        f"Section {section}: {call}" if section else call
        for section, movement in session.movements.items()
        for call in announcements(movement, timer.round)
    ]
    return Clock(timer.round, timer.on_break, timer.running_since is not None, _seconds_left(timer), calls)


def _seconds_left(timer: TimerSet) -> float:
    """Return the time that is left, which is negative once the time is up."""
    return timer.seconds_left - (_steady() - _steady_at(timer.running_since) if timer.running_since else 0)


def _steady() -> float:
    """Read a clock that cannot be set, and that goes on while the computer sleeps."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()


@lru_cache(maxsize=256)
def _steady_at(moment: float) -> float:
    """Convert a stored time of day to the steady clock. Only the first call for it reads the time of day."""
    return _steady() - max(0.0, time.time() - moment)


def _now() -> float:
    """Return the time of day, which is all that outlasts a restart, and fix it against the steady clock."""
    moment = time.time()
    _steady_at(moment)
    return moment


def round_seconds(session: Session) -> int:
    """Return a round's length: the one last used, or else whole minutes for its boards and the move."""
    if timer := session.latest(TimerSet):
        return timer.round_seconds
    return 60 * round((_boards_a_round(session) * seconds_a_board(session) + _SECONDS_TO_MOVE) / 60)


def seconds_a_board(session: Session) -> float:
    """Return the pace of most of its rounds, or else its regular session's, or else seven minutes a board."""
    lengths = {timer.round: timer.round_seconds for timer in session.every(TimerSet)}
    if lengths:
        return (mode(reversed(lengths.values())) - _SECONDS_TO_MOVE) / _boards_a_round(session)
    started = session.latest(StartedAsRegular)
    return _SECONDS_A_BOARD if started is None or started.seconds_a_board is None else started.seconds_a_board


def _boards_a_round(session: Session) -> int:
    return max((movement.boards_per_round for movement in session.movements.values()), default=3)


@session_action
def start_round(club: Club, session: Session, round: int, minutes: int | None = None) -> Iterator[Fact]:
    rounds = max((movement.rounds for movement in session.movements.values()), default=99)
    if not 1 <= round <= rounds:
        raise InputError(f"The rounds are 1 to {rounds}.")
    if any(movement.drawn < round <= movement.rounds for movement in session.movements.values()):
        raise ConflictError(f"Round {round} has not been drawn. Release its draw first, under Draw.")
    seconds = round_seconds(session) if minutes is None else _seconds(minutes)
    yield TimerSet(
        round=round, round_seconds=seconds, on_break=False, seconds_left=seconds, running_since=_now()
    )


@session_action
def start_break(club: Club, session: Session, minutes: int) -> Iterator[Fact]:
    """Take a break after the round that was running."""
    changes = {"on_break": True, "seconds_left": _seconds(minutes), "running_since": _now()}
    yield _started(session).model_copy(update=changes)


@session_action
def adjust(
    club: Club, session: Session, *, running: bool | None = None, extra_seconds: int = 0
) -> Iterator[Fact]:
    """Pause, resume, or give more or less time."""
    timer = _started(session)
    running = timer.running_since is not None if running is None else running
    left = max(0.0, max(0.0, _seconds_left(timer)) + extra_seconds)
    yield timer.model_copy(update={"seconds_left": left, "running_since": _now() if running else None})


def _started(session: Session) -> TimerSet:
    timer = session.latest(TimerSet)
    if timer is None:
        raise ConflictError("Start a round first.")
    return timer


def _seconds(minutes: int) -> int:
    if not 1 <= minutes <= _LONGEST_MINUTES:
        raise InputError(f"Give a time of 1 to {_LONGEST_MINUTES} minutes.")
    return minutes * 60
