"""Write an event as PBN: the ranking with the first board, and a traveller with each."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from station.bridge import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    Award,
    Method,
    NotPlayed,
    Outcome,
    Pair,
    Played,
    Results,
    Side,
    Team,
)
from station.formats.deals.pbn import document_bytes, game_lines
from station.formats.deals.pbn_syntax import escaped
from station.formats.results import notes
from station.formats.results.export import Export, likeliest_score, particulars
from station.formats.results.names import split_names
from station.formats.text import one_line
from station.scoring import (
    CrossImps,
    MatchScores,
    Scale,
    ScoredLine,
    Scores,
    ScoringOptions,
    percentage_text,
    points_text,
)

_Row = Mapping[str, object]

_AVERAGES: Mapping[Award, str] = {AVERAGE_PLUS: "A+", AVERAGE: "A", AVERAGE_MINUS: "A-"}
_CROSS = {CrossImps.TOTAL: "Cross", CrossImps.FACTORED_TOTAL: "Cross", CrossImps.PER_RESULT: "Cross1"}
_QUOTED = ("Section", "Direction", "Name", "TeamName", "MemberID", "Score_", "Award_")
_ALWAYS = ("PairId_NS", "PairId_EW", "Contract", "Declarer", "Result", "Score_NS", "Score_EW")


def write(results: Results, scores: Scores) -> bytes:
    export = Export(results, scores, by_direction=True, lists_pairs=True)
    tags = {"Event": results.title, "Site": results.club, "Scoring": _scoring(scores.options)}
    tags |= {"Date": f"{results.date:%Y.%m.%d}"} if results.date else {}
    travellers: dict[int, list[_Row]] = defaultdict(list)
    for scored in scores.lines:
        travellers[scored.line.board].append(_line(export, scored))
    ranked = [*export.standings, *(pair for pair in export.pairs if pair not in export.standings)]
    rows = (
        _contestants(export, scores.matches)
        if scores.matches
        else [_standing(export, pair) for pair in ranked]
    )
    ranking = _table("TotalScoreTable", rows)
    games: list[list[str]] = []
    for number in sorted({*travellers, *results.boards, *results.markings}) or [1]:
        deal = results.boards[number].deal if number in results.boards else None
        game = game_lines(
            number, results.markings_of(number), deal, {**tags, "Competition": results.kind.label.title()}
        )
        games.append([*game, *_table("ScoreTable", travellers[number]), *([] if games else ranking)])
    written = export.notes(club_number=results.club_number)
    return document_bytes(games, [f"{notes.MARK} {notes.encode(note)}" for note in written])


def _scoring(options: ScoringOptions) -> str:
    if options.method is Method.MATCHPOINTS:
        return "MatchPoints;MP1" if options.scale is Scale.TWO else "MatchPoints;MP2"
    return (
        "IMP;Butler" if options.method is Method.BUTLER else f"IMP;{_CROSS.get(options.cross_imps, 'Cross2')}"
    )


def _unit(export: Export) -> str:
    return "MP" if export.scores.options.method is Method.MATCHPOINTS else "IMP"


def _standing(export: Export, pair: Pair) -> _Row:
    standing, players = export.standings.get(pair), export.players(pair)
    row: dict[str, object] = {
        "Rank": standing and standing.place,
        "PairId": export.spellings[pair],
        "Section": one_line(pair.section),
        "Direction": pair.side and pair.side.label,
        f"Total{_unit(export)}": standing and points_text(standing.total),
        "TotalPercentage": standing and percentage_text(standing.percentage),
        "NrBoards": standing and standing.boards,
        "Names": " - ".join(player.name for player in players),
    }
    for count, player in enumerate(players, 1):
        row[f"MemberID{count}"] = player.member_number
    if split_names(str(row["Names"])) != [player.name for player in players]:
        row |= {f"Name{count}": player.name for count, player in enumerate(players, 1)}
    return row


def _contestants(export: Export, matches: MatchScores) -> list[_Row]:
    """Rank the teams or the pairs of a Swiss. A team has a row for each of its pairs."""
    total = {"VPs": "TotalScoreVP", "IMPs": "TotalScoreIMP"}.get(matches.unit, "TotalScoreMP")
    rows: list[_Row] = []
    for standing in matches.ranking:
        one = standing.contestant
        shared: _Row = {"Rank": standing.place, total: points_text(standing.total)}
        if isinstance(one, Team):
            shared = {**shared, "TeamId": one_line(one.number), "TeamName": one_line(one.name)}
        pairs = one.pairs if isinstance(one, Team) else (one,)
        rows += [{**_standing(export, pair), **shared} for pair in pairs] or [shared]
    return rows


def _line(export: Export, scored: ScoredLine) -> _Row:
    line, extra = scored.line, particulars(scored.line)
    played = line.outcome if isinstance(line.outcome, Played) else None
    if isinstance(line.outcome, Adjusted) and {line.outcome.ns, line.outcome.ew} <= _AVERAGES.keys():
        extra |= {"ns_award": "", "ew_award": ""}
    contract, ns_score, ew_score = _result(line.outcome)
    return {
        "Section": one_line(line.section),
        "Table": line.table,
        "Round": line.round,
        "PairId_NS": export.spellings[line.ns],
        "PairId_EW": export.spellings[line.ew],
        "Contract": contract,
        "Declarer": played and played.declarer,
        "Result": played and played.tricks,
        "Lead": played and played.lead,
        "Score_NS": ns_score,
        "Score_EW": ew_score,
        **{f"{_unit(export)}_{side}": points_text(scored.points(side)) for side in Side},
        "ButlerDatum": scored.datum,
        "Copy": extra["copy"],
        "Group": extra["group"],
        "Award_NS": extra["ns_award"],
        "Award_EW": extra["ew_award"],
    }


def _result(outcome: Outcome) -> tuple[object, object, object]:
    """Return a line's contract and score cells. A table result goes under the side that earned it."""
    if isinstance(outcome, Played):
        score = outcome.ns_score
        return (outcome.contract, score, None) if score >= 0 else (outcome.contract, None, -score)
    if isinstance(outcome, Adjusted):
        return None, _award(outcome.ns, 1), _award(outcome.ew, -1)
    return ("NP", None, None) if isinstance(outcome, NotPlayed) else ("Pass", 0, None)


def _award(award: Award, sign: int) -> str:
    if isinstance(award, Artificial):
        return _AVERAGES.get(award) or f"{points_text(award.percent)}%"
    return str(sign * likeliest_score(award))


def _table(name: str, rows: Sequence[_Row]) -> list[str]:
    """Write a table's tag and its aligned rows, without the empty columns."""
    if not rows:
        return []
    names = dict.fromkeys(column for row in rows for column in row)
    cells = {column: [_cell(column, row.get(column)) for row in rows] for column in names}
    cells = {column: its for column, its in cells.items() if column in _ALWAYS or set(its) != {"-"}}
    widths = {column: max(map(len, its)) for column, its in cells.items()}
    heading = ";".join(f"{column}\\{width}R" for column, width in widths.items())
    aligned = ([cell.rjust(widths[column]) for cell in its] for column, its in cells.items())
    return [f'[{name} "{heading}"]', *(" ".join(row) for row in zip(*aligned, strict=True))]


def _cell(column: str, value: object) -> str:
    text = "" if value is None else str(value)
    if not text:
        return "-"
    bare = not column.startswith(_QUOTED) and re.fullmatch(r"-?[\w.]+", text)
    return text if bare else f'"{escaped(text)}"'
