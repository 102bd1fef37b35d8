"""A seat for a late pair, found without changing anybody's number or boards.

In order of preference: the empty seat of a half table; the seat of a pair that has left; the seat opposite
whoever a rover has displaced, which makes an extra table; and last, a new rover.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count

from station.bridge import Pair, Side
from station.errors import ConflictError, InputError
from station.movement.model import Movement, Seating
from station.movement.pattern import Slot
from station.movement.rover import route
from station.movement.schedule import Schedule

_NewPair = Callable[[Side | None], Pair]
"""Numbers a newcomer in the given field."""


class Vacancy(Enum):
    HALF_TABLE = auto()
    PAIR_THAT_LEFT = auto()
    EXTRA_TABLE = auto()
    ROVER = auto()


@dataclass(frozen=True, slots=True)
class Arrival:
    pair: Pair
    vacancy: Vacancy
    plan: Movement
    """The schedule's plan with the pair in it."""


def seat_late_pair(schedule: Schedule, from_round: int, known: Collection[Pair] = ()) -> Arrival:
    """Seat a pair under the first free number. `known` are other pairs, whose numbers it must not take.

    Raises `InputError` or `ConflictError` if not even a rover can be fitted in.
    """
    plan = schedule.plan

    def new_pair(side: Side | None) -> Pair:
        return _next_pair(plan, [*schedule.movement.pairs, *known], side if plan.two_winners else None)

    arrival = (
        _at_the_half_table(plan, new_pair)
        or _in_place_of_a_leaver(schedule, from_round, new_pair)
        or _at_an_extra_table(plan, new_pair)
        or _as_a_rover(plan, from_round, new_pair)
    )
    if arrival.plan.faults():
        raise ConflictError(f"The {plan.name} has no room for another pair. Change the movement instead.")
    return arrival


def _next_pair(plan: Movement, others: Collection[Pair], side: Side | None) -> Pair:
    section = plan.pairs[0].section
    everybody = [pair for pair in (*plan.pairs, *others) if pair.section == section]
    used = {pair.number for pair in everybody if pair.side is side or not plan.ew_from_one}
    return Pair(next(str(number) for number in count(1) if str(number) not in used), side, section)


def _at_the_half_table(plan: Movement, new_pair: _NewPair) -> Arrival | None:
    halves = [at for at in plan.seatings if len(at.pairs) == 1 and at.boards]
    if not halves or len({at.round for at in halves}) < len(halves):
        return None  # With two empty seats in a round, it is not known which follows which.
    pair = new_pair(Side.EW if halves[0].ns else Side.NS)
    filled = {at: replace(at, ns=at.ns or pair, ew=at.ew or pair) for at in halves}
    return Arrival(pair, Vacancy.HALF_TABLE, _with_seatings(plan, filled))


def _in_place_of_a_leaver(schedule: Schedule, from_round: int, new_pair: _NewPair) -> Arrival | None:
    plan = schedule.plan
    gone = next((p for p, last in schedule.left.items() if last < from_round and plan.of_pair(p)), None)
    if gone is None:
        return None
    pair = new_pair(gone.side)
    return Arrival(pair, Vacancy.PAIR_THAT_LEFT, plan.with_pairs(lambda p: pair if p == gone else p))


def _at_an_extra_table(plan: Movement, new_pair: _NewPair) -> Arrival | None:
    """The displaced pair plays the boards that it would have lost, sharing them with the rover's table."""
    resting = [at for at in plan.seatings if len(at.pairs) == 1 and not at.boards]
    if [at.round for at in resting] != list(range(1, plan.rounds + 1)):
        return None
    pair, rover = new_pair(Side.EW), resting[0].pairs[0]
    filled = {}
    for at, host in zip(resting, plan.of_pair(rover), strict=False):
        seats = (at.pairs[0], pair) if host.ns == rover else (pair, at.pairs[0])
        filled[at] = Seating(at.round, at.table, *seats, host.boards, host.copy)
    name = f"{plan.name.removesuffix(' with a rover')} with an extra table"
    return Arrival(pair, Vacancy.EXTRA_TABLE, replace(_with_seatings(plan, filled), name=name))


def _as_a_rover(plan: Movement, from_round: int, new_pair: _NewPair) -> Arrival:
    pair, first = new_pair(Side.NS), max(2, from_round)
    still = plan.stationary_pairs
    # In a Mitchell it displaces pairs that stay still. Where those are too few, as in a Howell, anybody.
    try:
        taken = _displacements(plan, first, still if 3 * len(still) >= len(plan.pairs) else plan.pairs)
    except InputError:
        taken = _displacements(plan, first, plan.pairs)
    changed = {at: replace(at, ns=pair) if at.ns == out else replace(at, ew=pair) for at, out in taken}
    resting = [pair] * (first - 1) + [out for _, out in taken]
    extra = [Seating(round, plan.tables + 1, out, None, ()) for round, out in enumerate(resting, 1)]
    seatings = sorted((*_with_seatings(plan, changed).seatings, *extra), key=lambda at: (at.round, at.table))
    return Arrival(pair, Vacancy.ROVER, Movement(f"{plan.name} with a rover", tuple(seatings), plan.relays))


def _displacements(plan: Movement, first: int, among: Collection[Pair]) -> list[tuple[Seating, Pair]]:
    """Choose where a rover sits in each round from `first`, and in whose place. Raises `InputError`."""
    number = {each: index for index, each in enumerate(plan.pairs)}
    choices = [
        {
            Slot(number[displaced], number[opponent], at.boards[0]): (at, displaced)
            for at in plan.in_round(round)
            if at.is_played
            for displaced, opponent in (at.pairs, at.pairs[::-1])
            if displaced in among
        }
        for round in range(first, plan.rounds + 1)
    ]
    return [each[slot] for each, slot in zip(choices, route([tuple(c) for c in choices]), strict=True)]


def _with_seatings(plan: Movement, changed: dict[Seating, Seating]) -> Movement:
    return replace(plan, seatings=tuple(changed.get(at, at) for at in plan.seatings))
