"""Read one table's result from PBN: a row of a ``ScoreTable``, or a whole game."""

import re
from collections.abc import Mapping

from station.bridge import Player, Side
from station.errors import InputError
from station.formats.deals.pbn import NumberedGame
from station.formats.deals.pbn_syntax import Game
from station.formats.results.draft import Draft, DraftLine
from station.formats.results.names import player
from station.formats.results.outcomes import Cells
from station.formats.text import one_line
from station.formats.values import as_integer, as_side

Players = tuple[Player, ...]

_SEATS = {Side.NS: ("north", "south"), Side.EW: ("east", "west")}


def seated(game: Game, side: Side) -> Players:
    return tuple(filter(None, (player(game.value(seat)) for seat in _SEATS[side])))


def read_game(draft: Draft, found: NumberedGame, settled: Mapping[str, str]) -> None:
    """Take a game as a line. `settled` holds its pairs, and any other cell that its tags do not decide."""
    game = found.game
    row = {name: game.value(name) for name in game.tags} | dict(settled)
    score = " ".join(game.value("score").split()[:2])
    side = as_side(game.value("declarer").lstrip("^"))
    row["score_ew" if side is Side.EW and as_integer(score) else "score_ns"] = score
    row["result"] = _declarers_tricks(game.value("result"), side)
    read_row(draft, row, f"line {game.line}", found.number, (seated(game, Side.NS), seated(game, Side.EW)))


def _declarers_tricks(result: str, declarer: Side | None) -> str:
    """Return declarer's tricks from a result that may name a side, as in ``EW 4`` or ``NS 9 EW 4``."""
    match = re.match(r"\^?(NS|EW) ([0-9]{1,2})\b", result.upper())
    if not match or declarer is None:
        return result
    return match[2] if match[1] == declarer or int(match[2]) > 13 else str(13 - int(match[2]))


def read_row(
    draft: Draft, row: Mapping[str, str], line: str, board: int, players: tuple[Players, Players]
) -> None:
    def cell(name: str) -> str:
        return one_line(row.get(name, ""))

    place = f"{line}, board {board}"
    if "pairid_ns" not in row or "pairid_ew" not in row or (as_integer(cell("multiplicity")) or 1) > 1:
        raise InputError(f"{place}: the ScoreTable counts results without saying which pairs had them")
    scores = cell("score_ns"), cell("score_ew")
    if not any(scores) and cell("percentage_ns") and cell("percentage_ew") and not cell("contract")[1:]:
        scores = (f"{cell('percentage_ns').strip('^%')}%", f"{cell('percentage_ew').strip('^%')}%")
    cells = Cells(
        contract=cell("contract"),
        declarer=cell("declarer"),
        tricks=cell("result"),
        lead=cell("lead"),
        ns_score=scores[0],
        ew_score=scores[1],
        ns_award=row.get("award_ns", ""),
        ew_award=row.get("award_ew", ""),
    )
    ns, ew, section = cell("pairid_ns"), cell("pairid_ew"), cell("section")
    draft.add_row(
        DraftLine(
            place,
            board,
            ns,
            ew,
            cells,
            section,
            table=cell("table"),
            round=cell("round"),
            copy=cell("copy"),
            group=cell("group"),
            ns_players=players[0],
            ew_players=players[1],
        )
    )
