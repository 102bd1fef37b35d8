"""A half table added to a Mitchell without more boards: the extra pair displaces a different N-S each round.

The rover sits out round 1, so it can join a movement that has already begun. Its route must bring a new
table and a new set in every round, and new opponents too where the arithmetic allows. Going up two tables
a round does that for most odd sizes, and a short seeded search serves the rest.
"""

import random
from collections.abc import Sequence

from station.errors import InputError
from station.movement.pattern import Round, Slot

_EFFORT = 200_000
"""Roughly how many seats one stage of the search may look at."""


def with_rover(rounds: Sequence[Round]) -> list[Round]:
    """Add pair T + 1 as the rover, with an extra table for whoever sits out. E-W are renumbered to follow."""
    rover = len(rounds[0]) + 1
    taken_in = [None, *route(rounds[1:])]
    return [
        (
            *(slot._replace(ns=rover if slot == taken else slot.ns, ew=slot.ew + 1) for slot in slots),
            Slot(taken.ns if taken else rover, 0, 0),
        )
        for slots, taken in zip(rounds, taken_in, strict=True)
    ]


def route(rounds: Sequence[Round]) -> list[Slot]:
    """Choose the slot of each round whose `ns` the rover displaces. Raises `InputError` if none will do."""
    if not all(rounds):
        raise InputError("there is nobody for a rover to displace: change the movement instead")
    tables = len(rounds[0]) if rounds else 0
    regular = [slots[(2 * index + 1) % len(slots)] for index, slots in enumerate(rounds)]
    if all(len(set(column)) == len(rounds) for column in list(zip(*regular, strict=True))[:3]):
        return regular
    chance = random.Random(tables)
    for rematches in (0, 1, 2, len(rounds)):
        for _ in range(10 + _EFFORT // (tables * len(rounds) ** 2)):
            found = _try_route(rounds, rematches, chance)
            if found is not None:
                return found
    raise InputError(f"a rover cannot play {len(rounds) + 1} rounds at {tables} tables: play fewer rounds")


def _try_route(rounds: Sequence[Round], rematches: int, chance: random.Random) -> list[Slot] | None:
    """Fill the round with the fewest choices first, and give up at a dead end."""
    choices = {index: list(slots) for index, slots in enumerate(rounds)}
    chosen: dict[int, Slot] = {}
    met: set[int] = set()
    while choices:
        fresh = {index: [slot for slot in slots if slot.ew not in met] for index, slots in choices.items()}
        index = min(fresh, key=lambda index: len(fresh[index]))
        options = fresh[index] or choices[index]
        rematches -= not fresh[index]
        if not options or rematches < 0:
            return None
        taken = chosen[index] = options[int(chance.random() * len(options))]
        met.add(taken.ew)
        choices = {
            other: [slot for slot in slots if slot.ns != taken.ns and slot.board_set != taken.board_set]
            for other, slots in choices.items()
            if other != index
        }
    return [chosen[index] for index in range(len(rounds))]
