"""Runs the shipped networks with OpenCV."""

import threading
from pathlib import Path

import cv2
import numpy as np

from drivers.readers.faces.poses import Array

WEIGHTS = Path(__file__).with_name("weights")
BATCH = 32


class Network:
    """One ONNX network, loaded when first needed. Threads may share it, and take turns."""

    def __init__(self, path: Path, batch: int = 1) -> None:
        """`batch` is the most pictures that it is given at once."""
        self._path = path
        self._batch = batch
        self._net: cv2.dnn.Net | None = None
        self._turn = threading.Lock()

    def answer(self, pictures: Array) -> Array:
        """Return an answer for each of one or more pictures, which are given as planes."""
        starts = range(0, len(pictures), self._batch)
        return np.concatenate([self._run(pictures[at : at + self._batch]) for at in starts])

    def _run(self, planes: Array) -> Array:
        with self._turn:
            if self._net is None:
                # From bytes, since OpenCV cannot open every path on Windows.
                self._net = cv2.dnn.readNetFromONNX(np.fromfile(self._path, np.uint8))
                if len(planes) < self._batch:
                    # OpenCV 5.1 on Windows picks its routine by the first batch. The one for up to 12
                    # pictures overruns the stack, which ends the process, if it is later given more.
                    self._net.setInput(np.zeros((self._batch, *planes.shape[1:]), planes.dtype))
                    self._net.forward()
            self._net.setInput(planes)
            return self._net.forward().copy()
