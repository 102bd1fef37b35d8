"""Sixty results at one instant: this version beside the first release, in the room of `load`.

    python -m benchmarks.burst [CHECKOUT]

CHECKOUT is the other version's source. Without it, commit 58c7eca is taken from git. Each version sets the
same session up for itself and serves it from a process of its own. They take turns, board by board, so that
whatever else the computer is doing falls on both alike.
"""

import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks import hall
from benchmarks.hall import Result
from benchmarks.load import ROUNDS, SECTIONS, TABLES, Room, spread
from benchmarks.report import CannotRunError, Figure
from benchmarks.station_process import served
from station.movement import MovementKind, Plan, build
from station.store.sqlite import DATABASE_NAME
from station.workflows.services.analysis import Analyst
from station.workflows.state.club import Club

RELEASE = "58c7eca"
_SET_UP_THEIRS = """
import pathlib, sys
from benchmarks import hall
from station.movement import MovementKind, Plan, build
from station.workflows.club import Club
with Club.open(pathlib.Path(sys.argv[1])) as club:
    hall.start_evening(club, build(Plan(MovementKind.MITCHELL, {tables}, 2, {rounds})), {sections})
"""


def run(checkout: Path | None = None, rounds: int = ROUNDS) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        checkout = checkout or _from_git(Path(scratch, "source"))
        tables = _set_up(ours / "data", theirs / "data", checkout, rounds)
        threads = stack.enter_context(ThreadPoolExecutor(5 * len(tables)))
        rooms = [
            Room(stack.enter_context(served(folder, source)).url, threads)
            for folder, source in ((ours, None), (theirs, checkout))
        ]
        for room in rooms:
            stack.callback(room.leave)
            room.open_pages([table[0].link for table in tables])
        for board in range(len(tables[0])):
            for room in rooms:
                room.play_one_board(tables, board)
        errors = [error for room in rooms for error in room.errors()]
        stack.close()
        with Club.open(ours / "data") as club:
            audit = hall.audit(club.session(1), (result for table in tables for result in table))
    for name, room in zip(("this version", RELEASE), rooms, strict=True):
        yield Figure(f"{name}: entry to updated ranking", spread(room.delays.ranked))
    ratio = statistics.median(rooms[0].delays.ranked) / statistics.median(rooms[1].delays.ranked)
    yield Figure("the medians", f"{ratio:.2f} times", "at most 0.25 times", ratio <= 0.25)
    wrong = audit.lost + audit.extra + len(errors)
    yield Figure("errors, and results lost or doubled", str(wrong), "0", wrong == 0)


def _from_git(folder: Path) -> Path:
    archive = folder.with_suffix(".zip")
    command = ["git", "-C", str(Path(__file__).parents[1]), "archive", "-o", str(archive), RELEASE]
    if not shutil.which("git") or subprocess.run(command, capture_output=True).returncode:
        raise CannotRunError(f"git has no commit {RELEASE} here: run python -m benchmarks.burst CHECKOUT")
    shutil.unpack_archive(archive, folder)
    return folder


def _set_up(ours: Path, theirs: Path, checkout: Path, rounds: int) -> list[list[Result]]:
    with Club.open(ours) as club:
        tables = hall.start_session(club, build(Plan(MovementKind.MITCHELL, TABLES, 2, rounds)), SECTIONS)
        with Analyst(club) as analyst:  # Or the ranking page would start the solver.
            analyst.makeable(club.session(1).boards.values())
            while analyst.busy:
                time.sleep(0.1)
    script = _SET_UP_THEIRS.format(tables=TABLES, rounds=rounds, sections=SECTIONS)
    subprocess.run([sys.executable, "-c", script, theirs], cwd=checkout, check=True)
    # The notes are the solved deals, and the key that signs the tables' links.
    with closing(sqlite3.connect(theirs / DATABASE_NAME)) as database, database:
        database.execute("ATTACH ? AS ours", (str(ours / DATABASE_NAME),))
        database.execute("INSERT OR REPLACE INTO notes SELECT * FROM ours.notes")
    return tables


if __name__ == "__main__":
    print(*run(Path(sys.argv[1]).resolve() if sys.argv[1:] else None), sep="\n")
