"""Whether a set of deals is the one on which some results were played."""

from collections.abc import Iterable, Mapping

import numpy as np

from station.bridge import Board, Played, TravellerLine
from station.verify.model import Entries, Model, Weights

_ENOUGH_LINES = 40
_ODD_LINES = 0.1
"""The share of lines that fit no deal, being mistyped or played on a fouled board."""


def sample(lines: Iterable[TravellerLine]) -> tuple[TravellerLine, ...]:
    """Return the first lines that have a contract: as many as it takes to tell sets of deals apart."""
    telling = [line for line in lines if isinstance(line.outcome, Played) and line.outcome.declarer]
    return tuple(telling[:_ENOUGH_LINES])


def support(lines: Iterable[TravellerLine], boards: Mapping[int, Board], weights: Weights) -> float:
    """Return the log of how much likelier a `sample` of lines is on these deals than on unknown ones."""
    judged = [line for line in lines if line.board in boards]
    if not judged:
        return 0.0
    numbers = sorted({line.board for line in judged})
    model = Model([boards[number].deal for number in numbers], weights)
    entries = Entries.of([line.outcome for line in judged])
    own = np.array([numbers.index(line.board) for line in judged])
    contract, lead = model.as_entered(entries, np.arange(len(numbers)))
    blind = model.fit(entries, own)
    odds = (contract * lead)[np.arange(len(judged)), own] / (blind.contract[:, -1] * blind.lead[:, -1])
    return float(np.log((1 - _ODD_LINES) * odds + _ODD_LINES).sum())
