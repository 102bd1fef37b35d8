"""Read teams and a Swiss from PBN's tables: the ranking, matches' totals, and travellers between teams."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction

from station.bridge import Bye, EventKind, Match
from station.formats.deals.pbn_syntax import PbnFile
from station.formats.results.draft import is_nobody
from station.formats.results.match_draft import Figures, MatchDraft, as_points, figure, figures, round_number
from station.formats.results.names import player, split_names
from station.formats.text import one_line
from station.formats.values import as_integer
from station.scoring.victory_points import NO_VPS

Row = Mapping[str, str]


def contest_of(document: PbnFile, *, in_rooms: bool) -> MatchDraft | None:
    """Start the matches of a file that is of teams or a Swiss. None if it is of ordinary pairs."""
    columns = " ".join({game.value("scoretable") for game in document.games}).lower()
    said = f"{document.first('competition')} {document.first('scoring')}".lower()
    by_the_board = re.search(r"\b(bam|pab)\b|point.a.board|board.a.match", said)
    if not (in_rooms or by_the_board or "team" in said or "teamid" in columns):
        return MatchDraft(EventKind.SWISS_PAIRS) if "swiss" in said else None
    options = {"board_scoring": "point-a-board", "vps": NO_VPS} if by_the_board else {}
    return MatchDraft(EventKind.SWISS_TEAMS if "swiss" in said else EventKind.TEAMS, options=options)


def take_team(contest: MatchDraft, row: Row) -> None:
    """Take a row of the ranking: a team, or one of its pairs. Raises `InputError`."""
    team = one_line(row["teamid"])
    contest.name_team(team, one_line(row.get("teamname", "")))
    if row.get("pairid"):
        contest.members[one_line(row["pairid"])] = team
        return
    for name in split_names(one_line(row.get("roster") or row.get("names", ""))):
        if listed := player(name):
            contest.add_player(team, listed)
    if carried := next((cell for column, cell in row.items() if "carry" in column and cell), ""):
        contest.carry_overs[team] = figure(carried, "the carry-over")


def is_a_total(row: Row) -> bool:
    """Whether a row of a ``ScoreTable`` is a whole match, and not one table's result."""
    return "teamid_home" in row and row.keys().isdisjoint(("contract", "score_ns"))


def take_total(contest: MatchDraft, row: Row) -> None:
    """Take a match that is given only by its totals. Raises `InputError`."""
    round = round_number(row.get("round", ""))
    sides = [one_line(row.get(f"teamid_{side}", "")) for side in ("home", "away")]
    vps = [row.get(f"vp_{side}", "") for side in ("home", "away")]
    if any(map(is_nobody, sides)):
        for team, score in zip(sides, vps, strict=True):
            if score and not is_nobody(team):
                contest.byes.append(Bye(round, contest.contestant(team), figure(score, "the bye's score")))
        return
    home, away = map(contest.contestant, sides)
    length = max(0, as_integer(row.get("nrboards") or row.get("boards", "")) or 0)
    match = Match(round, home, away, points=_points(row), length=length)
    if match not in contest.printed:  # Every game may repeat the table.
        contest.add(match, figures(vps[0], vps[1], "the victory points"))


def _points(row: Row) -> Figures | None:
    """Read each side's IMPs, which Ruter gives as ``200,25,8`` for each segment: its id, home and away."""
    segments = [each.split(",") for each in row.get("matchdetails", "").split("|")]
    given = [figures(each[1], each[2], "the IMPs") for each in segments if len(each) == 3]
    for unit in ("imp", "imps", "score") if not given else ():
        given.append(figures(row.get(f"{unit}_home", ""), row.get(f"{unit}_away", ""), "the IMPs"))
    return _added(as_points(each) for each in given if each)


def _added(segments: Iterable[Figures]) -> Figures | None:
    totals = [sum(side, Fraction()) for side in zip(*segments, strict=True)]
    return (totals[0], totals[1]) if totals else None


def between_teams(contest: MatchDraft, row: Row) -> Row:
    """Give a traveller line its pairs, where it has only teams, and tell the draft whose they are."""
    hosts, visitors = row.get("teamid_ns", ""), row.get("teamid_ew", "")
    if "teamid_home" in row:
        hosts, visitors = row["teamid_home"], row.get("teamid_away", "")
        if row.get("room", "")[:1].lower() == "c":
            hosts, visitors = visitors, hosts
    pairs = {}
    for column, team in (("pairid_ns", one_line(hosts)), ("pairid_ew", one_line(visitors))):
        if not is_nobody(team):
            pairs[column] = one_line(row.get(column, "")) or team
            if pairs[column] != team:
                contest.members.setdefault(pairs[column], team)
    return {**row, **pairs}


def settle(contest: MatchDraft) -> None:
    """Decide what the file does not say: whether it is a Swiss, and whether it has victory points."""
    if contest.kind is not EventKind.TEAMS:
        return
    in_round = Counter(match.round for match in contest.matches)
    teams = len(contest.teams)
    if 2 < len(in_round) < teams - 1 and set(in_round.values()) == {teams // 2}:
        contest.kind = EventKind.SWISS_TEAMS
    only_imps = not contest.printed and any(match.points for match in contest.matches)
    if only_imps and not any(match.length for match in contest.matches):
        contest.options.setdefault("vps", NO_VPS)
