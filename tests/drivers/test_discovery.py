import sys

import pytest

from drivers.discovery import describe_usb, linux_cameras


def test_usb_ids_name_the_chip():
    assert describe_usb(0x1A86, 0x7523) == "CH340 adapter (1a86:7523)"
    assert describe_usb(0x1EAB, 0x1D06) == "Newland scanner (1eab:1d06)"
    assert describe_usb(0x1EAB, 0x1D03) is None


@pytest.mark.skipif(sys.platform == "win32", reason="this needs symbolic links")
def test_each_camera_is_listed_once_under_its_lasting_name(tmp_path):
    (tmp_path / "dev/v4l/by-id").mkdir(parents=True)
    for number, name, index in [
        (0, "Webcam", 0),
        (1, "Webcam", 1),
        (2, "Other", 0),
        (10, "bcm2835-codec", 0),
    ]:
        node = tmp_path / f"sys/class/video4linux/video{number}"
        node.mkdir(parents=True)
        (node / "name").write_text(f"{name}\n")
        (node / "index").write_text(f"{index}\n")
        (tmp_path / f"dev/video{number}").touch()
    lasting = tmp_path / "dev/v4l/by-id/usb-Webcam-video-index0"
    lasting.symlink_to("../../video0")
    found = [(camera.name, camera.description) for camera in linux_cameras(tmp_path)]
    assert found == [(str(lasting), "Webcam"), (str(tmp_path / "dev/video2"), "Other")]
