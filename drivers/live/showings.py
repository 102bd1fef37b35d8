"""Cards held up one at a time: when one has been read for certain, has gone, or will not read."""

import cv2
import numpy as np

from drivers.camera import Frame
from drivers.labels import Pixels
from drivers.live.watcher import has_changed, thumbnail

_AGREEMENT_SECONDS = 0.5
"""Readings further apart than this are not of one showing."""
_GONE_SECONDS = 0.15
_PATIENCE_SECONDS = 1.0


class Showings:
    """Counts the frames that agree on a card. One frame alone is never believed."""

    def __init__(self) -> None:
        self._reported: str | None = None
        self._reported_view: Pixels | None = None
        self._candidate: str | None = None
        self._votes = 0
        self._contested = False
        self._read_at = float("-inf")
        self._waiting_since: float | None = None
        self._complained = False

    def read(self, value: str, frame: Frame, needed: int) -> bool:
        """Count a frame that reads as `value`. True once for each showing, when `needed` frames agree."""
        recent = frame.seconds - self._read_at <= _AGREEMENT_SECONDS
        self._read_at = frame.seconds
        if value != self._candidate:
            # Straight after another reading it may be a misreading of that card, so ask for more.
            self._contested = recent and self._candidate is not None
            self._candidate, self._votes = value, 0
        self._votes += 1
        if value != self._reported and self._votes < needed + self._contested:
            if self._waiting_since is None:
                self._waiting_since = frame.seconds
            return False
        is_new = value != self._reported
        self._reported, self._reported_view = value, thumbnail(frame.image)
        self._waiting_since, self._complained = None, False
        return is_new

    def awaits(self, value: str) -> bool:
        """Whether `value` has been read in this showing, but has yet to be believed."""
        return value == self._candidate and value != self._reported

    def missed(self, frame: Frame, *, cards_in_view: bool = False) -> bool:
        """Count a frame with no one card read. True once for each card held in view that will not read."""
        view = thumbnail(frame.image)
        if self._reported and not has_changed(self._reported_view, view):
            return False
        if not (cards_in_view or _shows_a_card(view)):
            if frame.seconds - self._read_at >= _GONE_SECONDS:
                self._reported = self._candidate = self._waiting_since = None
                self._complained = False
            return False
        if self._waiting_since is None:
            self._waiting_since = frame.seconds
        if self._complained or frame.seconds - self._waiting_since < _PATIENCE_SECONDS:
            return False
        self._complained = True
        self._reported = self._candidate = None
        return True


def _shows_a_card(view: Pixels) -> bool:
    """Whether there is a pale patch of about a card's shape, with print on it, which a lamp has not."""
    brightest = float(np.percentile(view, 98))
    for share in (0.85, 0.75, 0.65, 0.55, 0.4):
        pale = (view > share * brightest).astype(np.uint8)
        for outline in cv2.findContours(pale, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            hull = cv2.convexHull(outline)
            area, (short, long) = cv2.contourArea(hull), sorted(cv2.minAreaRect(hull)[1])
            oblong = area > 0.85 * short * long
            shaped = oblong and 0.04 < area / view.size < 0.9 and 1.2 < long / short < 1.9
            if shaped and _has_print(view, hull):
                return True
    return False


def _has_print(view: Pixels, outline: Pixels) -> bool:
    """Whether there are sharp marks inside the outline. Things on the ceiling are out of focus."""
    inside = cv2.erode(cv2.fillConvexPoly(np.zeros_like(view), outline, (1,)), np.ones((5, 5), np.uint8)) > 0
    steps = cv2.morphologyEx(view, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return bool(inside.any() and np.mean(steps[inside] > 0.25 * np.percentile(view[inside], 90)) > 0.01)
