"""The camera sources, on rendered videos: dealing card by card, boards one after another, and labels."""

import random
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.packs import unseen_pack
from benchmarks.report import Figure, proportion
from drivers.camera import Frames, open_camera
from drivers.labels import Pixels, zbar_problem
from drivers.live import CardCamera, LayoutCamera
from drivers.readers.barcode.table import CARD_NAMES, CodeTable
from drivers.simulated.scenes import board_picture
from drivers.simulated.video import dealing_frames, layout_frames, write_video
from drivers.source import CardSeen, Ended, HandsSeen, Sighting, Source, Unreadable
from station.card_reader import reader_for
from station.decks import load_deck
from station.registry.labels import tray_label

_FIRST_SEED = 7000
"""The sources were tuned on seeds below 300."""
_CODED_PACKS, _ORDINARY_PACKS, _BOARDS, _LABELLED = 4, 8, 20, 30

Hands = dict[str, tuple[str, ...]]


def run() -> Iterator[Figure]:
    table = load_deck()
    with tempfile.TemporaryDirectory() as folder:
        for coded in (True, False):
            yield from _dealing(table, Path(folder) / "dealing.avi", coded=coded)
        yield from _boards(table, Path(folder) / "boards.avi")
    if not zbar_problem():
        yield from _labels(table)


def _dealing(table: CodeTable, path: Path, *, coded: bool) -> Iterator[Figure]:
    right = wrong = worn_reported = 0
    packs, name = (_CODED_PACKS, "dealing by code") if coded else (_ORDINARY_PACKS, "dealing by face")
    for seed in range(_FIRST_SEED, _FIRST_SEED + packs):
        pack = random.Random(seed).sample(CARD_NAMES, 52)
        worn, codes, design = pack[20], table if coded else None, None if coded else unseen_pack(seed)
        frames = dealing_frames(pack, codes, seed, unreadable={worn}, design=design)
        sightings = list(_watch(CardCamera(_filmed(path, frames), reader_for(table))))
        worn_reported += sum(isinstance(sighting, Unreadable) for sighting in sightings) == 1
        to_come = [card for card in pack if card != worn]
        for card in (sighting.card for sighting in sightings if isinstance(sighting, CardSeen)):
            if card in to_come[:3]:
                del to_come[: to_come.index(card) + 1]
                right += 1
            else:
                wrong += 1
    yield Figure(f"{name}: cards read in one pass", proportion(right, 51 * packs))
    yield Figure(f"{name}: wrong or repeated cards", proportion(wrong, right + wrong), "0", wrong == 0)
    yield Figure(f"{name}: worn cards reported once", proportion(worn_reported, packs))


def _boards(table: CodeTable, path: Path) -> Iterator[Figure]:
    deals = list(_deals_alike())
    pictures = (board_picture(hands, table, seed=_FIRST_SEED + n) for n, hands in enumerate(deals))
    camera = LayoutCamera(_filmed(path, layout_frames(pictures, seconds=0.5)), reader_for(table))
    seen = [sighting for sighting in _watch(camera) if isinstance(sighting, HandsSeen)]
    settled = Counter(sighting.groups for sighting in seen if sighting.settled)
    once = sum(settled[tuple(hands.values())] == 1 for hands in deals)
    mixed = sum(not any(_within(sighting, hands) for hands in deals) for sighting in seen)
    yield Figure("boards in a row: complete, and settled once", proportion(once, len(deals)))
    yield Figure("boards in a row: reports that fit no one board", str(mixed), "0", mixed == 0)


def _labels(table: CodeTable) -> Iterator[Figure]:
    complete = wrong = trays = 0
    for seed in range(_FIRST_SEED, _FIRST_SEED + _LABELLED):
        hands, label = _deal(random.Random(seed)), tray_label("Tuesday", seed % 32 + 1)
        picture = board_picture(hands, table, "webcam", seed, label, labelled=True)
        reading = reader_for(table).read(picture.image, trays=True)
        complete += reading.hands == hands
        wrong += sum(card not in hands[seat] for seat, hand in (reading.hands or {}).items() for card in hand)
        trays += reading.tray_labels == (label,)
    yield Figure("Code 128 decks: boards complete from one picture", proportion(complete, _LABELLED))
    yield Figure("Code 128 decks: wrong cards", str(wrong), "0", wrong == 0)
    yield Figure("tray labels read beside a board", proportion(trays, _LABELLED))


def _deal(rng: random.Random) -> Hands:
    pack = rng.sample(CARD_NAMES, 52)
    return {seat: tuple(pack[13 * n : 13 * n + 13]) for n, seat in enumerate("NESW")}


def _deals_alike() -> Iterator[Hands]:
    """Each deal, then the same with two cards exchanged, then that turned once and twice."""
    rng = random.Random(_FIRST_SEED)
    for _ in range(_BOARDS // 4):
        hands = _deal(rng)
        yield hands
        hands = hands | {"N": (hands["E"][0], *hands["N"][1:]), "E": (hands["N"][0], *hands["E"][1:])}
        for seats in ("NESW", "WNES", "SWNE"):
            yield {seat: hands[other] for seat, other in zip("NESW", seats, strict=True)}


def _within(sighting: HandsSeen, hands: Hands) -> bool:
    return all(set(column) <= set(hands[seat]) for seat, column in zip("NESW", sighting.groups, strict=False))


def _filmed(path: Path, frames: Iterable[Pixels]) -> Frames:
    return open_camera(str(write_video(path, frames)))


def _watch(source: Source) -> Iterator[Sighting]:
    while not isinstance(sighting := source.watch(1), Ended):
        if sighting:
            yield sighting
    source.close()
