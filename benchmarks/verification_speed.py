"""The time to verify a session, against the time that a double-dummy solver takes for one deal."""

import random
import time
from collections.abc import Iterator
from statistics import mean

from benchmarks import verification_faults as faults
from benchmarks.report import CannotRunError, Figure, shared
from scripts.fit_weights import read_boards
from station.bridge import Results
from station.verify.session import verify
from station.weights import load_weights

DEALS = 50


def run() -> Iterator[Figure]:
    try:
        from endplay.dds import calc_dd_table
        from endplay.types import Deal
    except ImportError:
        raise CannotRunError("the solver, endplay, is not installed") from None

    real = [board for board in read_boards(shared("travellers/lines.tsv")) if board.typed_at_table]
    long = [board for board in real if len(board.outcomes) >= 15][:30]
    sessions = {
        "15 tables, 450 lines": faults.mitchell([(each.deal, each.outcomes[:15]) for each in long], 15, 2),
        "60 tables in four sections, 1,800 lines": faults.in_sections(
            [
                faults.mitchell([(each.deal, each.outcomes[n * 8 :][:15]) for each in long], 15, 2)
                for n in range(4)
            ]
        ),
    }
    solving: list[float] = []
    verifying: dict[str, list[float]] = {name: [] for name in sessions}
    for number, board in enumerate(random.Random(0).sample(real, DEALS)):
        start = time.process_time()
        calc_dd_table(Deal(board.deal.pbn()))
        solving.append(time.process_time() - start)
        if number % 5 == 0:
            for name, session in sessions.items():
                verifying[name].append(_seconds_to_verify(session))

    for name, seconds in verifying.items():
        ratio = mean(seconds) / mean(solving)
        times = f"{mean(seconds) * 1000:.0f} ms to {mean(solving) * 1000:.0f} ms of CPU"
        target = ("at most 1", ratio <= 1) if name.startswith("15") else ("", None)
        yield Figure(name, f"{ratio:.2f} of a solved deal ({times})", *target)


def _seconds_to_verify(session: Results) -> float:
    weights, start = load_weights(), time.process_time()
    verify(session, weights)
    return time.process_time() - start
