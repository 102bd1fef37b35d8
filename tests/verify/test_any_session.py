"""Promises that hold whatever is entered and scanned."""

import random
import re
from dataclasses import replace

import pytest

from benchmarks import verification_faults as faults
from station.bridge import AVERAGE, DECK, SEATS, Adjusted, Deal, NotPlayed, PassedOut, Played, Scan
from station.verify.findings import CheckKind, Inspection
from station.verify.layouts import LAYOUTS
from tests.support.simulated_sessions import accept, findings, moved, played_with, report, session

CLEAN = session(boards=6, rounds=6, size=3)


def muddled_line(line, rng):
    played = line.outcome
    outcomes = [
        PassedOut(),
        NotPlayed(),
        Adjusted(AVERAGE, AVERAGE),
        Played(played.ns_score),
        replace(played, declarer=None),
        replace(played, declarer=rng.choice(SEATS)),
        replace(played, tricks=rng.choice([None, 0, 13])),
        replace(played, lead=rng.choice([None, *DECK])),
    ]
    changes = [{"round": None}, {"round": 3}, {"copy": 2}, {"group": 1}, {"board": rng.randint(1, 7)}]
    return replace(line, **rng.choice([*changes, *({"outcome": outcome} for outcome in outcomes)]))


def muddled_scan(deal, rng):
    scan = rng.choice([deal, deal, Deal.shuffled(rng), rng.choice(LAYOUTS).applied_to(deal)]).scan()
    scan = moved(scan, *[(rng.choice(DECK), rng.choice(SEATS)) for _ in range(rng.choice([0, 0, 1, 3]))])
    seen = rng.choice([13, 13, 13, 6, 0])
    return Scan(tuple(pocket[: seen + (seen == 13)] for pocket in scan.pockets))


def muddle(seed):
    rng, results = random.Random(seed), CLEAN
    for board in rng.sample(sorted(CLEAN.boards), 2):
        deal = rng.choice([Deal.shuffled(rng), rng.choice(LAYOUTS[:10]).applied_to(CLEAN.boards[board].deal)])
        results = played_with(results, board, deal, range(rng.randint(1, 5), rng.randint(5, 8)))
    share = rng.choice([0, 0.1, 0.6])
    results = faults.changed(results, lambda line: muddled_line(line, rng) if rng.random() < share else line)
    boards = rng.choices([1, 2], k=rng.randint(0, 4))
    scans = [Inspection(n, "", 1, muddled_scan(CLEAN.boards[n].deal, rng), rng.randint(0, 6)) for n in boards]
    return faults.without_order(results) if rng.random() < 0.2 else results, scans


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_findings_are_well_formed_and_a_ruling_settles_them(seed):
    results, scans = muddle(seed)
    checked = report(results, inspections=scans)
    assert len({finding.key for finding in checked.findings}) == len(checked.findings)
    for checks in checked.checks.values():
        assert sorted([*checks.passed, *checks.failed, *checks.not_made]) == sorted(CheckKind)
    for finding in checked.findings:
        assert finding.probability is None or 0 < finding.probability <= 1
        assert not re.search("[♠♥♦♣]", finding.message)
        if finding.from_round:
            assert finding.round_range[0] <= finding.from_round <= finding.round_range[1]
        if finding.remedy:
            assert finding.key not in [
                each.key for each in findings(accept(results, finding), inspections=scans)
            ]
