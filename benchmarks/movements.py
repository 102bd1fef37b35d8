"""Our Howells' balance beside the published library's, and how long a suggestion takes."""

import time
from collections.abc import Iterator
from statistics import mean

from benchmarks.report import Figure, shared
from station.formats.ebuscore_movements import load_movements
from station.movement import MAX_PAIRS, MIN_PAIRS, MovementKind, Plan, balance, build, suggest
from station.movement.howell import three_quarter_rounds


def run() -> Iterator[Figure]:
    # First, while no Howell has been searched for yet.
    seconds = {pairs: _time_to_suggest(pairs) for pairs in range(MIN_PAIRS, MAX_PAIRS + 1)}
    slowest = max(seconds, key=lambda pairs: seconds[pairs])
    measured = f"{seconds[slowest]:.2f} s of CPU, for {slowest} pairs"
    yield Figure("Slowest suggestion for 24 boards", measured, "under 1 s", seconds[slowest] < 1)

    library = load_movements(shared("movements/PSMovements.txt"))
    loaded = len(library.movements)
    yield Figure(
        "Library movements loaded", f"{loaded} of {loaded + len(library.faulty)}", "257", loaded == 257
    )

    published: dict[tuple[int, int], list[float]] = {}
    for entry in library.movements:
        if "3/4 Howell" in entry.name and entry.rounds in three_quarter_rounds(entry.tables):
            published.setdefault((entry.tables, entry.rounds), []).append(balance(entry.movement()))
    ours = mean(balance(build(Plan(MovementKind.THREE_QUARTER_HOWELL, t, 2, r))) for t, r in published)
    usual = mean(mean(balances) for balances in published.values())
    best = mean(max(balances) for balances in published.values())
    yield Figure(
        f"Mean balance of three-quarter Howells, over {len(published)} sizes",
        f"{ours:.0%}; the library's {usual:.0%}, or {best:.0%} taking its best of each size",
    )


def _time_to_suggest(pairs: int) -> float:
    start = time.process_time()
    suggest(pairs, 24)
    return time.process_time() - start
