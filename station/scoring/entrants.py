"""Following each pair or team from session to session, and saying where that is in doubt.

The sessions are taken in order. A contestant continues an earlier entry if the director has said so, or else
if its players do: both of a pair, three of a team, or a team's name. Where names are lacking, its number is
taken instead. Anybody else starts a new entry, so a substitute is suggested and never assumed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from station.bridge.results import partnership
from station.bridge.spelling import begins, name_key
from station.scoring.summary import Participant, Performance, SessionSummary


class Attendance(NamedTuple):
    """A contestant in a session, by their keys."""

    session: int
    contestant: int


@dataclass(eq=False)
class Competitor:
    """One entry in a competition."""

    performances: dict[int, Performance] = field(default_factory=dict)
    """By session, in order."""

    @property
    def attendances(self) -> list[Attendance]:
        return [Attendance(session, each.key) for session, each in self.performances.items()]

    @property
    def first(self) -> Performance:
        return next(iter(self.performances.values()))

    @property
    def players(self) -> tuple[Participant, ...]:
        """Its commonest line-up, or of those the earliest."""
        named = [each.players for each in self.performances.values() if each.players]
        times = Counter(map(_identities, named))
        return max(named, key=lambda players: times[_identities(players)], default=())

    @property
    def substitutes(self) -> list[Participant]:
        everybody = {one.identity: one for each in self.performances.values() for one in each.players}
        return [one for one in everybody.values() if one.identity not in _identities(self.players)]

    @property
    def team_name(self) -> str:
        return next((each.team_name for each in self.performances.values() if each.team_name), "")

    @property
    def name(self) -> str:
        return self.team_name or _names(self.players) or f"No. {self.first.pair.label}"


class DoubtKind(StrEnum):
    SUBSTITUTE = "substitute"
    """It shares a player with an entry that is missing from the session, and has been kept apart."""
    LIKE_NAMES = "like-names"
    """Its names are like those of such an entry, and it has been kept apart."""
    BY_NUMBER = "by-number"
    """Names are lacking, so it has been taken for the entry that had its number."""


@dataclass(frozen=True, slots=True)
class Doubt:
    kind: DoubtKind
    session: SessionSummary
    performance: Performance
    candidates: tuple[Competitor, ...]
    """The earlier entries that it may continue, the likeliest first."""

    @property
    def sentence(self) -> str:
        who, other = contestant_text(self.session, self.performance), self.candidates[0].name
        return {
            DoubtKind.SUBSTITUTE: f"{who} may be {other} with a substitute, and is counted apart for now.",
            DoubtKind.LIKE_NAMES: f"{who} may be {other}, and is counted apart for now.",
            DoubtKind.BY_NUMBER: f"{who} is taken to be {other} by number alone, since names are lacking.",
        }[self.kind]


def contestant_text(session: SessionSummary, performance: Performance) -> str:
    """Write ``Pair 3 (Ann & Bo)`` or ``Team 3``."""
    names = performance.team_name or _names(performance.players)
    return f"{'Team' if session.has_teams else 'Pair'} {performance.pair.label}{f' ({names})' * bool(names)}"


@dataclass(frozen=True, slots=True)
class EntryList:
    competitors: tuple[Competitor, ...]
    doubts: tuple[Doubt, ...]


_Likeness = Callable[[Performance, Performance], int]
"""How well a contestant matches an earlier one. 0 is no match."""


def match_entrants(
    sessions: Sequence[SessionSummary],
    settled: Mapping[Attendance, Attendance | None] | None = None,
    *,
    numbers_last: bool = False,
    substitutes: bool = False,
) -> EntryList:
    """Gather the sessions' contestants into entries.

    `settled` gives the earlier contestant that one continues, or None for a new entry. `numbers_last` says
    that the sessions are of one event, in which a pair that keeps its number and a player is the same pair.
    With `substitutes`, every suggestion that has one candidate is taken.
    """
    competitors: list[Competitor] = []
    doubts: list[Doubt] = []
    for session in sessions:
        joining = _Joining(session, competitors)
        joining.settle(settled or {})
        joining.join(_same_team_name)
        joining.join(_same_team if session.has_teams else _same_pair)
        if numbers_last:
            joining.join(lambda one, other: _same_number(one, other) and _shared(one, other))
        if substitutes:
            joining.join(_like_names, only_if_alone=True)
            joining.join(_shared, only_if_alone=True)
        by_number = joining.join(_same_number_unnamed)
        if not numbers_last:
            doubts += [Doubt(DoubtKind.BY_NUMBER, session, one, (entry,)) for one, entry in by_number]
        doubts += joining.suggestions()
        competitors += [Competitor({session.key: one}) for one in (*joining.new, *joining.waiting)]
    return EntryList(tuple(competitors), tuple(doubts))


class _Joining:
    """One session's contestants on their way into the entries of the earlier sessions."""

    def __init__(self, session: SessionSummary, competitors: Sequence[Competitor]) -> None:
        self._session = session
        self._absent = set(competitors)
        self._by_clue: defaultdict[Hashable, list[Competitor]] = defaultdict(list)
        for entry in competitors:
            for clue in {clue for each in entry.performances.values() for clue in _clues(each)}:
                self._by_clue[clue].append(entry)
        self.waiting = sorted(session.performances, key=lambda each: each.pair.order)
        self.new: list[Performance] = []

    def settle(self, settled: Mapping[Attendance, Attendance | None]) -> None:
        """Follow the director's word, unless the entry that it names has gone or is taken."""
        entries = {attendance: entry for entry in self._absent for attendance in entry.attendances}
        for one in [one for one in self.waiting if (self._session.key, one.key) in settled]:
            earlier = settled[Attendance(self._session.key, one.key)]
            if earlier is None:
                self.waiting.remove(one)
                self.new.append(one)
            elif (entry := entries.get(earlier)) and entry in self._absent:
                self._add(one, entry)

    def join(
        self, likeness: _Likeness, *, only_if_alone: bool = False
    ) -> list[tuple[Performance, Competitor]]:
        """Join those who match, the best matches first, and return them."""
        matches = [(one, *found) for one in self.waiting for found in self._candidates(one, likeness)]
        if only_if_alone:
            times = Counter(side for one, _, entry in matches for side in (one.key, entry))
            matches = [match for match in matches if times[match[0].key] == times[match[2]] == 1]
        joined = []
        for one, _, entry in sorted(matches, key=lambda match: match[1], reverse=True):
            if entry in self._absent and one in self.waiting:
                self._add(one, entry)
                joined.append((one, entry))
        return joined

    def suggestions(self) -> list[Doubt]:
        doubts = []
        for one in self.waiting:
            for kind, likeness in ((DoubtKind.LIKE_NAMES, _like_names), (DoubtKind.SUBSTITUTE, _shared)):
                if found := sorted(self._candidates(one, likeness), key=lambda each: each[0], reverse=True):
                    doubts.append(Doubt(kind, self._session, one, tuple(entry for _, entry in found)))
                    break
        return doubts

    def _candidates(self, one: Performance, likeness: _Likeness) -> list[tuple[tuple[int, int], Competitor]]:
        """List the absent entries that match, with the best of their sessions and then all of them."""
        near = dict.fromkeys(e for clue in _clues(one) for e in self._by_clue[clue] if e in self._absent)
        scored = [([likeness(one, other) for other in e.performances.values()], e) for e in near]
        return [((max(scores), sum(scores)), entry) for scores, entry in scored if any(scores)]

    def _add(self, one: Performance, entry: Competitor) -> None:
        entry.performances[self._session.key] = one
        self._absent.remove(entry)
        self.waiting.remove(one)


def _clues(one: Performance) -> list[Hashable]:
    """List what it would share with any match, which spares comparing it with every entry."""
    words = (word for each in one.players for word in name_key(each.player.name).split())
    return [
        *(each.identity for each in one.players),
        *words,
        *name_key(one.team_name).split(),
        one.pair.number,
    ]


def _identities(players: Iterable[Participant]) -> frozenset[Hashable]:
    return frozenset(one.identity for one in players)


def _names(players: Iterable[Participant]) -> str:
    return partnership(one.player for one in players)


def _shared(one: Performance, other: Performance) -> int:
    return len(_identities(one.players) & _identities(other.players))


def _same_players(one: Performance, other: Performance, enough: int) -> int:
    """Count the shared players if they are enough, or all that either lists. A kept number adds a little."""
    shared = _shared(one, other)
    is_enough = shared >= enough or 0 < shared == len(_identities((*one.players, *other.players)))
    return 2 * shared + _same_number(one, other) if is_enough else 0


def _same_pair(one: Performance, other: Performance) -> int:
    return _same_players(one, other, 2)


def _same_team(one: Performance, other: Performance) -> int:
    return _same_players(one, other, 3)


def _same_team_name(one: Performance, other: Performance) -> int:
    """A name such as "Team 3" is only a number, and may be another team's next week."""
    words = name_key(one.team_name).split()
    is_a_name = any(word != "team" and not word.isdecimal() for word in words)
    return 1 + _shared(one, other) if is_a_name and words == name_key(other.team_name).split() else 0


def _same_number(one: Performance, other: Performance) -> int:
    return one.pair.number == other.pair.number


def _same_number_unnamed(one: Performance, other: Performance) -> int:
    """Match a number where either has no names, and better still its direction and section."""
    ours, theirs = one.pair, other.pair
    if (one.players and other.players) or not _same_number(one, other):
        return 0
    return 1 + 2 * (ours.side is theirs.side) + (ours.section == theirs.section)


def _like_names(one: Performance, other: Performance) -> int:
    """Whether every name could be a short form of one of the other's, or the same under another number."""
    ours, theirs = ([each.player.name for each in its.players if each.player.name] for its in (one, other))
    return len(ours) == len(theirs) > 0 and all(any(_alike(a, b) for b in theirs) for a in ours)


def _alike(name: str, other: str) -> bool:
    """Whether one name could be short for the other. Guest 1 is not short for Guest 12."""
    same_digits = re.findall(r"\d+", name) == re.findall(r"\d+", other)
    return same_digits and (begins(name, other) or begins(other, name))
