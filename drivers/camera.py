"""Frames from a camera or a video file, through OpenCV.

A camera runs whether or not anyone is looking, so a thread of its own drains it and keeps only the
newest frame. A video waits for its reader, and gives every frame. Both stamp each frame with a time,
and that is the only clock that their readers use: a video reads the same on a slow computer.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import cv2
from numpy.typing import NDArray

from drivers.errors import DeviceError
from drivers.mac_camera import ask_permission
from drivers.pictures import MAX_PIXELS
from drivers.source import Ended

_START_SECONDS = 15.0
_SILENCE_SECONDS = 5.0
_HIGHEST_NUMBER = 63


@dataclass(frozen=True, eq=False)
class Frame:
    image: NDArray[Any] = field(repr=False)
    """BGR."""
    seconds: float
    """When it was taken, from any origin."""


class Frames(Protocol):
    def next(self, timeout: float) -> Frame | Ended | None:
        """Wait at most `timeout` seconds for a frame not yet given. Raises `DeviceError` if it is lost."""

    def close(self) -> None:
        """Release the device."""


def open_camera(source: str, width: int = 1920, height: int = 1080) -> Frames:
    """Open a camera by number or device path, or a video file. Raises `DeviceError`.

    A camera is asked for frames of this size, and gives the nearest that it can.
    """
    _silence_opencv()
    source = source.strip()
    if not source or "://" in source or "\0" in source:
        raise DeviceError(
            "give a camera's number, such as 0, or the path of a camera or video on this computer"
        )
    if source.isdecimal():
        if len(source) > 2 or int(source) > _HIGHEST_NUMBER:
            raise DeviceError(f"there is no camera {source[:20]}: cameras are numbered from 0")
        name = f"camera {source}"
        if sys.platform == "linux":
            _check_device(Path(f"/dev/video{int(source)}"), name)
        return LiveCamera(name, lambda: _connect(int(source), width, height))
    try:
        path = Path(source).expanduser().resolve()
        is_video, is_device = path.is_file(), path.is_char_device() or source.startswith("/dev/")
    except (OSError, RuntimeError):
        raise DeviceError(f"{source[:200]}: this path cannot be opened") from None
    if is_video:
        return VideoFile(path)
    if not is_device:
        raise DeviceError(f"{source}: there is no such camera or video file")
    _check_device(path, f"camera {source}")
    return LiveCamera(f"camera {source}", lambda: _connect(str(path), width, height))


class VideoFile:
    """Every frame in order, and then `Ended`."""

    def __init__(self, path: Path) -> None:
        if not os.access(path, os.R_OK):
            raise DeviceError(f"{path}: you are not allowed to read this file")
        # Naming the back end keeps OpenCV from taking the name for a pattern or a pipeline.
        self._capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
        width, height = map(self._capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        if width > 0 and width * height > MAX_PIXELS:
            self.close()
            raise DeviceError(f"{path}: its frames are over the limit of {MAX_PIXELS // 10**6} megapixels")
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._interval = 1 / rate if 0 < rate <= 240 else 1 / 30
        self._given = 0
        self._grabbed = self._capture.grab()
        if not self._grabbed:
            self.close()
            raise DeviceError(f"{path}: this is not a video that can be played; try an AVI or MP4 file")

    def next(self, timeout: float) -> Frame | Ended:
        found, image = self._capture.retrieve() if self._grabbed else (False, None)
        if not found or image is None:
            return Ended()
        self._grabbed = self._capture.grab()
        self._given += 1
        return Frame(image, self._given * self._interval)

    def close(self) -> None:
        self._grabbed = False
        self._capture.release()


class LiveCamera:
    """The newest frame of a camera. `connect` is called on the thread that then owns the camera."""

    def __init__(
        self, name: str, connect: Callable[[], cv2.VideoCapture], silence: float = _SILENCE_SECONDS
    ) -> None:
        self._name = name
        self._silence = silence
        self._news = threading.Condition()
        self._newest: Frame | None = None
        self._heard = time.monotonic()
        self._stopped = False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(connect,), name=name, daemon=True)
        self._thread.start()
        with self._news:
            self._news.wait_for(self._has_news, _START_SECONDS)
            started = self._newest is not None
        if not started:
            self.close()
            raise DeviceError(
                f"{name} gives no picture: check that it is plugged in, close any other program that is "
                "using it, and allow cameras in the computer's privacy settings"
            )

    def next(self, timeout: float) -> Frame | Ended | None:
        with self._news:
            self._news.wait_for(self._has_news, timeout)
            frame, self._newest = self._newest, None
            lost = self._stopped or time.monotonic() - self._heard > self._silence
        if self._closing.is_set():
            return Ended()
        if frame is None and lost:
            raise DeviceError(f"{self._name} has stopped sending pictures: plug it in again, then carry on")
        return frame

    def close(self) -> None:
        self._closing.set()
        # A camera's driver can block for ever. The thread lets go of the camera if it ever returns.
        self._thread.join(2)

    def _has_news(self) -> bool:
        return self._newest is not None or self._stopped

    def _run(self, connect: Callable[[], cv2.VideoCapture]) -> None:
        try:
            capture = connect()
            try:
                self._drain(capture)
            finally:
                capture.release()
        except cv2.error:
            pass  # Whoever waits for a frame is told that the camera has stopped.
        finally:
            with self._news:
                self._stopped = True
                self._news.notify_all()

    def _drain(self, capture: cv2.VideoCapture) -> None:
        failures = 0
        # Cameras drop a few frames as they start, and on a crowded USB hub.
        while capture.isOpened() and failures < 20 and not self._closing.is_set():
            found, image = capture.read()
            if not found:
                failures += 1
                self._closing.wait(0.05)
                continue
            failures = 0
            with self._news:
                self._heard = time.monotonic()
                self._newest = Frame(image, self._heard)
                self._news.notify_all()


def _connect(device: int | str, width: int, height: int) -> cv2.VideoCapture:
    back_end = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
    capture = cv2.VideoCapture(device, back_end)
    if sys.platform == "darwin" and isinstance(device, int) and not capture.isOpened():
        ask_permission(device)
        capture = cv2.VideoCapture(device, back_end)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
    # Uncompressed, USB 2 carries only about five frames of 1080p a second.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return capture


def _check_device(path: Path, name: str) -> None:
    if not path.exists():
        raise DeviceError(f"{name} is not there: plug it in, or run 'station doctor' to list the cameras")
    if not os.access(path, os.R_OK | os.W_OK):
        raise DeviceError(f"you are not allowed to use {name}: join the 'video' group and log in again")


def _silence_opencv() -> None:
    """Turn off OpenCV's warnings, which repeat our own errors less clearly."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        # The function moved between OpenCV's releases.
        logging: Any = getattr(cv2.utils, "logging", cv2)
        logging.setLogLevel(0)
