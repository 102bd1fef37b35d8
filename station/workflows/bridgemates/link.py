"""The link to the Bridgemates: starting it, keeping it going, and saying how it is.

Only `start` resets the Bridgemates, once for each time that the director asks. All that happens by itself,
after any failure or restart, is that Control Software is told to continue.
"""

import datetime
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from drivers.bridgemate.connector import Connector, DeclinedError, UnknownSessionError
from drivers.errors import DeviceError
from station.errors import ConflictError, StationError
from station.store import bridgemate_facts as facts
from station.store.bridgemate_facts import BridgematesSet, KeyedAt, bridgemate_stream
from station.store.fact import Fact
from station.store.journal import By, Write
from station.store.session_facts import Phase, PhaseSet
from station.workflows.bridgemates import messages
from station.workflows.bridgemates.exchange import Exchange, sentence
from station.workflows.bridgemates.mirror import Mirror
from station.workflows.bridgemates.rounds import rounds_of
from station.workflows.state.actions import session_action
from station.workflows.state.agreement import require_agreement
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight
from station.workflows.state.session import Session

_EVERY_SECONDS = 1.0
_SECONDS_TO_OPEN = 30
"""How long Control Software is given to open, before it is asked again."""
_RESUMED_WITHIN = datetime.timedelta(hours=12)
"""Next week another program may be using the Bridgemates, and this session may never have been ended."""


@dataclass(frozen=True)
class LinkState:
    session: int
    started: datetime.datetime
    settings: BridgematesSet
    on: bool
    needed: bool
    """Play goes on, or the last results have yet to be read, so a link that is down matters."""
    heard: datetime.datetime | None = None
    """When the queues were last read."""
    down: str = ""
    """Why they could not be read just now."""
    unsent: tuple[str, ...] = ()
    set_aside: tuple[tuple[KeyedAt, str], ...] = ()
    """What tables have sent that could not be followed, and why."""

    def set_aside_in(self, sight: Sight) -> list[tuple[KeyedAt, str]]:
        """Leave out the boards that a playing director has yet to play."""
        return [(at, why) for at, why in self.set_aside if sight.remarks([at.board])]

    @property
    def alerts(self) -> tuple[str, ...]:
        if not (self.on and self.needed):
            return ()
        if self.down:
            return (f"The link to the Bridgemates is down, so nothing is passing either way. {self.down}",)
        return self.unsent


@session_action
def _reset(
    club: Club, session: Session, guid: str, chosen: BridgematesSet, effect: str, agreed: str | None
) -> Iterator[Write]:
    if not session.in_play:
        raise ConflictError("Play has ended, so the Bridgemates cannot be started.")
    made: list[Fact] = [
        facts.BridgematesReset(guid=guid, scoring_method=messages.scoring_method(session)),
        chosen,
    ]
    for sent in rounds_of(session):
        made += [sent, facts.RoundsTaken(section=sent.section)]
    require_agreement(effect, agreed)
    yield from ((bridgemate_stream(session.id), fact) for fact in made)


class BridgemateLink:
    """Serves the session that was last started on the Bridgemates. Use it in a ``with``, or call `look`."""

    def __init__(
        self, club: Club, connect: Callable[[], Connector], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._club, self._connect, self._clock = club, connect, clock
        self._connector: Connector | None = None
        self._exchange = Exchange(club, mirror) if (mirror := Mirror.of(club.journal)) else None
        self._must_continue = self._must_catch_up = True
        self._asked_to_open: float | None = None
        self.state: LinkState | None = None
        """Replaced whole at each change, so that a page may read it without the lock."""
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="bridgemates", daemon=True)
        self._show()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()
        with self._lock:
            self._hang_up()

    def of(self, session: int) -> LinkState | None:
        return state if (state := self.state) and state.session == session else None

    def usual_settings(self) -> BridgematesSet:
        return state.settings if (state := self.state) else BridgematesSet()

    # What the director does

    def start(self, by: By, session: int, chosen: BridgematesSet, agreed: str | None = None) -> None:
        """Wipe the Bridgemates and give them a session, having first taken any results that they still hold.

        Raises `DeviceError` if the Data Connector does not answer. Repeating the `By` wipes nothing.
        """
        with self._lock:
            rounds_of(self._club.session(session))
            self.try_connection()
            self.look()
            with self._directing() as connector:
                guid = uuid.uuid4().hex.upper()
                _reset(self._club, by, session, guid, chosen, self._effect_of_starting(session), agreed)
                if (mirror := Mirror.of(self._club.journal)) and mirror.guid == guid:
                    self._begin(connector, Exchange(self._club, mirror))
            self.look()

    def _begin(self, connector: Connector, exchange: Exchange) -> None:
        self._exchange, self.state = exchange, None
        self._must_continue, self._must_catch_up, self._asked_to_open = True, False, None
        self._show()
        try:
            exchange.reset(connector)
        except DeviceError:
            self.look()  # It may be only the answer that was lost.
            if not (self.state and self.state.heard):
                raise
        else:
            self._must_continue, self._asked_to_open = False, self._clock()

    @contextmanager
    def _directing(self) -> Iterator[Connector]:
        """Connect afresh for something that the director has asked for, and put any failure in full."""
        self._hang_up()
        try:
            yield self._open()
        except DeviceError as error:
            raise DeviceError(_explained(error)) from None
        finally:
            self._hang_up()

    def _effect_of_starting(self, session: int) -> str:
        said = ["Every Bridgemate is cleared, and given this session."]
        before = self._exchange.session if self._exchange else None
        if before and before.id == session:
            said.append("They have it already. Any result that has not reached the station is lost.")
        elif before and before.in_play and not before.described.discarded:
            said.append(f"They are taken from {before.title}, which is still in play.")
        if before and before.id != session and self.state and self.state.down and self.state.needed:
            said.append(
                f"The last results of {before.title} cannot be read, and any that are waiting are lost."
            )
        if self._club.session(session).lines:
            said.append("The results that the station has are kept, and are sent to them.")
        return "\n".join(said)

    def switch(self, by: By, session: int, *, on: bool) -> None:
        """Stop the link, or carry on, even if Control Software has opened another event. Nothing is wiped."""
        with self._lock:
            exchange = self._exchange_of(session)
            exchange.note(facts.LinkSwitched(on=on), by)
            try:
                if on:
                    self._must_catch_up = True
                    with self._directing() as connector:
                        self._continue(connector, exchange)
            finally:
                self.look()

    def change_settings(self, by: By, session: int, chosen: BridgematesSet) -> None:
        with self._lock:
            self._exchange_of(session).note(chosen, by)
            self._show()

    def try_connection(self) -> None:
        """Greet the Data Connector at the address that is now set. Raises `DeviceError`."""
        with self._lock, self._directing() as connector:
            connector.greet()

    def _hang_up(self) -> None:
        """Let go of the Data Connector. The next request looks up its address again."""
        if self._connector:
            self._connector.close()
        self._connector = None

    def _exchange_of(self, session: int) -> Exchange:
        if not self._exchange or self._exchange.mirror.session != session:
            raise ConflictError("The Bridgemates do not have this session. Start them first.")
        return self._exchange

    # What happens by itself

    def _run(self) -> None:
        while not self._closed.wait(_EVERY_SECONDS):
            self.look()

    def look(self) -> None:
        """Take what has come, and send what has changed. A failure goes in `state`, and is not raised."""
        with self._lock:
            if not (exchange := self._exchange):
                return
            try:
                self._show()
                if self._is_on(exchange):
                    self._trade_twice_if_need_be(exchange)
                self._show(down="")
            except Exception as error:  # Whatever it is, or the thread would end with the link looking well.
                self.state = self.state and replace(self.state, down=_explained(error))
            if self.state and (self.state.down or not self.state.needed):
                self._hang_up()  # The pipe takes one program at a time.

    def _trade_twice_if_need_be(self, exchange: Exchange) -> None:
        """One request that goes astray is no reason to put a banner on every page."""
        try:
            self._trade(exchange)
        except DeviceError as error:
            self._must_continue |= isinstance(error, UnknownSessionError)
            self._trade(exchange)

    def _trade(self, exchange: Exchange) -> None:
        connector, needed, was_over = self._open(), self._is_needed(exchange), not exchange.session.in_play
        running = connector.running_event()
        if running not in (None, "", exchange.mirror.guid):
            raise ConflictError("Control Software has another event open. To take it back, press Carry on.")
        may_open = self._asked_to_open is None or self._clock() - self._asked_to_open > _SECONDS_TO_OPEN
        if needed and may_open and (running is None or self._must_continue):
            self._continue(connector, exchange)
            running = connector.running_event()
        if running is None:
            with suppress(DeclinedError):
                exchange.take(connector)
            raise ConflictError("Control Software is closed. If it does not open by itself, open it.")
        if self._must_catch_up:
            exchange.take_what_was_missed(connector)
            self._must_catch_up = False
        exchange.take(connector)
        self._asked_to_open = None
        self._show(heard=datetime.datetime.now().astimezone())
        if needed and was_over:
            exchange.note(facts.LastResultsRead())
        self._show(unsent=tuple(exchange.send(connector)))

    def _continue(self, connector: Connector, exchange: Exchange) -> None:
        connector.carry_on(exchange.mirror.guid)
        self._must_continue, self._asked_to_open = False, self._clock()

    def _open(self) -> Connector:
        self._connector = self._connector or self._connect()
        return self._connector

    def _is_on(self, exchange: Exchange) -> bool:
        mirror = exchange.mirror
        if not mirror.on or abs(datetime.datetime.now(datetime.UTC) - mirror.changed) > _RESUMED_WITHIN:
            return False
        session = exchange.session
        return not session.described.discarded and (
            session.phase is not Phase.FINAL or self._is_needed(exchange)
        )

    def _is_needed(self, exchange: Exchange) -> bool:
        session = exchange.session
        phases = session.standing(PhaseSet)
        began = max((record.seq for record in phases if record.fact.phase is Phase.IN_PLAY), default=0)
        return session.in_play or exchange.mirror.last_read <= began

    def _show(self, **news: Any) -> None:
        if exchange := self._exchange:
            mirror, on = exchange.mirror, self._is_on(exchange)
            known = self.state or LinkState(mirror.session, mirror.started, mirror.settings, on, on)
            news |= {"settings": mirror.settings, "on": on, "needed": on and self._is_needed(exchange)}
            self.state = replace(known, set_aside=tuple(mirror.problems.items()), **news)


def _explained(error: Exception) -> str:
    if isinstance(error, UnknownSessionError):
        return f"{sentence(error)} Start the Bridgemates again: the results that the station has are kept."
    if isinstance(error, DeclinedError | StationError):
        return sentence(error)
    if isinstance(error, DeviceError):
        return f"{sentence(error)} Check that Control Software 5 is running there."
    return f"The station cannot deal with what they sent ({type(error).__name__})."
