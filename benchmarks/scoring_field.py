"""A made-up field for the scoring benchmarks. Run as a program, it scores one and prints its peak memory."""

import random
import re
import sys
import time
from pathlib import Path

from station.bridge import (
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Markings,
    Method,
    Outcome,
    Pair,
    Played,
    Results,
    Side,
    TravellerLine,
    possible_ns_scores,
)
from station.scoring import ScoringOptions, score

BOARDS = 36
_BOARDS_A_ROUND = 3
_SCORES_A_BOARD = 40


def field(tables: int, *, awards: float = 0.005) -> Results:
    """A two-winner event in which every table plays every board. A few scores are common, and many rare."""
    chance = random.Random(1)
    ns, ew = ([Pair(str(number + 1), side) for number in range(tables)] for side in Side)
    weights = [1 / rank for rank in range(1, _SCORES_A_BOARD + 1)]
    lines = []
    for board in range(1, BOARDS + 1):
        possible = possible_ns_scores(Markings.for_board(board).vulnerability)
        scores = chance.sample(sorted(each for each in possible if abs(each) < 1500), _SCORES_A_BOARD)
        for table, ns_score in enumerate(chance.choices(scores, weights, k=tables)):
            ruled = chance.random() < awards
            outcome: Outcome = Adjusted(AVERAGE_PLUS, AVERAGE_MINUS) if ruled else Played(ns_score)
            opponents = ew[(table - (board - 1) // _BOARDS_A_ROUND) % tables]
            lines.append(TravellerLine(board, ns[table], opponents, outcome))
    return Results(tuple(lines))


def seconds(results: Results, method: Method) -> float:
    """The CPU time taken to score every line and rank every pair."""
    started = time.process_time()
    scores = score(results, ScoringOptions(method=method))
    taken = time.process_time() - started
    del scores  # Only now, since freeing it is no part of scoring, and bridge-scorer is not timed doing so.
    return taken


if __name__ == "__main__":
    large = field(int(sys.argv[1]))
    for each in Method:
        seconds(large, each)
    # Unlike getrusage, this does not count the memory of the process that started us.
    print(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text(encoding="utf-8"))[0])
