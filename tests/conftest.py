import json
import os
import shutil
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from scripts.run import BROWSERS
from tests.support.systems import UNDER_WINE

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# For the whole run, child processes included: `station serve` gets neither Bridgewebs nor the user's keyring.
os.environ.update(STATION_BRIDGEWEBS="off", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
os.environ["STATION_HALL_ADDRESS"] = "127.0.0.1"  # Nor does the switch for phones open it to the network.


@pytest.fixture(autouse=True)
def _private_folders(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own settings and data."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("STATION_CONFIG", str(home / "config"))
    monkeypatch.setenv("STATION_DATA", str(home / "data"))


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run the ``station`` command in this process: ``cli("score", path, "--json").json``."""
    from station.cli.app import main

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Run(ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def browser():
    """Real Chromium: the system's, or failing that the one that Playwright has downloaded."""
    if UNDER_WINE:
        pytest.skip("Playwright cannot start under Wine")
    from playwright.sync_api import Error, expect, sync_playwright

    expect.set_options(timeout=60_000)
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=path, args=flags)
        except Error:
            if path:
                raise
            pytest.skip("Chromium is not installed")
        yield chromium
        chromium.close()
