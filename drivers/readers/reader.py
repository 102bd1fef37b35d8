"""The reader: one picture in, one `Reading` out. The package's docstring says how it works."""

from collections.abc import Collection
from dataclasses import replace

import cv2
import numpy as np

from drivers.errors import PictureError
from drivers.labels import LONGEST_SIDE, Pixels, read_labels, read_qr_codes, zbar_problem
from drivers.readers.advice import nothing_found
from drivers.readers.agreement import combine
from drivers.readers.arrangement import arrange
from drivers.readers.barcode.finder import CodeFinder
from drivers.readers.barcode.table import CodeTable
from drivers.readers.clues import Testimony
from drivers.readers.code128 import count_labels, may_be_labelled
from drivers.readers.corners import count_faces
from drivers.readers.faces.finder import find_indices
from drivers.readers.reading import Problem, ProblemKind, Reading, Witness

_SHORTEST_INDEX_MM = 9


class Reader:
    """Reads any pack, and the codes of one deck. Threads may share it."""

    def __init__(self, table: CodeTable) -> None:
        self._codes = CodeFinder(table)

    def read(
        self,
        image: Pixels,
        *,
        by: Collection[Witness] = tuple(Witness),
        top: str = "N",
        trays: bool = False,
        close_up: bool = False,
        mirrored: bool | None = None,
    ) -> Reading:
        """Read a grey or BGR picture of 8 bits a channel. Raises `PictureError` for any other array.

        `top` is the seat at the top of the picture, for hands that lie round the table. `trays` asks for tray
        labels too. `close_up` saves time by looking only for print as large as that of a card held up to
        the camera. `mirrored`, what earlier pictures from the same camera showed, is used only for a code
        whose card shows too little of itself to say.
        """
        grey = _grey(image)
        least_index, label_side = (min(grey.shape) / 24, 1280) if close_up else (0, LONGEST_SIDE)

        def arranged(testimony: Testimony) -> Reading:
            return arrange(testimony, (grey.shape[1], grey.shape[0]), top)

        found = self._codes.find(grey, mirrored) if Witness.CODES in by else Testimony()
        reading = arranged(found)
        if Witness.FACES in by and not (reading.complete or reading.tight_crop):
            if close_up and found.cards:
                least_index = _SHORTEST_INDEX_MM * min(abs(card.up) for card in found.cards)
            found = combine(found, count_faces(find_indices(_colour(image), least_height=least_index)))
            reading = arranged(found)
        texts: list[str] = []
        wants_labels = Witness.LABELS in by and not reading.complete and may_be_labelled(grey, found.cards)
        if wants_labels or trays:
            labelled, texts = count_labels(read_labels(grey, label_side))
            if wants_labels and labelled.cards:
                reading = arranged(combine(labelled, found))
        if not (reading.placed or reading.problems):
            reading = replace(reading, problems=_why_empty(grey, frozenset(by)))
        if trays:
            reading = replace(
                reading, tray_labels=tuple(dict.fromkeys(read_qr_codes(grey, label_side) + texts))
            )
        return reading

    def read_modules(self, image: Pixels) -> str | None:
        """Return the 13 modules of the one card in view, whatever its deck. None unless there is just one."""
        return self._codes.find_modules(_grey(image))


def _grey(image: Pixels) -> Pixels:
    if (
        image.dtype != np.uint8
        or not image.size
        or image.ndim < 2
        or image.shape[2:] not in ((), (1,), (3,), (4,))
    ):
        raise PictureError(f"a picture must be 8-bit grey or BGR, not {image.dtype} of shape {image.shape}")
    if image.shape[2:] in ((3,), (4,)):
        image = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    return np.ascontiguousarray(image.reshape(image.shape[:2]))


def _colour(image: Pixels) -> Pixels:
    if image.shape[2:] in ((3,), (4,)):
        return np.ascontiguousarray(image[:, :, :3])
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)


def _why_empty(grey: Pixels, by: frozenset[Witness]) -> tuple[Problem, ...]:
    empty = nothing_found(by, float(np.percentile(grey[::8, ::8], 99)))
    if Witness.LABELS in by and (lack := zbar_problem()):
        return empty, Problem(ProblemKind.NO_ZBAR, f"If these cards carry Code 128 labels, {lack}.")
    return (empty,)
