"""Which cameras and serial ports there are. Nothing here writes to a device, or opens a serial port."""

import os
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from serial.tools import list_ports

from drivers.errors import DeviceError

USB_SERIAL = {
    "0403:6001": "FTDI adapter",
    "0403:6015": "FTDI adapter",
    "1a86:7523": "CH340 adapter",
    "10c4:ea60": "CP210x adapter",
    "2341:0042": "Arduino Mega",
    "2341:0043": "Arduino Uno",
    "2e8a:0005": "Raspberry Pi Pico with MicroPython",
    "2e8a:000a": "Raspberry Pi Pico",
    "05e0:1701": "Zebra scanner",
    "1eab:??06": "Newland scanner",
    "0c2e:*": "Honeywell scanner",
}
"""Patterns of vendor and product ids. An id tells the chip, and never that the device is a dealer."""

_CAMERAS_TRIED = 4


@dataclass(frozen=True)
class Device:
    name: str
    """What to put in the settings: a name that outlasts replugging, where there is one."""
    description: str
    allowed: bool = True
    group: str = ""
    """The group that owns the device, on systems that have them."""


def describe_usb(vendor: int, product: int) -> str | None:
    usb_id = f"{vendor:04x}:{product:04x}"
    return next((f"{chip} ({usb_id})" for ids, chip in USB_SERIAL.items() if fnmatchcase(usb_id, ids)), None)


def serial_ports() -> list[Device]:
    ports = []
    for port in sorted(list_ports.comports(), key=lambda port: port.device):
        chip = describe_usb(port.vid, port.pid) if port.vid and port.pid else None
        description = chip or ("a serial port" if port.description == "n/a" else port.description)
        folders = (Path("/dev/bridge-station"), Path("/dev/serial/by-id"))
        ports.append(device_at(port.device, description, folders))
    return ports


def cameras() -> list[Device]:
    """List the cameras. Linux names them; elsewhere the first few are opened to see if they exist."""
    return linux_cameras(Path("/")) if sys.platform == "linux" else _cameras_that_open()


def linux_cameras(root: Path) -> list[Device]:
    found = []
    for node in sorted(
        root.glob("sys/class/video4linux/video*"), key=lambda node: (len(node.name), node.name)
    ):
        with suppress(OSError):
            # A webcam's further nodes carry metadata, and a Raspberry Pi's own are codecs.
            name = (node / "name").read_text(encoding="utf-8", errors="replace").strip()
            first = (node / "index").read_text(encoding="utf-8").strip() == "0"
            if first and not name.startswith(("bcm2835-", "pispbe", "rpivid", "rpi-hevc")):
                found.append(device_at(str(root / "dev" / node.name), name, [root / "dev/v4l/by-id"]))
    return found


def _cameras_that_open() -> list[Device]:
    from drivers.camera import open_camera

    found = []
    for number in map(str, range(_CAMERAS_TRIED)):
        with suppress(DeviceError), closing(open_camera(number)) as camera:
            if camera.next(3):
                found.append(Device(number, "a camera"))
    return found


def device_at(name: str, description: str = "", link_folders: Iterable[Path] = ()) -> Device:
    """Describe a device by the first link to it in these folders, and say if this user may open it."""
    path = Path(name)
    if sys.platform == "win32" or not os.path.exists(name):  # noqa: PTH110 - this one never raises
        return Device(name, description)
    links = (link for folder in link_folders for link in sorted(folder.glob("*")))
    stable = next((link for link in links if link.resolve() == path.resolve()), path)
    try:
        group = path.group()
    except (KeyError, OSError):
        group = ""
    return Device(str(stable), description, os.access(path, os.R_OK | os.W_OK), group)
