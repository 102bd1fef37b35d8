"""``station movement``: print a movement, suggest one, or take one from an EBUScore file."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from station.bridge import Pair
from station.cli.output import AsJson, print_json, print_table, warn
from station.errors import InputError
from station.formats.ebuscore_movements import MovementLibrary, load_movements
from station.movement import (
    Movement,
    MovementKind,
    Plan,
    Seating,
    Suggestion,
    adapt,
    balance,
    build,
    name_boards,
    spans,
    suggest,
)
from station.movement.teams import TeamsKind, TeamsPlan, build_teams, with_rounds
from station.movement.teams_suggest import TeamsSuggestion, suggest_teams, teams_outline
from station.registry.whereabouts import announcements, places_in

_KINDS = ", ".join([*MovementKind, *TeamsKind])
_USUAL_BOARDS = 24

Kind = Annotated[str, typer.Argument(metavar="KIND", help=f"One of {_KINDS}; or suggest; or file.")]
File = Annotated[Path | None, typer.Argument(help="After 'file': EBUScore's PSMovements or TSMovements.")]
Tables = Annotated[int | None, typer.Option(help="A half table counts, but a rover's does not.")]
PerRound = Annotated[int | None, typer.Option(help="The boards in each set.")]
Rounds = Annotated[int | None, typer.Option(help="Stop after this many rounds.")]
Winners = Annotated[
    bool | None,
    typer.Option(
        "--one-winner/--two-winners", help="One winner arrow-switches a Mitchell.", show_default=False
    ),
]
Missing = Annotated[str | None, typer.Option(metavar="PAIR", help="The absent pair of a half table.")]
Stationary = Annotated[list[str] | None, typer.Option(metavar="PAIR", help="A pair that must not move.")]
Switches = Annotated[list[int] | None, typer.Option(metavar="ROUND", help="Switch this round, not the last.")]
FromOne = Annotated[bool, typer.Option("--ew-from-one", help="Number the E-W pairs from 1.")]
FirstBoard = Annotated[int, typer.Option(help="The lowest board.")]
BoardSets = Annotated[int | None, typer.Option(help="For a web: the sets in play, if more than the rounds.")]
Copies = Annotated[int | None, typer.Option(help="For a web, teams or suggest: the copies to hand.")]
Pairs = Annotated[int | None, typer.Option(help="For suggest: how many pairs have come.")]
Teams = Annotated[int | None, typer.Option(help="For suggest or a teams movement: how many teams have come.")]
Boards = Annotated[int, typer.Option(help="For suggest: about how many boards to play.")]
Box = Annotated[int | None, typer.Option(min=1, max=999, help="For suggest: the highest board in the box.")]
Number = Annotated[int | None, typer.Option(help="For file: the movement to use. Without it, list them.")]


def movement(
    kind: Kind,
    file: File = None,
    *,
    tables: Tables = None,
    boards_per_round: PerRound = None,
    rounds: Rounds = None,
    one_winner: Winners = None,
    missing: Missing = None,
    stationary: Stationary = None,
    arrow_switch: Switches = None,
    ew_from_one: FromOne = False,
    first_board: FirstBoard = 1,
    board_sets: BoardSets = None,
    copies: Copies = None,
    pairs: Pairs = None,
    boards: Boards = _USUAL_BOARDS,
    box: Box = None,
    number: Number = None,
    as_json: AsJson = False,
    teams: Teams = None,
) -> None:
    """Show who plays which boards where, or suggest movements for a number of pairs or teams."""
    kind = kind.lower()
    if (kind == "file") != (file is not None):
        raise InputError("to use a club's own movements, give: station movement file PSMovements.txt")
    if kind == "suggest":
        in_box = range(1, box + 1) if box else None
        if teams is not None:
            _print_for_teams(suggest_teams(teams, boards, available_boards=in_box, copies=copies), as_json)
            return
        count = _required(pairs, "--pairs")
        found = suggest(count, boards, available_boards=in_box, copies=copies, one_winner=one_winner)
        _print_suggestions(found, as_json)
        return
    for_pairs = one_winner is not None or missing or stationary or arrow_switch or board_sets
    if kind in tuple(TeamsKind):
        count = _required(tables if teams is None else teams, "--teams")
        per_round = _required(boards_per_round, "--boards-per-round")
        _refuse_at_teams(bool(for_pairs))
        recipe = TeamsPlan(TeamsKind(kind), count, per_round, rounds, first_board, copies)
        _print_movement(build_teams(recipe), as_json, for_teams=True)
        return
    if file:
        library = load_movements(file)
        if number is None:
            _print_library(library, as_json)
            return
        if tables is not None or arrow_switch:
            raise InputError("a movement from a file has its own tables and arrow switches: leave them out")
        entry = library.numbered(number)
        if entry.for_teams:
            _refuse_at_teams(bool(for_pairs))
            entry = entry if rounds is None else replace(entry, pattern=with_rounds(entry.pattern, rounds))
            _print_movement(
                entry.movement(boards_per_round, first_board=first_board), as_json, for_teams=True
            )
            return
        chosen = entry.movement(boards_per_round, first_board=first_board)
        chosen = adapt(chosen, rounds=rounds, stationary=stationary or (), missing=missing)
    elif kind in tuple(MovementKind):
        plan = Plan(
            MovementKind(kind),
            _required(tables, "--tables"),
            _required(boards_per_round, "--boards-per-round"),
            rounds=rounds,
            one_winner=bool(one_winner),
            missing=missing,
            ew_from_one=ew_from_one,
            arrow_switches=tuple(arrow_switch) if arrow_switch else None,
            stationary=tuple(stationary or ()),
            first_board=first_board,
            board_sets=board_sets,
            copies=copies,
        )
        chosen = build(plan)
    else:
        raise InputError(f"{kind[:30]!r} is not a movement: choose {_KINDS}, suggest or file")
    if one_winner is chosen.two_winners:
        raise InputError(f"the {chosen.name} can only have {_winners(chosen)}")
    _print_movement(chosen, as_json)


def _required(value: int | None, option: str) -> int:
    if value is None:
        raise InputError(f"this needs {option}, with a number")
    return value


def _refuse_at_teams(for_pairs: bool) -> None:
    if for_pairs:
        raise InputError("a teams movement has no choice of winners, missing pair, stationary pair or switch")


def _winners(chosen: Movement) -> str:
    return "two winners" if chosen.two_winners else "one winner"


def _number(pair: Pair | None) -> str | None:
    return pair.number if pair else None


def _print_movement(chosen: Movement, as_json: bool, *, for_teams: bool = False) -> None:
    if as_json:
        seatings = [{**asdict(at), "ns": _number(at.ns), "ew": _number(at.ew)} for at in chosen.seatings]
        relays = [asdict(relay) for relay in chosen.relays]
        about = {"name": chosen.name, "two_winners": chosen.two_winners and not for_teams}
        print_json(about | {"seatings": seatings, "relays": relays} | ({"teams": True} if for_teams else {}))
        return
    if for_teams:
        print(f"{chosen.name}: {', '.join(teams_outline(chosen))}")
    else:
        print(
            f"{chosen.name}: {name_boards(chosen.boards)}, {_winners(chosen)}, balance {balance(chosen):.0%}"
        )
    print("Each entry is N-S v E-W, then the boards.")
    for first in range(1, chosen.rounds + 1, 4):  # Four rounds fit a narrow terminal.
        shown = range(first, min(first + 4, chosen.rounds + 1))
        rows = (
            (table, *(_cell(chosen, chosen.seating(round, table)) for round in shown))
            for table in range(1, chosen.tables + 1)
        )
        print_table("", ["Table>", *(f"Round {round}" for round in shown)], rows)
    if any(map(chosen.sharing_with, chosen.seatings)):
        print("* marks boards that are shared.")
    if chosen.copies > 1:
        print("A letter after the boards says which copy of them.")
    for (boards, copy), place in places_in(chosen, 1).items():
        if place.relay:
            print(f"Start with {name_boards(boards)}{_letter(chosen, copy)} on {place.label}.")
    for round in range(1, chosen.rounds):
        for call in announcements(chosen, round):
            print(f"After round {round}: {call}")


def _letter(chosen: Movement, copy: int) -> str:
    return chr(ord("a") + (copy - 1) % 26) if chosen.copies > 1 else ""


def _cell(chosen: Movement, seating: Seating | None) -> str:
    if seating is None or not seating.pairs:
        return ""
    if not seating.is_played:
        return f"{seating.pairs[0].number:>2} sits out"
    ns, ew = (pair.number for pair in seating.pairs)
    copy = _letter(chosen, seating.copy)
    return f"{ns:>2} v {ew:<2} {spans(seating.boards)}{copy}{'*' if chosen.sharing_with(seating) else ''}"


def _print_suggestions(suggestions: list[Suggestion], as_json: bool) -> None:
    if as_json:
        figures = (
            "description",
            "boards_played",
            "boards_in_play",
            "sit_out",
            "sharing",
            "balance",
            "copies",
            "lacking",
        )
        listed = [
            {"plan": asdict(each.plan), "command": _command(each.plan)}
            | {figure: getattr(each, figure) for figure in figures}
            for each in suggestions
        ]
        print_json({"suggestions": listed})
        return
    for rank, each in enumerate(suggestions, 1):
        print(f"{rank}. {each.description}, balance {each.balance:.0%}\n   {_command(each.plan)}")


def _print_for_teams(suggestions: list[TeamsSuggestion], as_json: bool) -> None:
    listed = [
        {
            "plan": asdict(each.plan),
            "command": f"station movement {each.plan.kind} --teams {each.plan.teams} "
            f"--boards-per-round {each.plan.boards_per_round} --rounds {each.plan.rounds}",
            "description": each.description,
            "lacking": each.lacking,
        }
        for each in suggestions
    ]
    if as_json:
        print_json({"suggestions": listed})
        return
    for rank, each in enumerate(listed, 1):
        print(f"{rank}. {each['description']}\n   {each['command']}")


def _command(plan: Plan) -> str:
    """Write the command that prints a suggested plan."""
    fields = ("tables", "boards_per_round", "rounds", "missing", "board_sets", "copies")
    options = [f"--{field.replace('_', '-')} {value}" for field in fields if (value := getattr(plan, field))]
    return " ".join(("station movement", plan.kind, *options, *["--one-winner"] * plan.one_winner))


def _print_library(library: MovementLibrary, as_json: bool) -> None:
    rows = [
        (entry.number, entry.name, entry.tables, entry.rounds, entry.boards_per_round)
        for entry in library.movements
    ]
    if as_json:
        keys = ("number", "name", "tables", "rounds", "boards_per_round")
        listed = [dict(zip(keys, row, strict=True)) for row in rows]
        print_json({"movements": listed, "faulty": [asdict(fault) for fault in library.faulty]})
        return
    print_table("", ["Number>", "Name", "Tables>", "Rounds>", "Boards a round>"], rows)
    for fault in library.faulty:
        warn(f"{library.name}: movement {fault.number}, {fault.name}, cannot be used: {fault.reason}")
