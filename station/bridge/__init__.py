"""The game itself, as values: cards, seats, deals, contracts and traveller lines."""

from station.bridge.cards import DECK, RANKS, Card, Suit
from station.bridge.contract import CONTRACTS, Contract, Doubling, Strain, possible_ns_scores
from station.bridge.deal import Board, Deal, Scan
from station.bridge.notation import describe, parse_outcome, result_text
from station.bridge.outcome import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    Assigned,
    Award,
    NotPlayed,
    Outcome,
    PassedOut,
    Played,
    table_score,
)
from station.bridge.pairs import Pair, Player
from station.bridge.results import Fine, Method, Remedy, Results, TravellerLine
from station.bridge.seats import SEATS, Markings, Seat, Side, Vulnerability
from station.bridge.teams import Bye, Contestant, EventKind, Match, Team

__all__ = [
    "AVERAGE",
    "AVERAGE_MINUS",
    "AVERAGE_PLUS",
    "CONTRACTS",
    "DECK",
    "RANKS",
    "SEATS",
    "Adjusted",
    "Artificial",
    "Assigned",
    "Award",
    "Board",
    "Bye",
    "Card",
    "Contestant",
    "Contract",
    "Deal",
    "Doubling",
    "EventKind",
    "Fine",
    "Markings",
    "Match",
    "Method",
    "NotPlayed",
    "Outcome",
    "Pair",
    "PassedOut",
    "Played",
    "Player",
    "Remedy",
    "Results",
    "Scan",
    "Seat",
    "Side",
    "Strain",
    "Suit",
    "Team",
    "TravellerLine",
    "Vulnerability",
    "describe",
    "parse_outcome",
    "possible_ns_scores",
    "result_text",
    "table_score",
]
