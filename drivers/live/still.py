"""Everything that one picture shows: cards of either kind, and labels."""

from dataclasses import replace

from drivers.labels import Pixels, read_labels, zbar_problem
from drivers.live.labelled import arrange
from drivers.readers.barcode.reader import CardReader
from drivers.readers.barcode.reading import Problem, Reading
from drivers.readers.barcode.table import CodeTable
from drivers.source import CardSeen, interpret


def read_still(image: Pixels, table: CodeTable) -> tuple[Reading, tuple[str, ...]]:
    """The cards in a picture, by their printed codes or Code 128 labels, and the texts of other labels."""
    reading = CardReader(table).read(image)
    if not reading.codes and (problem := zbar_problem()):
        note = Problem(f"If these cards carry Code 128 labels, {problem}.")
        return replace(reading, problems=(*reading.problems, note)), ()
    labelled, texts = look_for_labels(image)
    return fuller(labelled, reading), texts


def fuller(labelled: Reading | None, printed: Reading) -> Reading:
    """Whichever kind of code gave more cards, so that one stray label does not hide a board."""
    return labelled if labelled and len(labelled.codes) >= len(printed.codes) else printed


def look_for_labels(image: Pixels, longest_side: int = 2800) -> tuple[Reading | None, tuple[str, ...]]:
    """The cards that carry Code 128 labels, if any do, and each text that is not a card's."""
    labels, texts = read_labels(image, longest_side)
    cards = []
    for label in labels:
        sighting = interpret(label.text)
        if isinstance(sighting, CardSeen):
            cards.append(replace(label, text=sighting.card))
        else:
            texts.append(sighting.text)
    return arrange(cards) if cards else None, tuple(dict.fromkeys(texts))
