"""The shape of a Swiss: chosen on starting it, and changed during play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from station.bridge import Pair, Side
from station.errors import ConflictError, InputError
from station.limits import MAX_BOX_BOARDS
from station.movement import Movement, name_boards
from station.movement.swiss import (
    SwissLayout,
    copies_needed,
    draws_in,
    first_draw,
    opening_movement,
    with_draw,
    with_rounds,
)
from station.store.fact import Fact
from station.store.swiss_facts import SwissRulesSet
from station.workflows.play.movement_facts import movement_facts
from station.workflows.play.swiss.event import Swiss, swiss_of
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session

MOST_PAIRS = 200
_FEWEST = 3


@dataclass(frozen=True)
class SwissChoice:
    teams: bool
    contestants: int
    rounds: int
    boards_per_match: int
    copies: int | None = None
    """None for as many as the boxes give, or as many as are needed if that is more."""
    arrears: bool = False
    triangles: bool = False


def opening(choice: SwissChoice, boxes: int = 0) -> tuple[Movement, SwissRulesSet]:
    """Make the movement with which a Swiss starts, and its rules. Round 1 is drawn by number."""
    noun, most = ("teams", MOST_PAIRS // 2) if choice.teams else ("pairs", MOST_PAIRS)
    if not _FEWEST <= choice.contestants <= most:
        raise InputError(f"A Swiss is for {_FEWEST} to {most} {noun}.")
    _check_size(choice.rounds, choice.boards_per_match, choice.copies)
    needed = copies_needed(choice.contestants, choice.boards_per_match, teams=choice.teams)
    rules = SwissRulesSet(
        boards_per_match=choice.boards_per_match,
        copies=choice.copies or max(needed, boxes),
        arrears=choice.arrears,
        triangles=choice.triangles and choice.teams,
    )
    sides = (Side.NS, Side.EW) if choice.teams else (None,)
    entrants = {str(n): tuple(Pair(str(n), side) for side in sides) for n in range(1, choice.contestants + 1)}
    draw = first_draw(list(entrants), teams=choice.teams, triangle=rules.triangles and choice.rounds > 1)
    return opening_movement(
        SwissLayout(entrants, rules.boards_per_match, rules.copies), choice.rounds, draw
    ), rules


def _check_size(rounds: int, boards_per_match: int, copies: int | None) -> None:
    if boards_per_match < 1:
        raise InputError("A match has at least one board.")
    if rounds < 1:
        raise InputError("A Swiss has at least one round.")
    if rounds * boards_per_match > MAX_BOX_BOARDS:
        raise InputError(
            f"{rounds} rounds of {boards_per_match} need {rounds * boards_per_match} boards, "
            f"and a session has at most {MAX_BOX_BOARDS}."
        )
    if copies is not None and not 1 <= copies <= MOST_PAIRS // 2:
        raise InputError(f"There can be 1 to {MOST_PAIRS // 2} copies of the boards.")


def is_unbegun(swiss: Swiss) -> bool:
    """Whether round 1 can still be laid out afresh."""
    return swiss.movement.drawn == 1 and not swiss.session.lines


def shortages(club: Club, swiss: Swiss, movement: Movement) -> list[str]:
    """Say what the session's boxes lack for the rounds of `movement` that have yet to begin."""
    boxes = [club.box(use.box) for use in swiss.session.boxes]
    if not boxes or not swiss.session.in_play:
        return []
    begun = {line.round for line in swiss.progress.lines}
    needed = {board for at in movement.seatings if at.round not in begun for board in at.boards}
    said = [
        f"{box.name} has no {name_boards(lacking)}, which the draw needs."
        for box in boxes
        if (lacking := needed.difference(box.trays))
    ]
    if is_unbegun(swiss) and len(boxes) < movement.copies:
        said.append(
            f"The draw needs {movement.copies} copies of the boards, and the session has {len(boxes)}. "
            "Choose more boxes under Set-up, or fewer copies here."
        )
    return said


@session_action
def change_rules(club: Club, session: Session, /, rounds: int, **changes: int | bool) -> Iterator[Fact]:
    """Change the number of rounds, and any fields of `SwissRulesSet`, for the rounds that are not yet drawn.

    Until there is a result, round 1 gets the new boards too.
    """
    swiss = swiss_of(session)
    plan, rules = swiss.schedule.plan, swiss.rules.model_copy(update=changes)
    if (rules, rounds) == (swiss.rules, plan.rounds):
        return
    _check_size(rounds, rules.boards_per_match, rules.copies)
    if rounds < plan.drawn:
        raise ConflictError(f"Round {plan.drawn} has been released. Undo its draw, or drop it under Set-up.")
    if rounds == plan.drawn < plan.rounds and swiss.triangle_due(rounds + 1):
        raise ConflictError(f"The triangle needs round {rounds + 1} to finish its matches.")
    layout = replace(swiss.layout, boards_per_match=rules.boards_per_match, copies=rules.copies)
    added = {board for round in range(plan.rounds + 1, rounds + 1) for board in layout.boards(round)}
    if is_unbegun(swiss):
        from_round, plan = 1, with_draw(plan, layout, 1, draws_in(plan, layout)[0], rounds)
    elif rules.boards_per_match != swiss.rules.boards_per_match:
        raise ConflictError("The length of a match cannot change once play is under way.")
    elif spare := added.intersection(plan.boards):
        raise ConflictError(f"Another round would need {name_boards(spare)}, which a triangle has played.")
    else:
        from_round, plan = plan.drawn + 1, with_rounds(plan, layout, rounds)
    yield rules
    yield from movement_facts(session, "", plan, from_round, becomes={})
