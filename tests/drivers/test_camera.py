import subprocess
import sys
import threading

import cv2
import numpy as np
import pytest

from drivers.camera import Frame, LiveCamera, open_camera
from drivers.errors import DeviceError
from drivers.simulated.video import write_video
from drivers.source import Ended


@pytest.fixture
def video(tmp_path):
    """Ten frames, each 20 grey levels lighter than the last."""
    return write_video(tmp_path / "a video.avi", (np.full((48, 64, 3), 20 * n, np.uint8) for n in range(10)))


def number(frame):
    return round(frame.image.mean() / 20)


def test_a_video_gives_every_frame_in_order_and_then_ends(video):
    camera = open_camera(str(video))
    frames = [camera.next(0) for _ in range(10)]
    assert [number(frame) for frame in frames] == list(range(10))
    assert frames[9].seconds - frames[0].seconds == pytest.approx(0.9)
    assert [camera.next(0), camera.next(0)] == [Ended(), Ended()]
    camera.close()


def test_a_camera_keeps_only_its_newest_frame_and_says_when_it_is_unplugged(video):
    drained = threading.Event()

    class Unplugged:
        def __init__(self):
            self.capture = cv2.VideoCapture(str(video))
            self.isOpened, self.read, self.release = self.capture.isOpened, self.capture.read, drained.set

    camera = LiveCamera("camera 2", Unplugged)
    assert drained.wait(20)
    assert number(camera.next(1)) == 9
    with pytest.raises(DeviceError, match=r"camera 2 has stopped.*plug it in"):
        camera.next(5)
    camera.close()


def test_a_camera_that_hangs_is_given_up_and_released_when_it_returns():
    wake, released = threading.Event(), threading.Event()
    frames = [np.zeros((4, 4, 3), np.uint8)]

    class Hanging:
        isOpened, release = staticmethod(lambda: True), released.set  # noqa: N815

        def read(self):
            return (True, frames.pop()) if frames else (not wake.wait(), None)

    camera = LiveCamera("camera 0", Hanging, silence=0.05)
    assert isinstance(camera.next(1), Frame)
    with pytest.raises(DeviceError, match="has stopped"):
        camera.next(0.2)
    wake.set()
    camera.close()
    assert released.wait(10)
    assert camera.next(0) == Ended()


def test_a_camera_that_will_not_open_may_be_busy():
    with pytest.raises(DeviceError, match="close any other program"):
        LiveCamera("camera 0", cv2.VideoCapture)


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("63", "plug"),
        ("9" * 5000, "numbered from 0"),
        ("no such file.avi", "no such camera or video"),
        (".", "no such camera or video"),
        ("", "on this computer"),
        ("file:///video.avi", "on this computer"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_a_camera_is_refused(source, advice):
    with pytest.raises(DeviceError, match=advice):
        open_camera(source)


def test_broken_videos_leave_nothing_on_standard_error(video, tmp_path):
    data = video.read_bytes()
    files = {"empty.avi": b"", "text.mp4": b"not a video" * 99, "cut.avi": data[: len(data) - 900]}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    script = """
import sys
from drivers.camera import Frame, open_camera
from drivers.errors import DeviceError
for path in sys.argv[1:]:
    try:
        camera = open_camera(path)
        while isinstance(camera.next(0), Frame): pass
        print("played")
    except DeviceError:
        print("refused")
"""
    paths = [str(tmp_path / name) for name in files]
    run = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True, check=True)
    assert (run.stdout.split(), run.stderr) == (["refused", "refused", "played"], "")
