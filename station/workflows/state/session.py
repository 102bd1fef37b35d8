"""The state of one session, derived from its facts.

A `Session` is a snapshot: it never changes, and each part of it is worked out when first asked for.
Facts of an action that has been undone are passed over.
"""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from station.bridge import Board, Bye, EventKind, Fine, Markings, Pair, Player, Results, TravellerLine
from station.bridge.conditions import Conditions
from station.errors import ConflictError, NotFoundError
from station.masterpoint_scales import masterpoint_scales
from station.movement import Movement
from station.movement.schedule import Schedule
from station.registry.progress import Progress, place
from station.scoring import Scores, ScoringOptions, score
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.federation_facts import TermsSet
from station.store.journal import Record
from station.store.match_facts import KindSet, MatchAwarded, MatchesImported, TeamNamed
from station.store.session_facts import Phase
from station.store.swiss_facts import ContestantJoined
from station.workflows.state import matches
from station.workflows.state.conditions import conditions_of
from station.workflows.state.members import NO_MEMBERS, MemberList, Person
from station.workflows.state.schedules import SEATING_FACTS, plans_of, schedule_of

F = TypeVar("F", bound=Fact)
_Meeting = tuple[int, frozenset[Pair]]

_FIRST_SECTION = "A"
_APART_FROM_LINES = (
    "options",
    "_letters",
    "schedules",
    "movements",
    "_stored_pairs",
    "roster",
    "pair_ids",
    "_namings",
    "names",
    "boxes",
    "markings",
    "boards",
)
"""The cached parts of a session that no new line can change."""


@dataclass(frozen=True)
class BoxInUse:
    section: str
    copy: int
    box: int
    predealt: bool


class Session:
    def __init__(
        self,
        session_id: int,
        records: Sequence[Record[Fact]],
        members: MemberList = NO_MEMBERS,
        *,
        base: Session | None = None,
    ) -> None:
        """`base` is a snapshot of the first records, whose sorting by kind is reused."""
        self.id = session_id
        self.members = members
        """The club's list, whose later corrections its names follow."""
        self.stream = facts.session_stream(session_id)
        self.records = records
        """Every fact, undone or not, in order."""
        self._by_kind: defaultdict[type, list[Record[Any]]] = defaultdict(list)
        if base:
            self._by_kind.update({kind: same.copy() for kind, same in base._by_kind.items()})
        for record in records[len(base.records) if base else 0 :]:
            self._by_kind[type(record.fact)].append(record)
        self.undone = frozenset(record.fact.action for record in self._by_kind[facts.Undone])

    def standing(self, kind: type[F]) -> list[Record[F]]:
        """Return the records of one kind that have not been undone."""
        return [record for record in self._by_kind.get(kind, ()) if record.action not in self.undone]

    def every(self, kind: type[F]) -> list[F]:
        return [record.fact for record in self.standing(kind)]

    def latest(self, kind: type[F]) -> F | None:
        return next(reversed(self.every(kind)), None)

    def after(self, new: Sequence[Record[Fact]]) -> Session:
        """Return the next snapshot. If only lines are new, it reuses what this one has worked out.

        Otherwise each entry would go through every line before it, which is slow with sixty tables.
        """
        session = Session(self.id, [*self.records, *new], self.members, base=self)
        added = {r.fact.line: r.fact for r in new if isinstance(r.fact, facts.LineEntered)}
        if len(added) == len(new):
            known = dict(vars(self))
            vars(session).update({name: known[name] for name in _APART_FROM_LINES if name in known})
            if "lines" in known:
                lines = {line_id: session.as_line(fact) for line_id, fact in added.items()}
                vars(session).update(entered={**self.entered, **added}, lines={**self.lines, **lines})
            if "_meetings" in known:
                vars(session).update(_meetings={**session._meetings_in(added), **self._meetings})
        return session

    def before(self, seq: int) -> Session:
        """Return the session as it stood before a fact."""
        return Session(self.id, [record for record in self.records if record.seq < seq], self.members)

    def supposing(self, further: Iterable[Fact]) -> Session:
        """Return the session as it would stand with some more facts, which are not stored."""
        supposed = (Record(0, 0, self.stream, datetime.datetime.min, "", "", fact) for fact in further)
        return Session(self.id, [*self.records, *supposed], self.members)

    @property
    def seq(self) -> int:
        """The number of its newest fact."""
        return self.records[-1].seq

    @cached_property
    def described(self) -> facts.Described:
        return self.every(facts.Described)[-1]

    @property
    def title(self) -> str:
        return self.described.title

    @property
    def date(self) -> datetime.date:
        return self.described.date

    @cached_property
    def phase(self) -> Phase:
        latest = self.latest(facts.PhaseSet)
        return latest.phase if latest else Phase.IN_PLAY

    @property
    def in_play(self) -> bool:
        return self.phase is Phase.IN_PLAY

    @cached_property
    def options(self) -> ScoringOptions:
        return ScoringOptions.from_dict(self.every(facts.OptionsSet)[-1].options)

    @cached_property
    def kind(self) -> EventKind:
        chosen = self.latest(KindSet)
        return chosen.event if chosen else EventKind.PAIRS

    # Sections and pairs

    @cached_property
    def _letters(self) -> frozenset[str]:
        used = [fact.section for fact in self.every(facts.MovementChosen)]
        used += [pair.section for pair in self._stored_pairs.values()]
        return frozenset(letter or _FIRST_SECTION for letter in used)

    def section(self, letter: str) -> str:
        """Return the session's name for a section, which is empty while A is the only one."""
        letter = letter or _FIRST_SECTION
        return "" if letter == _FIRST_SECTION and self._letters <= {letter} else letter

    @cached_property
    def sections(self) -> list[str]:
        return sorted(map(self.section, self._letters)) or [""]

    @cached_property
    def schedules(self) -> Mapping[str, Schedule]:
        """By section. A section lacks one until its movement has been chosen."""
        standing = [record.fact for record in self._seating_records if record.action not in self.undone]
        found = {section: schedule_of(section, standing, self.roster) for section in self.sections}
        return {section: schedule for section, schedule in found.items() if schedule}

    @cached_property
    def movements(self) -> Mapping[str, Movement]:
        """Who sits where in each round, by section, with every departure, arrival and change."""
        return {section: schedule.movement for section, schedule in self.schedules.items()}

    @property
    def is_swiss(self) -> bool:
        """Whether its rounds are drawn here. A Swiss that was read from a file has no draw."""
        return any(movement.swiss for movement in self.movements.values())

    def every_plan(self, section: str) -> list[Movement]:
        """List every movement that a section's tables can have been shown, even one that was undone."""
        return list(plans_of(section, [record.fact for record in self._seating_records], self.roster))

    @property
    def _seating_records(self) -> list[Record[Fact]]:
        return [record for record in self.records if type(record.fact) in SEATING_FACTS]

    def movement(self, section: str) -> Movement:
        if self.section(section) not in self.movements:
            raise ConflictError("Choose a movement first.")
        return self.movements[self.section(section)]

    @cached_property
    def _stored_pairs(self) -> Mapping[int, Pair]:
        # Undoing an entry leaves the pairs that it introduced, since later lines may name them.
        records = self._by_kind.get(facts.PairsNumbered, ())
        return {pair_id: pair for record in records for pair_id, pair in record.fact.pairs.items()}

    @cached_property
    def roster(self) -> Mapping[int, Pair]:
        """Every pair there has been, by internal id."""
        return {
            pair_id: Pair(pair.number, pair.side, self.section(pair.section))
            for pair_id, pair in self._stored_pairs.items()
        }

    @cached_property
    def pair_ids(self) -> Mapping[Pair, int]:
        return {pair: pair_id for pair_id, pair in reversed(list(self.roster.items()))}

    def pair(self, pair_id: int) -> Pair:
        if pair_id not in self.roster:
            raise NotFoundError(f"{self.title} has no such pair.")
        return self.roster[pair_id]

    @cached_property
    def _namings(self) -> Mapping[Pair, tuple[Person, ...]]:
        latest = {self.roster[record.fact.pair]: record for record in self.standing(facts.PairNamed)}
        return {pair: self.members.people(record) for pair, record in latest.items()}

    @cached_property
    def names(self) -> Mapping[Pair, tuple[Player, ...]]:
        """Every pair that has been named, whether or not it still has a place."""
        return {pair: tuple(person.player for person in people) for pair, people in self._namings.items()}

    @cached_property
    def people(self) -> Mapping[Pair, tuple[Person, ...]]:
        """The same as `players`, with who each player is among the club's members."""
        return {pair: self._namings.get(pair, ()) for pair in self.players}

    @cached_property
    def players(self) -> Mapping[Pair, tuple[Player, ...]]:
        """Each pair that is in a movement or has a line, in order. A pair not yet named has no players."""
        present = {pair for movement in self.movements.values() for pair in movement.pairs}
        playing = {pair_id for fact in self.entered.values() for pair_id in (fact.ns, fact.ew)}
        present |= {self.roster[pair_id] for pair_id in playing}
        present |= {self.roster[pair] for fact in self.every(ContestantJoined) for pair in fact.pairs}
        present |= {pair for pair in self.names if pair.section not in self.movements}
        return {pair: self.names.get(pair, ()) for pair in sorted(present, key=lambda pair: pair.order)}

    @cached_property
    def director(self) -> Pair | None:
        """The director's own pair, if they are playing."""
        seated = self.latest(facts.DirectorSeated)
        return self.roster[seated.pair] if seated and seated.pair else None

    @cached_property
    def fixtures(self) -> matches.Fixtures:
        """Its teams, and who meets whom."""
        if not self.kind.has_matches:
            return matches.Fixtures()
        listed, named = self.latest(MatchesImported), self.every(TeamNamed)
        teams = matches.teams_in(self.players, self.roster, listed, named) if self.kind.has_teams else ()
        found = matches.from_schedules(self.kind, teams, self.schedules.values())
        found = matches.as_listed(found, listed, self.roster.values()) if listed else found
        return matches.with_awards(found, self.every(MatchAwarded))

    # Boards

    @cached_property
    def boxes(self) -> tuple[BoxInUse, ...]:
        chosen = {(self.section(f.section), f.copy_number): f for f in self.every(facts.BoxChosen)}
        return tuple(
            BoxInUse(*use, fact.box, fact.predealt) for use, fact in sorted(chosen.items()) if fact.box
        )

    def use_of(self, box: int) -> BoxInUse | None:
        return next((use for use in self.boxes if use.box == box), None)

    @cached_property
    def markings(self) -> Mapping[int, Markings]:
        return {fact.board: fact.markings for fact in self.every(facts.BoardMarked)}

    @cached_property
    def boards(self) -> Mapping[int, Board]:
        """The hand records, of the boards that are in play and any others that its box holds."""
        boards: dict[int, Board] = {}
        for fact in self.every(facts.BoardsPinned):
            boards |= {board.number: board for board in fact.boards}
            for number in fact.withdrawn:
                boards.pop(number, None)
        return {
            number: replace(board, markings=self.markings.get(number, board.markings))
            for number, board in sorted(boards.items())
        }

    @cached_property
    def board_numbers(self) -> list[int]:
        """The boards of the movements and the lines, and until there is a movement any that are known."""
        numbers = {board for movement in self.movements.values() for board in movement.boards}
        return sorted((numbers or set(self.boards)) | {fact.board for fact in self.entered.values()})

    # Results

    @cached_property
    def entered(self) -> Mapping[int, facts.LineEntered]:
        """Each line that counts, as corrected, by id."""
        entered = {fact.line: fact for fact in self.every(facts.LineEntered)}
        for amendment in self.every(facts.LineAmended):
            if amendment.line in entered:
                entered[amendment.line] = entered[amendment.line].amended(amendment)
        for cancellation in self.every(facts.LineCancelled):
            entered.pop(cancellation.line, None)
        return entered

    @cached_property
    def lines(self) -> Mapping[int, TravellerLine]:
        """The lines that count, by id. One from paper gets its round and table from the movement."""
        return {line_id: self.as_line(fact) for line_id, fact in self.entered.items()}

    def as_line(self, fact: facts.LineEntered) -> TravellerLine:
        line = TravellerLine(
            fact.board,
            self.roster[fact.ns],
            self.roster[fact.ew],
            fact.outcome,
            self.section(fact.section),
            fact.table,
            fact.round,
            fact.copy_number,
            fact.group,
            fact.line,
        )
        movement = self.movements.get(line.section)
        return place(movement, line) if movement else line

    def line_between(self, board: int, one: Pair, other: Pair) -> TravellerLine | None:
        """Find two pairs' first line on a board, whichever way they sat."""
        line_id = self._meetings.get((board, frozenset((one, other))))
        return self.lines[line_id] if line_id else None

    @cached_property
    def _meetings(self) -> Mapping[_Meeting, int]:
        return self._meetings_in(self.entered)

    def _meetings_in(self, entered: Mapping[int, facts.LineEntered]) -> dict[_Meeting, int]:
        return {
            (fact.board, frozenset((self.roster[fact.ns], self.roster[fact.ew]))): fact.line
            for fact in reversed(list(entered.values()))
        }

    def line(self, line_id: int) -> TravellerLine:
        if line_id not in self.lines:
            raise NotFoundError(f"{self.title} has no line {line_id}. It may have been cancelled.")
        return self.lines[line_id]

    @property
    def next_line_id(self) -> int:
        return len(self._by_kind.get(facts.LineEntered, ())) + 1

    @cached_property
    def conditions(self) -> Conditions:
        return conditions_of(self)

    @cached_property
    def results(self) -> Results:
        in_play = set(self.board_numbers)
        return Results(
            lines=tuple(self.lines.values()),
            players=self.players,
            boards={number: board for number, board in self.boards.items() if number in in_play},
            markings=self.markings,
            fines=tuple(Fine(self.roster[f.pair], f.amount, f.reason) for f in self.every(facts.Fined)),
            method=self.options.method,
            title=self.title,
            date=self.date,
            club=self.described.club,
            club_number=self.described.club_number,
            kind=self.kind,
            teams=self.fixtures.teams,
            matches=self.fixtures.matches,
            byes=self._byes_earned(),
            carry_overs=self.fixtures.carry_overs,
            conditions=self.conditions,
        )

    def _byes_earned(self) -> tuple[Bye, ...]:
        """Leave out a Swiss's sit-outs in rounds that nobody has begun, and that may never be played."""
        if not self.is_swiss:
            return self.fixtures.byes
        begun = {line.round for line in self.lines.values()}
        return tuple(bye for bye in self.fixtures.byes if bye.round in begun)

    @cached_property
    def travellers(self) -> Mapping[int, list[TravellerLine]]:
        return Results(tuple(self.lines.values())).travellers()

    @cached_property
    def scores(self) -> Scores:
        """The points and the ranking, with any masterpoints once play is over or every result is in."""
        terms = self.latest(TermsSet)
        if terms and (not self.in_play or (self.movements and not self.awaited)):
            return score(self.results, self.options, masterpoint_scales().get(terms.masterpoints))
        return score(self.results, self.options)

    @property
    def has_scores(self) -> bool:
        """Whether it has a line, or a match that is known by its result alone."""
        return bool(self.lines) or any(match.points or match.vps for match in self.fixtures.matches)

    def markings_of(self, board: int) -> Markings:
        known = self.boards[board].markings if board in self.boards else Markings.for_board(board)
        return self.markings.get(board, known)

    @cached_property
    def progress(self) -> Mapping[str, Progress]:
        """How far each section that has a movement has got."""
        return {name: Progress(movement, self.lines.values()) for name, movement in self.movements.items()}

    @property
    def awaited(self) -> int:
        """How many results the movements still expect, during play from a Swiss's undrawn rounds too."""
        waiting = [boards for progress in self.progress.values() for boards in progress.waiting.values()]
        for movement in self.movements.values() if self.in_play else ():
            waiting += [at.boards for at in movement.seatings if at.round > movement.drawn]
        return sum(map(len, waiting))
