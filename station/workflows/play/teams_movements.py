"""Choosing a teams movement: the station's suggestions, and the club's own from an EBUScore file."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from station.errors import InputError
from station.movement import Movement
from station.movement.teams import TeamsPlan, build_teams, with_rounds
from station.movement.teams_suggest import suggest_teams, teams_outline
from station.registry.trays import Box
from station.workflows.play.movements import MovementChoice, MovementOffer, library
from station.workflows.state.club import Club

_PLAN = TypeAdapter(TeamsPlan)


def teams_recipe(plan: TeamsPlan) -> str:
    return _PLAN.dump_json(plan).decode()


def teams_suggestions(teams: int, boards: int, boxes: Sequence[Box]) -> list[MovementOffer]:
    """Suggest movements, the best first. Raises `InputError` for a count that is out of range."""
    trays, copies = (boxes[0].trays, len(boxes)) if boxes else (None, None)
    found = suggest_teams(teams, boards, available_boards=trays, copies=copies)
    return [teams_offer(teams_recipe(each.plan), each.movement, boxes) for each in found]


def own_teams_movements(club: Club, teams: int, boards: int, boxes: Sequence[Box]) -> list[MovementOffer]:
    """List the club's own movements for so many teams, each at the length nearest to `boards`."""
    offers = []
    for entry in own.movements if (own := library(club, for_teams=True)) else ():
        if entry.for_teams and entry.pattern.first_ew == teams + 1:
            per_round = max(1, round(boards / entry.rounds))
            try:
                offers.append(
                    teams_offer(f"own {entry.number} {per_round}", entry.movement(per_round), boxes)
                )
            except InputError:
                continue  # At this length it needs more boards than any box has.
    return offers


def teams_offer(recipe: str, movement: Movement, boxes: Sequence[Box]) -> MovementOffer:
    lacking = tuple(board for board in movement.boards if boxes and board not in boxes[0].trays)
    too_few = bool(boxes) and movement.copies > len(boxes)
    return MovementOffer(recipe, movement.name, teams_outline(movement), lacking, too_few)


def teams_movement(club: Club, choice: MovementChoice) -> Movement:
    """Build a choice. Raises `InputError`."""
    match choice.recipe.split():
        case ["own", number, per_round] if (
            (number + per_round).isdecimal()
            and len(choice.recipe) < 20
            and (own := library(club, for_teams=True))
            and (entry := own.numbered(int(number))).for_teams
        ):
            pattern = with_rounds(entry.pattern, choice.rounds) if choice.rounds else entry.pattern
            return replace(entry, pattern=pattern).movement(int(per_round))
    try:
        plan = _PLAN.validate_json(choice.recipe)
    except ValidationError:
        raise InputError("Choose a teams movement from the list.") from None
    return build_teams(replace(plan, rounds=choice.rounds or plan.rounds))
