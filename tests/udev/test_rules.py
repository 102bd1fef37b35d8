import gzip
import re
import shutil
import subprocess
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from drivers.discovery import USB_SERIAL
from station.resources import shipped
from station.workflows.services.udev import RULES_NAME, rules

MANUAL = Path("/usr/share/man/man7/udev.7.gz")
TERM = re.compile(r'([A-Z]+)(?:\{(\w+)\})?(==|!=|\+=|=)"([^"]*)"')
LINES = [line for line in rules().splitlines() if line and not line.startswith("#")]
RULES = [[TERM.fullmatch(term).groups() for term in line.split(", ")] for line in LINES]


def apply(device):
    """What the rules assign to a device, by the order of evaluation that udev(7) gives."""
    assigned, goto = {}, None
    for rule in RULES:
        if goto and rule != [("LABEL", None, "=", goto)]:
            continue
        goto = None
        matches = (
            any(fnmatchcase(device.get(name or key, ""), pattern) for pattern in value.split("|"))
            == (op == "==")
            for key, name, op, value in rule
            if op in ("==", "!=")
        )
        if all(matches):
            for key, name, op, value in rule:
                if op in ("=", "+=") and key != "LABEL":
                    assigned[name or key] = re.sub(r"\$env\{(\w+)\}", lambda found: device[found[1]], value)
            goto = assigned.pop("GOTO", None)
    assert goto is None
    return assigned


def plugged(usb_id, **more):
    vendor, product = usb_id.replace("*", "0b6a").replace("?", "1").split(":")
    return {"ACTION": "add", "SUBSYSTEM": "tty", "idVendor": vendor, "idProduct": product, **more}


@pytest.mark.parametrize("usb_id", USB_SERIAL)
def test_each_known_chip_is_opened_to_the_user_and_closed_to_modem_manager(usb_id):
    expected = {"TAG": "uaccess", "GROUP": "dialout", "MODE": "0660", "ID_MM_DEVICE_IGNORE": "1"}
    assert apply(plugged(usb_id)) == expected


@pytest.mark.parametrize(
    "device",
    [plugged("0403:6010"), plugged("0403:6001", SUBSYSTEM="usb"), plugged("0403:6001", ACTION="remove")],
)
def test_other_devices_are_left_alone(device):
    assert apply(device) == {}


def test_a_name_comes_from_the_serial_number_or_else_the_socket():
    where = {"ID_PATH": "usb-0:2", "ID_USB_INTERFACE_NUM": "00"}
    pico = plugged("2e8a:0005", ID_SERIAL_SHORT="e6", ID_SERIAL="Pico_e6", **where)
    assert apply(pico)["SYMLINK"] == "bridge-station/Pico_e6-00"
    assert apply(plugged("1a86:7523", **where))["SYMLINK"] == "bridge-station/usb-0:2"


def test_the_file_sorts_where_it_must():
    assert "60-serial.rules" < RULES_NAME < "73-seat-late.rules"


@pytest.mark.skipif(not MANUAL.exists(), reason="udev's manual page is not installed")
def test_every_key_is_one_that_the_manual_allows_for_its_operator():
    page = gzip.decompress(MANUAL.read_bytes()).decode()
    matching, assigning = page.split('.SS "Keys"')[1].split("The following keys can get values assigned")
    headings = (" ".join(re.findall(r"^\.PP\n(.*)", part, re.MULTILINE)) for part in (matching, assigning))
    can_match, can_assign = (set(re.findall(r"\\fI([A-Z]+)", text)) for text in headings)
    for rule in RULES:
        for key, _, operator, _ in rule:
            assert key in (can_match if operator in ("==", "!=") else can_assign)
    assert "$env{" in assigning


def test_udevadm_accepts_the_rules():
    if (
        not shutil.which("udevadm")
        or subprocess.run(["udevadm", "verify", "-h"], capture_output=True).returncode
    ):
        pytest.skip("there is no 'udevadm verify' here")
    verdict = subprocess.run(["udevadm", "verify", shipped("udev", RULES_NAME)], capture_output=True)
    assert verdict.returncode == 0, verdict.stderr
