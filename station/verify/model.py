"""Models how likely a traveller line is, given the cards.

A line is four choices: declarer and strain, the level, the tricks, and the lead. Each is judged
for every recorded hand that might have made it, so that a turned board or a mistyped declarer is
only a matter of reading another column. Four more columns judge the line blind, as on a deal of
which nothing is known.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from station.bridge import SEATS, Deal, Outcome, Played
from station.verify import features
from station.verify.features import ROLES, STRAINS, Array, Terms

NEW_PARTNERS = np.array([(declarer ^ dummy) - 1 for declarer, dummy in ROLES])
"""For each role, which of the three ways of pairing four hands it belongs to."""

NATURAL_ROLE = np.array([ROLES.index((seat, (seat + 2) % 4)) for seat in range(4)])
"""The role of each seat's declarer when the cards lie as recorded."""


@dataclass(frozen=True, eq=False)
class Weights:
    """The fitted numbers, by part of the model and by name."""

    parts: Mapping[str, Mapping[str, Array]]

    @staticmethod
    def of(parts: Mapping[str, Mapping[str, Sequence[float]]]) -> Weights:
        return Weights({part: {name: np.array(row) for name, row in parts[part].items()} for part in parts})

    def total(self, part: str, terms: Terms) -> Array:
        weights = self.parts[part]
        return np.asarray(sum(weights[name][term.index] * term.value for name, term in terms.items()))

    def chances(self, part: str, terms: Terms, axis: int | tuple[int, ...] = -1) -> Array:
        """Return the probability of each option along an axis."""
        odds = np.exp(self.total(part, terms))
        return np.asarray(odds / odds.sum(axis, keepdims=True))

    def habit(self, name: str) -> Array:
        """Return a fitted figure on how tables resemble each other, or how they mistype."""
        return self.parts["habits"][name]


@dataclass(frozen=True, slots=True)
class _Rows:
    """Arrays that share their first axis."""

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True, slots=True)
class Entries(_Rows):
    """Traveller lines as numbers. What was not recorded is -1."""

    declarer: Array
    strain: Array
    level: Array
    doubled: Array
    tricks: Array
    lead: Array

    @staticmethod
    def of(outcomes: Sequence[Outcome]) -> Entries:
        return Entries(*np.array([_numbers(outcome) for outcome in outcomes], dtype=int).reshape(-1, 6).T)

    @property
    def judged(self) -> Array:
        """A mask of the lines that have a contract and a declarer, and so can be held against a deal."""
        return self.declarer >= 0


def _numbers(outcome: Outcome) -> tuple[int, ...]:
    if not isinstance(outcome, Played) or outcome.contract is None or outcome.declarer is None:
        return (-1,) * 6
    return (
        SEATS.index(outcome.declarer),
        STRAINS.index(outcome.contract.strain),
        outcome.contract.level,
        min(1, outcome.contract.doubling),
        -1 if outcome.tricks is None else outcome.tricks,
        -1 if outcome.lead is None else outcome.lead.index,
    )


def holdings(deals: Sequence[Deal]) -> Array:
    """Return an array by deal, hand and card, with 1 where the card is held."""
    holders = np.array([[SEATS.index(seat) for seat in deal.holders] for deal in deals]).reshape(-1, 1, 52)
    return np.asarray(holders == np.arange(4)[:, None], dtype=int)


@dataclass(frozen=True, slots=True)
class Fit(_Rows):
    """The likelihood of each line taken alone, without the rest of its traveller."""

    contract: Array
    """The likelihood of its declarer, contract and tricks: for the 12 roles, then blind for four seats."""
    lead: Array
    """The likelihood of its lead: from the four hands, then blind from four seats. 1 if there is none."""
    suit: Array
    """The same for the suit led, whatever the card."""
    held: Array
    """Whether those eight hands could have led it."""
    worth: Array
    """The tricks that each role can expect in the line's strain."""


class Model:
    """The model's predictions for a list of deals. Methods name a deal by its index in that list."""

    def __init__(self, deals: Sequence[Deal], weights: Weights) -> None:
        self.weights = weights
        self._holds = holdings(deals)
        self._points = features.side_points(self._holds)
        hands = features.hand_terms(self._holds)
        self._worth = weights.total("worth", hands)
        odds = np.exp(weights.total("contract", hands))
        rivals = NEW_PARTNERS[:, None] == NEW_PARTNERS
        self._choice = odds / (odds.sum(-1) @ rivals)[..., None]
        leads = features.lead_terms(self._holds[:, :, None], np.arange(5))
        blind = weights.chances("blind lead", features.blind_lead_terms(np.arange(5)), (-2, -1))
        # By deal, then the four hands and four blind seats, then strain, suit and rank.
        self._lead = weights.chances("lead", leads, (-2, -1))
        self._lead = np.concatenate([self._lead, np.broadcast_to(blind, self._lead.shape)], axis=1)

    def fit(self, entries: Entries, deals: Array) -> Fit:
        """Judge each line against its own deal."""
        deals, roles, lead = deals[:, None], np.arange(len(ROLES)), entries.lead[:, None]
        blind = np.repeat(self._blind_contract(entries), 4, axis=1)
        held = self._holds[deals, np.arange(4), lead]
        suit = self._lead[deals, np.arange(8), entries.strain[:, None], lead // 13].sum(-1)
        return Fit(
            contract=np.hstack([self._contract(entries, deals, roles), blind]),
            lead=self._led(entries, deals, np.arange(8)),
            suit=np.where(lead >= 0, suit, 1.0),
            held=np.hstack([held, np.ones_like(held)]) * (lead >= 0),
            worth=self._worth[deals, roles, entries.strain[:, None]],
        )

    def as_entered(self, entries: Entries, deals: Array) -> tuple[Array, Array]:
        """Return the likelihoods of each line's contract and of its lead, by line and deal."""
        deals, declarer = deals[None, :], entries.declarer[:, None]
        contract = self._contract(entries, deals, NATURAL_ROLE[declarer])
        return contract, self._led(entries, deals, (declarer + 1) % 4)

    def _contract(self, entries: Entries, deals: Array, roles: Array) -> Array:
        strain, level, doubled = entries.strain[:, None], entries.level[:, None], entries.doubled[:, None]
        worth = self._worth[deals, roles, strain]
        levels = self.weights.chances(
            "level", features.level_terms(strain, worth, self._points[deals, roles])
        )
        tricks = self.weights.chances("tricks", features.trick_terms(level, doubled, worth))
        return np.asarray(self._choice[deals, roles, strain] * _as_played(entries, levels, tricks))

    def _led(self, entries: Entries, deals: Array, hands: Array) -> Array:
        lead = entries.lead[:, None]
        return np.where(
            lead >= 0, self._lead[deals, hands, entries.strain[:, None], lead // 13, lead % 13], 1.0
        )

    def _blind_contract(self, entries: Entries) -> Array:
        strain, level, doubled = entries.strain[:, None], entries.level[:, None], entries.doubled[:, None]
        choice = self.weights.chances("blind strain", features.blind_strain_terms())[strain] / 4
        levels = self.weights.chances("blind level", features.blind_level_terms(strain))
        tricks = self.weights.chances("blind tricks", features.blind_trick_terms(level, doubled))
        return np.asarray(choice * _as_played(entries, levels, tricks))


def _as_played(entries: Entries, levels: Array, tricks: Array) -> Array:
    """Pick out each line's level and tricks from probabilities by line, column and option."""
    lines = np.arange(len(entries.level))
    level = levels[lines, :, entries.level - 1 + 7 * entries.doubled]
    return np.asarray(level * np.where(entries.tricks[:, None] >= 0, tricks[lines, :, entries.tricks], 1.0))
