"""Who plays which boards where."""

from station.movement.model import Movement, Relay, Seating
from station.movement.pattern import Pattern, Slot
from station.movement.plan import MovementKind, Plan, adapt, build
from station.movement.wording import name_all, name_boards, name_pairs, spans

__all__ = [
    "Movement",
    "MovementKind",
    "Pattern",
    "Plan",
    "Relay",
    "Seating",
    "Slot",
    "adapt",
    "build",
    "name_all",
    "name_boards",
    "name_pairs",
    "spans",
]
