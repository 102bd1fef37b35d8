"""Whether a whole deal is ever read wrongly, over 1,000 rendered boards of packs that training never saw."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor

import cv2

from benchmarks.packs import deal, unseen_fonts, unseen_pack
from benchmarks.report import Figure, proportion
from drivers.pictures import decode_picture
from drivers.readers.reading import Reading
from drivers.simulated.tables import table_picture
from station.card_reader import reader_for
from station.decks import load_deck

_SOUND, _FAULTY = range(210_000, 211_000), range(300_000, 300_100)
"""The reader was tuned on lower seeds."""
_WAYS = ("fan", "spread", "dummy", "mixed", "touching")

Hands = Mapping[str, Sequence[str]]


def run() -> Iterator[Figure]:
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        readings = dict(zip([*_SOUND, *_FAULTY], pool.map(_read, [*_SOUND, *_FAULTY]), strict=True))
    yield Figure("fonts, none of them used in training", str(len(unseen_fonts())))
    wrong = sum(readings[seed].complete and not _as_laid(readings[seed], _hands(seed)) for seed in _SOUND)
    yield Figure(f"whole deals read wrongly, of {len(_SOUND):,}", str(wrong), "0", not wrong)
    complete = [seed for seed in _SOUND if readings[seed].complete]
    met = len(complete) >= 0.95 * len(_SOUND)
    yield Figure("boards complete from one picture", proportion(len(complete), len(_SOUND)), "95%", met)
    for way, count in Counter(_WAYS[seed % len(_WAYS)] for seed in complete).items():
        yield Figure(f"  laid as {way}", proportion(count, len(_SOUND) // len(_WAYS)))
    misplaced = sum(len(list(_misplaced(readings[seed], _hands(seed)))) for seed in _SOUND)
    yield Figure("cards in a hand that does not hold them", f"{misplaced} of {52 * len(_SOUND):,}")
    passed = sum(readings[seed].complete for seed in _FAULTY)
    yield Figure(
        f"boards of 14-12, or with a card twice, read as complete, of {len(_FAULTY)}",
        str(passed),
        "0",
        not passed,
    )


def _hands(seed: int) -> Hands:
    hands = deal(seed)
    if seed in _FAULTY:
        moved = hands["E"][0]
        fault = (
            {"N": (*hands["N"], moved), "E": hands["E"][1:]} if seed % 2 else {"N": (*hands["N"][1:], moved)}
        )
        return hands | fault
    return hands


def _picture(seed: int) -> bytes:
    """Indices are about as tall as in real photographs of boards. A tenth lie under a hard shadow."""
    light = "shadow" if seed // 10 % 10 == 0 else "plain"
    way = _WAYS[seed % len(_WAYS)]
    size = (2000, 1500) if way in ("fan", "touching") else (3000, 2250)
    return table_picture(_hands(seed), seed, way, design=unseen_pack(seed), light=light, size=size).jpeg()


def _read(seed: int) -> Reading:
    return reader_for(load_deck()).read(decode_picture(_picture(seed)))


def _misplaced(reading: Reading, hands: Hands) -> Iterable[str]:
    return (one.card for one in reading.placed if one.seat and one.card not in hands[one.seat])


def _as_laid(reading: Reading, hands: Hands) -> bool:
    return not any(_misplaced(reading, hands))
