"""How many cards of ordinary packs are named in real photographs, and whether they go to the right hands."""

import json
from collections import Counter
from collections.abc import Iterator

from benchmarks.report import Figure, proportion, shared
from drivers.pictures import decode_picture
from station.card_reader import reader_for
from station.decks import load_deck


def run() -> Iterator[Figure]:
    folder, reader = shared("cards/photos"), reader_for(load_deck())
    truths = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    readings = {name: reader.read(decode_picture((folder / name).read_bytes())) for name in truths}
    there = {name: Counter(truth["cards"]) for name, truth in truths.items()}
    boards = [name for name, truth in truths.items() if truth["kind"] == "board"]
    for title, names, target in (("all photographs", list(truths), 0.98), ("whole boards", boards, 0.96)):
        named = sum((Counter(readings[name].cards) & there[name]).total() for name in names)
        cards = sum(there[name].total() for name in names)
        yield Figure(
            f"cards named, {title}", proportion(named, cards), f"{target:.0%}", named >= target * cards
        )
    reported = sum(len(reading.cards) for reading in readings.values())
    false = sum((Counter(readings[name].cards) - there[name]).total() for name in truths)
    measured = f"{false} of {reported}"
    yield Figure("cards reported that are not there, or twice", measured, "1 in 200", 200 * false <= reported)
    deals = {name: truth["hands"] for name, truth in truths.items() if truth["hands"]}
    seated = [(name, one) for name in deals for one in readings[name].placed if one.seat]
    wrong = sum(one.card not in deals[name][one.seat] for name, one in seated)
    with_hands = sum(readings[name].hands is not None for name in deals)
    measured = f"{wrong} of {len(seated)}, with hands found on {with_hands} of {len(deals)} boards"
    yield Figure("cards in the wrong hand", measured, "0", not wrong and with_hands == len(deals))
    yield Figure("whole boards complete", f"{sum(readings[name].complete for name in deals)} of {len(deals)}")
