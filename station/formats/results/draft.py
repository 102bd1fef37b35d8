"""An event as a results file spells it. Every reader fills a `Draft`, which then becomes `Results`."""

import datetime
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import NoReturn

from station.bridge import (
    Board,
    Deal,
    Fine,
    Markings,
    Method,
    Pair,
    Played,
    Player,
    Results,
    Side,
    TravellerLine,
)
from station.bridge.spelling import unpadded
from station.errors import InputError
from station.formats.deals.hands import repeated_deals
from station.formats.results.conditions import DraftConditions
from station.formats.results.field import Entrant, Field, Meeting
from station.formats.results.match_draft import MatchDraft
from station.formats.results.outcomes import Cells, is_passed_out, read_outcome
from station.formats.results.repeats import check_numbers_do_not_restart, played_twice
from station.formats.text import one_line
from station.formats.values import WholeFileError, leaving_out, squeezed, whole_number
from station.limits import MAX_LINES

MOST_PLAYERS = 6
"""Substitutes make a pair more than two players."""

AS_A_COMPETITION = "import it under Competitions, or save each session as a file of its own"

_NOBODY = {"", "0", "BYE", "SITOUT", "PHANTOM", "MISSING"}
_MOST_WARNINGS = 1000


@dataclass(frozen=True, slots=True)
class DraftLine:
    """One traveller line, still as text."""

    place: str
    """Where it stands in the file, for messages."""
    board: int
    ns: str
    ew: str
    cells: Cells
    section: str = ""
    table: str = ""
    round: str = ""
    copy: str = ""
    group: str = ""
    ns_players: tuple[Player, ...] = ()
    ew_players: tuple[Player, ...] = ()
    wrong_way: bool = False
    """The pairs are given as scheduled, but sat in each other's seats."""
    direction: str = ""
    """In which the home team of its match sat."""

    @property
    def meeting(self) -> Meeting:
        return Meeting(self.section, self.board, self.ns, self.ew, _count(self.round, "the round"))


@dataclass(slots=True)
class Draft:
    rows: list[DraftLine] = field(default_factory=list)
    entrants: list[Entrant] = field(default_factory=list)
    plan: list[Meeting] = field(default_factory=list)
    """The movement, if the file has one. It then says who is who, however few results are in."""
    winners: int | None = None
    known_pairs: dict[tuple[str, str, Side | None], Pair] = field(default_factory=dict)
    """Pairs whose identity is settled, by the section, spelling and direction in which they are found."""
    deals: dict[int, Deal | None] = field(default_factory=dict)
    """None where the file gives one board two deals."""
    dealt: dict[tuple[int, int], Deal] = field(default_factory=dict)
    """By board and round, in an event whose boards may be dealt again."""
    contest: MatchDraft | None = None
    """The teams and the matches, unless it is ordinary pairs."""
    markings: dict[int, Markings] = field(default_factory=dict)
    fines: list[Fine] = field(default_factory=list)
    conditions: DraftConditions = field(default_factory=DraftConditions)
    options: dict[str, str] | None = None
    method: Method = Method.MATCHPOINTS
    title: str = ""
    date: datetime.date | None = None
    club: str = ""
    club_number: str = ""
    replays_allowed: bool = False
    """Whether two pairs may have two results on a board. In most files that is a line written twice."""
    warnings: list[str] = field(default_factory=list)
    bad_lines: list[str] = field(default_factory=list)
    """A warning for each line that is left out as unreadable."""
    _alike: dict[str, str] = field(default_factory=dict)

    def add_row(self, row: DraftLine) -> None:
        """Take a line, unless it stands for a sit-out or lacks a pair."""
        if len(self.rows) >= MAX_LINES:
            raise WholeFileError(f"there are more traveller lines than the limit of {MAX_LINES:,}")
        said = (row.cells.contract, row.cells.ns_score, row.cells.ew_score)
        if any(squeezed(text) in ("BYE", "SITOUT") for text in said):
            return
        if is_nobody(row.ns) or is_nobody(row.ew):
            if any(re.search("[1-9]", text) and "%" not in text and "A" not in text for text in said):
                self.bad_lines.append(f"{row.place}: a pair's number is missing, so the result is left out")
            elif any(map(is_passed_out, said)) and "" in (row.ns, row.ew):
                self.warnings.append(f"{row.place}: a pair's number is missing, so the pass-out is left out")
            return
        self.rows.append(self._with_readable_seating(row))

    def _with_readable_seating(self, row: DraftLine) -> DraftLine:
        """Drop a table or a round that cannot be read, with a warning, since no score depends on it."""
        for what, text in (("table", row.table), ("round", row.round)):
            try:
                _count(text, f"the {what}")
            except InputError as error:
                self.warnings.append(f"{row.place}: {error}. The {what} is left out")
                row = replace(row, table="") if what == "table" else replace(row, round="")
        return row

    def add_deal(self, number: int, deal: Deal, round: int = 0) -> None:
        if round and self.contest:
            self.dealt.setdefault((number, round), deal)
        elif self.deals.setdefault(number, deal) not in (deal, None):
            self.deals[number] = None
            self.warnings.append(f"board {number} has two different hand records, so neither is used")

    def markings_of(self, board: int) -> Markings:
        return self.markings.get(board) or Markings.for_board(board)

    def results(self) -> Results:
        """Settle who is who, and read every line. One that is unreadable is left out with a warning.

        Raises `InputError` if that leaves no line, or if the lines cannot be told apart.
        """
        is_our_own = self.options is not None
        if not is_our_own and not (self.contest and self.contest.matches):
            self._spell_pairs_alike()
        meetings = [row.meeting for row in self.rows]
        # Names arrive during play, by seat, and must not change what a movement says of who is who.
        pairs = self.contest or Field(self.plan + meetings, () if self.plan else self.entrants, self.winners)
        if self.winners == 1 and pairs.numbered_by_direction:
            self.warnings.append("one winner is declared, but N-S and E-W share numbers and are ranked apart")
        placed = self._lines(pairs)
        lines = [line for _, line in placed]
        if self.bad_lines and not lines and (self.rows or not (self.contest and self.contest.matches)):
            raise InputError(f"no line can be scored: {self.bad_lines[0]}")
        # In matches a number may be dealt again, and their scoring reports a line that is one too many.
        if not (is_our_own or self.contest):
            check_numbers_do_not_restart(lines)
        if not (self.replays_allowed or self.contest):
            _check_each_meeting_is_once(placed)
        redeals = self._redeals()
        repeats = [] if is_our_own else repeated_deals(self.deals.items())
        playing = {line.pair(side) for line in lines for side in Side}
        twice = [] if self.contest else played_twice(lines)
        results = Results(
            lines=tuple(lines),
            players={pair: its for pair, its in self._players(pairs).items() if its or pair not in playing},
            boards={
                number: Board(number, deal, self.markings_of(number))
                for number, deal in sorted(self.deals.items())
                if deal
            },
            markings={n: marks for n, marks in self.markings.items() if marks != Markings.for_board(n)},
            fines=tuple(self.fines),
            method=self.method,
            title=one_line(self.title),
            date=self.date,
            club=one_line(self.club),
            club_number=one_line(self.club_number),
            warnings=abridged([*self.bad_lines, *self.warnings, *repeats, *twice]),
            redeals=redeals,
            conditions=self.conditions.conditions(partial(self._listed_pair, pairs)),
        )
        return self.contest.completed(results) if self.contest else results

    def _redeals(self) -> dict[tuple[int, int], Board]:
        """Return the records of the numbers that stand for several deals. The others join `deals`."""
        deals = Counter(number for number, _ in {(number, deal) for (number, _), deal in self.dealt.items()})
        self.deals |= {number: deal for (number, _), deal in self.dealt.items() if deals[number] == 1}
        return {
            (number, round): Board(number, deal, self.markings_of(number))
            for (number, round), deal in self.dealt.items()
            if deals[number] > 1
        }

    def _pair(self, pairs: Field | MatchDraft, section: str, spelling: str, direction: Side | None) -> Pair:
        if (key := (section, spelling, direction)) not in self.known_pairs:
            self.known_pairs[key] = pairs.pair(*key)
        return self.known_pairs[key]

    def _listed_pair(self, pairs: Field | MatchDraft, listed: Entrant) -> Pair:
        return self._pair(
            pairs, listed.section, self._alike.get(listed.spelling, listed.spelling), listed.side
        )

    def _spell_pairs_alike(self) -> None:
        """Make ``01`` and ``1`` one pair where a file has both. A number spelt one way keeps its zeros."""
        spelt = {text for row in self.rows for text in (row.ns, row.ew)}
        spelt |= {entrant.spelling for entrant in self.entrants}
        plainest = {unpadded(text): text for text in sorted(spelt, key=len, reverse=True)}
        if len(plainest) < len(spelt):
            alike = self._alike = {text: plainest[unpadded(text)] for text in spelt}
            self.rows = [replace(row, ns=alike[row.ns], ew=alike[row.ew]) for row in self.rows]
            self.entrants = [replace(one, spelling=alike[one.spelling]) for one in self.entrants]

    def _lines(self, pairs: Field | MatchDraft) -> list[tuple[str, TravellerLine]]:
        """Return each readable line with its place in the file."""
        placed: list[tuple[str, TravellerLine]] = []
        for row in self.rows:
            with leaving_out("the line", row.place, self.bad_lines):
                if line := self._line(row, pairs, len(placed) + 1):
                    placed.append((row.place, line))
        return placed

    def _line(self, row: DraftLine, pairs: Field | MatchDraft, line_id: int) -> TravellerLine | None:
        outcome, oddity = read_outcome(row.cells, self.markings_of(row.board).vulnerability)
        if self.contest and self.options is None and isinstance(outcome, Played) and not oddity:
            # At teams a slip of the pen is a whole swing, where at pairs it is one line of many.
            expected = outcome.expected_ns_score(self.markings_of(row.board).vulnerability)
            if expected not in (None, outcome.ns_score):
                oddity = (
                    f"the written score of {outcome.ns_score:+} counts, but the contract scores {expected:+}"
                )
        if oddity:
            self.warnings.append(f"{row.place}: {oddity}")
        if outcome is None:
            return None
        ns = self._pair(pairs, row.section, row.ns, Side.NS)
        ew = self._pair(pairs, row.section, row.ew, Side.EW)
        if ns == ew:
            raise InputError(f"pair {ns.label} is given as both N-S and E-W")
        if row.wrong_way:
            ns, ew = ew, ns
        return TravellerLine(
            row.board,
            ns,
            ew,
            outcome,
            section=row.section,
            table=_count(row.table, "the table"),
            round=_count(row.round, "the round"),
            copy=_count(row.copy, "the copy") or 1,
            group=_count(row.group, "the group") or 0,
            id=line_id,
        )

    def _players(self, pairs: Field | MatchDraft) -> dict[Pair, tuple[Player, ...]]:
        players: dict[Pair, tuple[Player, ...]] = {}
        for entrant in self.entrants:
            pair = self._listed_pair(pairs, entrant)
            if pair.side is None and pair.section in pairs.numbered_by_direction:
                self.warnings.append(
                    f"pair {pair.label} is listed without a direction, so its names are unused"
                )
            elif not players.get(pair):
                players[pair] = entrant.players
        for row in self.rows:
            for spelling, side, named in (
                (row.ns, Side.NS, row.ns_players),
                (row.ew, Side.EW, row.ew_players),
            ):
                if named and not players.get(pair := self._pair(pairs, row.section, spelling, side)):
                    players[pair] = named
        return players


def is_nobody(spelling: str) -> bool:
    """Whether this stands for the absent pair of a sit-out."""
    return squeezed(spelling) in _NOBODY


def refuse_event(kind: str) -> NoReturn:
    """Refuse an event that the station does not score, by name."""
    article = "an" if kind[:1].lower() in "aeiou" else "a"
    raise InputError(f"this is {article} {kind} event, which the station does not score")


def abridged(warnings: list[str]) -> tuple[str, ...]:
    """Cap the number of warnings, and count the rest."""
    if len(warnings) <= _MOST_WARNINGS:
        return tuple(warnings)
    return (*warnings[:_MOST_WARNINGS], f"and {len(warnings) - _MOST_WARNINGS} more warnings")


@lru_cache(maxsize=1024)
def _count(text: str, what: str) -> int | None:
    text = re.sub(r"^[A-Za-z]+[ -]?(?=[0-9])", "", text)  # Such as "R3", or "A7" with its section.
    return whole_number(text, what) or None if squeezed(text) else None


def _check_each_meeting_is_once(placed: list[tuple[str, TravellerLine]]) -> None:
    first: dict[tuple[int, int, Pair, Pair], int] = {}
    for index, (place, line) in enumerate(placed):
        if (earlier := first.setdefault((line.board, line.group, line.ns, line.ew), index)) != index:
            raise InputError(
                f"{place}: pairs {line.ns.label} and {line.ew.label} already have a result on board "
                f"{line.board} ({placed[earlier][0]}): remove one of the two"
            )
