"""Work out the teams of a Bridgemate file, which knows only tables and pair numbers.

A pair's number is usually its team's. Failing that, each direction has a series of its own, in the order of
the teams. Failing that too the numbers are dummies, and two tables make a match. The test of each reading is
the same: where one team hosts another on some boards, the other must host it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from station.bridge import Pair
from station.errors import InputError
from station.formats.bridgemate.access import Table
from station.formats.results.match_draft import MatchDraft
from station.movement import Movement, Seating
from station.movement.matches import by_pair, matches_of, segments_of, teams_of

_Row = Mapping[str, str]
_LEAST_TO_TELL = 4


class _Sitting(NamedTuple):
    section: str
    table: str
    ns: str
    ew: str


_Reading = Callable[[_Sitting], tuple[str, str]]
"""Gives the teams that sit N-S and E-W."""


def looks_like_teams(rounds: Table) -> bool:
    """Whether a movement is plainly of teams, in a file too old to say so."""
    played = _played(rounds)
    return len(played) >= _LEAST_TO_TELL and _answered(played, _by_section(None)) == len(played)


def numbered_by_team(tables: Mapping[str, Table], letter: Callable[[_Row], str]) -> dict[str, Table]:
    """Return the tables with each pair under its team's number. Raises `InputError` if there are no teams."""
    played = _played(tables.get("RoundData", ()))
    if not played:
        return dict(tables)
    letters = {row.get("SECTION", ""): letter(row) for row in played}
    numbers = {(at.section, at.ns) for at in map(_planned, played)}
    recur = len({number for _, number in numbers}) < len(numbers)
    readings = [
        _by_section(letters if recur else None),
        _by_section(None),
        _by_order(played),
        _by_tables(played, tables.get("Tables", ())),
    ]
    teams = max(readings, key=lambda reading: _answered(played, reading))
    if not _answered(played, teams):
        raise InputError("it is scored as teams, but no two tables of its movement make a match")

    def renumbered(row: _Row, *columns: str) -> dict[str, str]:
        ns, ew = (row.get(column, "") for column in columns)
        new = teams(_Sitting(row.get("SECTION", ""), row.get("TABLE", ""), ns, ew))
        return {
            **row,
            **{key: team for key, team in zip(columns, new, strict=True) if row.get(key, "").strip("0")},
        }

    return {
        **tables,
        "RoundData": [renumbered(row, "NSPAIR", "EWPAIR") for row in tables["RoundData"]],
        "ReceivedData": [renumbered(row, "PAIRNS", "PAIREW") for row in tables.get("ReceivedData", ())],
    }


def plan_matches(contest: MatchDraft, seatings: Iterable[Seating]) -> None:
    """Give the draft the matches of its movement, so that an unfinished one is known at its full length."""
    movement = Movement("", tuple(seatings))
    teams = teams_of(movement.pairs)
    for team in teams:
        contest.contestant(team.number)
    for match in matches_of(segments_of(movement, by_pair(teams))):
        if match.home != match.away:
            contest.add(match)


def _played(rounds: Sequence[_Row]) -> list[_Row]:
    return [row for row in rounds if row.get("NSPAIR", "").strip("0") and row.get("EWPAIR", "").strip("0")]


def _planned(row: _Row) -> _Sitting:
    return _Sitting(*(row.get(column, "") for column in ("SECTION", "TABLE", "NSPAIR", "EWPAIR")))


def _answered(played: Sequence[_Row], teams: _Reading) -> int:
    """Count the meetings that the two teams' other pairs play too."""
    meetings = Counter(
        (*teams(_planned(row)), (row.get("LOWBOARD"), row.get("HIGHBOARD"), row.get("CUSTOMBOARDS")))
        for row in played
    )
    return sum(
        min(times, meetings[ew, ns, boards]) for (ns, ew, boards), times in meetings.items() if ns != ew
    )


def _by_section(letters: Mapping[str, str] | None) -> _Reading:
    """Take the numbers as they are, with their section's letter if each section has teams of its own."""

    def teams(at: _Sitting) -> tuple[str, str]:
        letter = letters.get(at.section, "") if letters else ""
        return letter + at.ns, letter + at.ew

    return teams


def _by_order(played: Sequence[_Row]) -> _Reading:
    def series(column: str) -> list[str]:
        return sorted({row[column] for row in played}, key=lambda number: Pair(number).order)

    team_mates = dict(zip(series("EWPAIR"), series("NSPAIR"), strict=False))
    return lambda at: (at.ns, team_mates.get(at.ew, at.ew))


def _by_tables(played: Sequence[_Row], listed: Sequence[_Row]) -> _Reading:
    """Make a match of two tables with one ``Group``, or else with one number. The first is the open room."""
    groups = {(row.get("SECTION"), row.get("TABLE")): row.get("GROUP", "").lstrip("0") for row in listed}
    places = sorted(
        {at[:2] for at in map(_planned, played)}, key=lambda at: [Pair(part).order for part in at]
    )
    matches: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
    for section, table in places:
        matches[groups.get((section, table)) or ("" if len(places) == 2 else table)].append((section, table))
    seated: dict[tuple[str, ...], tuple[str, str]] = {}
    for count, rooms in enumerate((rooms for rooms in matches.values() if len(rooms) == 2), 1):
        home, away = str(2 * count - 1), str(2 * count)
        seated |= {rooms[0]: (home, away), rooms[1]: (away, home)}
    return lambda at: seated.get(at[:2], (at.ns, at.ew))
