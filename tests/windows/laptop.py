"""The director's laptop under Wine, with the registry of a computer that has had other programs on it."""

import os
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from tests.support.polling import wait_until

PATIENCE = 300
wait_for = partial(wait_until, seconds=PATIENCE, pause=0.25)

# Its web browser only writes down where it was sent.
_REGISTRY = r"""REGEDIT4

[-HKEY_CLASSES_ROOT\http\shell]

[HKEY_CLASSES_ROOT\http\shell\open\command]
@="cmd /c echo %1 >>C:\\opened.txt"

[HKEY_CLASSES_ROOT\.js]
"Content Type"="text/plain"
"""


class Laptop:
    def __init__(self, windows):
        self.windows = windows
        self.documents = windows.drive / "documents"
        self.documents.mkdir()
        (self.documents / "settings.reg").write_text(_REGISTRY, "ascii")
        windows.run("regedit", "/S", r"C:\documents\settings.reg")
        self.user = windows.drive / "users" / windows.environment["USER"]
        self.data = self.user / "AppData" / "Local" / "bridge-station"
        self.program = self.user / "AppData" / "Local" / "Programs" / "Bridge station"
        self.shortcut = self.user / "Desktop" / "Bridge station.lnk"
        self._station = (self.named(self.program / "python" / "python.exe"), "-m", "station")
        self._opened = windows.drive / "opened.txt"
        self._opened.touch()

    def named(self, path):
        """A path as Windows spells it."""
        return "C:\\" + "\\".join(path.relative_to(self.windows.drive).parts)

    def station(self, *arguments):
        """Run a command, and return its output."""
        return self.windows.run(*self._station, *arguments)

    @contextmanager
    def control_software(self):
        """Run the stand-in for the Bridgemates, on the pipe that their own program has."""
        command = ("simulate-bridgemates", "--pipe", "pipe", "--seconds", "0.02")
        with self.windows.start(*self._station, *command) as process:
            try:
                assert b"DataConnectorService" in process.stdout.readline()
                yield
            finally:
                process.kill()

    def click(self):
        """Double-click the shortcut, and return the address that the browser is sent to."""
        before = len(self._opened.read_text().split())
        with self.windows.start("start", self.named(self.shortcut)) as starter:
            assert starter.wait(PATIENCE) == 0
        wait_for(lambda: len(self._opened.read_text().split()) > before)
        return self._opened.read_text().split()[-1]

    @contextmanager
    def console(self):
        """Click the shortcut, and give a client that does as the browser would."""
        address = urlsplit(self.click())
        with httpx.Client(base_url=f"http://{address.netloc}", trust_env=False, timeout=PATIENCE) as client:
            if address.fragment:
                client.post("/sign-in", data={"code": address.fragment}).raise_for_status()
            client.event_hooks["response"].append(_require_success)
            yield client

    def installed(self):
        """What the registry holds of this user's programs."""
        return self.windows.run("reg", "query", r"HKCU\Software\Microsoft\Windows\CurrentVersion", "/s")

    def running(self):
        """How many of the installed Python's processes there are. Wine 8's tasklist lists none."""
        library, count = os.fsencode(self.program / "python" / "python3"), 0
        for loaded in Path("/proc").glob("[0-9]*/maps"):
            with suppress(OSError):
                count += library in loaded.read_bytes()
        return count


def _require_success(reply):
    is_question = reply.status_code == 409 and b'"agree"' in reply.read()
    assert reply.is_success or is_question, f"{reply.url}: {reply.status_code} {reply.read()[:500]}"
