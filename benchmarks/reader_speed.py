"""The card reader's time beside the general bar code readers' on the same frames, and its memory."""

import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import cv2

from benchmarks.packs import deal, unseen_pack
from benchmarks.report import SHARED, CannotRunError, Figure
from drivers.labels import Pixels
from drivers.pictures import decode_picture
from drivers.readers.barcode.table import CARD_NAMES
from drivers.readers.reading import Witness
from drivers.simulated.photographer import Picture
from drivers.simulated.scenes import board_picture, single_picture
from drivers.simulated.tables import table_picture
from station.card_reader import reader_for
from station.decks import load_deck

_SEEDS = range(100_000, 100_008)
_REPEATS = 3
_DEALING = (Witness.CODES, Witness.FACES)
"""What the camera reads by in guided dealing. It looks for labels only now and then."""
_MOST_TIMES_PYZBAR = {
    "real board by faces": 5,
    "rendered 1080p board by faces": 5,
    "composite 1080p board of whole codes": 0.5,
    "rendered 1080p board of whole codes": 0.5,
    "rendered 1080p board with a code covered, so by both": None,
}
_Look = Callable[[Pixels, Pixels], object]
"""Reads a frame that is given both in colour and in grey."""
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
    boards, singles = json.loads(timed)
    for name, taken in boards.items():
        ours, most = taken.pop("ours"), _MOST_TIMES_PYZBAR[name]
        for peer, theirs in taken.items():
            measured = f"{ours / theirs:.2f} ({ours * 1000:.0f} ms against {theirs * 1000:.0f} ms)"
            target = (f"{most} or less", ours <= most * theirs) if peer == "pyzbar" and most else ()
            yield Figure(f"{name}, time over {peer}'s", measured, *target)
    for name, seconds in singles.items():
        rate = 1 / seconds
        yield Figure(f"{name} at 720p, frames a second on one core", f"{rate:.0f}", "15", rate >= 15)
    yield _memory("bar-coded", board_picture(deal(_SEEDS[0]), load_deck(), "phone", _SEEDS[0]))
    yield _memory("ordinary", table_picture(deal(_SEEDS[0]), _SEEDS[0]))


def _timings() -> tuple[dict[str, dict[str, float]], dict[str, float]]:
    cv2.setNumThreads(1)
    table = load_deck()
    reader = reader_for(table)
    readers: dict[str, _Look] = {"ours": lambda colour, _: reader.read(colour)}
    for peer, (module, function) in _PEERS.items():
        try:
            readers[peer] = _in_grey(getattr(importlib.import_module(module), function))
        except (ImportError, OSError):
            print(f"{peer} is not installed, so it is left out.", file=sys.stderr)
    files = (
        [path.read_bytes() for path in SHARED.glob("cards/photos/bidly-*.jpg")],
        [table_picture(deal(seed), seed, size=(1920, 1080)).jpeg() for seed in _SEEDS],
        [path.read_bytes() for path in SHARED.glob("cards/pictures/webcam-*.jpg")],
        [board_picture(deal(seed), table, "webcam", seed).jpeg() for seed in _SEEDS],
        [board_picture(deal(seed), table, "thumb", seed).jpeg() for seed in _SEEDS],
    )
    named = zip(_MOST_TIMES_PYZBAR, files, strict=True)
    boards = {name: _seconds(readers, pictures) for name, pictures in named if pictures}
    singles: dict[str, float] = {}
    for name, codes in (("one card by face", None), ("one card by code and face", table)):
        cards = [(CARD_NAMES[7 * seed % 52], seed) for seed in _SEEDS]
        held = [
            single_picture(card, codes, seed=seed, design=unseen_pack(seed)).jpeg() for card, seed in cards
        ]
        singles |= _seconds({name: lambda colour, _: reader.read(colour, by=_DEALING, close_up=True)}, held)
    return boards, singles


def _in_grey(read: Callable[[Pixels], object]) -> _Look:
    return lambda _, grey: read(grey)


def _seconds(readers: Mapping[str, _Look], files: Sequence[bytes]) -> dict[str, float]:
    """Each reader's processor time a frame, in the median pass. They take turns on each frame."""
    frames = [(image, cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)) for image in map(decode_picture, files)]
    passes = {name: [0.0] * _REPEATS for name in readers}
    for repeat in range(_REPEATS):
        for frame in frames:
            for name, read in readers.items():
                start = time.process_time()
                read(*frame)
                passes[name][repeat] += time.process_time() - start
    return {name: statistics.median(times) / len(frames) for name, times in passes.items()}


def _memory(pack: str, board: Picture) -> Figure:
    if sys.platform == "win32":
        raise CannotRunError("peak memory is measured on Linux and macOS only")
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "board.jpg")
        cv2.imwrite(path, cv2.resize(board.image, (4000, 3000)))
        command = [sys.executable, "-m", "station", "read", path, "--json"]
        reply, peak = subprocess.check_output(
            [sys.executable, "-c", _PEAK_OF_A_COMMAND, *command]
        ).splitlines()
    megabytes = int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6
    met = megabytes < 400 and json.loads(reply)["hands"] is not None
    return Figure(
        f"peak memory of `station read` on 12 megapixels, {pack} pack",
        f"{megabytes:.0f} MB",
        "under 400 MB",
        met,
    )


if __name__ == "__main__":
    print(json.dumps(_timings()))
