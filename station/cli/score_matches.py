"""``station score`` at teams and in a Swiss: its flags, and the matches and the ranking as text."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from station.bridge import Results, Team, describe, table_score
from station.cli.output import print_columns
from station.errors import InputError
from station.limits import MAX_MATCH_BOARDS
from station.scoring import VP_SCALES, BoardScoring, MatchScores, ScoredMatch, Scores, points_text
from station.scoring.match_wording import scoring_text
from station.scoring.matches.problems import about_match

if TYPE_CHECKING:
    from station.formats.session_files import FileSession


def _flag(help: str, metavar: str, **limits: Any) -> Any:
    return typer.Option(
        help=help, metavar=metavar, show_default=False, rich_help_panel="Teams and Swiss", **limits
    )


VpsFlag = Annotated[
    str | None,
    _flag(
        f"The scale of victory points: {', '.join(VP_SCALES)}, or the largest margin for 10, 11 ... 19, "
        "such as 0,2,4,7,10,13,17,21,26,32. By default, the file's.",
        "SCALE",
    ),
]
BoardScoringFlag = Annotated[BoardScoring | None, _flag("At teams: imps or point-a-board.", "CHOICE")]
MatchBoardsFlag = Annotated[
    int,
    _flag("The length of the matches that the file gives only as totals.", "N", min=0, max=MAX_MATCH_BOARDS),
]


@dataclass(frozen=True)
class MatchFlags:
    vps: str | None
    board_scoring: BoardScoring | None
    length: int
    split_ties: bool

    def laid_over(self, session: "FileSession") -> "FileSession":
        """Apply what was asked for. Raises `InputError` if the file cannot be scored so."""
        results, own = session.results, session.options.matches
        if not results.kind.has_matches and (self.vps or self.board_scoring or self.length):
            raise InputError(
                f"{session.name}: this is ordinary pairs, which has no matches. If it is not, "
                "add --event teams or --event swiss-pairs"
            )
        options = replace(
            own,
            vps=own.vps if self.vps is None else self.vps,
            board_scoring=self.board_scoring or own.board_scoring,
            split_ties=own.split_ties or (self.split_ties and results.kind.has_matches),
        )
        if results.matches and not results.lines and options.board_scoring is not own.board_scoring:
            raise InputError(
                f"{session.name}: it holds only totals, so its boards cannot be scored another way"
            )
        matches = (
            each if each.boards else replace(each, length=self.length or each.length)
            for each in results.matches
        )
        return replace(
            session,
            results=replace(results, matches=tuple(matches)),
            options=replace(session.options, matches=options),
        )


def print_matches(matches: MatchScores) -> None:
    listed, unit = matches.matches, matches.points_unit

    whole = all(
        side.vps is None or side.vps.denominator == 1 for each in listed for side in (each.home, each.away)
    )

    def both(*figures: object) -> str:
        return " - ".join(map(str, figures)) if any(figures) else ""

    columns = {
        "Round>": [str(each.match.round or "") for each in listed],
        "Home": [each.match.home.label for each in listed],
        "Away": [each.match.away.label for each in listed],
        "Boards>": [str(each.match.length or len(each.match.boards) or "") for each in listed],
        f"{unit[0].upper()}{unit[1:]}>": [
            both(points_text(each.points_home), points_text(each.points_away)) * each.has_points
            for each in listed
        ],
        "VPs>": [
            both(points_text(each.vps_home, trim=whole), points_text(each.vps_away, trim=whole))
            for each in listed
        ],
        "": ["" if each.complete else "unfinished" for each in listed],
    }
    print_columns("Matches", columns)
    for round, one, score in matches.ledger.byes:
        print(f"Round {round}: {one.label} has a bye, worth {points_text(score)} {matches.unit}.")


def print_scorecard(scored: ScoredMatch) -> None:
    """Print a teams match with its two tables side by side."""
    if not scored.boards:
        return
    columns = {"Board>": [str(board.board) for board in scored.boards]}
    for heading, lines in (
        (f"{scored.match.home.label} N-S", [board.home_ns for board in scored.boards]),
        (f"{scored.match.home.label} E-W", [board.home_ew for board in scored.boards]),
    ):
        columns[heading] = [describe(line.outcome) if line else "" for line in lines]
        sign = 1 if heading.endswith("N-S") else -1
        scores = (table_score(line.outcome) if line else None for line in lines)
        columns[f"{heading[-3:]} score>"] = [
            points_text(each and sign * each, signed=True) for each in scores
        ]
    columns["Won>"] = [points_text(board.home, signed=board.top is None) for board in scored.boards]
    print_columns(about_match(scored.match), columns)


def print_standings(results: Results, scores: Scores, matches: MatchScores) -> None:
    rows, unit = matches.ranking, matches.unit
    whole = all(row.total.denominator == 1 for row in rows)
    names = [
        (isinstance(row.contestant, Team) and row.contestant.name)
        or ", ".join(player.name for player in results.players_of(row.contestant) if player.name)
        for row in rows
    ]
    columns = {
        "Place>": [row.place_label for row in rows],
        "Team" if results.kind.has_teams else "Pair": [row.contestant.label for row in rows],
        "Names": names,
        "Played>": [str(row.played or "") for row in rows],
        "Won>": [points_text(row.wins + Fraction(row.draws, 2)) if row.played else "" for row in rows],
        "Carried>": [points_text(row.carry_over or None) for row in rows],
        "Fines>": [points_text(row.fines or None) for row in rows],
        f"{unit[0].upper()}{unit[1:]}>": [points_text(row.total, trim=whole) for row in rows],
        "Tie split by": [row.split_by for row in rows],
        "Masterpoints>": [points_text(scores.masterpoints_of(row.contestant)) for row in rows],
    }
    print_columns(": ".join(filter(None, (results.title, "Ranking"))), columns)
    print(f"Scored by {scoring_text(results.kind, scores.options)}.")
