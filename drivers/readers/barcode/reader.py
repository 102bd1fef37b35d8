"""The reader itself: one picture in, one `Reading` out. The package's docstring says how it works."""

import cmath
import functools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from drivers.errors import PictureError
from drivers.readers.barcode.advice import TIGHT_CROP, find_missed, find_problems, nothing_found, spot_of
from drivers.readers.barcode.card import CODE_WIDTH
from drivers.readers.barcode.direction import MarkRun, find_runs
from drivers.readers.barcode.layout import CodeLayout, lay_out
from drivers.readers.barcode.marks import CodeMark, doubt_cut_off
from drivers.readers.barcode.patterns import ALL_PATTERNS, PatternBank
from drivers.readers.barcode.reading import Code, Reading, Unread
from drivers.readers.barcode.safeguards import screen
from drivers.readers.barcode.sampling import Grey, Pyramid
from drivers.readers.barcode.search import find_marks
from drivers.readers.barcode.table import CodeTable

_LIKELY_PATTERNS = frozenset(p for p in ALL_PATTERNS if "111" not in p and "00000" not in p)
"""These compete with the deck's own, so that a damaged or foreign code is not taken for the nearest card."""


class CardReader:
    """Reads the cards of one deck. It keeps nothing between pictures, so threads may share it."""

    def __init__(self, table: CodeTable) -> None:
        self._table = table
        either_way = {code[::way] for code in table.modules.values() for way in (1, -1)}
        self._bank = _bank_of(_LIKELY_PATTERNS | either_way)

    def read(self, image: NDArray[Any], *, mirrored: bool | None = None) -> Reading:
        """Read a grey or BGR picture of 8 bits a channel. Raises `PictureError` for any other array.

        Whether it is a mirror image is worked out from the cards. `mirrored`, what earlier pictures from the
        same camera showed, is used only for a code whose card shows too little of itself to say.
        """
        grey = _grey(image)
        pyramid = Pyramid(grey)
        marks = find_marks(pyramid, self._bank)
        if crop := _tight_crop(pyramid, marks, mirrored):
            reading = self._reading([MarkRun((crop,), mirrored, whole=False)], [], mirrored)
            return replace(reading, tight_crop=True, problems=(TIGHT_CROP, *reading.problems))
        runs, doubted = find_runs(pyramid, doubt_cut_off(pyramid, marks), self._is_card, mirrored)
        reading = self._reading(runs, doubted, mirrored)
        if reading.codes or reading.problems:
            return reading
        return replace(reading, problems=(nothing_found(float(np.percentile(grey[::8, ::8], 99))),))

    def read_modules(self, image: NDArray[Any], *, mirrored: bool | None = None) -> str | None:
        """The 13 modules of the one card in view, whatever its deck. None unless there is exactly one."""
        pyramid = Pyramid(_grey(image))
        marks = doubt_cut_off(pyramid, find_marks(pyramid, _bank_of(frozenset(ALL_PATTERNS))))
        runs, _ = find_runs(pyramid, marks, lambda _: True, mirrored)
        cards = lay_out(runs, mirrored).marks
        return cards[0].modules if len(cards) == 1 else None

    def _is_card(self, modules: str) -> bool:
        return self._table.card_for(modules) is not None

    def _reading(
        self, runs: Sequence[MarkRun], doubted: Sequence[CodeMark], mirrored: bool | None
    ) -> Reading:
        trusted, suspect = screen(runs, self._is_card)
        layout = lay_out(trusted, mirrored)
        missed = find_missed(layout, [*doubted, *suspect])
        codes = self._codes(layout)
        return Reading(
            codes=codes,
            columns=tuple(
                tuple(code.card for code in codes if code.column == n) for n in range(len(layout.columns))
            ),
            unread=tuple(Unread(*spot_of(miss.mark), miss.column) for miss in missed),
            problems=find_problems(layout, missed),
            mirrored=layout.mirrored,
            mirror_known={run.mirrored for run in trusted if run.whole} == {layout.mirrored},
        )

    def _codes(self, layout: CodeLayout) -> tuple[Code, ...]:
        def angle(mark: CodeMark) -> float:
            return math.degrees(cmath.phase(-mark.step if layout.mirrored else mark.step)) % 360

        return tuple(
            Code(card, mark.centre.real, mark.centre.imag, angle(mark), mark.size, column)
            for column, marks in [*enumerate(layout.columns), (None, layout.loose)]
            for mark in marks
            if (card := self._table.card_for(mark.modules))
        )


@functools.lru_cache(maxsize=4)
def _bank_of(patterns: frozenset[str]) -> PatternBank:
    return PatternBank(patterns)


def _grey(image: NDArray[Any]) -> Grey:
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


def _tight_crop(pyramid: Pyramid, marks: Sequence[CodeMark], mirrored: bool | None) -> CodeMark | None:
    """The one level code in a picture that is too small to show its card, read from left to right."""
    sure = [mark for mark in marks if mark.doubt is None]
    if len(sure) != 1:
        return None
    mark = sure[0].facing(-1 if mirrored else 1)
    width, level = CODE_WIDTH * mark.size, abs(mark.step.imag) < 0.35 * mark.size
    return mark if level and pyramid.width < 3.5 * width and pyramid.height < 2.5 * width else None
