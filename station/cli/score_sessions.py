"""``station score`` over several sessions, and with handicaps or strata: its flags, and what it prints."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Protocol

import typer

from station.bridge import Results
from station.bridge.conditions import EVERY_PLACE, StrataBasis
from station.cli.output import print_json, print_table, warn
from station.errors import InputError
from station.print.ranking_lists import Bulletin, ladder_bulletin, overall_bulletin, session_bulletin
from station.scoring import ScoredLine, Scores
from station.scoring.competition import Combine
from station.scoring.ladder import LadderOf, LadderRules, rank_ladder
from station.scoring.masterpoints import MasterpointScale
from station.scoring.sessions_json import ladder_json, overall_json

if TYPE_CHECKING:
    from station.formats.session_files import FileSession, SessionsFile
    from station.workflows.competitions.from_files import AskedRules, FileSeries


def _option(help: str, metavar: str | None = None, *names: str, min: int | None = None) -> Any:
    panel = "Several sessions, ladders, handicaps, strata and ties"
    return typer.Option(
        *names, help=help, metavar=metavar, min=min, show_default=False, rich_help_panel=panel
    )


CombineFlag = Annotated[Combine | None, _option("What counts equally: boards, or sessions.", "CHOICE")]
WeightsFlag = Annotated[str, _option("How much of each session is carried over, such as 50,100.", "PERCENTS")]
SubstitutesFlag = Annotated[
    bool, _option("Take a pair with one new player for the pair that is missing.", None, "--substitutes")
]
SplitTiesFlag = Annotated[bool, _option("Split ties, and say which step decided.", None, "--split-ties")]
GradesFlag = Annotated[Path | None, _option("A sheet of players' handicaps, masterpoints or both.", "FILE")]
RollingFlag = Annotated[
    bool, _option("Work out handicaps from the earlier sessions.", None, "--rolling-handicaps")
]
StrataFlag = Annotated[
    str, _option("The masterpoint limits of the lower strata, such as 1500,500.", "LIMITS")
]
StrataByFlag = Annotated[
    StrataBasis, _option("Place a pair by its average holding, or its higher.", "CHOICE")
]
LadderFlag = Annotated[LadderOf | None, _option("Rank a ladder of players, or of partnerships.", "CHOICE")]
BestFlag = Annotated[int, _option("Count only each one's best results in the ladder.", "K", min=0)]
MinimumFlag = Annotated[int, _option("The results that are needed for a place in the ladder.", "N", min=1)]
PointsFlag = Annotated[str, _option("The ladder's points for places, such as 10,8,6,4,2.", "LIST")]


class SessionView(Protocol):
    """How one session is shown."""

    @property
    def board(self) -> int | None: ...
    def lines(self, scores: Scores) -> list[ScoredLine]: ...
    def report(self, results: Results, scores: Scores) -> dict[str, Any]: ...
    def print_details(self, results: Results, scores: Scores) -> None: ...


def _figures(text: str, flag: str) -> tuple[Fraction, ...]:
    from station.formats.csv.grades import read_figures

    return read_figures(text.replace(",", " "), flag)


def ladder_rules(
    of: LadderOf | None, best: int, minimum: int, points: str, *, split_ties: bool
) -> LadderRules | None:
    if of is None:
        if best or minimum > 1 or points:
            raise InputError("--best, --minimum and --points are for a ladder: add --ladder players")
        return None
    down_to = EVERY_PLACE * split_ties
    return LadderRules(
        of, best, minimum, _figures(points, "--points"), with_handicaps=True, split_down_to=down_to
    )


def with_conditions(
    sessions: Sequence["FileSession"],
    grades: Path | None,
    strata: str,
    basis: StrataBasis,
    *,
    rolling: bool,
    split_ties: bool,
) -> "FileSeries":
    from station.formats.csv.grades import read_grades
    from station.formats.files import read_file
    from station.workflows.competitions.from_files import AskedConditions, FileSeries

    listed = read_grades(read_file(grades), str(grades)) if grades else ()
    return FileSeries(
        sessions, AskedConditions(listed, rolling, _figures(strata, "--strata"), basis, split_ties)
    )


def asked_rules(
    combine: Combine | None, weights: str, *, substitutes: bool, split_ties: bool
) -> "AskedRules":
    from station.workflows.competitions.from_files import AskedRules

    return AskedRules(combine, _figures(weights, "--weights"), substitutes, split_ties)


def print_conditions(results: Results, scores: Scores) -> None:
    _print_bulletin(session_bulletin(results, scores))


def _print_bulletin(bulletin: Bulletin) -> None:
    for each in bulletin.lists:
        headings = [column.heading + ">" * (not column.holds.is_text) for column in each.columns]
        print_table(each.heading, headings, each.rows)
    for note in bulletin.notes:
        print(note)


def report_ladder(series: "FileSeries", rules: LadderRules, *, as_json: bool) -> None:
    ladder = rank_ladder([summary for _, _, summary in series.scored()], rules)
    if not ladder.sessions:
        raise InputError(
            f"{series.sessions[0].name}: cannot count, since {rules.why_not(ladder.left_out[0])}"
        )
    if not ladder.rungs:
        raise InputError(f"{series.sessions[0].name}: a ladder needs the players' names, and there are none")
    _warn_of_files(series)
    if not as_json:
        _print_bulletin(ladder_bulletin(ladder))
        return
    for each in ladder.left_out:
        warn(f"{series.sessions[each.key - 1].name}: left out, since {rules.why_not(each)}")
    print_json({"sessions": [{"file": each.name} for each in series.sessions], "ladder": ladder_json(ladder)})


def report_competition(
    files: Sequence["SessionsFile"],
    series: "FileSeries",
    asked: "AskedRules",
    scale: MasterpointScale | None,
    view: SessionView,
    *,
    as_json: bool,
) -> None:
    from station.workflows.competitions.from_files import overall_of, queries

    scored, names = series.scored(), [each.name for each in series.sessions]
    if view.board is not None and not any(view.lines(scores) for _, scores, _ in scored):
        raise InputError(f"{names[0]}: there is no result on board {view.board} in any of the sessions")
    overall = overall_of(files, [summary for _, _, summary in scored], asked)
    awarded = overall.masterpoints(scale) if scale else None
    _warn_of_files(series)
    for name, (_, scores, _) in zip(names, scored, strict=True):
        for problem in scores.matches.problems if scores.matches else ():
            warn(f"{name}: {problem}")
    for warning in (*queries(overall, names), *(awarded.notes if awarded else ())):
        warn(warning)
    if as_json:
        reports = [view.report(results, scores) for results, scores, _ in scored]
        ranked = {"combine": overall.rules.combine, "ranking": overall_json(overall, awarded)}
        print_json(_joined(names, reports) | ranked)
        return
    for count, (results, scores, _) in enumerate(scored, 1):
        print(f"Session {count}: {names[count - 1]}")
        view.print_details(results, scores)
    if view.board is None:
        _print_bulletin(overall_bulletin(overall, awarded))


def _joined(names: Sequence[str], reports: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Put the sessions' lines and matches into one list each. All else stays under `sessions`."""
    joined: dict[str, Any] = {key: reports[0][key] for key in ("method", "options")}
    for count, report in enumerate(reports, 1):
        for part in filter(report.__contains__, ("lines", "matches")):
            joined.setdefault(part, []).extend({"session": count, **each} for each in report.pop(part))
    return joined | {"sessions": [{"file": name, **its} for name, its in zip(names, reports, strict=True)]}


def _warn_of_files(series: "FileSeries") -> None:
    for count, session in enumerate(series.sessions):
        for warning in session.results.warnings:
            warn(f"{session.name}: {warning}")
        lines = session.results.lines
        if twin := next(
            (each for each in series.sessions[:count] if lines and each.results.lines == lines), None
        ):
            warn(f"{session.name}: its results are the same as those of {twin.name}, and count twice")
