"""The facts of a session that is played in matches: teams, Swiss teams or Swiss pairs.

A contestant is named by its number. A team is the pairs that share a number, unless a file has listed them.
"""

from collections.abc import Hashable, Iterable

from pydantic import BaseModel, ConfigDict

from station.bridge import EventKind
from station.store.fact import Fact, NeedsReason, Outdates, Undoing
from station.store.values import StoredFraction, StoredPlayer


class KindSet(Fact):
    """What kind of event the session is. One of pairs has no such fact."""

    kind = "evening.kind"
    undoing = Undoing.FORBIDS
    outdates = Outdates.RESULTS

    event: EventKind


class TeamNamed(Fact):
    kind = "evening.team_name"
    outdates = Outdates.RESULTS

    team: str
    name: str


class MatchAwarded(Fact):
    """The director's victory points for a whole match, which stand whatever its lines say."""

    kind = "evening.match_award"
    needs_reason = NeedsReason.AFTER_PLAY
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    round: int
    home: str
    away: str
    vps: tuple[StoredFraction, StoredFraction]

    def settles(self) -> Iterable[Hashable]:
        return [("match", self.round, self.home, self.away)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class ListedTeam(_Part):
    number: str
    pairs: tuple[int, ...]
    others: tuple[StoredPlayer, ...] = ()


class ListedMatch(_Part):
    """The fields of `Match`."""

    round: int
    home: str
    away: str
    boards: tuple[int, ...] = ()
    later_rounds: tuple[int, ...] = ()
    length: int = 0
    half: bool = False
    triangle: bool = False
    points: tuple[StoredFraction, StoredFraction] | None = None
    vps: tuple[StoredFraction, StoredFraction] | None = None


class ListedBye(_Part):
    round: int
    contestant: str
    score: StoredFraction | None = None


class MatchesImported(Fact):
    """A file's teams and matches, which take the place of those that a movement would give."""

    kind = "evening.matches"
    outdates = Outdates.RESULTS

    teams: tuple[ListedTeam, ...]
    matches: tuple[ListedMatch, ...]
    byes: tuple[ListedBye, ...]
    carry_overs: dict[str, StoredFraction]
