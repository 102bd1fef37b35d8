"""Masterpoints for a pairs event, on a scale that is given as data.

The number of full tables and of boards decides how many places of a list are paid. The last of them earns one
step, and each place above it a step more. Tied pairs share their places' awards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any

from station.bridge import Pair, Side
from station.scoring.display import counted
from station.scoring.ranking import Standing


@dataclass(frozen=True, slots=True)
class ListRule:
    """How a one-winner list, or each list of a two-winner event, is paid."""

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
    bands: tuple[BoardsBand, ...]


@dataclass(frozen=True, slots=True)
class Masterpoints:
    scale: MasterpointScale
    points: Mapping[Pair, int]
    """What each player of a pair earns. Pairs that earn nothing are left out."""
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

    points: dict[Pair, int] = {}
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
        if self._full_tables < self._rule.least_tables:
            winners = "two winners need" if self.two_winners else "one winner needs"
            has = counted(self._full_tables, "full table")
            return f"the event has {has}, and {winners} {self._rule.least_tables}"
        if boards < (fewest := min(band.from_boards for band in scale.bands)):
            return f"pairs have played {counted(boards, 'board')}, and {fewest} are needed"
        if boards < scale.least_share_of_boards * self.boards_in_use:
            share = f"{float(scale.least_share_of_boards):.0%}"
            return f"pairs have played {boards} of the {self.boards_in_use} boards in use, less than {share}"
        return ""

    def awards(self) -> dict[Pair, int]:
        least = self.scale.least_award * self.scale.factor
        return {pair: ceil(max(share, least)) for pair, share in self._shares().items() if share}

    def doubts(self) -> Iterator[str]:
        if not self.scale.confirmed:
            yield f"the {self.scale.label}"
        if not self._band.confirmed:
            yield f"the awards for {self._boards} boards"
        if self._places_paid * self._rule.step > self._band.cap:
            yield "the largest award"
        if any(share.denominator > 1 for share in self._shares().values()):
            yield "rounding a shared award up"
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
    def _band(self) -> BoardsBand:
        reached = (band for band in self.scale.bands if band.from_boards <= self._boards)
        return max(reached, key=lambda band: band.from_boards)

    @property
    def _places_paid(self) -> int:
        return ceil(self._full_tables * (1 if self.two_winners else 2) * self._band.paid)

    def _shares(self) -> dict[Pair, Fraction]:
        """Return each pair's exact share of the awards for the places that it ties over."""
        ladder = [
            min(steps * self._rule.step, self._band.cap) * self.scale.factor
            for steps in range(self._places_paid, 0, -1)
        ]
        ties: defaultdict[tuple[Side | None, int], list[Pair]] = defaultdict(list)
        for each in self.standings:
            ties[each.field, each.section_place if self.within_section else each.place].append(each.pair)
        return {
            pair: Fraction(sum(ladder[place - 1 : place - 1 + len(tied)]), len(tied))
            for (_, place), tied in ties.items()
            for pair in tied
        }
