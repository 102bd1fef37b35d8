"""Two hundred sessions on the stand-in's Bridgemates, over a link that misbehaves.

The room keeps its own account of every result, which the station and the Bridgemates must both end up with.
"""

import datetime
import itertools
import random
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from bridgemate_dataconnector import dto

from benchmarks.report import Figure
from drivers.bridgemate.connector import Connector, Message
from drivers.bridgemate.simulator import UNRELIABLE, ConnectorStandIn, TableBoard
from drivers.errors import DeviceError
from station.bridge import EventKind, Method, Outcome, Played, describe
from station.demo.bridgemates import due_now, key_in
from station.demo.play import play
from station.movement import MovementKind, Plan
from station.movement.teams import TeamsKind, TeamsPlan
from station.store.bridgemate_facts import BridgematesSet
from station.store.journal import By
from station.store.session_facts import Described
from station.store.table_facts import ResultSent
from station.workflows.boxes.deal_sets import random_boards
from station.workflows.bridgemates.link import BridgemateLink
from station.workflows.play import entry, regulars, room_changes
from station.workflows.play.movements import MovementChoice, recipe_of
from station.workflows.play.swiss import draws
from station.workflows.play.swiss.setup import SwissChoice
from station.workflows.play.teams_movements import teams_recipe
from station.workflows.state.club import Club
from station.workflows.state.session import Session

SESSIONS = 200
FAILURES = ("lost", "altered", "doubled", "unlike on the Bridgemates", "resets", "invalid", "unfinished")
_FAULTS = replace(UNRELIABLE, slow=0.002, slow_seconds=0.6)
_PATIENCE_SECONDS = 0.5
_MOST_STEPS = 5000

_Meeting = tuple[int, frozenset[int]]
"""A board, and the ids of two pairs."""


def run() -> Iterator[Figure]:
    sessions = [run_session(seed) for seed in range(SESSIONS)]
    tally = sum(sessions, Counter[str]())
    done = ", ".join(f"{count} {name}" for name, count in sorted(tally.items()) if name not in FAILURES)
    yield Figure(f"In {SESSIONS} sessions", done)
    for name in FAILURES:
        seeds = [seed for seed, its in enumerate(sessions) if its[name]]
        measured = f"{tally[name]}, with seeds {seeds}" if seeds else "0"
        yield Figure(name[0].upper() + name[1:], measured, "0", not seeds)


def run_session(seed: int) -> Counter[str]:
    """Play one session, by pipe if the seed is odd. Return what was done, and what went wrong."""
    with tempfile.TemporaryDirectory() as folder:
        pipe = rf"\\.\pipe\station-{uuid.uuid4().hex}" if sys.platform == "win32" else f"{folder}/pipe"
        with (
            ConnectorStandIn(faults=_FAULTS, seed=seed, pipe=pipe * (seed % 2)) as stand_in,
            Clubroom(Path(folder, "data"), stand_in, seed) as room,
        ):
            room.play()
            return room.tally + room.audit() + stand_in.suffered


def _choices(seed: int) -> regulars.StartChoices:
    described = Described(title="Simulated", date=datetime.date(2026, 3, 2))
    pairs = regulars.StartChoices(described, "default", Method.MATCHPOINTS, _mitchell(5), 24)
    howell = MovementChoice(recipe_of(Plan(MovementKind.HOWELL, 4, 2)))
    whist = MovementChoice(teams_recipe(TeamsPlan(TeamsKind.AMERICAN_WHIST, 5, 2)))
    swiss = SwissChoice(teams=False, contestants=9, rounds=4, boards_per_match=3)
    swiss_teams = SwissChoice(teams=True, contestants=6, rounds=3, boards_per_match=3)
    return (
        pairs,
        replace(pairs, movement=howell),
        replace(pairs, movement=whist, kind=EventKind.TEAMS),
        replace(pairs, movement=None, kind=EventKind.SWISS_PAIRS, swiss=swiss),
        replace(pairs, movement=None, kind=EventKind.SWISS_TEAMS, swiss=swiss_teams),
    )[seed % 5]


def _mitchell(tables: int) -> MovementChoice:
    return MovementChoice(recipe_of(Plan(MovementKind.MITCHELL, tables, 2)))


class _InterruptedConnector(Connector):
    """Lets a table act at the worst moment: after the queue has been read, and before something is sent."""

    def __init__(self, address: str, interrupt: Callable[[], None]) -> None:
        super().__init__(address, seconds=_PATIENCE_SECONDS)
        self._interrupt = interrupt

    def put(
        self, command: dto.ScoringProgramDataConnectorCommands, guid: str, messages: Sequence[Message]
    ) -> None:
        self._interrupt()
        super().put(command, guid, messages)

    def change_movement(self, section: dto.SectionUpdateDTO) -> None:
        self._interrupt()
        super().change_movement(section)


class Clubroom(ExitStack):
    """The players, the director and the station, acting in a random order."""

    def __init__(self, folder: Path, stand_in: ConnectorStandIn, seed: int) -> None:
        super().__init__()
        self._folder, self._stand_in, self._software = folder, stand_in, stand_in.software
        self._luck = random.Random(seed)
        self._boards = {board.number: board for board in random_boards(range(1, 25), self._luck)}
        self.tally: Counter[str] = Counter()
        self.truth: dict[_Meeting, tuple[int, Outcome]] = {}
        """Who sat North-South, and what happened."""
        self._directors: set[_Meeting] = set()
        self._unread: set[_Meeting] = set()
        self._shown: dict[tuple[int, ...], tuple[int, ...]] = {}
        """The pairs that have been given these numbers at a table in a round."""
        self._restart()
        regulars.start(self.club, By(), _choices(seed))
        self._note_the_seating()
        self._can_grow = seed % 5 == 0
        while not (self._link.state and self._link.state.heard):
            with suppress(DeviceError):
                self._link.start(By(), 1, BridgematesSet())
        self._starts = self._software.resets

    @property
    def session(self) -> Session:
        return self.club.session(1)

    def play(self) -> None:
        acts = {
            self._at_a_table: 55,
            self._look: 33,
            self._correct: 5,
            self._change_seating: 5,
            self._restart: 2,
        }
        for _ in range(_MOST_STEPS):
            self._luck.choices(list(acts), list(acts.values()))[0]()
            if not self.session.awaited and self._look() and not self.session.awaited and not self._unread:
                return
        self.tally["unfinished"] += 1

    def _restart(self) -> None:
        self.close()
        self.club = self.enter_context(Club.open(self._folder))
        connector = _InterruptedConnector(self._stand_in.address, self._at_a_table)
        self.callback(connector.close)
        self._link = BridgemateLink(self.club, lambda: connector, itertools.count(step=60).__next__)
        self.tally["starts of the station"] += 1

    def _look(self) -> bool:
        unread, self._unread = self._unread, set()
        self._link.look()
        assert self._link.state
        if self._link.state.down:
            self._unread |= unread
            return False
        for at, _ in self._link.state.set_aside:
            meeting = self._meeting(TableBoard(*at))
            if meeting not in {*self.truth, *self._unread} and (line := self._lines().get(meeting)):
                entry.cancel_line(self.club, By(), 1, line)
                self.tally["erasures left to the director"] += 1
                return False
        return True

    def _at_a_table(self) -> None:
        what = self._luck.choices(["results", "changes", "erasures"], [86, 8, 6])[0]
        if what == "results":
            places = [at for at in due_now(self._software) if self._meeting(at) not in self.truth]
        else:
            own = self.truth.keys() - self._directors
            places = [at for at in self._software.results if self._meeting(at) in own]
        if not places:
            return
        at = self._luck.choice(places)
        meeting, (ns, ew) = self._meeting(at), self._pairs(at)
        self._unread.add(meeting)
        self._directors.discard(meeting)
        self.tally[what] += 1
        if what == "erasures":
            self._software.erase(at)
            del self.truth[meeting]
            return
        outcome, shown = play(self._boards[at.board], self._luck), self._software.round_at(at)
        assert shown
        switched = (
            isinstance(outcome, Played) and shown.pair_ns != shown.pair_ew and self._luck.random() < 0.03
        )
        key_in(self._software, at, outcome, switched=switched)
        self.truth[meeting] = (ew if switched else ns, outcome)

    def _correct(self) -> None:
        read = {
            meeting: line
            for meeting, line in self._lines().items()
            if meeting in self.truth.keys() - self._unread
        }
        if not read:
            return
        meeting = self._luck.choice(list(read))
        if self._luck.random() < 0.3:
            entry.cancel_line(self.club, By(), 1, read[meeting])
            del self.truth[meeting]
        else:
            typed = self._luck.choice([describe(play(self._boards[meeting[0]], self._luck)), "60/40", "np"])
            entry.correct_line(self.club, By(), 1, read[meeting], entry.Correction(result=typed))
            self.truth[meeting] = (self.truth[meeting][0], self.session.lines[read[meeting]].outcome)
            self._directors.add(meeting)
        self.tally["corrections"] += 1

    def _change_seating(self) -> None:
        """Release a draw that is due, add two tables in the first round, or let a pair leave."""
        session = self.session
        movement, begun = session.movement(""), max((at.round for at in self._software.results), default=0)
        if session.is_swiss and movement.drawn < movement.rounds and not session.progress[""].waiting:
            draws.release(self.club, By(), 1, movement.drawn + 1)
        elif self._can_grow and begun == 1:
            room_changes.change_movement(self.club, By(), 1, "", _mitchell(7), 1)
            self._can_grow = False
        elif (
            session.kind is EventKind.PAIRS
            and 1 < begun < movement.rounds - 1
            and not session.schedules[""].left
        ):
            room_changes.leave(self.club, By(), 1, self._luck.choice(list(session.roster)), begun + 1)
        else:
            return
        self.tally["changes of movement"] += 1
        self._note_the_seating()

    def _note_the_seating(self) -> None:
        for at in self.session.movement("").seatings:
            numbers = (int(pair.number) for pair in at.pairs)
            self._shown[at.table, at.round, *numbers] = tuple(
                self.session.pair_ids[pair] for pair in at.pairs
            )

    def _pairs(self, at: TableBoard) -> tuple[int, ...]:
        shown = self._software.round_at(at)
        return self._shown[at.table, at.round, shown.pair_ns, shown.pair_ew] if shown else ()

    def _meeting(self, at: TableBoard) -> _Meeting:
        return at.board, frozenset(self._pairs(at))

    def _lines(self) -> dict[_Meeting, int]:
        return {(x.board, frozenset((x.ns, x.ew))): x.line for x in self.session.entered.values()}

    def audit(self) -> Counter[str]:
        """Hold the station's lines and the Bridgemates' results against the room's account."""
        session, lines, software = self.session, self._lines(), self._software
        stored = {
            meeting: (session.entered[n].ns, session.entered[n].outcome) for meeting, n in lines.items()
        }
        held = dict(software.results)
        for at in software.boards():  # Key the truth in, to see whether the Bridgemates held just that.
            if told := self.truth.get(self._meeting(at)):
                key_in(software, at, told[1], switched=told[0] != self._pairs(at)[0])
        unlike = [
            at
            for at, result in software.results.items()
            if self._meeting(at) not in self.truth or _gist(held.get(at)) != _gist(result)
        ]
        return Counter(
            {
                "lost": len(self.truth.keys() - stored.keys()),
                "altered": sum(stored.get(meeting, told) != told for meeting, told in self.truth.items()),
                "doubled": len(session.lines)
                - len(stored.keys() & self.truth.keys())
                + len(session.every(ResultSent)),
                "unlike on the Bridgemates": len(unlike),
                "resets": software.resets - self._starts,
                "invalid": len(software.invalid),
            }
        )


def _gist(result: dto.ResultDTO | None) -> dto.ResultDTO | None:
    """Leave out the declaring pair where nobody declared."""
    return replace(result, declaring_pair=0) if result and result.level <= 0 else result
