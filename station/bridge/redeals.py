"""Board numbers that are dealt again for a later round, as they often are at teams and in a Swiss."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from station.bridge.pairs import Pair
from station.bridge.results import Results, TravellerLine
from station.bridge.teams import Match

_CYCLE = 16
"""Dealer and vulnerability repeat after so many boards."""

DealNumbers = Mapping[tuple[int, int], int]
"""The number that stands for one deal alone, by a redealt board's own number and its round."""


def deal_numbers(lines: Sequence[TravellerLine], known: Collection[tuple[int, int]] = ()) -> DealNumbers:
    """Give each later deal of a redealt board a free number with the same markings.

    A board is redealt if most who play it play it again in another round. `known` holds the boards and
    rounds that have a deal of their own whoever plays them.
    """
    players: defaultdict[int, defaultdict[int, set[Pair]]] = defaultdict(lambda: defaultdict(set))
    for line in lines:
        players[line.board][line.round or 0].update((line.ns, line.ew))
    redealt = {board for board, _ in known} | {
        board for board, rounds in players.items() if _most_play_again(rounds.values())
    }
    numbers: dict[tuple[int, int], int] = {}
    taken = set(players)
    current = {board: (board, set[Pair]()) for board in redealt}
    for round, board in sorted((when, each) for each in redealt for when in players[each]):
        number, seen = current[board]
        if seen and ((board, round) in known or seen & players[board][round]):
            while number in taken:
                number += _CYCLE
            taken.add(number)
            seen = set()
        current[board] = number, seen | players[board][round]
        numbers[board, round] = number
    return numbers


def _most_play_again(rounds: Collection[set[Pair]]) -> bool:
    times = Counter(pair for pairs in rounds for pair in pairs)
    return 2 * sum(count > 1 for count in times.values()) >= len(times)


def numbered_by_deal(results: Results) -> Results:
    """Renumber the redealt boards, so that a number stands for one deal. The lines keep their order."""
    numbers = deal_numbers(results.lines, results.redeals)
    if not numbers:
        return results
    records = {numbers[key]: record for key, record in results.redeals.items() if key in numbers}
    marked = {new: results.markings[old] for (old, _), new in numbers.items() if old in results.markings}
    return replace(
        results,
        lines=tuple(
            replace(line, board=numbers.get((line.board, line.round or 0), line.board))
            for line in results.lines
        ),
        boards={**results.boards, **{new: replace(record, number=new) for new, record in records.items()}},
        markings={**results.markings, **marked},
        matches=tuple(_renumbered(match, numbers) for match in results.matches),
        redeals={},
    )


def _renumbered(match: Match, numbers: DealNumbers) -> Match:
    """Renumber a match's boards. One that it has twice takes its deals in the order of the rounds."""
    deals = {
        board: iter([numbers[board, round] for round in match.rounds if (board, round) in numbers])
        for board in match.boards
    }
    return replace(match, boards=tuple(next(deals[board], board) for board in match.boards))
