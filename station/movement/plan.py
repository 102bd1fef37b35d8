"""A recipe for a movement, and how it is built."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from station.bridge import Pair
from station.errors import InputError
from station.limits import MAX_TABLES
from station.movement import howell, mitchell
from station.movement.model import Movement
from station.movement.pattern import Pattern, Round
from station.movement.rover import with_rover
from station.movement.wording import name_pairs

_USUAL_BOARDS = 27
"""The most that a club plays in a session, for recipes that leave the length open."""


class MovementKind(StrEnum):
    MITCHELL = "mitchell"
    RELAY = "relay"
    SKIP = "skip"
    WEB = "web"
    HESITATION = "hesitation"
    ROVER = "rover"
    HOWELL = "howell"
    THREE_QUARTER_HOWELL = "three-quarter-howell"

    @property
    def label(self) -> str:
        return {
            "mitchell": "Mitchell",
            "relay": "share and relay Mitchell",
            "howell": "Howell",
            "three-quarter-howell": "three-quarter Howell",
        }.get(self.value, f"{self.value} Mitchell")

    @property
    def always_one_winner(self) -> bool:
        return self in (MovementKind.HESITATION, MovementKind.HOWELL, MovementKind.THREE_QUARTER_HOWELL)


@dataclass(frozen=True, slots=True)
class Plan:
    """What a director chooses. Every field is plain JSON."""

    kind: MovementKind
    tables: int
    """A half table counts as a table, but a rover's does not."""
    boards_per_round: int
    rounds: int | None = None
    """None for the whole movement."""
    one_winner: bool = False
    """Howells and hesitation Mitchells have one winner regardless."""
    missing: str | None = None
    """The absent pair of a half table, such as ``7``, or ``7EW`` where both directions count from 1."""
    ew_from_one: bool = False
    """Number E-W from 1, and not from one more than the tables. It needs two winners."""
    arrow_switches: tuple[int, ...] | None = None
    """The rounds of a one-winner Mitchell that are switched. None for about an eighth of them, at the end."""
    stationary: tuple[str, ...] = ()
    """Pairs that must not move. Each takes the place of a pair that would have stayed put."""
    first_board: int = 1
    board_sets: int | None = None
    """For a web: how many sets are in play, if more than the rounds."""
    copies: int | None = None
    """For a web: the most copies of the boards to use. Tables share to make up for the rest."""


def build(plan: Plan) -> Movement:
    """Build the movement that a plan describes. Raises `InputError`, saying what would work instead."""
    kind = MovementKind(plan.kind)
    one_winner = plan.one_winner or kind.always_one_winner
    _check(plan, one_winner)
    name = f"{plan.tables}-table {kind.label}"
    rounds = _whole(kind, plan)
    if plan.rounds and plan.rounds > len(rounds):
        raise InputError(f"the {name} has at most {len(rounds)} rounds, not {plan.rounds}")
    played = plan.rounds or len(rounds)
    if one_winner:
        rounds = _arrow_switch(rounds, played, kind, plan)
    pattern = Pattern(name, tuple(rounds), None if one_winner else len(rounds[0]) + 1)
    movement = pattern.movement(
        plan.boards_per_round, first_board=plan.first_board, ew_from_one=plan.ew_from_one
    )
    return adapt(movement, rounds=played, stationary=plan.stationary, missing=plan.missing)


def adapt(
    movement: Movement,
    *,
    rounds: int | None = None,
    stationary: Sequence[str] = (),
    missing: str | None = None,
) -> Movement:
    """Fit any movement to the session, as the fields of `Plan` describe. Raises `InputError`."""
    if stationary:
        movement = keep_still(movement, [movement.pair_named(name) for name in stationary])
    if rounds is not None:
        movement = movement.shortened(rounds)
    return movement.without(movement.pair_named(missing)) if missing else movement


def _check(plan: Plan, one_winner: bool) -> None:
    if not 2 <= plan.tables <= MAX_TABLES:
        raise InputError(f"a movement has 2 to {MAX_TABLES} tables, not {plan.tables}")
    counts = {
        "boards a round": plan.boards_per_round,
        "rounds": plan.rounds,
        "board sets": plan.board_sets,
        "copies": plan.copies,
    }
    for what, count in counts.items():
        if count is not None and count < 1:
            raise InputError(f"the number of {what} must be at least 1, not {count}")
    if one_winner and plan.ew_from_one:
        raise InputError("with one winner every pair needs its own number, so E-W cannot count from 1")
    if plan.arrow_switches and not one_winner:
        raise InputError("arrow switches mix the two fields: ask for one winner as well")


def _whole(kind: MovementKind, plan: Plan) -> list[Round]:
    tables = plan.tables
    match kind:
        case MovementKind.MITCHELL:
            return mitchell.straight(tables, plan.rounds)
        case MovementKind.RELAY:
            return mitchell.share_and_relay(tables)
        case MovementKind.SKIP:
            return mitchell.skip(tables)
        case MovementKind.WEB:
            return mitchell.web(tables, plan.board_sets or _web_sets(plan), plan.copies)
        case MovementKind.HESITATION:
            return mitchell.hesitation(tables)
        case MovementKind.ROVER:
            if tables < 3:
                raise InputError("a rover needs at least 3 full tables: for 5 pairs, choose howell")
            base = mitchell.straight(tables, None) if tables % 2 else mitchell.skip(tables)
            return with_rover(base[: plan.rounds])
        case MovementKind.HOWELL:
            return howell.full(tables)
        case MovementKind.THREE_QUARTER_HOWELL:
            return howell.three_quarter(tables, plan.rounds, _USUAL_BOARDS // plan.boards_per_round)


def _web_sets(plan: Plan) -> int:
    if plan.rounds:
        return max(3, plan.rounds | 1 if plan.tables % 2 else plan.rounds)
    most = min(_USUAL_BOARDS // plan.boards_per_round, plan.tables - 1)
    return max(3, most if most % 2 else most - 1)


def _arrow_switch(rounds: list[Round], played: int, kind: MovementKind, plan: Plan) -> list[Round]:
    """Switch a Mitchell. With an eighth of the rounds switched, all pairs compete about equally."""
    if kind in (MovementKind.HOWELL, MovementKind.THREE_QUARTER_HOWELL):
        if plan.arrow_switches:
            raise InputError("a Howell has its own arrow switches: leave them out")
        return rounds
    switches: Sequence[int] | None = plan.arrow_switches
    if switches is None:
        switches = range(max(2, played - max(1, (played + 4) // 8) + 1), played + 1)
    for round in switches:
        if not 2 <= round <= played:
            raise InputError(f"round {round} cannot be arrow-switched: choose among rounds 2 to {played}")
    # The extra table of a rover and the last table of a hesitation have no stationary pair to switch.
    switched = plan.tables - (kind is MovementKind.HESITATION)
    return [
        (*(slot.switched() for slot in slots[:switched]), *slots[switched:]) if round in switches else slots
        for round, slots in enumerate(rounds, 1)
    ]


def keep_still(movement: Movement, pairs: Sequence[Pair]) -> Movement:
    """Swap these pairs into places that do not move. Raises `InputError` if there are too few."""
    wanted = [pair for pair in dict.fromkeys(pairs) if pair in movement.pairs]
    moving = [pair for pair in wanted if pair not in movement.stationary_pairs]
    places = [pair for pair in reversed(movement.stationary_pairs) if pair not in wanted]
    if len(moving) > len(places):
        raise InputError(
            f"the {movement.name} keeps only {len(movement.stationary_pairs)} of its pairs still, not "
            f"{len(wanted)}: a three-quarter Howell or a Mitchell keeps more"
        )
    if moving and movement.two_winners:
        raise InputError(
            f"with two winners E-W always move: seat {name_pairs(moving)} N-S, or have one winner"
        )
    swaps = dict(zip(moving, places, strict=False)) | dict(zip(places, moving, strict=False))
    return movement.with_pairs(lambda pair: swaps.get(pair, pair))
