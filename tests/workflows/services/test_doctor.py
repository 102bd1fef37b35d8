import os
import select
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from drivers import discovery
from drivers.discovery import Device
from firmware_bridge.simulator import Simulator
from station.folders import config_folder
from station.settings import save_settings
from station.workflows.services import udev
from station.workflows.services.doctor import check_access, check_udev, examine
from tests.support.firmware_rig import TABLE


@pytest.fixture(autouse=True)
def _no_real_devices(monkeypatch, tmp_path):
    monkeypatch.setattr(discovery, "cameras", list)
    monkeypatch.setattr(discovery.list_ports, "comports", list)
    save_settings({"camera": {"source": str(tmp_path / "camera.avi")}})


def checks(**options):
    return {check.subject: check for check in examine(**options)}


def test_every_problem_comes_with_its_mend(tmp_path, monkeypatch):
    absent = {"port": str(tmp_path / "absent")}
    save_settings({"dealer": absent, "scanner": absent, "camera": {"deck": "lost"}})
    (tmp_path / "file").touch()
    monkeypatch.setenv("PATH", "")
    found = checks(data=tmp_path / "file" / "data")
    for subject in ("Data folder", "Deck", "Camera", "Dealer", "Scanner"):
        assert not found[subject].ok
        assert found[subject].mend
    assert {"Settings", "Cameras", "Ports", "libzbar", "Solver"} <= set(found)


def test_a_wrong_key_is_named_and_the_rest_is_still_checked():
    (config_folder() / "station.toml").write_text("[dealer]\nprot = 'COM3'\n")
    found = checks(in_use=["camera"])
    assert not found["Settings"].ok
    assert "'prot'" in found["Settings"].detail
    assert found["Data folder"].ok


def test_a_working_camera_and_dealer_are_described_and_no_card_moves(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "camera.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    video.write(np.zeros((48, 64, 3), np.uint8))
    video.release()
    with Simulator(TABLE.modules, seed=7) as machine:
        found = checks(dealer_port=machine.url, data=tmp_path / "new")
        assert machine.traffic["commands"] > 0
        with machine.bench() as bench:
            assert bench.mechanics.fed == 0
    assert "simulator sim-7" in found["Dealer"].detail
    assert "64 x 48" in found["Camera"].detail
    assert not (tmp_path / "new").exists()


def test_a_dealer_in_use_is_left_alone():
    with Simulator(TABLE.modules) as machine:
        assert checks(dealer_port=machine.url, in_use=["dealer"])["Dealer"].ok
        assert machine.traffic["commands"] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_nothing_is_written_to_a_likely_port_or_to_the_scanner(monkeypatch):
    device, host = os.openpty()
    pico = SimpleNamespace(device=os.ttyname(host), vid=0x2E8A, pid=5, description="n/a")
    monkeypatch.setattr(discovery.list_ports, "comports", lambda: [pico])
    save_settings({"scanner": {"port": pico.device}})
    found = checks()
    written, _, _ = select.select([device], [], [], 0.1)
    os.close(device)
    os.close(host)
    assert "Raspberry Pi Pico" in found["Ports"].detail
    assert found["Scanner"].ok
    assert not written


@pytest.mark.parametrize(("group", "mend"), [("uucp", "usermod -aG uucp"), ("root", "station udev")])
def test_a_forbidden_device_is_mended_by_its_group(group, mend):
    check = check_access("Ports", Device("/dev/ttyUSB0", "an adapter", allowed=False, group=group))
    assert not check.ok
    assert mend in check.mend


def test_the_rules_are_missed_only_where_they_are_needed(tmp_path):
    assert check_udev(tmp_path, needed=False).ok
    assert not check_udev(tmp_path, needed=True).ok
    path = udev.install_rules(tmp_path)
    assert check_udev(tmp_path, needed=True).ok
    path.write_text("# older\n")
    assert not check_udev(tmp_path, needed=True).ok
