"""What one side earns on one board, with the rule that gave it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction


class Rule(StrEnum):
    MATCHPOINTS = "matchpoints"
    NEUBERG = "neuberg"
    FACTORED = "factored"
    HAND_METHOD = "hand-method"
    SMALL_GROUP = "small-group"
    ONLY_RESULT = "only-result"
    BUTLER = "butler"
    CROSS_IMPS = "cross-imps"
    WEIGHTED = "weighted"
    AWARD = "award"
    SESSION_AVERAGE = "session-average"
    NOT_PLAYED = "not-played"
    SCORED_ELSEWHERE = "scored-elsewhere"

    @property
    def label(self) -> str:
        return "Cross-IMPs" if self is Rule.CROSS_IMPS else self.value.replace("-", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Mark:
    """Equal results on a board share one mark, which is what makes a large field quick to score."""

    points: Fraction
    rule: Rule
    explain: Callable[[], str] = field(compare=False, repr=False)
    """Writes out the working. It names no card."""
    datum: int | None = None
    """At Butler, signed from this side."""

    def noting(self, note: str) -> Mark:
        """Return this mark with a sentence added before its working."""
        return Mark(self.points, self.rule, lambda: f"{note} {self.explain()}", self.datum)
