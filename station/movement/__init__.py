"""Who plays which boards where."""

from station.movement.balance import balance
from station.movement.model import Movement, Relay, Seating
from station.movement.pattern import Pattern, Slot
from station.movement.plan import MovementKind, Plan, adapt, build
from station.movement.suggest import MAX_PAIRS, MIN_PAIRS, Suggestion, suggest
from station.movement.wording import name_all, name_boards, name_pairs, spans

__all__ = [
    "MAX_PAIRS",
    "MIN_PAIRS",
    "Movement",
    "MovementKind",
    "Pattern",
    "Plan",
    "Relay",
    "Seating",
    "Slot",
    "Suggestion",
    "adapt",
    "balance",
    "build",
    "name_all",
    "name_boards",
    "name_pairs",
    "spans",
    "suggest",
]
