"""A movement as facts: who sits where with which boards in each round, and which boards rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import TypeVar

from station.bridge import Pair, Side
from station.bridge.spelling import unpadded
from station.errors import InputError
from station.movement.wording import name_boards

_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Seating:
    """One table in one round.

    At a half table the missing pair is None, and the other sits out while the boards lie there. A pair
    that a rover displaces sits out at an extra table, which has no boards.
    """

    round: int
    table: int
    ns: Pair | None
    ew: Pair | None
    boards: tuple[int, ...]
    copy: int = 1
    """Which copy of the boards this table uses."""

    def pair(self, side: Side) -> Pair | None:
        return self.ns if side is Side.NS else self.ew

    def side_of(self, pair: Pair) -> Side:
        """Return the direction in which one of this table's two pairs sits."""
        return Side.NS if pair == self.ns else Side.EW

    @property
    def pairs(self) -> tuple[Pair, ...]:
        """The pairs that are present, North-South first."""
        return tuple(pair for pair in (self.ns, self.ew) if pair)

    @property
    def is_played(self) -> bool:
        """Whether both pairs are present, so that this is no sit-out."""
        return bool(self.ns and self.ew and self.boards)


@dataclass(frozen=True, slots=True)
class Relay:
    """A set of boards that rests for a round."""

    round: int
    boards: tuple[int, ...]
    after_table: int | None
    """It lies between this table and the next higher, and feeds this one. None if it is simply put aside."""
    copy: int = 1


@dataclass(frozen=True)
class Movement:
    """Who plays which boards where. A faulty one can be built, and `faults` lists what is wrong with it."""

    name: str
    seatings: tuple[Seating, ...]
    """By round, then table."""
    relays: tuple[Relay, ...] = ()
    swiss: bool = False
    """Its rounds are drawn as play goes on. Until then they have tables and boards, and no pairs."""

    @cached_property
    def tables(self) -> int:
        """How many tables, a half table included. They are numbered from 1."""
        return max((seating.table for seating in self.seatings), default=0)

    @cached_property
    def rounds(self) -> int:
        """How many rounds. They are numbered from 1."""
        return max((seating.round for seating in self.seatings), default=0)

    @cached_property
    def drawn(self) -> int:
        """The last round whose seats are known. Only in a Swiss is that less than `rounds`."""
        return max((at.round for at in self.seatings if at.pairs), default=0) if self.swiss else self.rounds

    @cached_property
    def boards(self) -> tuple[int, ...]:
        """The numbers of the boards in play, rising."""
        return tuple(sorted(self._by_board))

    @cached_property
    def boards_per_round(self) -> int:
        return max((len(seating.boards) for seating in self.seatings), default=0)

    @cached_property
    def copies(self) -> int:
        """How many copies of the boards are needed."""
        return max((seating.copy for seating in self.seatings), default=1)

    @cached_property
    def pairs(self) -> tuple[Pair, ...]:
        return tuple(sorted(self._by_pair, key=lambda pair: pair.order))

    @cached_property
    def two_winners(self) -> bool:
        """Whether N-S and E-W are ranked apart, which is exactly when the pairs have a `side`."""
        return any(pair.side for pair in self.pairs)

    @cached_property
    def ew_from_one(self) -> bool:
        """Whether both directions are numbered from 1."""
        return len({pair.number for pair in self.pairs}) < len(self.pairs)

    @cached_property
    def stationary_pairs(self) -> tuple[Pair, ...]:
        """The pairs that play every board at one table. A Swiss has none, whatever its draws have done."""
        return tuple(
            pair
            for pair in self.pairs
            if not self.swiss and len({at.table for at in self.of_pair(pair) if at.boards}) == 1
        )

    def seating(self, round: int, table: int) -> Seating | None:
        """Return a table's seating in a round, or None if the table is not in use then."""
        return next((seating for seating in self.in_round(round) if seating.table == table), None)

    def in_round(self, round: int) -> tuple[Seating, ...]:
        return self._by_round.get(round, ())

    def at_table(self, table: int) -> tuple[Seating, ...]:
        return self._by_table.get(table, ())

    def of_pair(self, pair: Pair) -> tuple[Seating, ...]:
        """Return a pair's seatings in order, sit-outs included."""
        return self._by_pair.get(pair, ())

    def of_board(self, board: int) -> tuple[Seating, ...]:
        """Return every seating that a board visits, in order, even where it lies unplayed."""
        return self._by_board.get(board, ())

    def meeting(self, board: int, one: Pair, other: Pair) -> Seating | None:
        """Find the seating in which two pairs, either way round, play a board."""
        for at in self._by_play.get((board, one), ()):
            if other in (at.ns, at.ew) and other != one:
                return at
        return None

    @cached_property
    def met_again(self) -> Mapping[tuple[Seating, Pair], tuple[int, ...]]:
        """The boards that a pair has played before it comes to them here, as after a change of movement."""
        again: dict[tuple[Seating, Pair], tuple[int, ...]] = {}
        for (board, pair), (_, *later) in self._by_play.items():
            for at in later:
                again[at, pair] = (*again.get((at, pair), ()), board)
        return again

    def playable(self, seating: Seating) -> tuple[int, ...]:
        """A seating's boards, but for those that one of its pairs has played in an earlier round."""
        if not self.met_again:
            return seating.boards
        seen = {board for pair in seating.pairs for board in self.met_again.get((seating, pair), ())}
        return tuple(board for board in seating.boards if board not in seen)

    @cached_property
    def directions_apart(self) -> bool:
        """Whether it has one winner although no pair changes direction, so that N-S and E-W never compete."""
        played = [at for at in self.seatings if at.is_played]
        apart = {at.ns for at in played}.isdisjoint(at.ew for at in played)
        return apart and not self.two_winners and not self.swiss

    def relays_in(self, round: int) -> tuple[Relay, ...]:
        return tuple(relay for relay in self.relays if relay.round == round)

    def seat(self, pair: Pair, round: int) -> tuple[int, Side] | None:
        """Return a pair's table and direction in a round, or None if it has no seat."""
        return next(((at.table, at.side_of(pair)) for at in self.of_pair(pair) if at.round == round), None)

    def starting_seat(self, pair: Pair) -> tuple[int, Side]:
        """Return the table and direction at which a pair begins. Raises `InputError` for an unknown pair."""
        self._require(pair)
        first = self.of_pair(pair)[0]
        return first.table, first.side_of(pair)

    def sitting_out(self, round: int) -> tuple[Pair, ...]:
        playing = {pair for seating in self.in_round(round) if seating.is_played for pair in seating.pairs}
        return tuple(pair for pair in self.pairs if pair not in playing)

    def sharing_with(self, seating: Seating) -> tuple[int, ...]:
        """Return the other tables that play the same trays in the same round."""
        users = self._by_trays[seating.round, seating.boards, seating.copy] if seating.is_played else ()
        return tuple(other.table for other in users if other.is_played and other.table != seating.table)

    @cached_property
    def skips_after(self) -> tuple[int, ...]:
        """The rounds after which the moving pairs go up two tables in place of their usual one."""
        steps = {round: self._usual_step(round) for round in range(1, self.rounds)}
        skips = tuple(round for round, step in steps.items() if step == 2)
        return skips if len(skips) == 1 and set(steps.values()) == {1, 2} and not self.swiss else ()

    @cached_property
    def arrow_switched(self) -> frozenset[Seating]:
        """The seatings in which a stationary pair sits the other way from its first round."""
        return frozenset(
            seating
            for pair in self.stationary_pairs
            for seating in self.of_pair(pair)
            if seating.is_played and seating.side_of(pair) is not self.starting_seat(pair)[1]
        )

    def pair_named(self, text: str) -> Pair:
        """Find the pair that a person means by ``7``, ``7EW`` or ``E-W 7``. Raises `InputError`."""
        wanted = unpadded("".join(filter(str.isalnum, text)).upper())
        found = [
            pair
            for pair in self.pairs
            if wanted in (pair.number, f"{pair.number}{pair.side or ''}", f"{pair.side or ''}{pair.number}")
        ]
        if not found:
            choice = f"its pairs are {self.pairs[0].label} to {self.pairs[-1].label}"
            raise InputError(f"{self.name} has no pair {text[:20]!r}: {choice}")
        if len(found) > 1:
            raise InputError(f"{self.name} has two pairs {wanted}: say {wanted}NS or {wanted}EW")
        return found[0]

    def shortened(self, rounds: int) -> Movement:
        """Keep only the first rounds. Raises `InputError` unless there are that many."""
        if not 1 <= rounds <= self.rounds:
            raise InputError(f"{self.name} can be played for 1 to {self.rounds} rounds, not {rounds}")
        seatings = tuple(seating for seating in self.seatings if seating.round <= rounds)
        used = {(seating.boards, seating.copy) for seating in seatings}
        relays = (at for at in self.relays if at.round <= rounds and (at.boards, at.copy) in used)
        return replace(self, seatings=seatings, relays=tuple(relays))

    def without(self, pair: Pair) -> Movement:
        """Take a pair out, so that its opponents sit out. Raises `InputError` if it is unknown."""
        self._require(pair)
        return self.with_pairs(lambda other: None if other == pair else other)

    def vacated(self, pair: Pair, first: int, last: int | None = None) -> Movement:
        """Take a pair out of some rounds, or from `first` on. If it is a rover, nobody is displaced."""
        changed: dict[Seating, Seating] = {}
        for at in self.of_pair(pair):
            if at.round < first or (last is not None and at.round > last):
                continue
            displaced = self._displaced_from(at, pair) if at.boards and not self.swiss else None
            sitter = displaced.pairs[0] if displaced else None
            changed[at] = replace(at, ns=sitter) if at.ns == pair else replace(at, ew=sitter)
            if displaced:
                changed[displaced] = replace(displaced, ns=None, ew=None)
        seatings = (changed.get(at, at) for at in self.seatings)
        return (
            replace(self, seatings=tuple(at for at in seatings if at.pairs or at.boards)) if changed else self
        )

    def continued_by(self, later: Movement, from_round: int) -> Movement:
        """This movement's rounds before `from_round`, and then another's."""
        if from_round == 1:
            return later
        return Movement(
            later.name,
            (
                *(at for at in self.seatings if at.round < from_round),
                *(at for at in later.seatings if at.round >= from_round),
            ),
            (
                *(relay for relay in self.relays if relay.round < from_round),
                *(relay for relay in later.relays if relay.round >= from_round),
            ),
            later.swiss,
        )

    def in_section(self, letter: str) -> Movement:
        return self.with_pairs(lambda pair: replace(pair, section=letter))

    def with_pairs(self, change: Callable[[Pair], Pair | None]) -> Movement:
        """Replace each pair with what `change` gives for it."""
        new: dict[Pair | None, Pair | None] = {pair: change(pair) for pair in self.pairs}
        seatings = (replace(at, ns=new.get(at.ns), ew=new.get(at.ew)) for at in self.seatings)
        return replace(self, seatings=tuple(seatings))

    def faults(self) -> list[str]:
        """List the reasons why it cannot be played. Sharing, and meeting opponents twice, are allowed."""
        places = Counter((seating.round, seating.table) for seating in self.seatings)
        faults = [f"table {table} is seated twice in round {r}" for (r, table), n in places.items() if n > 1]
        if not any(seating.is_played for seating in self.seatings):
            faults.append("no board is ever played")
        for pair in self.pairs:
            rounds = Counter(seating.round for seating in self.of_pair(pair))
            faults += [f"pair {pair.label} is in two places in round {r}" for r, n in rounds.items() if n > 1]
            faults += self._boards_met_twice(pair)
        return faults

    def _boards_met_twice(self, pair: Pair) -> Iterable[str]:
        met: dict[int, int] = {}
        for seating in self.of_pair(pair):
            if not seating.is_played:
                continue
            again = [
                board for board in seating.boards if met.setdefault(board, seating.round) != seating.round
            ]
            if again:
                rounds = f"rounds {met[again[0]]} and {seating.round}"
                yield f"pair {pair.label} meets {name_boards(again)} twice, in {rounds}"

    def _displaced_from(self, seating: Seating, visitor: Pair) -> Seating | None:
        """Where the pair rests whose place at this table a visiting rover has taken, if it has."""
        resting = [at for at in self.seatings if len(at.pairs) == 1 and not at.boards]
        # Only a rover plays, in every round, boards that the resting pair never does.
        if not resting or not all(
            self._has_missed(at.pairs[0], own.boards)
            for at in resting
            for own in self.of_pair(visitor)
            if own.round == at.round
        ):
            return None
        return next((at for at in resting if at.round == seating.round), None)

    def _has_missed(self, pair: Pair, boards: Iterable[int]) -> bool:
        return not any((board, pair) in self._by_play for board in boards)

    def _usual_step(self, round: int) -> int | None:
        """Return how many tables up most moving pairs go after a round, or None if they differ."""
        steps = Counter(
            after[0] - seating.table
            for seating in self.in_round(round)
            for pair in seating.pairs
            if (after := self.seat(pair, round + 1)) and after[0] != seating.table
        )
        return next((step for step, pairs in steps.items() if 2 * pairs >= steps.total() and step > 0), None)

    def _require(self, pair: Pair) -> None:
        if pair not in self._by_pair:
            raise InputError(f"{self.name} has no pair {pair.label}")

    def _index(self, keys: Callable[[Seating], Iterable[_Key]]) -> Mapping[_Key, tuple[Seating, ...]]:
        index: dict[_Key, list[Seating]] = {}
        for seating in self.seatings:
            for key in keys(seating):
                index.setdefault(key, []).append(seating)
        return {key: tuple(seatings) for key, seatings in index.items()}

    @cached_property
    def _by_round(self) -> Mapping[int, tuple[Seating, ...]]:
        return self._index(lambda seating: (seating.round,))

    @cached_property
    def _by_table(self) -> Mapping[int, tuple[Seating, ...]]:
        return self._index(lambda seating: (seating.table,))

    @cached_property
    def _by_pair(self) -> Mapping[Pair, tuple[Seating, ...]]:
        return self._index(lambda seating: seating.pairs)

    @cached_property
    def _by_board(self) -> Mapping[int, tuple[Seating, ...]]:
        return self._index(lambda seating: seating.boards)

    @cached_property
    def _by_play(self) -> Mapping[tuple[int, Pair], tuple[Seating, ...]]:
        return self._index(lambda at: product(at.boards, at.pairs) if at.is_played else ())

    @cached_property
    def _by_trays(self) -> Mapping[tuple[int, tuple[int, ...], int], tuple[Seating, ...]]:
        return self._index(lambda seating: ((seating.round, seating.boards, seating.copy),))
