"""Weighs the lines of one tray together.

Tables that hold the same cards tend to do the same thing, so eight lines in one odd contract are
one surprise and not eight. Each line is therefore predicted from a blend of the model and the
other lines, matched by the hand that declared and not by the seat. That is also how a turn shows
without leads: the same contract goes on being played, from another seat.

Every line may also have the wrong declarer entered, or belong to another board altogether. This
limits what any single line can prove.
"""

import numpy as np

from station.bridge import SEATS
from station.verify.features import ROLES, Array
from station.verify.layouts import LAYOUTS
from station.verify.model import NEW_PARTNERS, Entries, Fit, Weights

UNKNOWN = len(LAYOUTS)
"""Stands for another deal. Other layouts are numbered by their place in `LAYOUTS`, where 0 is the record."""

OPPONENT_ENTERED = 0.002
"""How often a given defender is entered as declarer."""
STRAY_LINE = 0.002
"""How often a line has nothing to do with its board."""

_OTHER_STRAIN = 0.35
"""The weight of a line in another strain, against 1 for the same, in predicting declarer and lead."""
_MOST_WITNESSES = 64
"""A line is compared with no more lines than this, which bounds the work on a huge traveller."""

_SEAT = np.arange(4)
_HANDS = np.array([[SEATS.index(layout.hand_in(seat)) for seat in SEATS] for layout in LAYOUTS])

# By layout and declarer's seat: the column of `Fit.contract`, and that of `Fit.lead`.
ROLE = np.array([*([ROLES.index((row[s], row[s - 2])) for s in range(4)] for row in _HANDS), 12 + _SEAT])
LEADER = np.roll(np.vstack([_HANDS, 4 + _SEAT]), -1, axis=1)

_FAMILY = np.concatenate([NEW_PARTNERS, [3] * 4])
_SAME_PARTNERS = (_FAMILY[:, None] == _FAMILY).astype(float)
_DUMMY_ROLE = np.array([*(ROLES.index(role[::-1]) for role in ROLES), 14, 15, 12, 13])


class Evidence:
    """The likelihoods of one tray's lines, in the order given. A line without a contract favours nothing."""

    def __init__(self, entries: Entries, fit: Fit, weights: Weights) -> None:
        self.entries, self.fit, self._weights = entries, fit, weights
        partner = weights.habit("partner entered")[0]
        slips = np.array([1 - partner, OPPONENT_ENTERED, partner, OPPONENT_ENTERED])
        self.seat_prior: Array = slips[(_SEAT - entries.declarer[:, None]) % 4]
        """The chance that each seat declared, going only by what was entered."""
        self.blind: Array = fit.contract[:, -1] * fit.lead[:, -1]
        """The chance of each line on an unknown deal."""

        by_seat = self.seat_prior[:, None] * fit.contract[:, ROLE] * fit.lead[:, LEADER]
        total = by_seat.sum(-1) + STRAY_LINE * self.blind[:, None]
        self._declared = by_seat / total[..., None] * entries.judged[:, None, None]
        self.alone: Array = np.log(total / self.blind[:, None]) * entries.judged[:, None]
        """By line and layout, the log odds for that layout against an unknown deal, from the line alone."""

        self._witnesses = np.flatnonzero(entries.judged)[:_MOST_WITNESSES]
        self._alike = self._likeness(entries)
        self._same_strain = np.where(
            entries.strain[:, None] == entries.strain[self._witnesses], 1, _OTHER_STRAIN
        )

    def weigh(self, layouts: Array) -> Array:
        """Return the traveller's log-likelihood under each account, which is a row of layouts by line."""
        earlier = self._witnesses < np.arange(layouts.shape[1])[:, None]
        chance = (self.seat_prior * self._predict(layouts, earlier)).sum(-1) + STRAY_LINE * self.blind
        return np.asarray(np.log(chance) @ self.entries.judged)

    def by_declarer(self, layouts: Array) -> Array:
        """Return, by line and seat, the line's likelihood had that seat declared, given the other lines."""
        others = self._witnesses != np.arange(len(layouts))[:, None]
        return np.asarray(self._predict(layouts[None], others)[0])

    def welcome(self, visitor: Entries, foretold: float, layouts: Array) -> float:
        """Return the likelihood here of another board's line. `foretold` is the model's figure alone."""
        roles = self._spread(layouts[None], ROLE, 16)[0]
        role = ROLE[0, visitor.declarer[0]]
        novelty, same = self._weights.habit("new contract")[0], self._weights.habit("same declarer")[0]
        copies = self._likeness(visitor)[0] @ (
            same * roles[:, role] + (1 - same) * roles[:, _DUMMY_ROLE[role]]
        )
        return float((novelty * foretold + copies) / (novelty + roles.sum(0) @ _SAME_PARTNERS[role]))

    def _predict(self, layouts: Array, heeded: Array) -> Array:
        """Return likelihoods by account, line and seat. `heeded` masks the witnesses of each line."""
        contract = np.take_along_axis(self._contracts(layouts, heeded), ROLE[layouts], -1)
        return np.asarray(contract * np.take_along_axis(self._leads(layouts, heeded), LEADER[layouts], -1))

    def _contracts(self, layouts: Array, heeded: Array) -> Array:
        """Return the contract's likelihood by account, line and role: the side, then the partner."""
        declarers = self._spread(layouts, ROLE, 16)
        sides = declarers + declarers[..., _DUMMY_ROLE]
        foretold = self.fit.contract + self.fit.contract[:, _DUMMY_ROLE]
        seen = heeded @ declarers @ _SAME_PARTNERS
        contract = self._blend("new contract", foretold, (self._alike * heeded) @ sides, seen)
        peers = self._same_strain * heeded
        seat = self._blend("new declarer", self.fit.contract / foretold, peers @ declarers, peers @ sides)
        return np.asarray(contract * seat)

    def _leads(self, layouts: Array, heeded: Array) -> Array:
        """Return the lead's likelihood by account, line and leader: the suit, then the card."""
        fit, led, witnessed = self.fit, self.entries.lead[:, None], self.entries.lead[self._witnesses]
        leaders = self._spread(layouts, LEADER, 8)
        heeded = heeded & (led >= 0) & (witnessed >= 0)
        peers, same_suit = self._same_strain * heeded, heeded & (led // 13 == witnessed // 13)
        suit = self._blend("new suit", fit.suit, (peers * same_suit) @ leaders, peers @ leaders)

        # Only cards that are held are copied: the same slip made twice is still two slips.
        leaders = leaders * fit.held[self._witnesses]
        copies = (heeded & (led == witnessed)) @ leaders * self._weights.habit("card held")
        card = self._blend("new card", fit.lead / fit.suit, copies, same_suit @ leaders)
        return np.asarray(suit * np.where(fit.held, card, fit.lead / fit.suit))

    def _blend(self, habit: str, foretold: Array, agreeing: Array, seen: Array) -> Array:
        """Average the model's prediction, counted as a fitted number of lines, with the lines seen."""
        novelty = np.repeat(self._weights.habit(habit), (foretold.shape[-1] - 4, 4))
        return np.asarray((novelty * foretold + agreeing) / (novelty + seen))

    def _spread(self, layouts: Array, columns: Array, width: int) -> Array:
        """Return, by account, witness and column, the chance that the column's hand declared or led."""
        layouts = layouts[:, self._witnesses]
        spread = np.zeros((*layouts.shape, width))
        np.put_along_axis(spread, columns[layouts], self._declared[self._witnesses, layouts], -1)
        return spread

    def _likeness(self, lines: Entries) -> Array:
        """Return, by line and witness, the likelihood of the line's result if it copies the witness's."""
        habit, witnesses = self._weights.habit, self.entries[self._witnesses]

        def apart(name: str, own: Array, theirs: Array) -> Array:
            return np.asarray(habit(name).take(np.abs(own[:, None] - theirs), mode="clip"))

        tricks_seen = np.where(witnesses.tricks >= 0, witnesses.tricks, witnesses.level + 6)
        return np.asarray(
            (lines.strain[:, None] == witnesses.strain)
            * apart("levels apart", lines.level, witnesses.level)
            * apart("doubling apart", lines.doubled, witnesses.doubled)
            * np.where(lines.tricks[:, None] >= 0, apart("tricks apart", lines.tricks, tricks_seen), 1)
        )
