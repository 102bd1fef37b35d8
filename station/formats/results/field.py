"""Work out an event's pairs from the pair numbers that a file spells.

A number alone seldom names a pair. Each section may count from 1, and so may each direction of a
Mitchell; or one series may run through sections whose pairs meet. Where the file lists its pairs or
says how many winners there are, that settles it. Otherwise the meetings do, on two grounds:

* A pair plays a board once, and sits in one place in a round. A number that keeps turning up twice on
  a board or in a round therefore belongs to two pairs.
* An arrow switch turns nearly every table, while sitting the wrong way is the mishap of one or two. So
  there are two winners if two camps meet only each other, and few pairs ever leave their direction.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from station.bridge import Pair, Player, Side
from station.formats.values import as_side

_SIDE_IN_NUMBER = re.compile(r"(?<![A-Z])(N[-/]?S|E[-/]?W)(?![A-Z])", re.IGNORECASE)

_Key = tuple[str, str]
"""A pair's section and its spelling."""


@dataclass(frozen=True, slots=True)
class Entrant:
    """A pair as a file lists it."""

    spelling: str
    section: str = ""
    side: Side | None = None
    players: tuple[Player, ...] = ()


@dataclass(frozen=True, slots=True)
class Meeting:
    """Two pairs on one board, as a file spells them."""

    section: str
    board: int
    ns: str
    ew: str
    round: int | None = None


class Field:
    """The pairs of one event. `winners` is 1 or 2, or None where the file does not say."""

    def __init__(self, meetings: Sequence[Meeting], entrants: Sequence[Entrant], winners: int | None) -> None:
        self._listed_in: dict[str, set[str]] = defaultdict(set)
        self._listed_as: dict[_Key, set[Side]] = defaultdict(set)
        for entrant in entrants:
            self._listed_in[entrant.spelling].add(entrant.section)
        self._first_section = _one_series(meetings)
        for entrant in entrants:
            if entrant.side:
                self._listed_as[self._key(entrant.section, entrant.spelling)].add(entrant.side)
        self._sittings: dict[_Key, Counter[Side]] = defaultdict(Counter)
        by_section: dict[str, list[Meeting]] = defaultdict(list)
        for meeting in meetings:
            by_section[meeting.section].append(meeting)
            self._sittings[self._key(meeting.section, meeting.ns)][Side.NS] += 1
            self._sittings[self._key(meeting.section, meeting.ew)][Side.EW] += 1

        self.numbered_by_direction = {key[0] for key, sides in self._listed_as.items() if len(sides) == 2}
        """The sections in which one number stands for a pair in each direction."""
        self.numbered_by_direction.update(
            section for section, its in by_section.items() if _numbers_repeat(its, winners)
        )
        self._winners = winners
        self._two_camps = {
            section for section, its in by_section.items() if winners is None and self._keep_direction(its)
        }

    def pair(self, section: str, spelling: str, direction: Side | None) -> Pair:
        """Return the pair that a spelling means, in the section and direction where it was found."""
        key = home, _ = self._key(section, spelling)
        if home in self.numbered_by_direction:
            return Pair(spelling, direction, home)
        two_winners = self._winners == 2 or home in self._two_camps
        return Pair(spelling, self._camp(key) if two_winners else None, home)

    def _key(self, section: str, spelling: str) -> _Key:
        listed = self._listed_in.get(spelling, set()) - {""}
        if len(listed) == 1 and (self._first_section or not section):
            return next(iter(listed)), spelling
        return section if section in listed else self._first_section.get(spelling, section), spelling

    def _camp(self, key: _Key) -> Side | None:
        if listed := self._listed_as.get(key):
            return next(iter(listed))
        if match := _SIDE_IN_NUMBER.search(key[1]):
            return as_side(match[1])
        sittings = self._sittings.get(key)
        return sittings.most_common(1)[0][0] if sittings else None

    def _keep_direction(self, meetings: Sequence[Meeting]) -> bool:
        tables = {(self._key(m.section, m.ns), self._key(m.section, m.ew)) for m in meetings}
        if any(self._camp(ns) is self._camp(ew) for ns, ew in tables):
            return False
        pairs = {key for table in tables for key in table}
        return 3 * sum(len(self._sittings[key]) == 2 for key in pairs) <= len(pairs)


def _one_series(meetings: Sequence[Meeting]) -> dict[str, str]:
    """Give each number's first section if one series runs through them all, and otherwise nothing."""
    sections: dict[str, dict[str, None]] = defaultdict(dict)
    for meeting in meetings:
        for spelling in (meeting.ns, meeting.ew):
            sections[spelling][meeting.section] = None
    seen: dict[tuple[int, str], str] = {}
    for meeting in meetings:
        for spelling in (meeting.ns, meeting.ew):
            if seen.setdefault((meeting.board, spelling), meeting.section) != meeting.section:
                return {}
    # Sections that share no board give no evidence, and then usually count from 1 each.
    boards = {(meeting.board, meeting.section) for meeting in meetings}
    share_boards = len(boards) > len({board for board, _ in boards})
    if not share_boards and any(len(its) > 1 for its in sections.values()):
        return {}
    return {spelling: next(iter(its)) for spelling, its in sections.items()}


def _numbers_repeat(meetings: Sequence[Meeting], winners: int | None) -> bool:
    if winners == 2 and any(meeting.ns == meeting.ew for meeting in meetings):
        return True
    for occasions in ([m.board for m in meetings], [m.round for m in meetings]):
        ns = {(when, m.ns) for when, m in zip(occasions, meetings, strict=True) if when}
        ew = {(when, m.ew) for when, m in zip(occasions, meetings, strict=True) if when}
        if 3 * len(ns & ew) > len(ns):  # Fewer would be slips of the pen.
            return True
    return False
