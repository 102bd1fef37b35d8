"""Fit the verifier's weights to real travellers.

    python scripts/fit_weights.py ../shared/travellers/lines.tsv config/verify-weights.json

Every line teaches what players bid, make and lead. Only lines typed unchecked at the table teach
how entries go wrong. The fit is deterministic.
"""

import csv
import json
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from station.bridge import Card, Contract, Deal, Outcome, PassedOut, Played, Seat
from station.verify import features
from station.verify.features import Array, Term, Terms
from station.verify.model import NATURAL_ROLE, Entries, Weights, holdings

Part = dict[str, Array]

LINES_A_BOARD = 8
"""Lines of one board are much alike, so a long traveller counts as no more than this many."""
STEPS = 300


@dataclass(frozen=True)
class RealBoard:
    source: str
    typed_at_table: bool
    deal: Deal
    outcomes: list[Outcome]


def read_boards(path: Path) -> list[RealBoard]:
    boards: dict[tuple[str, str], RealBoard] = {}
    deal_of = cache(Deal.from_pbn)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            board = RealBoard(row["source"], row["entry"] == "table", deal_of(row["deal"]), [])
            boards.setdefault((row["source"], row["board_key"]), board).outcomes.append(_outcome(row))
    return list(boards.values())


def _outcome(row: dict[str, str]) -> Outcome:
    if not row["contract"][:1].isdigit():
        return PassedOut()
    return Played(
        int(row["score_ns"] or 0),
        Contract.parse(row["contract"]),
        Seat.parse(row["declarer"]),
        int(row["tricks"]),
        Card.parse(row["lead"]) if row["lead"] else None,
    )


class Sample:
    """The played lines of some boards, as arrays."""

    def __init__(self, boards: Sequence[RealBoard]) -> None:
        entries = Entries.of([outcome for board in boards for outcome in board.outcomes])
        deal = np.repeat(np.arange(len(boards)), [len(board.outcomes) for board in boards])
        self.entries, self.deal = entries[entries.judged], deal[entries.judged]
        self.holds = holdings([board.deal for board in boards])
        self.typed = np.array([board.typed_at_table for board in boards])[self.deal]
        self.role = NATURAL_ROLE[self.entries.declarer]
        self.leader = (self.entries.declarer + 1) % 4
        self.weight = np.minimum(1, LINES_A_BOARD / np.bincount(self.deal)[self.deal])

    def held_by(self, places_after_leader: int) -> Array:
        """Which leads lie in the hand that many places clockwise from the leader."""
        hand, lead = (self.leader + places_after_leader) % 4, self.entries.lead
        return np.asarray((lead >= 0) & (self.holds[self.deal, hand, lead] == 1))


def fit(boards: Sequence[RealBoard]) -> Weights:
    sample = Sample(boards)
    entries, weight = sample.entries, sample.weight
    hands = features.hand_terms(sample.holds)
    parts = {"worth": _fit_worth(sample, hands)}
    worth = Weights(parts).total("worth", hands)[sample.deal, sample.role, entries.strain]
    points = features.side_points(sample.holds)[sample.deal, sample.role]

    shape = (len(boards), len(features.ROLES), 5)
    natural = {name: _select(term, shape, np.s_[:, NATURAL_ROLE]) for name, term in hands.items()}
    contracts = _tally((len(boards), 4, 5), (sample.deal, entries.declarer, entries.strain), weight)
    parts["contract"] = _fit_choice(natural, contracts, ridge=6)
    parts["blind strain"] = _fit_choice(features.blind_strain_terms(), contracts.sum((0, 1))[None])

    lines = np.arange(len(weight))
    levels = _tally((len(lines), 14), (lines, entries.level - 1 + 7 * entries.doubled), weight)
    parts["level"] = _fit_choice(features.level_terms(entries.strain, worth, points), levels)
    parts["blind level"] = _fit_choice(features.blind_level_terms(entries.strain), levels)
    tricks = _tally((len(lines), 14), (lines, entries.tricks), weight)
    parts["tricks"] = _fit_choice(features.trick_terms(entries.level, entries.doubled, worth), tricks)
    parts["blind tricks"] = _fit_choice(features.blind_trick_terms(entries.level, entries.doubled), tricks)

    mistaken = _partner_entered(sample)
    parts["lead"], parts["blind lead"] = _fit_leads(sample, 1 - mistaken)
    parts["habits"] = _habits(sample, Weights(parts), natural, mistaken)
    return Weights(parts)


def _select(term: Term, shape: tuple[int, ...], where: tuple[slice | Array, ...]) -> Term:
    return Term(
        np.broadcast_to(term.index, shape)[where], term.size, np.broadcast_to(term.value, shape)[where]
    )


def _tally(shape: tuple[int, ...], where: tuple[Array, ...], weight: Array) -> Array:
    counts = np.zeros(shape)
    np.add.at(counts, where, weight)
    return counts


def _fit_worth(sample: Sample, hands: Terms) -> Part:
    """Ridge regression of the tricks won."""
    shape, where = (
        (len(sample.holds), len(features.ROLES), 5),
        (sample.deal, sample.role, sample.entries.strain),
    )
    chosen = [_select(term, shape, where) for term in hands.values()]
    design = np.hstack([np.eye(term.size)[term.index] * np.asarray(term.value)[:, None] for term in chosen])
    weighted, mean = design.T * sample.weight, sample.entries.tricks.mean()
    ridge = 30 * np.eye(design.shape[1])
    solution = np.linalg.solve(weighted @ design + ridge, weighted @ (sample.entries.tricks - mean))
    part = dict(zip(hands, np.split(solution, np.cumsum([term.size for term in chosen])[:-1]), strict=True))
    part["strain"] += mean
    return part


def _fit_choice(terms: Terms, counts: Array, *, ridge: float = 0.5, allowed: Array | float = 1.0) -> Part:
    """Fit a softmax by Adam. `counts` is by case, then by option along the other axes."""
    options = tuple(range(1, counts.ndim))
    cases = counts.sum(options, keepdims=True)
    indexes = {name: np.broadcast_to(term.index, counts.shape).ravel() for name, term in terms.items()}
    part, drift, spread = ({name: np.zeros(term.size) for name, term in terms.items()} for _ in range(3))
    for step in range(1, STEPS + 1):
        odds = np.exp(Weights({"": part}).total("", terms)) * np.broadcast_to(allowed, counts.shape)
        surprise = counts - cases * odds / odds.sum(options, keepdims=True)
        rate = 0.1 * (1 + math.cos(math.pi * step / STEPS))
        for name, term in terms.items():
            slope = (
                np.bincount(indexes[name], (surprise * term.value).ravel(), term.size) - ridge * part[name]
            )
            drift[name] += (slope - drift[name]) * max(0.1, 1 / step)
            spread[name] += (slope**2 - spread[name]) * max(0.05, 1 / step)
            part[name] += rate * drift[name] / (np.sqrt(spread[name]) + 1e-6)
    return part


def _partner_entered(sample: Sample) -> Array:
    """The chance, for each line, that dummy was entered as declarer.

    A mistyped card lies in any of the three other hands alike. What the leader's partner holds
    beyond that share are true leads, with the wrong declarer.
    """
    chance = np.zeros(len(sample.deal))
    honour = sample.entries.lead % 13 < 4
    for kind in (sample.typed & honour, sample.typed & ~honour):
        partner = sample.held_by(2) & kind
        by_accident = ((sample.held_by(1) | sample.held_by(3)) & kind).sum() / 2
        chance[partner] = max(0, 1 - by_accident / max(1, partner.sum()))
    return chance


def _fit_leads(sample: Sample, trust: Array) -> tuple[Part, Part]:
    entries = sample.entries
    led = (entries.lead >= 0) & (sample.typed | sample.held_by(0))
    # Leads vary far more than contracts do, and mistypings are independent, so typed lines count in full.
    weight = (trust * np.where(sample.typed, 1, sample.weight))[led]
    situations = np.stack([sample.deal, sample.leader, entries.strain, sample.typed], axis=1)[led]
    unique, case = np.unique(situations, axis=0, return_inverse=True)
    deal, leader, strain, typed = unique.T
    counts = _tally((len(unique), 4, 13), (case.ravel(), *divmod(entries.lead[led], 13)), weight)
    hand = sample.holds[deal, leader]
    # Where wrong leads cannot be entered, their absence says nothing about typing.
    allowed = (hand | typed[:, None]).reshape(counts.shape)
    return (
        _fit_choice(features.lead_terms(hand, strain), counts, allowed=allowed),
        _fit_choice(features.blind_lead_terms(strain), counts),
    )


def _habits(sample: Sample, weights: Weights, natural: Terms, mistaken: Array) -> Part:
    """How much two tables that play one board resemble each other, beyond what the cards foretell."""
    entries, deal = sample.entries, sample.deal
    travellers = np.split(np.arange(len(deal)), np.flatnonzero(np.diff(deal)) + 1)
    one, other = np.hstack([rows[np.array(np.triu_indices(len(rows), 1))] for rows in travellers])
    weight = sample.weight[one] * sample.weight[other]

    def mean(values: Array, among: Array) -> float:
        return float(np.average(values[among], weights=weight[among]))

    def same(values: Array) -> Array:
        return np.asarray(values[one] == values[other])

    def novelty(agreement: float, *by_chance: float) -> Array:
        """The weight, in lines, of the model against the lines so far: first seeing the cards, then blind."""
        return np.array([(1 - agreement) / (agreement - chance) for chance in by_chance])

    def differences(values: Array, size: int) -> Array:
        counts = np.bincount(np.abs(values[one] - values[other])[alike], weight[alike], size) + 0.5
        return np.asarray(counts / counts.sum() / np.where(np.arange(size) == 0, 1, 2))

    every, alike = weight > 0, same(entries.strain) & same(entries.declarer % 2)
    lines = np.arange(len(deal))
    choices = weights.chances("contract", natural, (1, 2))
    by_seat = choices[deal, entries.declarer, entries.strain]
    by_side = by_seat + choices[deal, entries.declarer - 2, entries.strain]
    blind = (weights.chances("blind strain", features.blind_strain_terms()) ** 2).sum() / 2

    led_right = sample.held_by(0)
    one_leader = led_right[one] & led_right[other] & same(entries.declarer) & same(entries.strain)
    one_suit = one_leader & same(entries.lead // 13)
    leads = weights.chances(
        "lead", features.lead_terms(sample.holds[deal, sample.leader], entries.strain), (1, 2)
    )
    by_suit = leads[lines, entries.lead // 13].sum(-1)
    by_card = leads[lines, entries.lead // 13, entries.lead % 13] / by_suit
    true_declarer = sample.typed & (entries.lead >= 0) & (mistaken == 0)
    return {
        "new contract": novelty(mean(alike, every), mean(by_side[one], every), blind),
        "new declarer": novelty(
            mean(same(entries.declarer), alike), mean((by_seat / by_side)[one], alike), 1 / 2
        ),
        "new suit": novelty(mean(one_suit, one_leader), mean(by_suit[one], one_leader), 1 / 4),
        "new card": novelty(mean(same(entries.lead), one_suit), mean(by_card[one], one_suit), 1 / 13),
        "same declarer": np.array([mean(same(entries.declarer), alike)]),
        "doubling apart": differences(entries.doubled, 2) * np.array([1, 2]),
        "levels apart": differences(entries.level, 7),
        "tricks apart": differences(entries.tricks, 14),
        "card held": np.array([led_right[true_declarer].mean()]),
        "partner entered": np.array([mistaken[sample.typed].mean()]),
    }


def as_json(weights: Weights, boards: Sequence[RealBoard]) -> str:
    """One row of weights to a line."""
    lines = sum(len(board.outcomes) for board in boards)
    about = f"Made by scripts/fit_weights.py from {lines} published traveller lines on {len(boards)} boards."
    parts = [
        f" {json.dumps(part)}: {{\n"
        + ",\n".join(
            f"  {json.dumps(name)}: {[float(f'{x:.3g}') for x in row]}" for name, row in rows.items()
        )
        + "\n }"
        for part, rows in weights.parts.items()
    ]
    return f'{{"about": {json.dumps(about)}, "weights": {{\n' + ",\n".join(parts) + "\n}}\n"


def main(arguments: Sequence[str]) -> None:
    if len(arguments) != 2:
        sys.exit(__doc__)
    boards = read_boards(Path(arguments[0]))
    Path(arguments[1]).write_text(as_json(fit(boards), boards), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
