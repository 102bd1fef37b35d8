"""Runs the two shipped networks with OpenCV."""

import threading
from pathlib import Path

import cv2
import numpy as np

from drivers.readers.faces.poses import Array

WEIGHTS = Path(__file__).with_name("weights")


class Network:
    """One ONNX network, loaded when first needed. Threads may share it, and take turns."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._net: cv2.dnn.Net | None = None
        self._turn = threading.Lock()

    def answer(self, planes: Array) -> Array:
        with self._turn:
            if self._net is None:
                # From bytes, since OpenCV cannot open every path on Windows.
                self._net = cv2.dnn.readNetFromONNX(np.fromfile(self._path, np.uint8))
            self._net.setInput(planes)
            return self._net.forward().copy()
