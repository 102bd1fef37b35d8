"""Scoring grows in line with the field, in time and in memory, and keeps ahead of bridge-scorer."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.report import Figure
from benchmarks.scoring_field import BOARDS, field, seconds
from benchmarks.scoring_rival import against_bridge_scorer
from station.bridge import Method

_TABLES = 3_000
_REPEATS = 7


def run() -> Iterator[Figure]:
    yield from growth()
    yield memory()
    yield from against_bridge_scorer()


def growth() -> Iterator[Figure]:
    club, small, large = field(60), field(_TABLES // 10), field(_TABLES)
    for method in Method:
        times = [[seconds(each, method) for each in (club, small, large)] for _ in range(_REPEATS)]
        club_time, _, large_time = map(median, zip(*times, strict=True))
        ratio = median(large / small for _, small, large in times)
        yield Figure(f"{method}, 60 tables by {BOARDS} boards", f"{club_time * 1000:.0f} ms")
        yield Figure(f"{method}, {_TABLES:,} tables by {BOARDS} boards", f"{large_time:.2f} s")
        yield Figure(
            f"{method}, ten times the lines", f"{ratio:.1f} times the time", "at most 12", ratio <= 12
        )


def memory() -> Figure:
    name = f"peak memory of a process that builds {_TABLES:,} tables and scores them by each method"
    if not sys.platform.startswith("linux"):
        return Figure(name, "measured on Linux only")
    command = [sys.executable, "-m", "benchmarks.scoring_field", str(_TABLES)]
    kibibytes = int(subprocess.check_output(command, cwd=Path(__file__).parents[1], timeout=600))
    megabytes = kibibytes * 1024 / 1e6
    return Figure(name, f"{megabytes:.0f} MB", "under 500 MB", megabytes < 500)
