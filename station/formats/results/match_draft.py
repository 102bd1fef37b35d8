"""The teams and matches of an event as a results file spells them, beside the lines of its `Draft`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import ClassVar

from station.bridge import Bye, Contestant, EventKind, Match, Pair, Player, Results, Side, Team
from station.errors import InputError
from station.formats.values import WholeFileError, board_number, fraction, whole_number
from station.limits import MAX_BOARDS_IN_MATCHES, MAX_MATCH_BOARDS, MAX_MATCHES

Figures = tuple[Fraction, Fraction]
"""Home's and away's."""


@dataclass(slots=True)
class MatchDraft:
    """A contestant in it is only a spelling, until `completed` says who that is."""

    kind: EventKind
    teams: dict[str, Team] = field(default_factory=dict)
    members: dict[str, str] = field(default_factory=dict)
    """Each pair's team, by its spelling. A pair that is not here is spelt as its team, either way."""
    identities: dict[str, Pair] = field(default_factory=dict)
    """Pairs that the station wrote, by their spelling."""
    matches: list[Match] = field(default_factory=list)
    printed: dict[Match, Figures] = field(default_factory=dict)
    """The victory points that the file gives. They tell which scale it used, and are then recomputed."""
    byes: list[Bye] = field(default_factory=list)
    carry_overs: dict[str, Fraction] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    """The scoring options that the file states."""
    _boards: int = 0

    numbered_by_direction: ClassVar[Collection[str]] = ()
    """As in `Field`, for which this stands in."""

    def contestant(self, spelling: str) -> Contestant:
        """Return the team or the pair that a file spells so. A team that is new joins the event."""
        if self.kind.has_teams:
            return self.teams.setdefault(spelling, Team(spelling))
        return self.pair("", spelling, None)

    def pair(self, section: str, spelling: str, direction: Side | None) -> Pair:
        """Return the pair that a spelling means, in the section and direction where it was found."""
        if spelling in self.identities:
            return self.identities[spelling]
        is_a_team = self.kind.has_teams and spelling not in self.members
        return Pair(spelling, direction, section) if is_a_team else Pair(spelling)

    def add(self, match: Match, printed: Figures | None = None) -> None:
        """Take a match. Raises `InputError` if it cannot be one."""
        if len(self.matches) >= MAX_MATCHES:
            raise WholeFileError(f"there are more matches than the limit of {MAX_MATCHES:,}")
        if match.home == match.away:
            raise InputError(f"{match.home.label} is given as its own opponent")
        if max(len(match.boards), match.length) > MAX_MATCH_BOARDS:
            raise WholeFileError(f"a match has more boards than the limit of {MAX_MATCH_BOARDS:,}")
        self._boards += len(match.boards) or match.length
        if self._boards > MAX_BOARDS_IN_MATCHES:
            raise WholeFileError(f"the matches have more boards than the limit of {MAX_BOARDS_IN_MATCHES:,}")
        self.matches.append(match)
        if printed and any(printed):
            self.printed[match] = printed

    def completed(self, results: Results) -> Results:
        """Add the teams and the matches to the results that hold their lines."""
        pairs: defaultdict[str, list[Pair]] = defaultdict(list)
        team_of = {self.pair("", spelling, None): team for spelling, team in self.members.items()}
        listed = sorted({*results.pairs(), *self.identities.values()}, key=lambda pair: pair.order)
        for pair in listed if self.kind.has_teams else ():
            pairs[self.contestant(team_of.get(pair, pair.number)).label].append(pair)
        carried = {self.contestant(spelling): score for spelling, score in self.carry_overs.items()}
        teams = {team: replace(team, pairs=tuple(pairs[number])) for number, team in self.teams.items()}

        def whole(one: Contestant) -> Contestant:
            return teams[one] if isinstance(one, Team) else one

        return replace(
            results,
            kind=self.kind,
            teams=tuple(sorted(teams.values(), key=lambda team: team.order)),
            matches=tuple(
                replace(each, home=whole(each.home), away=whole(each.away)) for each in self.matches
            ),
            byes=tuple(replace(bye, contestant=whole(bye.contestant)) for bye in self.byes),
            carry_overs={whole(one): score for one, score in carried.items()},
        )

    def add_player(self, team: str, player: Player) -> None:
        """List a player for a team, in none of its pairs."""
        known = self.teams.get(team, Team(team))
        self.teams[team] = replace(known, others=(*known.others, player))

    def name_team(self, team: str, name: str) -> None:
        known = self.teams.get(team, Team(team))
        self.teams[team] = replace(known, name=known.name or name)


def figure(text: str, what: str) -> Fraction:
    """Read a score as people write it: ``12``, ``+12.5``, ``12,5`` or ``12½``. Raises `InputError`."""
    text = re.sub(r"^(-?)(?=\.)", r"\g<1>0", text.replace("½", ".5").replace(",", ".").replace("−", "-"))
    return fraction(text.replace(" ", "").removeprefix("+"), what)


def figures(home: str, away: str, what: str) -> Figures | None:
    """Read both sides' scores, or return None if either is blank. Raises `InputError`."""
    return (figure(home, what), figure(away, what)) if home and away else None


def won_and_lost(swings: Iterable[Fraction]) -> Figures:
    """Add up home's signed IMPs into what each side won."""
    listed = list(swings)
    won = sum((swing for swing in listed if swing > 0), Fraction())
    return won, won - sum(listed)


def as_points(totals: Figures) -> Figures:
    """Return what each side won. Where a file gives only the net, such as 7 and -7, that is 7 and 0."""
    return won_and_lost(totals[:1]) if min(totals) < 0 else totals


def board_range(first: str, last: str) -> Sequence[int]:
    """Read a match's first and last boards. The range is empty unless it has both, in rising order."""
    return range(board_number(first), board_number(last) + 1) if first.strip("0") and last.strip("0") else ()


def round_number(text: str) -> int:
    """Read ``3``, ``R3`` or ``Round 3``. A blank is 0. Raises `InputError`."""
    return whole_number(re.sub(r"^\D+(?=\d)", "", text), "the round") if text else 0
