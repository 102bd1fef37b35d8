"""Importing a list of members and completing a name, with 500 members and with 5,000."""

import datetime
import gc
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure
from station.formats.choices import Choices
from station.movement import MovementKind, Plan, build
from station.scoring import ScoringOptions
from station.store.journal import By
from station.store.session_facts import Described
from station.workflows.play import pair_names, setup
from station.workflows.play.usual_pairs import complete_name
from station.workflows.state.club import Club
from station.workflows.uploads.lists import MemberImport
from station.workflows.uploads.preview import ChosenFile

_FEW, _MANY = 500, 5_000
_MOST_RATIO = 12
_TRIALS = 3
_WEEKS = 12
_SYLLABLES = [consonant + vowel for consonant in "bdklmnrstł" for vowel in "aeiouéø"]


def run() -> Iterator[Figure]:
    trials = [(_costs(_FEW, trial), _costs(_MANY, trial)) for trial in range(_TRIALS)]
    for part, name in enumerate(
        ("Importing, from the preview to the list in use", "Completing, for each letter")
    ):
        few, many = (min(trial[size][part] for trial in trials) for size in (0, 1))
        measured = f"{many / few:.1f} times: {few * 1000:.0f} ms for {_FEW}, {many * 1000:.0f} ms for {_MANY}"
        yield Figure(name, measured, f"at most {_MOST_RATIO} times", many / few <= _MOST_RATIO)


def _costs(size: int, trial: int) -> tuple[float, float]:
    """Return the processor time to import a list, and then to complete one letter of a name."""
    luck = random.Random(size + trial)  # New names each time, so that no cache has seen them.
    names = [" ".join("".join(luck.choices(_SYLLABLES, k=3)).title() for _ in range(2)) for _ in range(size)]
    data = "Name,Number\n" + "".join(f"{name},{100_000 + n}\n" for n, name in enumerate(names))
    with tempfile.TemporaryDirectory() as folder, Club.open(Path(folder)) as club:
        gc.collect()
        start = time.process_time()
        MemberImport().preview(club, ChosenFile(data.encode(), "members.csv", Choices())).store(By())
        if len(club.members().everybody) != size:
            raise AssertionError("Some members were not imported.")
        importing = time.process_time() - start

        for _ in range(_WEEKS):
            week = _start(club)
            players = luck.sample(names[:60], 28)
            pair_names.name_pairs(club, By(), week, {n + 1: players[2 * n : 2 * n + 2] for n in range(14)})
        tonight = club.session(_start(club))
        typed = [name[:letters] for name in names[:5] for letters in range(1, 7)]
        start = time.process_time()
        if not all(complete_name(club, tonight, letters, "") for letters in typed):
            raise AssertionError("A name was not completed.")
        return importing, (time.process_time() - start) / len(typed)


def _start(club: Club) -> int:
    described = Described(title="Tuesday pairs", date=datetime.date(2026, 3, 3))
    movement = build(Plan(MovementKind.MITCHELL, 7, 3))
    return setup.start_session(club, By(), described, ScoringOptions(), movement)[0].subject
