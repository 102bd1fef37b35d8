"""Read a teams match that PBN gives as a game for each table, in an open and a closed room.

The two games of a board are brought together first. Most such files name only the players, and a team
changes rooms and line-ups between segments. So each side of a board is the team that shares most players
with it, and a side with none goes on with the match in hand.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from station.bridge import Match, Player, Side
from station.formats.deals.pbn import NumberedGame
from station.formats.results.draft import Draft
from station.formats.results.field import Entrant
from station.formats.results.match_draft import MatchDraft
from station.formats.results.pbn_rows import read_game, seated
from station.formats.text import one_line

_Occasion = tuple[str, str]
"""A game's stage and round, as the file spells them."""
_Names = frozenset[str]


@dataclass(slots=True)
class _Meeting:
    """The boards that two teams played on one occasion."""

    home: str
    away: str
    boards: list[tuple[int, bool, list[NumberedGame]]] = field(default_factory=list)
    """Each with its segment, and whether home sat N-S in the open room."""
    segment: int = 0
    """It goes up when a board's number comes round again."""
    in_segment: set[int] = field(default_factory=set)

    def add(self, games: list[NumberedGame], *, home_is_open: bool) -> None:
        if games[0].number in self.in_segment:
            self.segment, self.in_segment = self.segment + 1, set()
        self.in_segment.add(games[0].number)
        self.boards.append((self.segment, home_is_open, games))


def read_rooms(draft: Draft, contest: MatchDraft, games: Sequence[NumberedGame]) -> None:
    """Add the teams, the matches and the lines to a draft."""
    played = [each for each in games if "contract" in each.game.tags or "score" in each.game.tags]
    occasions: defaultdict[_Occasion, list[NumberedGame]] = defaultdict(list)
    for each in played:
        occasions[each.game.value("stage"), each.game.value("round")].append(each)
    teams, used, last = _Teams(contest), {0}, 0
    for (_, round), its in occasions.items():
        written = int(digits[1]) if (digits := re.fullmatch(r"\D*([0-9]{1,4})", round)) else 0
        first = last + 1 if written in used else written
        for meeting in teams.meetings_of(_both_rooms(its)):
            used.update(range(first, first + meeting.segment + 1))
            last = max(last, first + meeting.segment)
            _add_match(draft, teams, meeting, first)


def _both_rooms(games: Sequence[NumberedGame]) -> list[list[NumberedGame]]:
    """Bring together the two games of each board, the open room's first. One may lack its fellow."""
    boards = [[each] for each in games]
    for strict in (True, False):
        waiting: defaultdict[object, deque[list[NumberedGame]]] = defaultdict(deque)
        for board in (board for board in boards if len(board) == 1):
            game = board[0].game
            teams = frozenset((game.value("hometeam"), game.value("visitteam")))
            # At first the fellow must have the same deal and teams, and be in the other room.
            key = (board[0].number, board[0].deal, teams) if strict else board[0].number
            closed = _is_closed(board[0])
            if fellows := waiting[key, strict and not closed]:
                fellows.popleft().append(board.pop())
            else:
                waiting[key, strict and closed].append(board)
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
        self._pairs: defaultdict[str, dict[_Names | Side, str]] = defaultdict(dict)

    def meetings_of(self, boards: Sequence[list[NumberedGame]]) -> list[_Meeting]:
        """Sort the boards of one occasion into matches."""
        meetings: dict[frozenset[str], _Meeting] = {}
        in_hand: dict[str, _Meeting] = {}
        for board in boards:
            host, visitor = self._sides(board, in_hand)
            meeting = meetings.setdefault(frozenset((host, visitor)), _Meeting(host, visitor))
            meeting.add(board, home_is_open=meeting.home == host)
            in_hand |= dict.fromkeys((host, visitor, ""), meeting)
        return list(meetings.values())

    def _sides(self, board: list[NumberedGame], in_hand: Mapping[str, _Meeting]) -> tuple[str, str]:
        """Return the teams that sat N-S and E-W in the open room.

        `in_hand` has each team's latest match, and under "" the latest of all.
        """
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
            host, visitor = self._by_players(ours, theirs, board[0].number, in_hand)
        for team, players in ((host, ours), (visitor, theirs)):
            self.contest.contestant(team)
            self._team_of |= {name: team for name in players if name not in self._team_of}
        return host, visitor

    def _known(self, players: set[str]) -> str:
        votes = Counter(self._team_of[name] for name in sorted(players) if name in self._team_of)
        return max(votes, key=votes.__getitem__, default="")

    def _by_players(
        self, ours: set[str], theirs: set[str], number: int, in_hand: Mapping[str, _Meeting]
    ) -> tuple[str, str]:
        host, visitor = self._known(ours), self._known(theirs)
        visitor = "" if visitor == host else visitor
        if host and visitor:
            return host, visitor
        known = host or visitor
        match = in_hand.get(known)
        if match and (known or not (ours or theirs) or number not in match.in_segment):
            changed_rooms = host == match.away or visitor == match.home
            return (match.away, match.home) if changed_rooms else (match.home, match.away)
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
        key, pairs = names if len(names) > 1 else side, self._pairs[team]
        if key not in pairs:
            pairs[key] = f"{team}-{len(pairs) + 1}"
            self.contest.members[pairs[key]] = team
            entrants.append(Entrant(pairs[key], players=players))
        return pairs[key]


def _rooms(board: Sequence[NumberedGame]) -> Iterator[tuple[NumberedGame, bool]]:
    """Yield each game, and whether it is the closed room's. The second is, whatever it says."""
    return zip(board, (False, True) if len(board) == 2 else (_is_closed(board[0]),), strict=True)


def _add_match(draft: Draft, teams: _Teams, meeting: _Meeting, first: int) -> None:
    contest = teams.contest
    contest.add(
        Match(
            first,
            contest.contestant(meeting.home),
            contest.contestant(meeting.away),
            tuple(games[0].number for _, _, games in meeting.boards),
            tuple(range(first + 1, first + meeting.segment + 1)),
        )
    )
    both = meeting.home, meeting.away
    for segment, home_is_open, games in meeting.boards:
        deals = list(dict.fromkeys(found.deal for found in games if found.deal))
        if deals:
            draft.add_deal(games[0].number, deals[0], first + segment)
        if len(deals) > 1:
            draft.warnings.append(
                f"line {games[1].game.line}, board {games[0].number}: the two rooms are given different "
                "deals. They are compared all the same, and the first is kept"
            )
        for found, is_closed in _rooms(games):
            sat = teams.at_table(found, *(both if home_is_open != is_closed else both[::-1]))
            ns, ew = (
                teams.pair(team, seated(found.game, side), side, draft.entrants)
                for team, side in zip(sat, Side, strict=True)
            )
            read_game(
                draft, found, {"pairid_ns": ns, "pairid_ew": ew, "round": str(first + segment), "section": ""}
            )
