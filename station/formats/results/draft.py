"""An event as a results file spells it. Every reader fills a `Draft`, which then becomes `Results`."""

import datetime
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NoReturn

from station.bridge import (
    Board,
    Deal,
    Fine,
    Markings,
    Method,
    Pair,
    Player,
    Results,
    Side,
    TravellerLine,
)
from station.errors import InputError
from station.formats.results.field import Entrant, Field, Meeting
from station.formats.results.outcomes import Cells, is_passed_out, read_outcome
from station.formats.text import one_line
from station.formats.values import at, squeezed, whole_number
from station.limits import MAX_LINES

MOST_PLAYERS = 6
"""Substitutes make a pair more than two players."""

_NOBODY = {"", "0", "BYE", "SITOUT", "PHANTOM", "MISSING"}
_MOST_WARNINGS = 50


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
    markings: dict[int, Markings] = field(default_factory=dict)
    fines: list[Fine] = field(default_factory=list)
    options: dict[str, str] | None = None
    method: Method = Method.MATCHPOINTS
    title: str = ""
    date: datetime.date | None = None
    club: str = ""
    club_number: str = ""
    replays_allowed: bool = False
    """Whether two pairs may have two results on a board. In most files that is a line written twice."""
    warnings: list[str] = field(default_factory=list)

    def add_row(self, row: DraftLine) -> None:
        """Take a line, unless it stands for a sit-out."""
        if len(self.rows) >= MAX_LINES:
            raise InputError(f"there are more traveller lines than the limit of {MAX_LINES:,}")
        said = (row.cells.contract, row.cells.ns_score, row.cells.ew_score)
        if any(squeezed(text) in ("BYE", "SITOUT") for text in said):
            return
        if is_nobody(row.ns) or is_nobody(row.ew):
            if any(re.search("[1-9]", text) and "%" not in text and "A" not in text for text in said):
                raise InputError(f"{row.place}: there is a result, but a pair's number is missing")
            if any(map(is_passed_out, said)) and "" in (row.ns, row.ew):
                self.warnings.append(f"{row.place}: a pair's number is missing, so the pass-out is left out")
            return
        self.rows.append(row)

    def add_deal(self, number: int, deal: Deal) -> None:
        if self.deals.setdefault(number, deal) not in (deal, None):
            self.deals[number] = None
            self.warnings.append(f"board {number} has two different hand records, so neither is used")

    def markings_of(self, board: int) -> Markings:
        return self.markings.get(board) or Markings.for_board(board)

    def results(self) -> Results:
        """Raises `InputError` at the first line that cannot be used."""
        meetings = []
        for row in self.rows:
            with at(row.place):
                meetings.append(row.meeting)
        # Names arrive during play, by seat, and must not change what a movement says of who is who.
        pairs = Field(self.plan + meetings, () if self.plan else self.entrants, self.winners)
        if self.winners == 1 and pairs.numbered_by_direction:
            self.warnings.append("one winner is declared, but N-S and E-W share numbers and are ranked apart")
        lines = self._lines(pairs)
        playing = {line.pair(side) for line in lines for side in Side}
        return Results(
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
            warnings=abridged(self.warnings + _spelt_twice(playing) + _played_twice(lines)),
        )

    def _pair(self, pairs: Field, section: str, spelling: str, direction: Side | None) -> Pair:
        if (key := (section, spelling, direction)) not in self.known_pairs:
            self.known_pairs[key] = pairs.pair(*key)
        return self.known_pairs[key]

    def _lines(self, pairs: Field) -> list[TravellerLine]:
        lines: list[TravellerLine] = []
        places: dict[tuple[int, Pair, Pair], str] = {}
        for row in self.rows:
            with at(row.place):
                if (line := self._line(row, pairs, len(lines) + 1)) is None:
                    continue
                if (key := (line.board, line.ns, line.ew)) in places and not self.replays_allowed:
                    raise InputError(
                        f"pairs {line.ns.label} and {line.ew.label} already have a result on board "
                        f"{line.board} ({places[key]}): remove one of the two"
                    )
            places[key] = row.place
            lines.append(line)
        return lines

    def _line(self, row: DraftLine, pairs: Field, line_id: int) -> TravellerLine | None:
        outcome, oddity = read_outcome(row.cells, self.markings_of(row.board).vulnerability)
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

    def _players(self, pairs: Field) -> dict[Pair, tuple[Player, ...]]:
        players: dict[Pair, tuple[Player, ...]] = {}
        for entrant in self.entrants:
            pair = self._pair(pairs, entrant.section, entrant.spelling, entrant.side)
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


def player(name: str, member_number: str = "") -> Player | None:
    """A player as listed, or None for a blank entry. A member number of 0 means that there is none."""
    name, number = one_line(name), one_line(member_number)
    number = number if number.strip("0") else ""
    return Player(name, number) if name or number else None


def split_names(text: str) -> list[str]:
    """The names in ``One - Other``, ``One & Other`` or ``One-Other``."""
    names = re.split(r"\s(?:[-&/]|and)\s|;", text)
    return text.split("-") if len(names) == 1 and text.count("-") == 1 else names


def refuse_event(kind: str) -> NoReturn:
    """Refuse an event that the station does not score, by name."""
    article = "an" if kind[:1].lower() in "aeiou" else "a"
    raise InputError(f"this is {article} {kind} event, and the station scores only ordinary pairs events")


def abridged(warnings: list[str]) -> tuple[str, ...]:
    """No more warnings than a person will read, and a count of the rest."""
    if len(warnings) <= _MOST_WARNINGS:
        return tuple(warnings)
    return (*warnings[:_MOST_WARNINGS], f"and {len(warnings) - _MOST_WARNINGS} more warnings")


def _count(text: str, what: str) -> int | None:
    text = re.sub(r"^[A-Za-z]+[ -]?(?=[0-9])", "", text)  # Such as "R3", or "A7" with its section.
    return whole_number(text, what) or None if squeezed(text) else None


def _spelt_twice(pairs: set[Pair]) -> list[str]:
    padded = sorted((pair for pair in pairs if pair.number.startswith("0")), key=lambda pair: pair.order)
    return [
        f"pairs {pair.label} and {plain.label} are ranked apart: if they are one pair, write them alike"
        for pair in padded
        if (plain := replace(pair, number=pair.number.lstrip("0"))) in pairs
    ]


def _played_twice(lines: list[TravellerLine]) -> list[str]:
    counts = Counter((line.board, pair) for line in lines for pair in (line.ns, line.ew))
    return [
        f"pair {pair.label} has {n} results on board {board}" for (board, pair), n in counts.items() if n > 1
    ]
