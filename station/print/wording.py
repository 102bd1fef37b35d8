"""What the sheets and the results page say, in one place so that they agree."""

from station.bridge import (
    Adjusted,
    Artificial,
    Award,
    Deal,
    Outcome,
    Pair,
    Played,
    Seat,
    Side,
    Suit,
    describe,
    table_score,
)
from station.scoring import points_text

DECLARERS = (Seat.NORTH, Seat.SOUTH, Seat.EAST, Seat.WEST)
"""The rows of a table of makeable contracts, with partners together."""


def phrases(*parts: object) -> str:
    """Join the parts that are not empty into one line."""
    return " · ".join(str(part) for part in parts if part)


def ranks(deal: Deal, seat: Seat, suit: Suit) -> list[str]:
    """Write a holding as players do, with a dash for a void."""
    return [rank.replace("T", "10") for rank in deal.holding(seat, suit)] or ["—"]


def pair_text(pair: Pair, under: Side | None) -> str:
    """Write a pair's label, leaving out a direction that the heading above it gives."""
    return Pair(pair.number, None, pair.section).label if pair.side is under else pair.label


def contract_text(outcome: Outcome, side: Side) -> str:
    """Write what was played or awarded.

    This side's award comes first, and assigned scores are signed from it.
    """
    if isinstance(outcome, Adjusted):
        own, other = (_award_text(outcome.award(each), side) for each in (side, side.other))
        same_score = outcome.ns == outcome.ew and not isinstance(outcome.ns, Artificial)
        return f"Ruled {own}" if same_score else f"{own} / {other}"
    if isinstance(outcome, Played) and None in (outcome.contract, outcome.declarer, outcome.tricks):
        return f"{outcome.contract.label} {outcome.declarer or ''}".strip() if outcome.contract else ""
    return describe(outcome)


def lead_text(outcome: Outcome) -> str:
    return outcome.lead.label if isinstance(outcome, Played) and outcome.lead else ""


def score_text(outcome: Outcome, side: Side) -> str:
    """Write a table score, signed from one side. Any other outcome gives an empty text."""
    ns_score = table_score(outcome)
    return "" if ns_score is None else _signed(ns_score, side)


def _signed(ns_score: int, side: Side) -> str:
    return points_text(ns_score if side is Side.NS else -ns_score, signed=True)


def _award_text(award: Award, side: Side) -> str:
    if isinstance(award, Artificial):
        return f"{points_text(award.percent)}%"
    if len(award.parts) == 1:
        return _signed(award.parts[0][1], side)
    return ", ".join(f"{points_text(100 * weight)}% {_signed(score, side)}" for weight, score in award.parts)
