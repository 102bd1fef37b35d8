"""Choosing a movement: the station's suggestions, and the club's own from an EBUScore file."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count

from pydantic import TypeAdapter, ValidationError

from station.bridge import Pair, Side
from station.errors import ConflictError, InputError
from station.formats.ebuscore_movements import MovementLibrary, read_movements
from station.movement import Movement, Plan, adapt, build, suggest
from station.registry.trays import Box
from station.workflows.state.club import Club

_LIBRARY_NOTE = "movement-library"
_PLAN = TypeAdapter(Plan)


@dataclass(frozen=True)
class MovementOffer:
    """A movement on offer. Its `recipe` is text that `movement_from` builds it from again."""

    recipe: str
    name: str
    details: tuple[str, ...]
    lacking: tuple[int, ...] = ()
    """Boards that it needs and the box does not have."""
    too_few_copies: bool = False


def with_copies(club: Club, box_id: int) -> list[Box]:
    """A box, and after it those that are declared to hold the same deals."""
    box = club.box(box_id)
    original = box.copy_of or box.id
    return [box, *(b for b in club.boxes() if b.id != box.id and original in (b.id, b.copy_of))]


def suggestions(
    pairs: int, boards: int, boxes: Sequence[Box], one_winner: bool | None
) -> list[MovementOffer]:
    """The best first, of those that `boxes` allow if there are any.

    Raises `InputError` for a number of pairs or boards that is out of range.
    """
    trays, copies = (boxes[0].trays, len(boxes)) if boxes else (None, None)
    return [
        MovementOffer(
            recipe_of(found.plan),
            found.movement.name,
            (
                *_outline(found.movement),
                f"{found.sit_out}-board sit-out" if found.sit_out else "no sit-out",
                f"{found.sharing} tables share" if found.sharing else "no sharing",
                f"balance {found.balance:.0%}",
            ),
            found.lacking,
            bool(boxes) and found.copies > len(boxes),
        )
        for found in suggest(pairs, boards, available_boards=trays, copies=copies, one_winner=one_winner)
    ]


def own_movements(club: Club, pairs: int, boards: int, box: Box | None) -> list[MovementOffer]:
    """Those of the club's own movements that seat so many pairs, each at the length nearest to `boards`."""
    choices = []
    for entry in found.movements if (found := library(club)) else ():
        if entry.tables == (pairs + 1) // 2:
            per_round = max(1, round(boards / entry.rounds))
            try:
                movement = entry.movement(per_round)
            except InputError:
                continue  # At this length it needs more boards than any box has.
            lacking = tuple(board for board in movement.boards if box and board not in box.trays)
            choices.append(
                MovementOffer(f"own {entry.number} {per_round}", entry.name, _outline(movement), lacking)
            )
    return choices


def _outline(movement: Movement) -> tuple[str, ...]:
    played = movement.rounds * movement.boards_per_round
    of_all = f" of {len(movement.boards)}" if len(movement.boards) > played else ""
    return (
        f"{played}{of_all} boards",
        f"{movement.rounds} rounds of {movement.boards_per_round}",
        "two winners" if movement.two_winners else "one winner",
        *([f"{movement.copies} copies of the boards"] if movement.copies > 1 else []),
    )


def recipe_of(plan: Plan) -> str:
    return _PLAN.dump_json(plan).decode()


def movement_from(
    club: Club,
    recipe: str,
    *,
    pairs: int | None = None,
    missing: str = "",
    stationary: str = "",
    rounds: int | None = None,
    ew_from_one: bool = False,
) -> Movement:
    """Build a choice, with the director's missing pair, stationary pairs (``3, 7``) and rounds."""
    still = tuple(stationary.replace(",", " ").split())
    match recipe.split():
        case ["own", number, per_round] if (
            (number + per_round).isdecimal() and len(recipe) < 20 and (own := library(club))
        ):
            whole = own.numbered(int(number)).movement(int(per_round))
            if not missing and pairs and pairs < len(whole.pairs):
                missing = whole.pairs[-1].label
            return adapt(whole, rounds=rounds, stationary=still, missing=missing or None)
    try:
        plan = _PLAN.validate_json(recipe)
    except ValidationError:
        raise InputError("Choose a movement from the list.") from None
    plan = replace(plan, stationary=still, rounds=rounds or plan.rounds)
    whole = build(replace(plan, missing=None, ew_from_one=ew_from_one))
    if missing:
        return whole.without(whole.pair_named(missing))
    if plan.missing:  # The suggestion names its missing pair by the usual numbers.
        usual = build(replace(plan, missing=None))
        seat = usual.starting_seat(usual.pair_named(plan.missing))
        return whole.without(next(pair for pair in whole.pairs if whole.starting_seat(pair) == seat))
    return whole


def has_one_empty_seat(movement: Movement) -> bool:
    """Whether it has a half table, and so a place for a pair that comes late."""
    empty = [at.round for at in movement.seatings if len(at.pairs) == 1 and at.boards]
    return sorted(empty) == list(range(1, movement.rounds + 1))


def with_empty_seat_filled(movement: Movement, others: Iterable[Pair] = ()) -> tuple[Movement, Pair]:
    """Put a late pair in the phantom's place, under the first number that is free. Returns the pair too.

    `others` are pairs that have played and left. A newcomer with the same number would take their results.
    """
    if not has_one_empty_seat(movement):
        raise ConflictError("This movement has no half table. Change the movement to make room.")
    first = next(at for at in movement.seatings if len(at.pairs) == 1 and at.boards)
    side = (Side.EW if first.ns else Side.NS) if movement.two_winners else None
    numbers = [pair.number for pair in movement.pairs]
    from_one = len(set(numbers)) < len(numbers)
    everybody = [*movement.pairs, *(pair for pair in others if pair.section == first.pairs[0].section)]
    used = {pair.number for pair in everybody if pair.side is side or not from_one}
    newcomer = Pair(next(str(n) for n in count(1) if str(n) not in used), side, first.pairs[0].section)
    seatings = (
        replace(at, ns=at.ns or newcomer, ew=at.ew or newcomer) if len(at.pairs) == 1 and at.boards else at
        for at in movement.seatings
    )
    return replace(movement, seatings=tuple(seatings)), newcomer


def keep_library(club: Club, data: bytes, name: str) -> MovementLibrary:
    """Keep an EBUScore movement file, in place of any before. Raises `InputError` if none of it loads."""
    movements = read_movements(data, name)
    club.journal.keep_note(_LIBRARY_NOTE, f"{base64.b64encode(data).decode()} {name}")
    return movements


def library(club: Club) -> MovementLibrary | None:
    note = club.journal.note(_LIBRARY_NOTE)
    return _read_library(note) if note else None


@lru_cache(maxsize=1)
def _read_library(note: str) -> MovementLibrary:
    data, _, name = note.partition(" ")
    return read_movements(base64.b64decode(data), name)
