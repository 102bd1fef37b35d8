"""Simulated table results that suit a deal, from rules of thumb and without a solver."""

import random

from station.bridge import (
    DECK,
    SEATS,
    Board,
    Card,
    Contract,
    Deal,
    Doubling,
    Outcome,
    PassedOut,
    Played,
    Seat,
    Strain,
    Suit,
)

_MISTYPED_SMALL_CARDS = 0.08
_GAME_LEVEL = {Strain.NO_TRUMPS: 3, Strain.SPADES: 4, Strain.HEARTS: 4, Strain.DIAMONDS: 5, Strain.CLUBS: 5}
_APPEAL = {Strain.NO_TRUMPS: 0.9, Strain.SPADES: 0.7, Strain.HEARTS: 0.6}
"""In tricks: how much players prefer these strains to a minor."""


def play(board: Board, rng: random.Random) -> Outcome:
    """One table's result. Now and then a small card led is entered as another of its suit."""
    deal = board.deal
    if max(map(deal.points, SEATS)) < 12 and rng.random() < 0.6:
        return PassedOut()
    declarer, strain = max(
        ((seat, strain) for seat in SEATS for strain in Strain),
        key=lambda choice: _appeal(deal, *choice) + rng.gauss(0, 0.35),
    )
    worth = _worth(deal, declarer, strain)
    level = _level(strain, worth + rng.gauss(0, 0.6))
    tricks = min(13, max(0, round(worth + rng.gauss(0, 0.8))))
    doubled = tricks < level + 5 and rng.random() < 0.25
    contract = Contract(level, strain, Doubling.DOUBLED if doubled else Doubling.UNDOUBLED)
    lead = _as_typed(_lead(deal, declarer.lho, strain, rng), rng)
    return Played.scored(contract, declarer, tricks, board.markings.vulnerability, lead)


def _worth(deal: Deal, declarer: Seat, strain: Strain) -> float:
    """The tricks that the declaring side can expect."""
    side = (declarer, declarer.partner)
    surplus = sum(map(deal.points, side)) - 20
    if strain.trumps is None:
        return 6.6 + 0.45 * surplus
    fit = sum(len(deal.holding(seat, strain.trumps)) for seat in side)
    return 8.1 + 0.36 * surplus + 0.8 * (fit - 8)


def _appeal(deal: Deal, declarer: Seat, strain: Strain) -> float:
    """The stronger hand, or the one with longer trumps, tends to declare."""
    length = len(deal.holding(declarer, strain.trumps)) if strain.trumps else 4
    own_share = 0.05 * deal.points(declarer) + 0.2 * length
    return _worth(deal, declarer, strain) + _APPEAL.get(strain, 0) + own_share


def _level(strain: Strain, hoped_for: float) -> int:
    if hoped_for >= 12.2:
        return 6
    game = _GAME_LEVEL[strain]
    if hoped_for >= game + 5.4:
        return game
    return max(1, min(game - 1, round(hoped_for - 6.3)))


def _lead(deal: Deal, leader: Seat, strain: Strain, rng: random.Random) -> Card:
    """The top of a sequence or of a short suit, and otherwise a low card from length."""
    cards, weights = [], []
    for suit in Suit:
        held = [card for card in deal.hand(leader) if card.suit is suit]
        if not held:
            continue
        sequence = len(held) > 1 and held[0].points > 0 and held[1].index == held[0].index + 1
        cards.append(held[0] if sequence or len(held) < 3 else held[min(3, len(held) - 1)])
        if strain.trumps is None:
            weight = len(held) ** 3 / 20
        else:
            weight = 0.4 if suit is strain.trumps else 4 if len(held) == 1 else 1
        weights.append(weight * (4 if sequence else 1))
    return rng.choices(cards, weights)[0]


def _as_typed(lead: Card, rng: random.Random) -> Card:
    if lead.points or rng.random() >= _MISTYPED_SMALL_CARDS:
        return lead
    return rng.choice([card for card in DECK if card.suit is lead.suit and card.rank.isdigit()])
