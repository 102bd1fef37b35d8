"""Read a teams match that PBN gives as a game for each table, in an open and a closed room.

The two games of a board are brought together first. Most such files name only the players, and a team
changes rooms and line-ups between segments. So each side of a board is the team that shares most players
with it, and a side with none goes on with the match in hand.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from station.bridge import Match, Player, Side
from station.formats.deals.pbn import NumberedGame
from station.formats.results.draft import Draft
from station.formats.results.field import Entrant
from station.formats.results.match_draft import MatchDraft
from station.formats.results.pbn_rows import read_game, seated
from station.formats.text import one_line
from station.formats.values import as_integer

_Occasion = tuple[str, str]
"""A game's stage and round, as the file spells them."""
_Names = frozenset[str]


@dataclass(slots=True)
class _Meeting:
    """The boards that two teams played on one occasion."""

    home: str
    away: str
    boards: list[tuple[int, list[NumberedGame]]] = field(default_factory=list)
    """Each with its segment, from 0, which goes up when a board's number comes round again."""

    def has_had(self, number: int) -> bool:
        segment = self.boards[-1][0] if self.boards else 0
        return any(its == segment and games[0].number == number for its, games in self.boards)

    def add(self, games: list[NumberedGame]) -> None:
        segment = self.boards[-1][0] if self.boards else 0
        self.boards.append((segment + self.has_had(games[0].number), games))


def read_rooms(draft: Draft, contest: MatchDraft, games: Sequence[NumberedGame]) -> None:
    """Add the teams, the matches and the lines to a draft."""
    played = [each for each in games if "contract" in each.game.tags or "score" in each.game.tags]
    occasions: defaultdict[_Occasion, list[NumberedGame]] = defaultdict(list)
    for each in played:
        occasions[each.game.value("stage"), each.game.value("round")].append(each)
    teams, last = _Teams(contest), 0
    written = [as_integer(round) or 0 for _, round in occasions]
    as_written = len(set(written)) == len(written) and min(written, default=0) > 0
    for number, its in zip(written, occasions.values(), strict=True):
        meetings: list[_Meeting] = []
        home_is_open = {id(board[0]): teams.place(board, meetings) for board in _both_rooms(its)}
        first = number if as_written and (number > last or last == max(written)) else last + 1
        for meeting in meetings:
            last = max(last, first + meeting.boards[-1][0])
            _add_match(draft, teams, meeting, first, home_is_open)


def _both_rooms(games: Sequence[NumberedGame]) -> list[list[NumberedGame]]:
    """Bring together the two games of each board, the open room's first. One may lack its fellow."""
    boards = [[each] for each in games]
    for strict in (True, False):
        waiting: defaultdict[object, list[list[NumberedGame]]] = defaultdict(list)
        for board in (board for board in boards if len(board) == 1):
            game = board[0].game
            teams = frozenset((game.value("hometeam"), game.value("visitteam")))
            queue = waiting[(board[0].number, board[0].deal, teams) if strict else board[0].number]
            room = _is_closed(board[0])
            fellow = next((each for each in queue if not strict or _is_closed(each[0]) != room), None)
            if fellow is None:
                queue.append(board)
            else:
                queue.remove(fellow)
                fellow.append(board.pop())
        boards = [sorted(board, key=_is_closed) for board in boards if board]
    return boards


def _is_closed(found: NumberedGame) -> bool:
    room = found.game.value("room") or found.game.value("board").rstrip("0123456789 ")
    return room[:1].lower() == "c"


def _names(found: NumberedGame, side: Side) -> _Names:
    return frozenset(player.name.casefold() for player in seated(found.game, side))


class _Teams:
    """Who plays for which team, as far as the file has been read."""

    def __init__(self, contest: MatchDraft) -> None:
        self.contest = contest
        self._team_of: dict[str, str] = {}
        self._pairs: dict[tuple[str, _Names | Side], str] = {}

    def place(self, board: list[NumberedGame], meetings: list[_Meeting]) -> bool:
        """Add a board to its match, and say whether home sat N-S in the open room."""
        sides: dict[Side, set[str]] = {side: set() for side in Side}
        for found, is_closed in _rooms(board):
            for side in Side:
                sides[side.other if is_closed else side] |= _names(found, side)
        # A name on both sides, such as a program's, tells nothing.
        ours, theirs = sides[Side.NS] - sides[Side.EW], sides[Side.EW] - sides[Side.NS]
        named = [one_line(board[0].game.value(tag)) for tag in ("hometeam", "visitteam")]
        if all(named) and named[0] != named[1]:
            changed_rooms = (self._known(ours), self._known(theirs)) == (named[1], named[0])
            host, visitor = reversed(named) if changed_rooms else named
        else:
            host, visitor = self._by_players(ours, theirs, board[0].number, meetings)
        for team, players in ((host, ours), (visitor, theirs)):
            self.contest.contestant(team)
            self._team_of |= dict.fromkeys(players - self._team_of.keys(), team)
        meeting = next((each for each in meetings if {each.home, each.away} == {host, visitor}), None)
        if meeting is None:
            meetings.append(meeting := _Meeting(host, visitor))
        meeting.add(board)
        return meeting.home == host

    def _known(self, players: set[str] | _Names) -> str:
        votes = Counter(self._team_of[name] for name in sorted(players) if name in self._team_of)
        return max(votes, key=votes.__getitem__, default="")

    def _by_players(
        self, ours: set[str], theirs: set[str], number: int, meetings: list[_Meeting]
    ) -> tuple[str, str]:
        host, visitor = self._known(ours), self._known(theirs)
        visitor = "" if visitor == host else visitor
        if host and visitor:
            return host, visitor
        known = host or visitor
        in_hand = next((each for each in reversed(meetings) if known in ("", each.home, each.away)), None)
        if in_hand and (known or not (ours or theirs) or not in_hand.has_had(number)):
            if host == in_hand.away or visitor == in_hand.home:
                return in_hand.away, in_hand.home
            return in_hand.home, in_hand.away
        if not (ours or theirs) and self.contest.matches:
            return self.contest.matches[-1].home.label, self.contest.matches[-1].away.label
        return host or self._new_team(), visitor or self._new_team()

    def _new_team(self) -> str:
        number = len(self.contest.teams) + 1
        while str(number) in self.contest.teams:
            number += 1
        return self.contest.contestant(str(number)).label

    def at_table(self, found: NumberedGame, hosts: str, visitors: str) -> tuple[str, str]:
        """Return the teams that sat N-S and E-W: by the room, unless all the players sat the other way."""
        sat = [{self._team_of.get(name) for name in _names(found, side)} for side in Side]
        return (visitors, hosts) if sat == [{visitors}, {hosts}] else (hosts, visitors)

    def pair(self, team: str, players: tuple[Player, ...], side: Side, entrants: list[Entrant]) -> str:
        """Spell a pair by its team and its place among that team's pairs, such as ``2-1``."""
        names = frozenset(player.name.casefold() for player in players)
        # One name in both seats is a program's, which sits at both tables.
        key = team, names if len(names) > 1 else side
        if key not in self._pairs:
            self._pairs[key] = f"{team}-{1 + sum(its == team for its, _ in self._pairs)}"
            self.contest.members[self._pairs[key]] = team
            entrants.append(Entrant(self._pairs[key], players=players))
        return self._pairs[key]


def _rooms(board: Sequence[NumberedGame]) -> Iterator[tuple[NumberedGame, bool]]:
    """Yield each game, and whether it is the closed room's. The second is, whatever it says."""
    return zip(board, (False, True) if len(board) == 2 else (_is_closed(board[0]),), strict=True)


def _add_match(
    draft: Draft, teams: _Teams, meeting: _Meeting, first: int, home_is_open: dict[int, bool]
) -> None:
    contest = teams.contest
    contest.add(
        Match(
            first,
            contest.contestant(meeting.home),
            contest.contestant(meeting.away),
            tuple(games[0].number for _, games in meeting.boards),
            tuple(range(first + 1, first + meeting.boards[-1][0] + 1)),
        )
    )
    for segment, games in meeting.boards:
        deals = list(dict.fromkeys(found.deal for found in games if found.deal))
        if deals:
            draft.add_deal(games[0].number, deals[0], first + segment)
        if len(deals) > 1:
            draft.warnings.append(
                f"line {games[1].game.line}, board {games[0].number}: the two rooms are given different "
                "deals. They are compared all the same, and the first is kept"
            )
        for found, is_closed in _rooms(games):
            home_hosts = home_is_open[id(games[0])] != is_closed
            sat = teams.at_table(
                found, *((meeting.home, meeting.away) if home_hosts else (meeting.away, meeting.home))
            )
            ns, ew = (
                teams.pair(team, seated(found.game, side), side, draft.entrants)
                for team, side in zip(sat, Side, strict=True)
            )
            read_game(
                draft, found, {"pairid_ns": ns, "pairid_ew": ew, "round": str(first + segment), "section": ""}
            )
