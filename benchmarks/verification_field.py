"""How often the checks that need no deal query a real line, and how many slips they find.

Real travellers are cut into groups of eight lines. A slip gives one made contract in each to the other side.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace

from benchmarks import verification_faults as faults
from benchmarks.report import Figure, proportion, shared
from scripts.fit_weights import read_boards
from station.bridge import Played, Results, TravellerLine
from station.formats.results_files import read_results
from station.verify.field import check_fields

_AT_MOST = 0.01
_GAME = 400


def _without_deals(results: Results) -> Results:
    return replace(results, boards={}, markings={n: results.markings_of(n) for n in results.travellers()})


def _scores_only(results: Results) -> Results:
    def bare(line: TravellerLine) -> TravellerLine:
        return (
            replace(line, outcome=Played(line.outcome.ns_score)) if isinstance(line.outcome, Played) else line
        )

    return faults.changed(results, bare)


_VIEWS: dict[str, Callable[[Results], Results]] = {
    "contracts, no deal": _without_deals,
    "scores only, no deal": lambda results: _without_deals(_scores_only(results)),
    "scores only, with the deal": _scores_only,
}


def _queried(results: Results) -> set[int]:
    findings = check_fields(results, {}, passed_over=(), in_play=False)
    return {line for finding in findings for line in finding.line_ids}


def _is_made_game(line: TravellerLine) -> bool:
    played = line.outcome
    if not (isinstance(played, Played) and played.contract and played.tricks):
        return False
    return played.tricks >= played.contract.tricks_needed and abs(played.ns_score) >= _GAME


def run() -> Iterator[Figure]:
    rng = random.Random(0)
    travellers = [(board.deal, board.outcomes) for board in read_boards(shared("travellers/lines.tsv"))]
    sessions = [faults.mitchell(group) for group in faults.disjoint_groups(travellers, 8, rng)]
    events = [read_results(path.read_bytes(), path.name) for path in sorted(shared("events/files").iterdir())]
    for name, view in _VIEWS.items():
        for source, clean in (("groups of eight", sessions), ("whole published events", events)):
            queried = sum(len(_queried(view(results))) for results in clean)
            lines = sum(len(results.lines) for results in clean)
            title = f"{name}: clean lines queried, {source}"
            yield Figure(title, proportion(queried, lines), "at most 1%", queried <= _AT_MOST * lines)
        found = tried = 0
        for session in sessions:
            games = ([*filter(_is_made_game, lines)] for lines in session.travellers().values())
            slips = [faults.turned(rng.choice(lines), 1) for lines in games if lines]
            found += len(_queried(view(faults.with_lines(session, slips))) & {line.id for line in slips})
            tried += len(slips)
        yield Figure(f"{name}: a made game given to the other side, found", proportion(found, tried))
