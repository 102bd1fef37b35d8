"""A section's movement as the night changes it. Each change leaves the rounds before it as played."""

from __future__ import annotations

from dataclasses import dataclass, replace

from station.bridge import Pair
from station.movement.model import Movement


@dataclass(frozen=True, slots=True)
class Absence:
    """The rounds that a pair misses, both included."""

    pair: Pair
    first: int
    last: int | None = None
    """None for a pair that has left."""


@dataclass(frozen=True)
class Schedule:
    movement: Movement
    """Who really sits where in each round. It is what tables, travellers and checks go by."""
    plan: Movement
    """The movement that is now followed, from its first round and with nobody absent."""
    since: int = 1
    """The round from which the plan has been followed."""
    absences: tuple[Absence, ...] = ()
    former: tuple[Schedule, ...] = ()
    """How it stood before each change, oldest first."""

    @property
    def left(self) -> dict[Pair, int]:
        """Each pair that has left, with the last round that it played."""
        return {absence.pair: absence.first - 1 for absence in self.absences if absence.last is None}

    @property
    def present(self) -> list[Pair]:
        """The pairs that will play to the end."""
        left = self.left
        return [pair for pair in self.plan.pairs if pair not in left]

    def follows_plan_from(self, round: int) -> bool:
        """Whether the plan, less those who are absent, is how the room sits from this round on.

        It is before `since` too, if the plan has only gained late pairs.
        """
        return round >= self.since or self.with_plan(self.plan, round).movement == self.movement

    def with_departure(self, pair: Pair, after_round: int) -> Schedule:
        return replace(
            self,
            movement=self.movement.vacated(pair, after_round + 1),
            absences=(*self.absences, Absence(pair, after_round + 1)),
            former=(*self.former, self),
        )

    def with_arrival(self, pair: Pair, from_round: int) -> Schedule:
        """Note that a pair comes late, or comes back. It has no seat until a plan gives it one."""
        away = Absence(pair, self.left.get(pair, 0) + 1)
        others = (absence for absence in self.absences if absence != away)
        return replace(self, absences=(*others, replace(away, last=from_round - 1)))

    def with_plan(self, plan: Movement, from_round: int) -> Schedule:
        coming = plan
        for absence in self.absences:
            coming = coming.vacated(absence.pair, absence.first, absence.last)
        since = from_round if from_round <= plan.rounds else min(self.since, plan.rounds)
        movement = self.movement.continued_by(coming, from_round)
        return Schedule(movement, plan, since, self.absences, (*self.former, self))
