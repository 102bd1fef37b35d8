"""The shape of a Swiss: chosen on starting it, and changed during play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from station.bridge import Pair, Side
from station.errors import ConflictError, InputError
from station.limits import MAX_BOX_BOARDS
from station.movement import Movement, name_boards
from station.movement.swiss import SwissLayout, copies_needed, first_draw, opening_movement, with_rounds
from station.store.fact import Fact
from station.store.swiss_facts import SwissRulesSet
from station.workflows.play.movement_facts import movement_facts
from station.workflows.play.swiss.event import swiss_of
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
    if choice.boards_per_match < 1:
        raise InputError("A match has at least one board.")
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
    if rounds < 1:
        raise InputError("A Swiss has at least one round.")
    if rounds * boards_per_match > MAX_BOX_BOARDS:
        raise InputError(
            f"{rounds} rounds of {boards_per_match} need {rounds * boards_per_match} boards, "
            f"and a session has at most {MAX_BOX_BOARDS}."
        )
    if copies is not None and not 1 <= copies <= MOST_PAIRS // 2:
        raise InputError(f"There can be 1 to {MOST_PAIRS // 2} copies of the boards.")


@session_action
def change_rules(
    club: Club, session: Session, rounds: int, copies: int, *, arrears: bool, triangles: bool
) -> Iterator[Fact]:
    """Change the number of rounds, or how those that are still to be drawn will be."""
    swiss = swiss_of(session)
    plan = swiss.schedule.plan
    _check_size(rounds, swiss.rules.boards_per_match, copies)
    if rounds < plan.drawn:
        raise ConflictError(f"Round {plan.drawn} has been released. Undo its draw, or drop it under Set-up.")
    if rounds == plan.drawn < plan.rounds and swiss.triangle_due(rounds + 1):
        raise ConflictError(f"The triangle needs round {rounds + 1} to finish its matches.")
    added = {board for round in range(plan.rounds + 1, rounds + 1) for board in swiss.layout.boards(round)}
    if spare := added.intersection(plan.boards):
        raise ConflictError(f"Another round would need {name_boards(spare)}, which a triangle has played.")
    changes = {"copies": copies, "arrears": arrears, "triangles": triangles and swiss.layout.teams}
    if (rules := swiss.rules.model_copy(update=changes)) != swiss.rules or rounds != plan.rounds:
        yield rules
        longer = with_rounds(plan, replace(swiss.layout, copies=copies), rounds)
        yield from movement_facts(session, "", longer, plan.drawn + 1, becomes={})
