"""One session's traffic with the Data Connector: take what has come, then send what differs."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from bridgemate_dataconnector.dto import ScoringProgramDataConnectorCommands as Command

from drivers.bridgemate.connector import Connector, DeclinedError, UnknownSessionError
from station.bridge import Player
from station.errors import ConflictError
from station.store import bridgemate_facts as facts
from station.store.bridgemate_facts import KeyedAt
from station.store.fact import Fact
from station.store.journal import By
from station.workflows.bridgemates import messages, notation, results, seats
from station.workflows.bridgemates.mirror import Mirror, Word
from station.workflows.bridgemates.parts import PARTS, Part
from station.workflows.bridgemates.rounds import rounds_of
from station.workflows.state.club import Club, Done
from station.workflows.state.session import Session


class Exchange:
    """Its methods raise `DeviceError` when the link fails, and may then simply be called again."""

    def __init__(self, club: Club, mirror: Mirror) -> None:
        self._club, self.mirror = club, mirror
        self._told: dict[Command, dict[Hashable, object]] = {}
        """The names, hands and settings that have arrived. After a restart they are sent again."""
        self._in_doubt = set(mirror.last_put)
        """Where the Bridgemates may not hold what the mirror says."""
        self._just_put: set[KeyedAt] = set()
        self._level_with: object = None

    @property
    def session(self) -> Session:
        return self._club.session(self.mirror.session)

    def note(self, fact: Fact, by: By | None = None) -> None:
        write = (self.mirror.stream, fact)
        self.mirror.follow(self._club.journal.append(by or By("Bridgemates"), lambda: [write]))

    def reset(self, connector: Connector) -> None:
        """Wipe the Bridgemates and give them the session. Call it only when the director has just asked."""
        session = self.session
        event = messages.event(session, self.mirror)
        for part in PARTS:
            setattr(event, part.field, part.messages(self.mirror.guid, part.wanted(session, self.mirror), {}))
        connector.start(event)
        self._told = {part.command: dict(part.wanted(session, self.mirror)) for part in PARTS}

    # Taking

    def take(self, connector: Connector) -> None:
        """Store what the tables have sent, and only then acknowledge it."""
        batch = connector.results(self.mirror.guid)
        words = [notation.word_of(item) for item in batch.items]
        self._take_results(self.mirror.result_log.new_in(words, batch.number), batch.number)
        self._just_put.clear()
        batch.acknowledge()
        self._take_seats(connector)

    def take_what_was_missed(self, connector: Connector) -> None:
        """Store any results that were acknowledged and are not here, as after restoring a backup."""
        batch, known = connector.every_result(self.mirror.guid), self.mirror.result_log.items
        words = [notation.word_of(item) for item in batch.items]
        if words[: len(known)] == known:
            self._take_results(words[len(known) :], batch.number)
        else:
            heard = {at for at, _ in known}
            self._take_results([word for word in words if word[0] not in heard], self.mirror.result_log.batch)

    def _take_results(self, words: Sequence[Word], batch: int) -> None:
        # Our own result may have overwritten one that the table keyed a moment before.
        self._in_doubt |= {at for at, result in words if self.mirror.is_news(at, result)} & self._just_put
        with self._one_commit():
            for word in words:
                by = _by_table(self.session, word[0].section, word[0].table)
                taken = results.take_result(self._club, by, self.mirror.session, self.mirror, word, batch)
                self.mirror.follow(taken)

    def _take_seats(self, connector: Connector) -> None:
        batch = connector.seats(self.mirror.guid)
        words = self.mirror.seat_log.new_in([seats.seat_word_of(item) for item in batch.items], batch.number)
        session = self.session
        taken: Done = []
        with self._one_commit():
            for word in words:
                by = _by_table(session, word[0], word[1])
                taken += seats.take_seat(self._club, by, session.id, self.mirror, word, batch.number)
                self.mirror.follow(taken)
        for section, table, _, direction, text in (word for word in words if word[2] <= 1):
            person = seats.person_keyed(session, text)
            sitter = person.player if person else Player(text) if text else None
            self._told.setdefault(Command.PutParticipations, {})[section, table, direction] = sitter
        if taken:
            seats.accept_clear_names(self._club, session.id, taken)
        batch.acknowledge()

    @contextmanager
    def _one_commit(self) -> Iterator[None]:
        """Commit a batch as one. If that fails, so that it will come again, the mirror forgets it too."""
        try:
            with self._club.journal.one_commit():
                yield
        except BaseException:
            self.mirror = Mirror.of(self._club.journal) or self.mirror
            raise

    # Sending

    def send(self, connector: Connector) -> list[str]:
        """Bring the Bridgemates level with the session. Returns what could not be sent, and why."""
        state, problems = (self.session, self.mirror.seq), []
        if state == self._level_with:
            return []
        steps: list[tuple[str, Callable[[Connector], None]]] = [
            ("the movement", self._send_movements),
            ("a result", self._send_results),
            *((part.name, partial(self._send_part, part)) for part in PARTS),
        ]
        for what, step in steps:
            try:
                step(connector)
            except UnknownSessionError:
                raise
            except (DeclinedError, ConflictError) as error:
                problems.append(f"The Bridgemates have not been sent {what}. {sentence(error)}")
        self._level_with = None if problems else state
        return list(dict.fromkeys(problems))

    def _send_movements(self, connector: Connector) -> None:
        session = self.session
        for wanted in rounds_of(session):
            if wanted != self.mirror.movements.get(wanted.section):
                self.note(wanted)
            if self.mirror.on_its_way(wanted.section):
                connector.change_movement(messages.changed_section(session, self.mirror, wanted))
                self.take(connector)
                self.note(facts.RoundsTaken(section=wanted.section))
                self._told.pop(Command.PutParticipations, None)

    def _send_results(self, connector: Connector) -> None:
        held, wanted = self.mirror.held, list(results.wanted_results(self.session, self.mirror))
        due = [(at, result) for at, result in wanted if result != held.get(at) or at in self._in_doubt]
        if any(result != held.get(at) for at, result in due):
            self.note(facts.ResultsPut(results=tuple(due)))
        self._in_doubt.update(at for at, _ in due)
        for words in ([word for word in due if word[1]], [word for word in due if not word[1]]):
            if words:
                put = [notation.result_message(self.mirror.guid, *word) for word in words]
                connector.put(Command.PutResults, self.mirror.guid, put)
                self._in_doubt.difference_update(at for at, _ in words)
                self._just_put.update(at for at, _ in words)

    def _send_part(self, part: Part, connector: Connector) -> None:
        wanted, told = part.wanted(self.session, self.mirror), self._told.setdefault(part.command, {})
        if due := part.messages(self.mirror.guid, wanted, told):
            connector.put(part.command, self.mirror.guid, due)
        told.update(wanted)


def sentence(error: Exception) -> str:
    text = str(error).rstrip(".")
    return f"{text[:1].upper()}{text[1:]}."


def _by_table(session: Session, section: str, table: int) -> By:
    return By(f"Bridgemate {session.section(section[:3])}{table}")
