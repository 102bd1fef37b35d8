"""Simulated sessions, and what a director does to them."""

import random
from dataclasses import replace
from functools import cache

from benchmarks import verification_faults as faults
from station.bridge import Board, Deal, Played, Scan
from station.demo.play import play
from station.verify.session import verify
from station.weights import load_weights


@cache
def session(seed=1, boards=9, rounds=8, size=1):
    """A nine-table Mitchell in which every contract is played and every lead typed correctly."""
    rng = random.Random(seed)
    deals = [Deal.shuffled(rng) for _ in range(boards)]
    travellers = [
        (deal, [careful_play(Board.standard(1, deal), rng) for _ in range(rounds)]) for deal in deals
    ]
    return faults.mitchell(travellers, size=size)


def careful_play(board, rng):
    while True:
        outcome = play(board, rng)
        if isinstance(outcome, Played) and board.deal.holder_of(outcome.lead) is outcome.declarer.lho:
            return outcome


def played_with(results, board, deal, rounds, section=None):
    """The session as it would have gone had a board held another deal in some rounds."""
    rng, actual = random.Random(0), Board.standard(board, deal)
    lines = [line for line in lines_of(results, board, rounds) if section in (None, line.section)]
    return faults.with_lines(results, [replace(line, outcome=careful_play(actual, rng)) for line in lines])


def turned(results, board, quarter_turns, rounds, section=None):
    return played_with(results, board, results.boards[board].deal.turned(quarter_turns), rounds, section)


def lines_of(results, board, rounds=range(1, 99)):
    return [line for line in results.lines if line.board == board and line.round in rounds]


def ids(results, board, rounds):
    return tuple(line.id for line in lines_of(results, board, rounds))


def until(results, last_round):
    return replace(results, lines=tuple(line for line in results.lines if line.round <= last_round))


def and_then(so_far, whole):
    """Add the lines of the whole session that have not yet been entered."""
    entered = {line.id for line in so_far.lines}
    return replace(so_far, lines=so_far.lines + tuple(line for line in whole.lines if line.id not in entered))


def scores_only(results):
    return faults.changed(results, lambda line: replace(line, outcome=Played(line.outcome.ns_score)))


def accept(results, finding):
    remedy = finding.remedy
    boards = {**results.boards, **{board.number: board for board in remedy.boards}}
    kept = {number: board for number, board in boards.items() if number not in remedy.withdrawn_boards}
    return replace(faults.with_lines(results, remedy.lines), boards=kept)


def moved(scan, *moves):
    """The scan after each (card, seat) has gone to that seat."""
    hands = {
        seat: [name for name in names if name not in {card.name for card, _ in moves}]
        for seat, names in scan.names().items()
    }
    for card, seat in moves:
        hands[seat].append(card.name)
    return Scan.from_names(hands)


def report(results, **more):
    return verify(results, load_weights(), **more)


def findings(results, **more):
    return report(results, **more).findings


def only(results, **more):
    found = findings(results, **more)
    assert len(found) == 1, [finding.message for finding in found]
    return found[0]
