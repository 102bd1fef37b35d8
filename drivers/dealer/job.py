"""Seeing a job through, whatever happens.

A job keeps almost nothing of its own. Over and over it looks at the machine's latest state and does the one
thing that this state calls for: send a command, ask the person for something, or end. So there is no separate
code for recovery. A lost reply, a new connection and a host that has crashed and started again all come to
the same thing, which is another look at the state.

The machine calls one pass of the cards a run. A job takes more than one if a pass is spoilt or the power
goes. The board is then dealt again rather than read back, which would have a person load four hands and
would mostly find them incomplete.

A deal ends only when its board has left the pockets, and the machine begins no run until they are empty.
Every request is thus about the board of the job in hand, and boards cannot slip by one against their trays.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from drivers.dealer import operator as requests
from drivers.dealer.connection import Connection
from drivers.dealer.operator import Messenger, Request
from drivers.dealer.outcomes import Dealt, Failed, ReadBack, Stopped, Unknown
from firmware_bridge import codec
from firmware_bridge.codec import Cause, Command, Delivery, Kind, Log, MachinePhase, Refusal, State
from firmware_bridge.link import LinkError, ProtocolError

MAX_RUNS = 5
"""How many passes one call makes before it gives up."""

_TRIES_BETWEEN_REMINDERS = 10
_TROUBLES = {
    Cause.JAM: "A card has jammed.",
    Cause.DOUBLE: "Two cards were fed at once.",
    Cause.UNREAD: "A card could not be read: if it is a joker take it away, and if it is worn replace it.",
    Cause.DUPLICATE: "The same card came twice: check the pack.",
    Cause.ASTRAY: "A card went into the wrong pocket.",
    Cause.DISTURBED: "The pockets were disturbed.",
    Cause.OVERFLOW: "There are far too many cards for one board.",
    Cause.OTHER: "The dealer reports a fault.",
}
_POWER_LOST = "The dealer lost power, so nobody knows what its pockets hold."
_OUT_OF_REACH = "The dealer could not be reached, so nobody knows what its pockets hold."

Result = TypeVar("Result", bound=Dealt | ReadBack)
Unfinished = Stopped | Unknown | Failed


class MachineTask(ABC, Generic[Result]):
    """What dealing and reading back have in common. A method that returns None wants another look."""

    kind: Kind
    hand_over: Request

    def __init__(self, connection: Connection, token: str, person: Messenger, stop: threading.Event) -> None:
        self._connection = connection
        self._token = token
        self._person = person
        self._stop = stop
        self._first_run: int | None = None
        self._searched = False
        self._judged: tuple[int, Result | None] | None = None
        self._tidied_after: int | None = None
        self._gave_up: dict[int, str] = {}
        self._unheeded = 0

    @abstractmethod
    def _start(self, state: State) -> None:
        """Begin a run on a machine whose pockets are empty."""

    @abstractmethod
    def _hopper_ran_out(self, state: State) -> None: ...

    @abstractmethod
    def _result(self, deliveries: Sequence[Delivery]) -> Result | None:
        """Turn a finished run's deliveries into a result, or None if the run is spoilt."""

    def _left_in_pockets(self, result: Result) -> Result:
        return result

    def finish(self) -> Result | Unfinished:
        """Carry on until the job ends. Raises `ProtocolError`."""
        outcome, failures = None, 0
        try:
            while outcome is None:
                try:
                    outcome, failures = self._look(), 0
                except LinkError:
                    self._connection.drop()
                    failures += 1
                    # The first failure may be a restart or a bad moment, and is no reason to call anybody.
                    if failures > 1:
                        outcome = self._wait_for_cable(failures)
            return outcome
        finally:
            self._person.withdraw()

    def _wait_for_cable(self, failures: int) -> Result | Unknown | None:
        if self._stop.is_set():
            result = self._judged[1] if self._judged else None
            return Unknown(_OUT_OF_REACH) if result is None else self._left_in_pockets(result)
        # A cable that was put back may come out again unseen, so the request is renewed now and then.
        self._person.ask(requests.RECONNECT, occasion=failures // _TRIES_BETWEEN_REMINDERS)
        self._stop.wait(self._connection.timing.reply)
        return None

    def _look(self) -> Result | Unfinished | None:
        link = self._connection.link()
        if self._first_run is None:
            self._first_run = link.refresh().run
        state = link.state()
        if (state.job, state.kind) != (self._token, self.kind):
            return self._before_first_run(state)
        self._person.show_progress(max([state.count, *link.moved(state.run)]))
        if state.phase.active:
            self._during_run(state)
            return None
        result = self._judge(state)
        if result is None:
            return self._after_spoilt_run(state, state.run - self._first_run)
        if not state.occupied:
            return result
        if self._stop.is_set():
            return self._left_in_pockets(result)
        self._wait_for(self.hand_over, state)
        return None

    def _before_first_run(self, state: State) -> Result | Stopped | None:
        if not self._searched:
            # Other jobs may have had the machine since a crash cut this one off.
            log = self._log()
            finished = log is not None and (log.kind, log.phase) == (self.kind, MachinePhase.DONE)
            if log and finished and (result := self._result(log.deliveries)):
                return result
            self._searched = True
        elif self._stop.is_set():
            return Stopped()
        elif state.phase.active:
            self._send(codec.abort(state.run))
        elif not state.occupied:
            self._start(state)
        elif state.phase is MachinePhase.DONE:
            earlier = requests.RETURN_HANDS if state.kind is Kind.READ else requests.TAKE_EARLIER_BOARD
            self._wait_for(earlier, state)
        else:
            self._wait_for(replace(_tidy(state, "There are cards left in the dealer."), confirm=False), state)
        return None

    def _during_run(self, state: State) -> None:
        if self._stop.is_set():
            self._send(codec.abort(state.run))
        elif state.phase is MachinePhase.RUNNING:
            self._person.withdraw()
            self._connection.link().listen()
        elif state.cause is Cause.EMPTY:
            self._hopper_ran_out(state)
        elif self._wait_for(requests.clear_track(self._trouble(state)), state):
            self._resume(state)

    def _resume(self, state: State) -> None:
        # A hopper's sensor needs a moment to settle, and cards just put back must not pass for none.
        link, deadline = self._connection.link(), time.monotonic() + self._connection.timing.quiet
        while not link.state().hopper_loaded and time.monotonic() < deadline:
            link.listen()
        self._send(codec.resume(state.run, state.halts))

    def _after_spoilt_run(self, state: State, runs: int) -> Unfinished | None:
        trouble = self._trouble(state)
        if self._stop.is_set():
            return Unknown(trouble) if state.phase is MachinePhase.LOST else Stopped()
        if runs >= MAX_RUNS:
            reason = f"The board was spoilt {MAX_RUNS} times; try another pack. {trouble}"
            return Unknown(trouble) if state.phase is MachinePhase.LOST else Failed(reason)
        if runs and self.kind is Kind.READ and state.phase is MachinePhase.FAILED:
            # To read on would be to record hands that the machine itself may have mixed.
            return Failed(f"{trouble} Check the hands before the board is played.")
        # Empty pockets are not enough: whoever took the cards out must hear that they are no board.
        if self._tidied_after == state.run and not state.occupied:
            self._start(state)
        elif self._wait_for(_tidy(state, trouble), state):
            self._tidied_after = state.run
        return None

    def _trouble(self, state: State) -> str:
        by_phase = {
            MachinePhase.LOST: _POWER_LOST,
            MachinePhase.ABORTED: self._gave_up.get(
                state.run, "This board was stopped part of the way through."
            ),
            MachinePhase.DONE: "The cards that the dealer reports are not the ones planned.",
        }
        return by_phase.get(state.phase) or _TROUBLES.get(state.cause, _TROUBLES[Cause.OTHER])

    def _judge(self, state: State) -> Result | None:
        if state.phase is not MachinePhase.DONE:
            return None
        if self._judged is None or self._judged[0] != state.run:
            self._judged = state.run, self._result(self._deliveries(state))
        return self._judged[1]

    def _deliveries(self, state: State) -> Sequence[Delivery]:
        moved = self._connection.link().moved(state.run)
        if sorted(moved) == list(range(1, state.count + 1)):
            return [moved[count] for count in sorted(moved)]
        log = self._log()
        if log is None or (log.run, len(log.deliveries)) != (state.run, state.count):
            raise ProtocolError("it cannot report the cards that it has just moved")
        return log.deliveries

    def _log(self) -> Log | None:
        answer = self._connection.link().call(codec.report(self._token))
        if answer == Refusal("unknown"):
            return None
        if not isinstance(answer, Log):
            raise ProtocolError("it will not say whether it has done this job")
        return answer

    def _send(self, command: Command) -> None:
        self._person.withdraw()
        link = self._connection.link()
        before = link.state()
        answer = link.call(command)
        if isinstance(answer, Refusal) and answer.reason not in ("stale", "busy", "pockets"):
            raise ProtocolError(f"it refuses {command.verb}, saying {answer.reason!r}")
        if not isinstance(answer, State):
            link.refresh()
        # A hand in the pockets can do this once, but a machine that never obeys must not be asked for ever.
        self._unheeded = self._unheeded + 1 if link.state() == before else 0
        if self._unheeded > self._connection.timing.tries:
            raise ProtocolError(f"it does not act on {command.verb}")

    def _wait_for(self, request: Request, state: State) -> bool:
        """Show a request, wait a moment, and return whether the person has confirmed it."""
        if self._person.ask(request, occasion=(state.run, state.halts)):
            self._person.withdraw()
            self._connection.link().refresh()
            return True
        self._connection.link().listen()
        return False


def _tidy(state: State, trouble: str) -> Request:
    """Ask the person to empty the machine after an unfinished run.

    Hands that were being read back belong to a board, and must be kept apart.
    """
    return requests.restore_hands(trouble) if state.kind is Kind.READ else requests.gather(trouble)
