"""What the camera sources share: turning frames into sightings, and noticing movement."""

import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable
from typing import Generic, TypeVar

import cv2
import numpy as np

from drivers.camera import Frame, Frames
from drivers.labels import Pixels
from drivers.source import Ended

_News = TypeVar("_News")


class FrameWatcher(ABC, Generic[_News]):
    """Looks at frames on its caller's thread. Closing it closes the frames."""

    def __init__(self, frames: Frames) -> None:
        self._frames = frames
        self._sightings: deque[_News | Ended] = deque()

    def watch(self, timeout: float) -> _News | Ended | None:
        """A frame that has been begun is finished, so this may overrun by the time that one takes."""
        deadline = time.monotonic() + timeout
        while not self._sightings:
            frame = self._frames.next(max(0, deadline - time.monotonic()))
            if isinstance(frame, Ended):
                self._sightings.extend((*self._finish(), frame))
            elif frame is not None:
                self._sightings.extend(self._look(frame))
            if time.monotonic() >= deadline:
                break
        return self._sightings.popleft() if self._sightings else None

    def close(self) -> None:
        self._frames.close()

    @abstractmethod
    def _look(self, frame: Frame) -> Iterable[_News]:
        """What this frame adds to those before it."""

    def _finish(self) -> Iterable[_News]:
        """What is left to say when the frames run out."""
        return ()


def thumbnail(image: Pixels) -> Pixels:
    """A grey picture 160 pixels wide: too coarse to show noise, and fine enough to show a hand."""
    height, width = image.shape[:2]
    rows = min(640, max(1, round(160 * height / width)))
    coarse = cv2.resize(image, (640, 4 * rows), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(cv2.cvtColor(coarse, cv2.COLOR_BGR2GRAY), (160, rows), interpolation=cv2.INTER_AREA)


def has_changed(before: Pixels | None, after: Pixels) -> bool:
    """Whether something larger than a thumb has moved between two thumbnails."""
    if before is None or before.shape != after.shape:
        return True
    noticeable = max(8.0, 0.15 * float(np.percentile(before, 98)))
    return bool(np.mean(cv2.absdiff(before, after) > noticeable) > 0.025)
