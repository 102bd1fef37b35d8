import signal
import subprocess
import sys

import pytest

from drivers import discovery
from drivers.dealer import Dealer, Dealt
from firmware_bridge.simulator import Simulator
from station.cli.simulate import simulate_dealer
from station.errors import InputError
from station.settings import save_settings
from station.workflows.services.udev import RULES_NAME
from tests.support.firmware_rig import HANDS, TABLE


def test_the_doctor_prints_each_mend_and_exits_with_0(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "cameras", list)
    save_settings({"camera": {"source": str(tmp_path / "absent.avi")}})
    text, found = cli("doctor"), cli("doctor", "--json").json["checks"]
    [camera] = [check for check in found if check["subject"] == "Camera"]
    assert (text.status, camera["ok"]) == (0, False)
    assert camera["mend"] in text.out


def test_the_rules_that_are_printed_are_the_ones_installed(cli, tmp_path):
    assert cli("udev", "--target", tmp_path / "rules.d").status == 0
    assert (tmp_path / "rules.d" / RULES_NAME).read_text() == cli("udev").out


def test_rules_that_cannot_be_installed_get_one_line(cli, tmp_path):
    (tmp_path / "file").touch()
    run = cli("udev", "--target", tmp_path / "file")
    assert (run.status, run.err.count("\n")) == (2, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="this needs a signal")
def test_the_simulator_deals_for_another_process_until_it_is_interrupted():
    class Watcher:
        def ask(self, request):
            assert request is None or not request.confirm

    program = "import typer, station.cli.simulate as cli; typer.run(cli.simulate_dealer)"
    command = [sys.executable, "-c", program, "--seconds", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            with Dealer(process.stdout.readline().strip(), TABLE) as dealer:
                assert dealer.deal("a", HANDS, operator=Watcher()) == Dealt()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_a_port_that_is_taken_is_named():
    with Simulator(TABLE.modules) as machine:
        port = int(machine.url.split(":")[2])
        with pytest.raises(InputError, match=f"port {port} cannot be used"):
            simulate_dealer(port)
