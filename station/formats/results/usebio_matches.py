"""Read the teams and matches of a USEBIO event: teams, Swiss teams or Swiss pairs.

All its sessions are one event. A line's ``DIRECTION`` is that of the match's ``TEAM``, and matters only for
a pair that no team lists.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from xml.etree.ElementTree import Element

from station.bridge import Bye, EventKind, Match, Method, Side
from station.errors import InputError
from station.formats.results.draft import Draft, DraftLine, is_nobody, refuse_event
from station.formats.results.field import Entrant
from station.formats.results.match_draft import (
    Figures,
    MatchDraft,
    as_points,
    board_range,
    figure,
    figures,
    round_number,
    won_and_lost,
)
from station.formats.results.usebio_parts import notes_in, players_in, rows_in, text_of
from station.formats.text import one_line
from station.formats.values import as_integer, as_side, leaving_out, squeezed
from station.limits import MAX_BOARD_NUMBER
from station.scoring.victory_points import CONTINUOUS, NO_VPS

_TEAMS = ("TEAMS", "TEAMS_OF_FOUR", "MULTIPLE_TEAMS", "HEAD_TO_HEAD", "KO", "KNOCKOUT")
WITH_MATCHES = (*_TEAMS, "SWISS_TEAMS", "SWISS_PAIRS")
"""The values of ``EVENT_TYPE`` that are read here."""

_POINT_A_BOARD = {"PAB": "two", "POINTABOARD": "two", "BAM": "one", "BOARDAMATCH": "one"}
"""With the scale of each: 2-1-0, or 1-½-0."""

# The names of home's element and of away's, at teams and at Swiss pairs.
_SIDES = ("TEAM", "NS_PAIR_NUMBER"), ("OPPOSING_TEAM", "EW_PAIR_NUMBER")
_SCORES = ("TEAM_SCORE", "NS_SCORE"), ("OPPOSING_TEAM_SCORE", "EW_SCORE")
_VICTORY_POINTS = (
    ("TEAM_VICTORY_POINTS", "NS_VICTORY_POINTS"),
    ("OPPOSING_TEAM_VICTORY_POINTS", "EW_VICTORY_POINTS"),
)


def kind_of(event: Element, stated: str) -> EventKind:
    """Tell the kind of event from its ``EVENT_TYPE``, or else from what it holds."""
    if stated in ("SWISS_TEAMS", "SWISS_PAIRS"):
        return EventKind[stated]
    if stated in _TEAMS or event.find(".//TEAM") is not None:
        return EventKind.TEAMS
    return EventKind.PAIRS if event.find(".//MATCH") is None else EventKind.SWISS_PAIRS


def read_matches(draft: Draft, event: Element, kind: EventKind) -> None:
    """Add the contestants, the matches and their lines to a draft. Raises `InputError`."""
    draft.contest = MatchDraft(kind, options=_options(event, kind))
    if kind.has_teams:
        at_butler = "BUTLER" in text_of(event, "PAIRWISE_SCORING_METHOD").upper()
        draft.method = Method.BUTLER if at_butler else Method.CROSS_IMPS
    _Reader(draft, draft.contest, event).read()


def _options(event: Element, kind: EventKind) -> dict[str, str]:
    board, match, either = (
        squeezed(text_of(event, f"{what}SCORING_METHOD")) for what in ("BOARD_", "MATCH_", "")
    )
    if board == "HYBRID":
        refuse_event("hybrid teams")
    scale = next((_POINT_A_BOARD[said] for said in (board, match, either) if said in _POINT_A_BOARD), "")
    if kind.has_teams and (scale or event.find(".//BOARD/TEAM_POINTS") is not None):
        return {"board_scoring": "point-a-board", "scale": scale or "two", "vps": NO_VPS}
    says_vps = any(said.startswith(("VP", "VICTORY")) for said in (match, either))
    has_vps = any(str(each.tag).endswith("VICTORY_POINTS") for each in event.iterfind(".//MATCH/*"))
    if says_vps or has_vps:
        return {"vps": CONTINUOUS}
    return {"vps": NO_VPS} if match or either == "IMPS" else {}


class _Reader:
    def __init__(self, draft: Draft, contest: MatchDraft, event: Element) -> None:
        self._draft, self._contest, self._event = draft, contest, event
        self._has_teams = contest.kind.has_teams
        self._listed = "PARTICIPANTS/TEAM" if self._has_teams else "PARTICIPANTS/PAIR"
        self._sessions = [
            [(holder, "")]
            + [(each, one_line(each.get("SECTION_ID", ""))) for each in holder.findall("SECTION")]
            for holder in (event, *event.findall("SESSION"))
        ]
        holders = [each for session in self._sessions for each in session]
        found = {
            (_number(one), name) for holder, name in holders if name for one in holder.findall(self._listed)
        }
        self._by_section = len(found) > len({number for number, _ in found})
        """Whether each section numbers its contestants from 1, so that a number needs its letter."""
        in_teams = {
            (self._spelt(name, _number(team)), self._spelt(name, _number(pair)))
            for holder, name in holders
            for team in holder.findall("PARTICIPANTS/TEAM")
            for pair in team.findall("PAIR")
        }
        times = Counter(pair for _, pair in in_teams)
        self._within_teams = {pair for pair, count in times.items() if count > 1}
        """Pairs' numbers that several teams use, such as 1 and 2."""
        self._met: dict[
            tuple[int, frozenset[str], tuple[int, ...]], tuple[Match, set[tuple[int, str, str]]]
        ] = {}
        self._totals: dict[str, str] = {}
        self._length = max(0, as_integer(_either(event, "BOARDS_PER_ROUND", "BOARDS_PER_MATCH")) or 0)

    def read(self) -> None:
        for holder, section in (each for session in self._sessions for each in session):
            for listed in holder.findall(self._listed):
                self._contestant(listed, section)
        rows: list[tuple[Match | None, DraftLine]] = []
        for session in self._sessions:
            rows += self._session(session)
        rounds_matter = self._contest.kind.is_swiss or _meets_a_number_twice(self._contest.matches)
        is_our_own = any(notes_in(self._event))
        for match, row in rows:
            # At multiple teams a match's two tables play in different rounds, of which the file gives one.
            round = str(match.round) if match and rounds_matter and not is_our_own else row.round
            self._draft.add_row(replace(row, round=round))
        if not (rows or self._contest.matches or self._contest.byes):
            self._take_the_totals()
        held = sum(any(holder.find("MATCH") is not None for holder, _ in each) for each in self._sessions)
        stated = as_integer(text_of(self._event, "SESSION_COUNT")) or 0
        if 0 < held < stated and self._event.find("SESSION") is not None:
            self._draft.warnings.append(
                f"it holds {held} of the event's {stated} sessions, and the ranking has no more"
            )

    def _spelt(self, section: str, number: str) -> str:
        return f"{section}{number}" if self._by_section and not is_nobody(number) else number

    def _contestant(self, listed: Element, section: str) -> None:
        if not (number := self._spelt(section, _number(listed))):
            return
        self._totals[number] = text_of(listed, "TOTAL_SCORE")
        if not self._has_teams:
            self._draft.entrants.append(Entrant(number, players=players_in(listed)))
            return
        self._contest.name_team(number, one_line(listed.get("TEAM_NAME", "")) or text_of(listed, "TEAM_NAME"))
        for player in players_in(listed):
            if player not in self._contest.teams[number].others:
                self._contest.add_player(number, player)
        pairs = listed.findall("PAIR")
        numbered_alike = len(pairs) == 2 and _number(pairs[0]) == _number(pairs[1])
        for count, pair in enumerate(pairs):
            side = as_side(text_of(pair, "DIRECTION")) or (Side.NS, Side.EW)[count % 2]
            written = "" if numbered_alike else self._spelt(section, _number(pair))
            self._draft.entrants.append(
                Entrant(self._member(number, written, side), players=players_in(pair))
            )

    def _member(self, team: str, written: str, side: Side) -> str:
        """Return the spelling of a team's pair, which is made from the team's if it has none of its own."""
        spelling = f"{team}-{written}" if written in self._within_teams else written or f"{team}{side}"
        self._contest.members.setdefault(spelling, team)
        return spelling

    def _session(self, holders: Sequence[tuple[Element, str]]) -> Iterator[tuple[Match | None, DraftLine]]:
        """Take a session's matches, and yield its lines. Rounds that start again are numbered on."""
        listed = [(each, section) for holder, section in holders for each in holder.findall("MATCH")]
        before = max((match.round for match in self._contest.matches), default=0)
        first = min((as_integer(text_of(each, "ROUND_NUMBER")) or 1 for each, _ in listed), default=1)
        longest = max((len(each.findall("BOARD")) for each, _ in listed), default=0)
        for count, (element, section) in enumerate(listed, 1):
            within = f"section {section}, " * bool(section) + f"MATCH element {count}"
            with leaving_out("the match", within, self._draft.bad_lines):
                round = round_number(text_of(element, "ROUND_NUMBER")) + (before if first <= before else 0)
                yield from self._match(element, section, round, longest)
        for holder, section in holders:
            for row in rows_in(holder, "", self._draft.bad_lines):
                yield None, replace(row, ns=self._spelt(section, row.ns), ew=self._spelt(section, row.ew))

    def _match(
        self, element: Element, section: str, round: int, longest: int
    ) -> list[tuple[Match, DraftLine]]:
        contest = self._contest
        home, away = (self._spelt(section, _either(element, *tags)) for tags in _SIDES)
        if self._is_a_bye(element, round, home, away):
            return []
        within = f"round {round}, " * bool(round) + f"{home} against {away}, "
        first, second = contest.contestant(home), contest.contestant(away)
        rows = self._seated(element, within, section, home, away)
        boards = _boards(element, longest)
        points, printed = self._scores(element, has_lines=bool(rows))
        match = Match(round, first, second, boards, points=points, length=0 if boards else self._length)
        if (key := (round, frozenset((home, away)), boards)) in self._met:
            # Some programs list a match under each of its sides.
            match, seen = self._met[key]
            return [(match, row) for row in rows if (row.board, row.ns, row.ew) not in seen]
        sides = {contest.members.get(spelling, spelling) for row in rows for spelling in (row.ns, row.ew)}
        contest.add(match, printed if not rows or {home, away} <= sides else None)
        self._met[key] = match, {(row.board, row.ns, row.ew) for row in rows}
        return [(match, row) for row in rows]

    def _is_a_bye(self, element: Element, round: int, *sides: str) -> bool:
        """Take a match that lacks one side as the other's bye."""
        unplayed = bool(self._totals) and element.find("BOARD/TRAVELLER_LINE/SCORE") is None
        absent = [is_nobody(side) or (unplayed and side not in self._totals) for side in sides]
        if sides[0] == sides[1] and not any(absent):
            raise InputError(f"{sides[0]} is given as its own opponent")
        if all(absent):
            raise InputError("it names no contestant")
        if any(absent):
            present = absent.index(False)
            text = _either(element, *_VICTORY_POINTS[present], *_SCORES[present])
            if score := figure(text or "0", "the score"):
                self._contest.byes.append(Bye(round, self._contest.contestant(sides[present]), score))
        return any(absent)

    def _seated(self, element: Element, within: str, section: str, home: str, away: str) -> list[DraftLine]:
        """Return a match's lines, each with both of its pairs."""
        rows = []
        times: Counter[int] = Counter()
        for row in rows_in(element, within, self._draft.bad_lines):
            ns, ew = self._spelt(section, row.ns), self._spelt(section, row.ew)
            home_is_ns = self._home_is_ns(row, ns, home, away, is_first=not times[row.board])
            hosts, visitors = (home, away) if home_is_ns else (away, home)
            times[row.board] += 1
            rows.append(replace(row, ns=self._pair(hosts, ns, Side.NS), ew=self._pair(visitors, ew, Side.EW)))
        return rows

    def _home_is_ns(self, row: DraftLine, ns: str, home: str, away: str, *, is_first: bool) -> bool:
        if side := as_side(row.direction):
            return side is Side.NS
        team = self._contest.members.get(ns) or ns.partition("-")[0]
        return team == home if team in (home, away) else is_first

    def _pair(self, side: str, written: str, direction: Side) -> str:
        if not self._has_teams:
            return written or side
        is_listed = written in self._contest.members or written in self._within_teams
        if written in self._contest.teams and not is_listed:
            side, written = written, ""
        return self._member(side, written, direction)

    def _scores(self, element: Element, *, has_lines: bool) -> tuple[Figures | None, Figures | None]:
        """Return the points that each side won, where no line gives them, and the printed victory points."""
        score, vps = (
            figures(_either(element, *home), _either(element, *away), "the match's score")
            for home, away in (_SCORES, _VICTORY_POINTS)
        )
        if vps is None and self._contest.options.get("vps") != NO_VPS:
            score, vps = None, score
        if has_lines:
            return None, vps
        given = as_points(score) if score and any(score) and score != vps else None
        return _board_totals(element) or given, vps

    def _take_the_totals(self) -> None:
        for number, total in self._totals.items():
            with leaving_out("the total", number, self._draft.warnings):
                self._contest.carry_overs |= {number: figure(total, "TOTAL_SCORE")} if total else {}


def _either(element: Element, *tags: str) -> str:
    return next(filter(None, (text_of(element, tag) for tag in tags)), "")


def _number(listed: Element) -> str:
    return one_line(listed.get("TEAM_ID", "")) or _either(listed, "PAIR_NUMBER", "TEAM_ID", "TEAM_NUMBER")


def _boards(match: Element, longest: int) -> tuple[int, ...]:
    """Return a match's boards: its range if that only fills gaps, and otherwise those that it lists."""
    numbers = (as_integer(text_of(board, "BOARD_NUMBER")) or 0 for board in match.findall("BOARD"))
    listed = tuple(dict.fromkeys(number for number in numbers if 0 < number <= MAX_BOARD_NUMBER))
    planned = board_range(text_of(match, "START_BOARD_NUMBER"), text_of(match, "END_BOARD_NUMBER"))
    fills_gaps = len(planned) <= longest and all(number in planned for number in listed)
    return tuple(planned) if fills_gaps or not listed else listed


def _board_totals(match: Element) -> Figures | None:
    """Add up the boards of a match that gives what each was worth, and not its lines."""
    boards = match.findall("BOARD")
    if swings := [figure(text, "IMPS") for board in boards if (text := text_of(board, "IMPS"))]:
        return won_and_lost(swings)
    points = (
        figures(text_of(board, "TEAM_POINTS"), text_of(board, "OPPOSING_TEAM_POINTS"), "a board's score")
        for board in boards
    )
    given = [each for each in points if each]
    return (
        (sum((home for home, _ in given), Fraction()), sum((away for _, away in given), Fraction()))
        if given
        else None
    )


def _meets_a_number_twice(matches: Sequence[Match]) -> bool:
    """Whether most teams meet some board number in two matches, so that it stands for two deals."""
    times = Counter((one, board) for match in matches for one in match.contestants for board in match.boards)
    return 2 * sum(count > 1 for count in times.values()) >= len(times)
