"""Masterpoints, on a scale that is given as data.

The number of full tables and of boards decides how many places of a list are paid. The last of them earns one
step, and each place above it a step more. Tied contestants share their places' awards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import ceil
from typing import Any

from station.bridge import Contestant, EventKind, Pair, Side, Team
from station.scoring.display import counted
from station.scoring.matches.standings import MatchStanding
from station.scoring.ranking import Standing


@dataclass(frozen=True, slots=True)
class ListRule:
    """How a one-winner list, each list of a two-winner event, or a list of teams is paid."""

    step: int
    least_tables: int


@dataclass(frozen=True, slots=True)
class BoardsBand:
    """The rule for events of at least `from_boards` boards."""

    from_boards: int
    paid: Fraction
    """The share of a list's pairs that earn an award."""
    cap: int
    confirmed: bool


@dataclass(frozen=True, slots=True)
class MasterpointScale:
    """One level of a federation's scheme. ``config/masterpoints.toml`` describes the fields."""

    label: str
    level: str
    factor: Fraction
    confirmed: bool
    unit: str
    colour: str
    least_award: int
    least_share_of_boards: Fraction
    one_winner: ListRule
    two_winners: ListRule
    teams: ListRule
    bands: tuple[BoardsBand, ...]


@dataclass(frozen=True, slots=True)
class Masterpoints:
    scale: MasterpointScale
    points: Mapping[Contestant, int]
    """What each player earns, by pair and at teams by team too. Those that earn nothing are left out."""
    withheld: tuple[str, ...] = ()
    """Why the event, or a section of it, earns nothing."""
    unconfirmed: tuple[str, ...] = ()
    """The rules that were applied although no published award bears them out."""

    @property
    def notes(self) -> list[str]:
        """List in sentences why awards were withheld, and which should be checked."""
        doubts = "; ".join(self.unconfirmed)
        check = f"Check the {self.scale.unit} in the handbook, since these rules are unconfirmed: {doubts}."
        return [*self.withheld, *([check] if doubts else [])]


def read_scales(schemes: Mapping[str, Any]) -> dict[str, MasterpointScale]:
    """Read the tables of a file like ``config/masterpoints.toml``, and return its scales by name."""
    return {
        name: MasterpointScale(
            **scale | {"factor": Fraction(scale["factor"])},
            unit=scheme["unit"],
            colour=scheme["colour"],
            least_award=scheme["least_award"],
            least_share_of_boards=Fraction(scheme["least_share_of_boards"]),
            one_winner=ListRule(**scheme["one_winner"]),
            two_winners=ListRule(**scheme["two_winners"]),
            teams=ListRule(**scheme.get("teams", scheme["two_winners"])),
            bands=tuple(BoardsBand(**band | {"paid": Fraction(band["paid"])}) for band in scheme["bands"]),
        )
        for scheme in schemes.values()
        for name, scale in scheme["scales"].items()
    }


def award_masterpoints(
    ranking: Sequence[Standing], boards_in_use: Mapping[str, int], scale: MasterpointScale
) -> Masterpoints:
    """Award a ranking's masterpoints.

    `boards_in_use` has one count for each section that was scored by itself, which is paid as an event of its
    own. Sections that were scored together have one count, under "".
    """
    apart = len(boards_in_use) > 1
    contests: defaultdict[tuple[str, bool], list[Standing]] = defaultdict(list)
    for standing in ranking:
        contests[standing.pair.section if apart else "", standing.field is not None].append(standing)

    points: dict[Contestant, int] = {}
    withheld: list[str] = []
    doubts: list[str] = []
    for (section, two_winners), standings in contests.items():
        in_use = boards_in_use.get(section, max(boards_in_use.values()))
        contest = _Contest(standings, two_winners, apart, in_use, scale)
        if reason := contest.disqualification():
            withheld.append(f"No {scale.unit} are awarded{section and f' in section {section}'}: {reason}.")
        else:
            points |= contest.awards()
            doubts += contest.doubts()
    return Masterpoints(scale, points, tuple(withheld), tuple(dict.fromkeys(doubts)))


def award_match_masterpoints(
    ranking: Sequence[MatchStanding], kind: EventKind, scale: MasterpointScale
) -> Masterpoints:
    """Award the masterpoints of a teams event or a Swiss. Equal totals share, even if their tie is split."""
    playing = [each for each in ranking if each.played]
    teams = kind.has_teams
    rule, tables = (scale.teams, len(playing)) if teams else (scale.one_winner, len(playing) // 2)
    boards = max((each.boards for each in playing), default=0)
    if reason := _too_small(tables, boards, rule, "teams need" if teams else "one winner needs", scale):
        return Masterpoints(scale, {}, (f"No {scale.unit} are awarded: {reason}.",))
    ladder = _Ladder(tables if teams else 2 * tables, boards, rule, scale)
    ties: defaultdict[Fraction, list[Contestant]] = defaultdict(list)
    for each in playing:
        ties[each.total].append(each.contestant)
    firsts = accumulate(map(len, ties.values()), initial=1)
    shares = ladder.shares(zip(firsts, ties.values(), strict=False))
    points = ladder.awards(shares)
    points |= {pair: won for one, won in points.items() if isinstance(one, Team) for pair in one.pairs}
    swiss = ["paying a Swiss by its places alone, with nothing for matches won"] if kind.is_swiss else []
    return Masterpoints(scale, points, (), (*ladder.doubts(shares), *swiss))


def _too_small(tables: int, boards: int, rule: ListRule, needs: str, scale: MasterpointScale) -> str:
    """Say why an event has too few tables or boards to earn anything, or return ""."""
    if tables < rule.least_tables:
        return f"the event has {counted(tables, 'full table')}, and {needs} {rule.least_tables}"
    if boards < (fewest := min(band.from_boards for band in scale.bands)):
        return f"pairs have played {counted(boards, 'board')}, and {fewest} are needed"
    return ""


@dataclass(frozen=True)
class _Ladder:
    """The awards for the places of one list."""

    entrants: int
    """Those at full tables."""
    boards: int
    rule: ListRule
    scale: MasterpointScale

    def shares(self, ties: Iterable[tuple[int, Sequence[Contestant]]]) -> dict[Contestant, Fraction]:
        """Return each contestant's exact share of the awards, given each place and those who hold it."""
        awards = [
            min(steps * self.rule.step, self._band.cap) * self.scale.factor
            for steps in range(self._places_paid, 0, -1)
        ]
        return {
            one: Fraction(sum(awards[place - 1 : place - 1 + len(tied)]), len(tied))
            for place, tied in ties
            for one in tied
        }

    def awards(self, shares: Mapping[Contestant, Fraction]) -> dict[Contestant, int]:
        least = self.scale.least_award * self.scale.factor
        return {one: ceil(max(share, least)) for one, share in shares.items() if share}

    def doubts(self, shares: Mapping[Contestant, Fraction]) -> Iterator[str]:
        if not self.scale.confirmed:
            yield f"the {self.scale.label}"
        if not self._band.confirmed:
            yield f"the awards for {self.boards} boards"
        if self._places_paid * self.rule.step > self._band.cap:
            yield "the largest award"
        if any(share.denominator > 1 for share in shares.values()):
            yield "rounding a shared award up"

    @property
    def _band(self) -> BoardsBand:
        reached = (band for band in self.scale.bands if band.from_boards <= self.boards)
        return max(reached, key=lambda band: band.from_boards)

    @property
    def _places_paid(self) -> int:
        return ceil(self.entrants * self._band.paid)


@dataclass(frozen=True)
class _Contest:
    """Pairs that are paid together: one list, or a N-S list and an E-W list."""

    standings: Sequence[Standing]
    two_winners: bool
    within_section: bool
    boards_in_use: int
    scale: MasterpointScale

    def disqualification(self) -> str:
        """Say why the contest earns nothing, or return "" if it qualifies."""
        scale, boards = self.scale, self._boards
        needs = "two winners need" if self.two_winners else "one winner needs"
        if reason := _too_small(self._full_tables, boards, self._rule, needs, scale):
            return reason
        if boards < scale.least_share_of_boards * self.boards_in_use:
            share = f"{float(scale.least_share_of_boards):.0%}"
            return f"pairs have played {boards} of the {self.boards_in_use} boards in use, less than {share}"
        return ""

    def awards(self) -> dict[Contestant, int]:
        return self._ladder.awards(self._shares())

    def doubts(self) -> Iterator[str]:
        yield from self._ladder.doubts(self._shares())
        if self.within_section:
            yield "paying each section as an event of its own"

    @property
    def _rule(self) -> ListRule:
        return self.scale.two_winners if self.two_winners else self.scale.one_winner

    @property
    def _full_tables(self) -> int:
        pairs = Counter((each.pair.section, each.field) for each in self.standings)
        return sum(
            min(pairs[section, Side.NS], pairs[section, Side.EW]) + pairs[section, None] // 2
            for section in {section for section, _ in pairs}
        )

    @property
    def _boards(self) -> int:
        """The boards of a pair that did not sit out, in the section that played fewest."""
        most: Counter[str] = Counter()
        for each in self.standings:
            most[each.pair.section] = max(most[each.pair.section], each.boards)
        return min(most.values())

    @property
    def _ladder(self) -> _Ladder:
        return _Ladder(
            self._full_tables * (1 if self.two_winners else 2), self._boards, self._rule, self.scale
        )

    def _shares(self) -> dict[Contestant, Fraction]:
        ties: defaultdict[tuple[Side | None, int], list[Pair]] = defaultdict(list)
        for each in self.standings:
            ties[each.field, each.section_place if self.within_section else each.place].append(each.pair)
        return self._ladder.shares((place, tied) for (_, place), tied in ties.items())
