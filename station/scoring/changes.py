"""What a correction or a ruling does to the ranking."""

from dataclasses import dataclass

from station.bridge import Pair
from station.scoring.event import Scores
from station.scoring.ranking import Standing


@dataclass(frozen=True, slots=True)
class PlaceChange:
    pair: Pair
    before: Standing | None
    """None if the pair had no score."""
    after: Standing | None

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
    old = {standing.pair: standing for standing in before.ranking}
    new = {standing.pair: standing for standing in after.ranking}
    changes = (PlaceChange(pair, old.get(pair), new.get(pair)) for pair in new | old)
    return tuple(
        change for change in changes if change.moved or _score(change.before) != _score(change.after)
    )


def _score(standing: Standing | None) -> object:
    return standing and (standing.total, standing.percentage)
