"""Whose dealer and vulnerability govern when a results file is put together with a deal file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from station.bridge import Board, Markings, Played, Results, TravellerLine


def with_hand_records(results: Results, boards: Mapping[int, Board]) -> Results:
    """Put these deals in place of any that the results have, keeping the vulnerability they were scored at.

    That is the results' own, if they state it or their scores fit it better. Otherwise it is the deal file's.
    """
    markings = {
        number: results.markings_of(number)
        for number, lines in results.travellers().items()
        if number in results.boards
        or number not in boards
        or _agreeing(lines, results.markings_of(number)) > _agreeing(lines, boards[number].markings)
    }
    return replace(results, boards=boards, markings=markings | dict(results.markings))


def _agreeing(lines: Sequence[TravellerLine], markings: Markings) -> int:
    played = [line.outcome for line in lines if isinstance(line.outcome, Played)]
    return sum(each.ns_score == each.expected_ns_score(markings.vulnerability) for each in played)
