"""Ports that do not lead to a sound dealer."""

import sys
import threading
from contextlib import ExitStack

import pytest

from drivers.dealer import Dealer, Timing
from drivers.errors import DeviceError
from drivers.simulated.operator import SimulatedOperator
from firmware_bridge.pico.framing import Deframer, frame
from firmware_bridge.simulator import Simulator
from firmware_bridge.simulator.cables import SocketCable
from tests.support.firmware_rig import HANDS, TABLE

HASTY = Timing(reply=0.1, tries=5, quiet=0.1)
READY = {
    "HELLO": "DEALER 1 names odd 1",
    "STATUS": "STATE 0 - - idle - 0 0 - loaded -",
    "REPORT": "NO unknown",
}


class Nobody:
    def ask(self, request):
        assert request is None


@pytest.fixture
def stranger():
    """A device that gives fixed answers, and echoes what it has none for."""
    cable, done, answers = SocketCable(), threading.Event(), {}

    def serve():
        deframer = Deframer()
        while not done.wait(0.005):
            for sequence, words in deframer.feed(cable.read()):
                cable.write(frame(sequence, answers.get(words[0], " ".join(words)).split()))

    thread = threading.Thread(target=serve)
    thread.start()
    yield cable.url, answers
    done.set()
    thread.join()
    cable.close()


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({}, "nothing answers as a dealer"),
        ({"HELLO": "DEALER 2"}, "version 2"),
        ({"HELLO": "NO verb"}, "does not identify itself"),
        ({**READY, "STATUS": "NO verb"}, "will not give its state"),
        ({**READY, "REPORT": "NO verb"}, "whether it has done this job"),
        ({**READY, "DEAL": "NO plan"}, "refuses DEAL"),
        ({**READY, "DEAL": "NO busy"}, "does not act on DEAL"),
        ({**READY, "DEAL": "STATE 1 a deal done - 0 52 - empty NESW"}, "cannot report the cards"),
    ],
)
def test_a_device_that_breaks_the_protocol_is_named_and_not_waited_for(stranger, answers, message):
    url, known = stranger
    known.update(answers)
    with pytest.raises(DeviceError, match=f"{url}: .*{message}"), Dealer(url, TABLE, timing=HASTY) as dealer:
        dealer.deal("a", HANDS, operator=Nobody())


@pytest.mark.parametrize("name", ["absent", "file", ".", "nul\0"])
def test_what_is_no_port_is_refused_and_left_alone(tmp_path, name):
    (tmp_path / "file").write_bytes(b"minutes")
    with pytest.raises(DeviceError, match="the dealer on"):
        Dealer(str(tmp_path / name), TABLE).identify()
    assert (tmp_path / "file").read_bytes() == b"minutes"


def test_only_socket_urls_are_opened():
    with pytest.raises(DeviceError, match="socket://HOST:PORT"):
        Dealer("loop://", TABLE).identify()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_port_has_one_host():
    with Simulator(TABLE.modules, port="terminal") as machine, Dealer(machine.url, TABLE):
        second = Dealer(machine.url, TABLE)
        with pytest.raises(DeviceError, match="another program"):
            second.identify()


def test_another_machine_on_the_same_port_is_not_given_the_job():
    with ExitStack() as stack:
        with Simulator(TABLE.modules, seed=1) as first:
            dealer = stack.enter_context(Dealer(first.url, TABLE))
        second = stack.enter_context(Simulator(TABLE.modules, seed=2, port=int(first.url.split(":")[2])))
        with pytest.raises(DeviceError, match="another machine"):
            dealer.deal("a", HANDS, operator=SimulatedOperator(second))
