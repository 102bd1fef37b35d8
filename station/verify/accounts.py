"""The outcome of weighing rival accounts of a tray: its fouls, and how far each reaches.

An account says which of the tray's lines were played with the wrong cards, as a mask over the lines.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from station.bridge import Board, Deal
from station.verify.features import Array
from station.verify.scans import Verdict
from station.verify.trays import PlayedTray

_COVERED = 0.95
"""The share of belief that a range of rounds must hold."""
_SETTLED = 0.9
"""A line is beyond doubt once the chance that it is in the group, or out of it, reaches this."""


@dataclass(frozen=True, slots=True)
class Extent:
    """Which lines of a tray were played with the wrong cards."""

    affected: Array
    doubtful: Array
    """The lines on which the accounts disagree, affected or not."""
    from_round: int | None = None
    round_range: tuple[int, int] | None = None
    to_round: int | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Foul:
    """A tray that did not hold its recorded deal, for some lines or for all."""

    tray: PlayedTray
    cause: str
    """The part of its key that tells this foul from any other on the tray."""
    layout: int
    extent: Extent
    probability: float
    restored: bool
    after_ruling: bool = False
    """The director has ruled on this tray, and the affected lines are more of the same."""
    group: int | None = None
    """The scoring group that they should join, if there is one already."""
    verdict: Verdict | None = None
    """What a scan showed, if it is not the travellers alone that speak."""
    deal: Deal | None = None
    """The cards as they lay, where all are known."""
    source: Board | None = None
    """The board, tonight's or an earlier session's, whose deal the tray held."""
    evidence: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False)
class Assessment:
    """What the evidence says of one tray."""

    fouls: tuple[Foul, ...]
    layouts: Array
    """For each line, the layout that it was most likely played with."""
    doubt: Array
    """For each line, the chance that it was played with another."""

    @staticmethod
    def plain(layouts: Array) -> Assessment:
        """Make an assessment with no foul and no doubt."""
        return Assessment((), layouts, np.zeros(len(layouts)))


def shares(log_odds: Array) -> Array:
    """Turn log odds into probabilities that add up to 1."""
    odds = np.exp(log_odds - log_odds.max())
    return np.asarray(odds / odds.sum())


def extent_of(tray: PlayedTray, masks: Array, belief: Array) -> Extent:
    """Sum up accounts, each a mask over the lines, by the likeliest of them and the spread of the rest."""
    affected, chance = masks[belief.argmax()], belief @ masks / belief.sum()
    doubtful = np.where(affected, chance < _SETTLED, chance > 1 - _SETTLED)
    rounds, dated = tray.rounds, tray.rounds > 0
    if not (affected & dated).any():
        return Extent(affected, doubtful)
    first, last = int(rounds[affected & dated].min()), int(rounds[affected].max())
    unbroken = affected[(rounds > first) & (rounds < last)].all()
    if not unbroken and tray.rounds_derived:
        return Extent(affected, doubtful)  # The order of play that was worked out cannot be right.
    restored = unbroken and (rounds > last).any()
    return Extent(affected, doubtful, first, first_rounds(tray, masks, belief), last if restored else None)


def first_rounds(tray: PlayedTray, masks: Array, belief: Array) -> tuple[int, int] | None:
    """Return the range of first rounds that holds most of the belief, or None if no account has a round."""
    masks = masks & (tray.rounds > 0)
    some = masks.any(1)
    if not some.any():
        return None
    starts = np.where(masks[some], tray.rounds, tray.rounds.max()).min(1)
    rounds, place = np.unique(starts, return_inverse=True)
    mass = np.bincount(place, belief[some])
    order = np.argsort(-mass)
    needed = order[: np.searchsorted(mass[order].cumsum(), _COVERED * mass.sum()) + 1]
    kept = [*rounds[needed], starts[belief[some].argmax()]]
    return int(min(kept)), int(max(kept))


def spans(tray: PlayedTray, firsts: Array, lasts: Array) -> Array:
    """Return, for each first and last round, the mask of the lines played in that run."""
    return np.asarray((tray.rounds > 0) & (firsts[:, None] <= tray.rounds) & (tray.rounds <= lasts[:, None]))
