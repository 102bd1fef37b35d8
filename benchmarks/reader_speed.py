"""The card reader's time beside the general bar code readers' on the same frames, and its memory."""

import importlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import cv2

from benchmarks.report import SHARED, CannotRunError, Figure
from drivers.pictures import decode_picture
from drivers.readers.barcode.pyramid import Grey
from drivers.readers.barcode.table import CARD_NAMES
from drivers.simulated.photographer import Picture
from drivers.simulated.scenes import board_picture, single_picture
from station.card_reader import reader_for
from station.decks import load_deck

_SEEDS = range(100_000, 100_008)
_REPEATS = 7
_PEERS = {"pyzbar": ("pyzbar.pyzbar", "decode"), "zxing-cpp": ("zxingcpp", "read_barcodes")}
"""Each is measured if it is installed. Neither can read these cards: it is the time of a look that counts."""
_PEAK_OF_A_COMMAND = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run() -> Iterator[Figure]:
    # NumPy fixes its number of threads when it is imported, so one core takes a new process.
    one_core = dict.fromkeys(("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"), "1")
    timed = subprocess.check_output([sys.executable, "-m", __name__], env=os.environ | one_core)
    times = json.loads(timed)
    single = times.pop("single")["ours"]
    for name, taken in times.items():
        ours = taken.pop("ours")
        for peer, theirs in taken.items():
            measured = f"{ours / theirs:.2f} ({ours * 1000:.0f} ms against {theirs * 1000:.0f} ms)"
            target = ("1 or less", ours <= theirs) if peer == "pyzbar" else ()
            yield Figure(f"{name}, time over {peer}'s", measured, *target)
    yield Figure("one card at 720p, frames a second on one core", f"{1 / single:.0f}", "30", single <= 1 / 30)
    yield _memory()


def _board(kind: str, seed: int) -> Picture:
    pack = random.Random(seed).sample(CARD_NAMES, 52)
    return board_picture({seat: pack[place::4] for place, seat in enumerate("NESW")}, load_deck(), kind, seed)


def _timings() -> dict[str, dict[str, float]]:
    cv2.setNumThreads(1)
    table = load_deck()
    ours: dict[str, Callable[[Grey], object]] = {"ours": reader_for(table).read}
    readers = dict(ours)
    for peer, (module, function) in _PEERS.items():
        try:
            readers[peer] = getattr(importlib.import_module(module), function)
        except (ImportError, OSError):
            print(f"{peer} is not installed, so it is left out.", file=sys.stderr)
    files = {
        "composite 1080p board": [path.read_bytes() for path in SHARED.glob("cards/pictures/webcam-*.jpg")],
        "rendered 1080p board": [_board("webcam", seed).jpeg() for seed in _SEEDS],
        "rendered 1080p board with a code covered": [_board("thumb", seed).jpeg() for seed in _SEEDS],
    }
    singles = [single_picture(CARD_NAMES[7 * seed % 52], table, seed=seed).jpeg() for seed in _SEEDS]
    boards = {name: _seconds(readers, pictures) for name, pictures in files.items() if pictures}
    return boards | {"single": _seconds(ours, singles)}


def _seconds(readers: Mapping[str, Callable[[Grey], object]], files: Sequence[bytes]) -> dict[str, float]:
    """Each reader's processor time a frame, in the median pass. They take turns on each frame."""
    frames = [decode_picture(data) for data in files]
    passes = {name: [0.0] * _REPEATS for name in readers}
    for repeat in range(_REPEATS):
        for frame in frames:
            for name, read in readers.items():
                start = time.process_time()
                read(frame)
                passes[name][repeat] += time.process_time() - start
    return {name: statistics.median(times) / len(frames) for name, times in passes.items()}


def _memory() -> Figure:
    if sys.platform == "win32":
        raise CannotRunError("peak memory is measured on Linux and macOS only")
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "board.jpg")
        cv2.imwrite(path, cv2.resize(_board("phone", _SEEDS[0]).image, (4000, 3000)))
        command = [sys.executable, "-m", "station", "read", path, "--json"]
        reply, peak = subprocess.check_output(
            [sys.executable, "-c", _PEAK_OF_A_COMMAND, *command]
        ).splitlines()
    megabytes = int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6
    met = megabytes < 400 and json.loads(reply)["complete"]
    return Figure(
        "peak memory of `station read` on 12 megapixels", f"{megabytes:.0f} MB", "under 400 MB", met
    )


if __name__ == "__main__":
    print(json.dumps(_timings()))
