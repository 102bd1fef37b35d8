"""What a correction or a ruling does to the ranking."""

from dataclasses import dataclass

from station.bridge import Contestant
from station.scoring.event import Scores
from station.scoring.matches.standings import MatchStanding
from station.scoring.ranking import Standing


@dataclass(frozen=True, slots=True)
class PlaceChange:
    pair: Contestant
    """At teams, the team."""
    before: Standing | MatchStanding | None
    """None if the pair had no score."""
    after: Standing | MatchStanding | None

    @property
    def moved(self) -> bool:
        """Whether the place changed, and not only the score. Entering or leaving a tie counts."""
        return not (self.before and self.after) or self.before.place_label != self.after.place_label

    @property
    def places_gained(self) -> int:
        """Places risen: negative for a fall, and 0 for a pair that enters or leaves the ranking."""
        return self.before.place - self.after.place if self.before and self.after else 0


def place_changes(before: Scores, after: Scores) -> tuple[PlaceChange, ...]:
    """List the pairs whose place or score differs, in the new order. Any that left the ranking come last."""
    old, new = _standings(before), _standings(after)
    changes = (PlaceChange(pair, old.get(pair), new.get(pair)) for pair in new | old)
    return tuple(
        change for change in changes if change.moved or _score(change.before) != _score(change.after)
    )


def _standings(scores: Scores) -> dict[Contestant, Standing | MatchStanding]:
    if scores.matches:
        return {standing.contestant: standing for standing in scores.matches.ranking}
    return {standing.pair: standing for standing in scores.ranking}


def _score(standing: Standing | MatchStanding | None) -> object:
    return (
        (standing.total, standing.percentage)
        if isinstance(standing, Standing)
        else standing and standing.total
    )
