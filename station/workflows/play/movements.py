"""Choosing a movement: the station's suggestions, and the club's own from an EBUScore file."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from pydantic import TypeAdapter, ValidationError

from station.bridge import Pair
from station.errors import InputError
from station.formats.ebuscore_movements import MovementLibrary, read_movements
from station.movement import Movement, MovementKind, Plan, adapt, build, suggest
from station.movement.plan import keep_still
from station.movement.schedule import Schedule
from station.registry.trays import Box
from station.workflows.play.movement_facts import new_numbers
from station.workflows.state.club import Club
from station.workflows.state.session import Session

CONTINUE = "continue"
"""The recipe for carrying on with the present movement, with late pairs added to it."""

_LIBRARY_NOTES = {False: "movement-library", True: "teams-movement-library"}
"""By whether it is for teams, since EBUScore has a file for each."""
_PLAN = TypeAdapter(Plan)


@dataclass(frozen=True)
class MovementOffer:
    """A movement on offer. Its `recipe` is text that `fitted` builds it from again."""

    recipe: str
    name: str
    details: tuple[str, ...]
    lacking: tuple[int, ...] = ()
    """Boards that it needs and the box does not have."""
    too_few_copies: bool = False
    met_again: int = 0
    """How often changing to it would bring a pair to a board that it has played."""
    usual: bool = False
    """The regular session has played it before."""


def with_copies(club: Club, box_id: int) -> list[Box]:
    """Return a box, followed by those that are declared to hold the same deals."""
    box = club.box(box_id)
    original = box.copy_of or box.id
    return [box, *(b for b in club.boxes(put_away=False) if b.id != box.id and original in (b.id, b.copy_of))]


def suggestions(
    pairs: int, boards: int, boxes: Sequence[Box], one_winner: bool | None
) -> list[MovementOffer]:
    """Suggest movements, the best first, preferring those that `boxes` allow.

    Raises `InputError` for a number of pairs or boards that is out of range.
    """
    trays, copies = (boxes[0].trays, len(boxes)) if boxes else (None, None)
    return [
        MovementOffer(
            recipe_of(found.plan),
            found.movement.name,
            (
                *outline(found.movement),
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
    """List the club's own movements for so many pairs, each at the length nearest to `boards`."""
    choices = []
    for entry in found.movements if (found := library(club)) else ():
        if entry.tables == (pairs + 1) // 2 and not entry.for_teams:
            per_round = max(1, round(boards / entry.rounds))
            try:
                movement = entry.movement(per_round)
            except InputError:
                continue  # At this length it needs more boards than any box has.
            lacking = tuple(board for board in movement.boards if box and board not in box.trays)
            choices.append(
                MovementOffer(f"own {entry.number} {per_round}", entry.name, outline(movement), lacking)
            )
    return choices


def outline(movement: Movement) -> tuple[str, ...]:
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


def custom_recipe(
    kind: MovementKind, tables: int, per_round: int, pairs: int | None, one_winner: bool
) -> str:
    """Describe a movement by its kind and size. With one pair too few for its tables, the last is missing."""
    missing = str(2 * tables) if pairs == 2 * tables - 1 else None
    return recipe_of(Plan(kind, tables, per_round, one_winner=one_winner, missing=missing))


@dataclass(frozen=True)
class MovementChoice:
    """A recipe, with the director's wishes."""

    recipe: str
    pairs: int | None = None
    missing: str = ""
    """The absent pair of a half table. Empty for the usual one."""
    stationary: str = ""
    """Such as ``3, 7``: by their present numbers, if the section has a movement."""
    rounds: int | None = None
    ew_from_one: bool = False


@dataclass(frozen=True)
class Fitted:
    """A choice as a section would play it."""

    movement: Movement
    still: list[Pair]
    """The pairs that must not move, by their new numbers."""
    becomes: dict[Pair, Pair]
    """The new number of each pair that the section has had."""


def fitted(club: Club, session: Session, section: str, choice: MovementChoice, from_round: int = 1) -> Fitted:
    """Build a choice round the pairs who are there: their empty seat, their numbers, and who cannot move."""
    schedule = session.schedules.get(section)
    whole, missing = _whole(club, choice, section)
    if choice.missing:
        missing = whole.pair_named(choice.missing)
    elif missing and schedule:
        numbers = new_numbers(session, section, whole)
        taken = {numbers[pair] for pair in schedule.present}
        empty = [pair for pair in whole.pairs if pair not in taken]
        missing = missing if missing in empty or not empty else empty[-1]
    reseat = schedule is not None and (from_round > 1 or whole.name != schedule.plan.name)

    def renumbered() -> dict[Pair, Pair]:
        return new_numbers(session, section, whole.without(missing) if missing else whole, reseat=reseat)

    becomes = renumbered()
    if schedule and (kept := _numbers_kept(schedule, whole, becomes)):
        whole = whole.with_pairs(lambda pair: kept.get(pair, pair))
        becomes = renumbered()
    named = choice.stationary.replace(",", " ").split()
    still = [becomes[schedule.plan.pair_named(n)] if schedule else whole.pair_named(n) for n in named]
    movement = keep_still(whole, still) if still else whole
    return Fitted(
        movement.without(missing) if missing else movement,
        [p for p in still if p in movement.pairs and p != missing],
        becomes,
    )


def _numbers_kept(schedule: Schedule, whole: Movement, becomes: dict[Pair, Pair]) -> dict[Pair, Pair]:
    """Let a late pair keep its number where the movement would give it that of a pair that has left."""
    gone, used = {pair.number for pair in schedule.left}, {pair.number for pair in whole.pairs}
    return {
        becomes[pair]: replace(becomes[pair], number=pair.number)
        for pair in schedule.present
        if becomes[pair].number in gone and pair.number not in used
    }


def _whole(club: Club, choice: MovementChoice, section: str) -> tuple[Movement, Pair | None]:
    """Build a recipe with every seat taken, and name the pair that is missing if it has a half table."""
    match choice.recipe.split():
        case ["own", number, per_round] if (
            (number + per_round).isdecimal() and len(choice.recipe) < 20 and (own := library(club))
        ):
            whole = adapt(own.numbered(int(number)).movement(int(per_round)), rounds=choice.rounds)
            whole = whole.in_section(section)
            return whole, whole.pairs[-1] if choice.pairs and choice.pairs < len(whole.pairs) else None
    try:
        plan = _PLAN.validate_json(choice.recipe)
    except ValidationError:
        raise InputError("Choose a movement from the list.") from None
    full = replace(plan, missing=None, rounds=choice.rounds or plan.rounds)
    usual = build(full)
    whole = build(replace(full, ew_from_one=True)) if choice.ew_from_one and usual.two_winners else usual
    whole = whole.in_section(section)
    # The recipe names its missing pair by the usual numbers.
    seat = usual.starting_seat(usual.pair_named(plan.missing)) if plan.missing else None
    return whole, next((pair for pair in whole.pairs if whole.starting_seat(pair) == seat), None)


def first_movement(club: Club, choice: MovementChoice) -> Fitted:
    """Build a choice for a session that has not begun."""
    return fitted(club, Session(0, []), "", choice)


def keep_library(club: Club, data: bytes, name: str) -> MovementLibrary:
    """Keep an EBUScore movement file, in place of any of its kind. Raises `InputError` if none loads."""
    movements = read_movements(data, name)
    for for_teams in {entry.for_teams for entry in movements.movements}:
        club.journal.keep_note(_LIBRARY_NOTES[for_teams], f"{base64.b64encode(data).decode()} {name}")
    return movements


def library(club: Club, *, for_teams: bool = False) -> MovementLibrary | None:
    note = club.journal.note(_LIBRARY_NOTES[for_teams])
    return _read_library(note) if note else None


@lru_cache(maxsize=2)
def _read_library(note: str) -> MovementLibrary:
    data, _, name = note.partition(" ")
    return read_movements(base64.b64decode(data), name)
