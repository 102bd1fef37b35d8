"""How many bar-coded cards are read, and whether one is ever wrong, on composites and on renderings."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from benchmarks.packs import deal
from benchmarks.report import SHARED, Figure, proportion
from drivers.pictures import decode_picture
from drivers.readers.barcode.card import MM
from drivers.readers.barcode.table import CARD_NAMES, CodeTable
from drivers.readers.reader import Reader
from drivers.readers.reading import Reading, Witness
from drivers.simulated.scenes import BOARD_KINDS, SINGLE_KINDS, board_picture, single_picture
from drivers.simulated.tables import table_picture
from station.card_reader import reader_for
from station.decks import load_deck

_SEEDS = range(100_000, 100_040)
"""The reader was tuned on seeds below 1,000."""
_TARGETS = {
    "webcam": 0.95,
    "phone": 0.95,
    "dim": 0.95,
    "720p": 0.85,
    "single": 0.98,
    "fault": 1.0,
    "shadow": 0.95,
}

Hands = Mapping[str, Sequence[str]]


@dataclass
class _Tally:
    pictures: int = 0
    whole: int = 0
    cards: int = 0
    wrong: int = 0
    sizes: list[float] = field(default_factory=list)

    def add(self, reading: Reading, truth: Hands | str, obscured: Sequence[str] = ()) -> None:
        """Count a picture of a board or of one card. A card in the wrong hand, or read twice, is wrong."""
        if isinstance(truth, str):
            there, seen = Counter([("", truth)]), Counter(("", card) for card in reading.cards)
        else:
            there = Counter((seat, card) for seat, hand in truth.items() for card in hand)
            seen = Counter((seat, card) for seat, hand in (reading.hands or {}).items() for card in hand)
        misread = Counter(reading.cards) - Counter(card for _, card in there.elements())
        wrong = max((seen - there).total(), misread.total())
        self.pictures += 1
        self.whole += not wrong and all(card in obscured for _, card in there - seen)
        self.cards += len(reading.cards)
        self.wrong += wrong
        self.sizes += [one.pixels_per_mm / MM for one in reading.placed]

    def figure(self, name: str, target: float | None) -> Figure:
        low, high = np.percentile(self.sizes or [0], [1, 99])
        return Figure(
            f"{name}, at {low:.1f} to {high:.1f} pixels a module",
            f"{proportion(self.whole, self.pictures)} in full; {self.wrong} of {self.cards:,} cards wrong",
            f"{target:.0%}, none wrong" if target else "none wrong",
            not self.wrong and self.whole >= (target or 0) * self.pictures,
        )


def run() -> Iterator[Figure]:
    table = load_deck()
    if (SHARED / "cards").exists():
        yield from _photographs(reader_for(table))
        yield from _composites(reader_for(table))
        yield from _layouts(reader_for(table))
    yield from _renderings(table)


def _photographs(reader: Reader) -> Iterator[Figure]:
    tally = _Tally()
    for path in (SHARED / "cards/real-codes").glob("*.png"):
        tally.add(reader.read(decode_picture(path.read_bytes())), path.stem)
    yield tally.figure("photographs of real codes", 1.0)
    plain = [path for folder in ("no-codes", "faces") for path in (SHARED / "cards" / folder).glob("*.jpg")]
    read = sum(
        len(reader.read(decode_picture(path.read_bytes()), by=[Witness.CODES]).cards) for path in plain
    )
    yield Figure(f"codes read from {len(plain)} photographs without codes", str(read), "0", not read)


def _composites(reader: Reader) -> Iterator[Figure]:
    folder = SHARED / "cards/pictures"
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    for name, truth in json.loads((folder / "truth.json").read_text(encoding="utf-8")).items():
        image = decode_picture((folder / name).read_bytes())
        for view in (np.rot90(side, turns) for side in (image, image[:, ::-1]) for turns in range(4)):
            tallies[truth["kind"]].add(reader.read(view), truth.get("hands") or truth["card"])
    for kind, tally in tallies.items():
        yield tally.figure(f"composites, {kind}, each turned and mirrored 8 ways", _TARGETS[kind])


def _layouts(reader: Reader) -> Iterator[Figure]:
    folder = SHARED / "cards/layouts"
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    for name, truth in json.loads((folder / "truth.json").read_text(encoding="utf-8")).items():
        image = decode_picture((folder / name).read_bytes())
        for turns, top in enumerate("NESW"):
            turned = np.rot90(image, turns)
            for view in (turned, turned[:, ::-1]):
                tallies[truth["kind"]].add(reader.read(view, top=top), truth["hands"])
    for kind, tally in tallies.items():
        yield tally.figure(f"composites, {kind}, each turned and mirrored 8 ways", 0.95)


def _renderings(table: CodeTable) -> Iterator[Figure]:
    reader = reader_for(table)
    for kind in BOARD_KINDS:
        tally = _Tally()
        for seed in _SEEDS:
            hands = deal(seed)
            picture = board_picture(hands, table, kind, seed)
            tally.add(reader.read(np.rot90(decode_picture(picture.jpeg()), seed)), hands, picture.obscured)
        yield tally.figure(f"rendered boards, {kind}", _TARGETS.get(kind))
    tally = _Tally()
    for seed in _SEEDS:
        hands, way = deal(seed), ("dummy", "column")[seed % 2]
        tally.add(reader.read(table_picture(hands, seed, way, table=table, size=(3000, 2250)).image), hands)
    yield tally.figure("rendered boards, round the table", 0.95)
    for kind in SINGLE_KINDS:
        tally = _Tally()
        for seed in _SEEDS:
            card = CARD_NAMES[seed % 52]
            tally.add(reader.read(single_picture(card, table, kind, seed).image), card)
        yield tally.figure(f"rendered single cards, {kind}", _TARGETS["single"] if kind == "single" else None)
