"""Sorting traveller lines into matches, and bringing together the tables that played each board."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from station.bridge import Contestant, Match, Pair, Results, TravellerLine


@dataclass(frozen=True, slots=True)
class MatchBoard:
    """One board of a match, with the lines that have come in for it."""

    number: int
    lines: tuple[TravellerLine, ...] = ()

    @property
    def round(self) -> int:
        """The first round in which it was played, or 0 if that is not known."""
        return min((line.round for line in self.lines if line.round), default=0)


def match_boards(results: Results) -> list[tuple[Match, list[MatchBoard]]]:
    """Return every match with its boards, by round. A line that no two contestants played is in none."""
    sides = results.contestants_by_pair()
    planned: defaultdict[frozenset[Contestant], list[int]] = defaultdict(list)
    for index, match in enumerate(results.matches):
        planned[frozenset(match.contestants)].append(index)
    lines_of: list[list[TravellerLine]] = [[] for _ in results.matches]
    unplanned: defaultdict[frozenset[Contestant], list[TravellerLine]] = defaultdict(list)
    for line in results.lines:
        couple = frozenset(sides[pair] for pair in (line.ns, line.ew) if pair in sides)
        fits = {index: _fit(line, results.matches[index]) for index in planned[couple]}
        if any(fits.values()):
            lines_of[max(fits, key=fits.__getitem__)].append(line)
        elif len(couple) == 2:
            unplanned[couple].append(line)

    tables = 2 if results.kind.has_teams else 1
    found = []
    for match, lines in zip(results.matches, lines_of, strict=True):
        boards = _boards(lines, match.boards, tables)
        found.append((match if match.boards else replace(match, boards=_numbers(boards)), boards))
    for couple, lines in unplanned.items():
        theirs = [match for match in results.matches if not couple.isdisjoint(match.contestants)]
        found += _unplanned_matches(_boards(lines, (), tables), sides, theirs)
    return sorted(found, key=lambda each: each[0].round)


def _fit(line: TravellerLine, match: Match) -> int:
    """Say how well a line fits a match of its two contestants, or return 0 if it does not."""
    unopposed = line.round is None and not match.boards
    return 2 * (line.board in match.boards) + (line.round in match.rounds or unopposed)


def _boards(lines: Iterable[TravellerLine], planned: Sequence[int], tables: int) -> list[MatchBoard]:
    """Bring lines together by board. A number that recurs in a later segment is another board."""
    by_number: dict[int, list[TravellerLine]] = {number: [] for number in planned}
    for line in lines:
        by_number.setdefault(line.board, []).append(line)
    times = Counter(planned)
    boards: list[tuple[int, MatchBoard]] = []
    for number, its in by_number.items():
        recurs = len(its) > tables or times[number] > 1
        turns: defaultdict[int, list[TravellerLine]] = defaultdict(list)
        for line in its:
            turns[line.round or 0 if recurs else 0].append(line)
        played = [MatchBoard(number, tuple(turns[turn])) for turn in sorted(turns)]
        boards += enumerate(played + [MatchBoard(number)] * (times[number] - len(played)))
    if any(turn for turn, _ in boards):
        boards.sort(key=lambda each: (not each[1].lines, each[1].round, each[0], each[1].number))
    elif not planned:
        boards.sort(key=lambda each: each[1].number)
    return [board for _, board in boards]


def _numbers(boards: Iterable[MatchBoard]) -> tuple[int, ...]:
    return tuple(board.number for board in boards)


def _unplanned_matches(
    boards: Iterable[MatchBoard], sides: Mapping[Pair, Contestant], planned: Sequence[Match]
) -> list[tuple[Match, list[MatchBoard]]]:
    """Make one match of the boards that two contestants began in each round.

    A line from paper has no round, and is taken to be of that in which they were `planned` to meet its board.
    """
    by_round: defaultdict[int, list[MatchBoard]] = defaultdict(list)
    for board in boards:
        due = {match.round for match in planned if board.number in match.boards}
        by_round[board.round or (due.pop() if len(due) == 1 else 0)].append(board)
    matches = []
    for start, its in by_round.items():
        lines = [line for board in its for line in board.lines]
        first = min(lines, key=lambda line: (line.round or 0, line.section, line.table or 0))
        later = tuple(sorted({line.round for line in lines if line.round} - {start}))
        matches.append((Match(start, sides[first.ns], sides[first.ew], _numbers(its), later), its))
    return matches
