import os
import socket
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.errors import DeviceError
from drivers.scanner import MAX_SCAN_BYTES, ScanDecoder, SerialScanner, clean_scan
from drivers.source import CardSeen, LabelSeen, Unreadable

needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")


@pytest.mark.parametrize("aim", [b"", b"]C0", b"]A0", b"]I0", b"]Q1"])
@pytest.mark.parametrize("frame", [b"%b\r", b"%b\n", b"%b\r\n", b"%b\t", b"\x02%b\x03", b"\x02%b\x03\r\n"])
def test_every_framing_survives_being_split_anywhere(frame, aim):
    data = frame % (aim + b"SA") + frame % (aim + b"80071")
    for cut in range(len(data)):
        decoder = ScanDecoder()
        assert decoder.feed(data[:cut]) + decoder.feed(data[cut:]) == [CardSeen("SA"), LabelSeen("80071")]
        assert decoder.silence() == []


def test_a_scan_without_an_ending_ends_in_silence():
    decoder = ScanDecoder()
    assert decoder.feed(b"]C0DT") == []
    assert decoder.silence() == [CardSeen("DT")]


@pytest.mark.parametrize("noise", [b"\xf8\x80\xfe", b"S\x1bA", b"x" * 3 * MAX_SCAN_BYTES + b"SA"], ids=len)
def test_noise_is_reported_once_and_spoils_no_later_scan(noise):
    garbled, card = ScanDecoder().feed(noise + b"\rH2\r")
    assert isinstance(garbled, Unreadable)
    assert "baud" in garbled.advice
    assert card == CardSeen("H2")


@given(st.binary())
def test_the_decoder_recovers_from_anything(noise):
    assert ScanDecoder().feed(noise + b"\nC3\n")[-1] == CardSeen("C3")


@pytest.mark.parametrize("typed", ["]C0SA", " SA\r\n", "\x02]Q1SA\x03"])
def test_typed_scans_are_cleaned(typed):
    assert clean_scan(typed) == "SA"


@pytest.fixture(params=[pytest.param("pty", marks=needs_pty), "socket"])
def plugged_in(request):
    """A scanner, the way to send it bytes, and the way to unplug it."""
    if request.param == "pty":
        master, slave = os.openpty()
        scanner, far_end = SerialScanner(os.ttyname(slave)), os.fdopen(master, "wb", 0)
        os.close(slave)
        send = far_end.write
    else:
        with socket.create_server(("127.0.0.1", 0)) as server:
            scanner = SerialScanner(f"socket://127.0.0.1:{server.getsockname()[1]}")
            far_end = server.accept()[0]
        send = far_end.sendall
    with far_end:
        yield scanner, send, far_end.close
    scanner.close()


def test_scans_arrive_until_the_scanner_is_unplugged(plugged_in):
    scanner, send, unplug = plugged_in
    assert scanner.watch(0.05) is None
    send(b"SA\r\n\x02]C0800712\x03HK")
    assert [scanner.watch(5) for _ in range(3)] == [CardSeen("SA"), LabelSeen("800712"), CardSeen("HK")]
    unplug()
    with pytest.raises(DeviceError, match="unplugged"):
        scanner.watch(5)


@needs_pty
def test_a_port_in_use_is_named_as_busy():
    master, slave = os.openpty()
    first = SerialScanner(os.ttyname(slave))
    with pytest.raises(DeviceError, match="another program"):
        SerialScanner(os.ttyname(slave))
    first.close()
    os.close(master)
    os.close(slave)


def test_an_absent_port_is_refused(tmp_path):
    with pytest.raises(DeviceError, match="plug it in"):
        SerialScanner(str(tmp_path / "ttyUSB9"))


def test_a_misspelt_port_is_refused():
    with pytest.raises(DeviceError, match="port's name"):
        SerialScanner("nonsense://port")
