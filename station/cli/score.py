"""``station score``: recompute the points and the ranking of a results file, or of several."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from station import scoring
from station.bridge import EventKind, Method, Results, Side, describe, table_score
from station.bridge.conditions import StrataBasis
from station.cli import score_matches
from station.cli import score_sessions as series
from station.cli.output import AsJson, print_columns, print_json, print_table, warn
from station.cli.sheet_options import Event
from station.errors import InputError
from station.masterpoint_scales import masterpoint_scale
from station.scoring import (
    OPTION_WORDING,
    AwardImps,
    CrossImps,
    Datum,
    DatumRounding,
    Scale,
    ScoredLine,
    Scores,
    ScoringOptions,
    ShortBoards,
    SitOuts,
    SmallGroups,
    percentage_text,
    points_text,
)
from station.scoring.matches_json import matches_json, number
from station.scoring.ranking_json import pairs_json, ranking_json

if TYPE_CHECKING:
    from station.formats.session_files import FileSession, SessionsFile


class Preset(StrEnum):
    DEFAULT = "default"
    EBU = "ebu"
    ACBL = "acbl"


def _flag(name: str) -> Any:
    wording = OPTION_WORDING[name]
    choices = f": {', '.join(wording.choices)}" if wording.choices else ""
    return typer.Option(
        help=f"{wording.label}{choices}.",
        metavar="CHOICE" if choices else None,
        show_default=False,
        rich_help_panel="Scoring options, which override the preset",
    )


def score(
    context: typer.Context,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="RESULTS...",
            help="A USEBIO, PBN, .bws, CSV or .xlsx file. Several are the sessions of one competition.",
        ),
    ],
    method: Annotated[
        Method | None,
        typer.Option(help="matchpoints, butler or cross-imps. By default, the file's.", metavar="CHOICE"),
    ] = None,
    preset: Annotated[Preset | None, typer.Option(help="Whose regulations to start from.")] = None,
    masterpoints: Annotated[
        str | None, typer.Option(help="Award masterpoints on a scale, such as ebu-club.", metavar="SCALE")
    ] = None,
    travellers: Annotated[
        bool, typer.Option("--travellers", help="Print every board's traveller too.")
    ] = False,
    board: Annotated[int | None, typer.Option(help="Print only this board's traveller.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the working behind each figure.")] = False,
    as_json: AsJson = False,
    columns: Annotated[
        str,
        typer.Option(
            help="What each column of a sheet holds, such as board,ns,ew,,contract,declarer,tricks,score.",
            metavar="ROLES",
        ),
    ] = "",
    alphabet: Annotated[
        str, typer.Option(help="The code page of text that is not Unicode, such as cp1250.", metavar="NAME")
    ] = "",
    scale: Annotated[Scale | None, _flag("scale")] = None,
    short_boards: Annotated[ShortBoards | None, _flag("short_boards")] = None,
    small_groups: Annotated[SmallGroups | None, _flag("small_groups")] = None,
    session_average: Annotated[bool | None, _flag("session_average")] = None,
    award_imps: Annotated[AwardImps | None, _flag("award_imps")] = None,
    butler_datum: Annotated[Datum | None, _flag("butler_datum")] = None,
    butler_drop: Annotated[int | None, _flag("butler_drop")] = None,
    butler_rounding: Annotated[DatumRounding | None, _flag("butler_rounding")] = None,
    cross_imps: Annotated[CrossImps | None, _flag("cross_imps")] = None,
    sit_outs: Annotated[SitOuts | None, _flag("sit_outs")] = None,
    separate_sections: Annotated[bool | None, _flag("separate_sections")] = None,
    one_ranking: Annotated[bool | None, _flag("one_ranking")] = None,
    event: Event = None,
    vps: score_matches.VpsFlag = None,
    board_scoring: score_matches.BoardScoringFlag = None,
    match_boards: score_matches.MatchBoardsFlag = 0,
    combine: series.CombineFlag = None,
    weights: series.WeightsFlag = "",
    substitutes: series.SubstitutesFlag = False,
    split_ties: series.SplitTiesFlag = False,
    grades: series.GradesFlag = None,
    rolling_handicaps: series.RollingFlag = False,
    strata: series.StrataFlag = "",
    strata_by: series.StrataByFlag = StrataBasis.AVERAGE,
    ladder: series.LadderFlag = None,
    best: series.BestFlag = 0,
    minimum: series.MinimumFlag = 1,
    points: series.PointsFlag = "",
) -> None:
    """Score a results file, and print the ranking. Several sessions give the overall ranking, or a ladder."""
    award_on = None if masterpoints is None else masterpoint_scale(masterpoints.lower())
    flags = {name: context.params[name] for name in OPTION_WORDING if context.params[name] is not None}
    rungs = series.ladder_rules(ladder, best, minimum, points, split_ties=split_ties)
    read = _read(files, columns, alphabet, event)
    asked = score_matches.MatchFlags(vps, board_scoring, match_boards, split_ties)
    sessions = series.with_conditions(
        [_as_asked(asked.laid_over(session), preset, flags) for file in read for session in file.sessions],
        grades,
        strata,
        strata_by,
        rolling=rolling_handicaps,
        split_ties=split_ties,
    )
    if rungs:
        series.report_ladder(sessions, rungs, as_json=as_json)
        return
    view = _View(board, travellers, explain)
    if len(sessions.sessions) > 1:
        rules = series.asked_rules(combine, weights, substitutes=substitutes, split_ties=split_ties)
        series.report_competition(read, sessions, rules, award_on, view, as_json=as_json)
        return
    [session] = sessions.sessions
    if combine or weights:
        warn(f"{session.name}: this is read as one event, so there is nothing to combine or to weight")
    results = session.results
    scores = scoring.score(results, session.options, award_on)
    if board is not None and not view.lines(scores):
        raise InputError(f"{session.name}: there is no result on board {board}")
    problems = scores.matches.problems if scores.matches else ()
    for warning in (
        *results.warnings,
        *problems,
        *(scores.masterpoints.notes if scores.masterpoints else ()),
    ):
        warn(warning)
    if as_json:
        print_json(view.report(results, scores))
        return
    view.print_details(results, scores)
    if board is None and scores.matches:
        score_matches.print_matches(scores.matches)
        score_matches.print_standings(results, scores, scores.matches)
        if results.kind.has_teams and scores.ranking:
            _print_ranking(results, scores, f"The pairs, by {scores.options.method.replace('imps', 'IMPs')}")
    elif board is None:
        _print_ranking(results, scores)
        series.print_conditions(results, scores)


def _read(files: list[Path], columns: str, alphabet: str, event: EventKind | None) -> list["SessionsFile"]:
    from station.formats.files import read_file
    from station.formats.results_files import typed_choices
    from station.formats.session_files import read_sessions
    from station.formats.text import spellings

    read = []
    for file in files:
        data = read_file(file)
        read.append(read_sessions(data, str(file), typed_choices(columns, alphabet, event)))
        is_certain = alphabet or data.isascii() or data.startswith(b"<?xml")
        if not is_certain and (words := spellings(data).get("")):
            warn(f"{file}: read as Western European ({words}). If those letters are wrong, give --alphabet")
    return read


def _as_asked(session: "FileSession", preset: Preset | None, flags: dict[str, Any]) -> "FileSession":
    """Lay the preset and the flags over a file's own options."""
    results, own = session.results, replace(session.options, method=session.results.method)
    start = replace(scoring.preset_options(preset, results.method), matches=own.matches) if preset else own
    options = ScoringOptions.from_dict(start.as_dict() | flags)
    # A fine in matches is in the unit of their ranking, whatever the method.
    fines_hold = results.kind.has_matches or scoring.fines_carry_over(results.method, options.method)
    if results.fines and not fines_hold:
        # The console refuses, until they are undone. A file's fines cannot be, and nothing is stored here.
        warn(f"{session.name}: its fines are left out, since they were set for {results.method} scoring")
        results = replace(results, fines=())
    return replace(session, results=results, options=options)


@dataclass(frozen=True)
class _View:
    """How much of a session was asked for, besides its ranking."""

    board: int | None
    travellers: bool
    explain: bool

    def lines(self, scores: Scores) -> list[ScoredLine]:
        return [each for each in scores.lines if self.board in (None, each.line.board)]

    def report(self, results: Results, scores: Scores) -> dict[str, object]:
        return _report(results, scores, self.lines(scores), self.explain)

    def print_details(self, results: Results, scores: Scores) -> None:
        if self.travellers and self.board is None and scores.matches and results.kind.has_teams:
            for scored in scores.matches.matches:
                score_matches.print_scorecard(scored)
        if self.travellers or self.explain or self.board is not None:
            _print_travellers(self.lines(scores), scores.options.method, self.explain)


def _report(results: Results, scores: Scores, lines: list[ScoredLine], explain: bool) -> dict[str, object]:
    written = [_line_json(each, explain) for each in lines]
    report: dict[str, object] = {
        "method": scores.options.method,
        "options": scores.options.as_dict(),
        "lines": written,
        "ranking": ranking_json(results, scores),
    }
    if not scores.matches:
        return report
    teams = {pair: team.number for team in results.teams for pair in team.pairs}
    for its, line in zip(written, (each.line for each in lines), strict=True):
        its |= {"round": line.round}
        its |= {"team_ns": teams.get(line.ns), "team_ew": teams.get(line.ew)} if teams else {}
    further = {"event": results.kind, "pairs": pairs_json(results, scores), "warnings": results.warnings}
    return report | matches_json(scores.matches) | further


def _line_json(scored: ScoredLine, explain: bool) -> dict[str, object]:
    line = scored.line
    report: dict[str, object] = {
        "board": line.board,
        "section": line.section,
        "ns": line.ns.number,
        "ew": line.ew.number,
        "score_ns": table_score(line.outcome),
        "points_ns": number(scored.points_ns),
        "points_ew": number(scored.points_ew),
        "top": number(scored.top),
        "datum": scored.datum,
        "rule_ns": scored.rule(Side.NS),
        "rule_ew": scored.rule(Side.EW),
    }
    if explain:
        report |= {"why_ns": scored.explain(Side.NS), "why_ew": scored.explain(Side.EW)}
    return report


def _print_travellers(lines: list[ScoredLine], method: Method, explain: bool) -> None:
    boards: dict[int, list[ScoredLine]] = {}
    for each in lines:
        boards.setdefault(each.line.board, []).append(each)
    signed = method is not Method.MATCHPOINTS
    for board, traveller in sorted(boards.items()):
        rows = [
            (
                each.line.ns.label,
                each.line.ew.label,
                describe(each.line.outcome),
                points_text(table_score(each.line.outcome), signed=True),
                points_text(each.points_ns, signed=signed),
                points_text(each.points_ew, signed=signed),
            )
            for each in traveller
        ]
        print_table(f"Board {board}", ("N-S", "E-W", "Result", "Score>", "N-S points>", "E-W points>"), rows)
        if explain:
            for each in traveller:
                for side in Side:
                    print(f"Pair {each.line.pair(side).label}: {each.explain(side)}")
            print()


def _print_ranking(results: Results, scores: Scores, heading: str = "") -> None:
    if not scores.ranking:
        print("There are no results to rank.")
    signed = scores.options.method is not Method.MATCHPOINTS
    sections = len({standing.pair.section for standing in scores.ranking}) > 1
    for field, standings in scores.fields().items():
        columns = {
            "Place>": [each.place_label for each in standings],
            "Pair": [each.pair.label for each in standings],
            "Names": [results.names(each.pair) for each in standings],
            "Boards>": [str(each.boards) for each in standings],
            "Fines>": [points_text(each.fines or None) for each in standings],
            "IMPs>" if signed else "Total>": [
                points_text(each.total, signed=signed, trim=False) for each in standings
            ],
            "%>": [percentage_text(each.percentage) for each in standings],
            "In section>": [each.section_place_label if sections else "" for each in standings],
            "Masterpoints>": [points_text(scores.masterpoints_of(each.pair)) for each in standings],
        }
        title = ": ".join(filter(None, (results.title, f"{field.label} ranking" if field else "Ranking")))
        print_columns(heading or title, columns)
