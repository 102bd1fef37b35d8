"""Write travellers and the ranking as CSV, in which whatever a person typed stays text."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from station.bridge import NotPlayed, Pair, PassedOut, Played, Player, Results, Side, Team, table_score
from station.formats.csv.rows import as_label, as_text, write_sheet
from station.formats.results import notes
from station.formats.results.export import Export, particulars
from station.formats.text import one_line
from station.scoring import MatchScores, ScoredLine, Scores, percentage_text, points_text

_TRAVELLER_HEADINGS = (
    *("Board", "Section", "Round", "Table", "NS", "EW", "Contract", "Declarer", "Tricks", "Lead", "NS score"),
    *("NS award", "EW award", "NS points", "EW points", "Dealer", "Vulnerable", "Copy", "Fouled group"),
)


def write_travellers(results: Results, scores: Scores) -> bytes:
    export = Export(results, scores, by_direction=True, lists_pairs=False)
    size = export.most_players
    players = [
        f"{side} {what} {n + 1}" for side in Side for n in range(size) for what in ("player", "member")
    ]
    headings = [*_TRAVELLER_HEADINGS, *players]
    written = export.notes(
        title=results.title,
        date=results.date.isoformat() if results.date else "",
        club=results.club,
        club_number=results.club_number,
    )
    lines = (_line(export, scored, size) for scored in scores.lines)
    rows = (
        [*(line or [""] * len(headings)), notes.encode(note) if note else ""]
        for line, note in zip_longest(lines, written)
    )
    return write_sheet([[*headings, "Station notes"], *rows])


def write_ranking(results: Results, scores: Scores) -> bytes:
    """Write the ranking, with each player's name and member number."""
    if scores.matches:
        return _contestants(results, scores, scores.matches)
    export = Export(results, scores, by_direction=True, lists_pairs=False)
    size = max(2, export.most_players)
    players = [f"{what} {n + 1}" for n in range(size) for what in ("Player", "Member")]
    awards = [scores.masterpoints.scale.unit] if scores.masterpoints else []
    rows = [
        [
            standing.place,
            as_label(one_line(standing.pair.section)),
            as_label(one_line(standing.pair.number)),
            standing.pair.side,
            *_players(export, standing.pair, size),
            standing.boards,
            points_text(standing.fines),
            points_text(standing.total),
            percentage_text(standing.percentage),
            *[scores.masterpoints_of(standing.pair)] * len(awards),
        ]
        for standing in scores.ranking
    ]
    headings = ["Place", "Section", "Pair", "Direction", *players, "Boards", "Fines", "Total", "Percentage"]
    return write_sheet([[*headings, *awards], *rows])


def _contestants(results: Results, scores: Scores, matches: MatchScores) -> bytes:
    """Write the ranking of teams, or of the pairs in a Swiss."""
    size = max([2, *(len(results.players_of(standing.contestant)) for standing in matches.ranking)])
    awards = [scores.masterpoints.scale.unit] if scores.masterpoints else []
    rows = [
        [
            standing.place,
            as_label(one_line((one := standing.contestant).label)),
            *([as_text(one_line(one.name))] if isinstance(one, Team) else []),
            *_cells(results.players_of(one), size),
            standing.played,
            standing.wins,
            standing.draws,
            points_text(standing.carry_over),
            points_text(standing.fines),
            points_text(standing.total),
            *[scores.masterpoints_of(one)] * len(awards),
        ]
        for standing in matches.ranking
    ]
    who = ["Team", "Name"] if results.kind.has_teams else ["Pair"]
    players = [f"{what} {n + 1}" for n in range(size) for what in ("Player", "Member")]
    figures = ["Matches", "Won", "Drawn", "Carried over", "Fines", f"Total {matches.unit}"]
    return write_sheet([["Place", *who, *players, *figures, *awards], *rows])


def _line(export: Export, scored: ScoredLine, size: int) -> list[object]:
    line, extra = scored.line, particulars(scored.line)
    markings = export.results.markings_of(line.board)
    match line.outcome:
        case Played() as played:
            result: list[object] = [played.contract, played.declarer, played.tricks, played.lead]
        case other:
            result = [{PassedOut(): "Pass", NotPlayed(): "Not played"}.get(other), None, None, None]
    return [
        line.board,
        as_label(one_line(line.section)),
        line.round,
        line.table,
        *(as_label(export.spellings[line.pair(side)]) for side in Side),
        *result,
        table_score(line.outcome),
        extra["ns_award"],
        extra["ew_award"],
        *(points_text(scored.points(side)) for side in Side),
        markings.dealer,
        markings.vulnerability,
        extra["copy"],
        extra["group"],
        *(cell for side in Side for cell in _players(export, line.pair(side), size)),
    ]


def _players(export: Export, pair: Pair, size: int) -> Iterator[str]:
    return _cells(export.players(pair), size)


def _cells(players: Sequence[Player], size: int) -> Iterator[str]:
    for player in players:
        yield from (as_text(one_line(player.name)), as_label(one_line(player.member_number)))
    yield from [""] * 2 * (size - len(players))
