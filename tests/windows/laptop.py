"""The director's laptop under Wine, with the registry of a computer that has had other programs on it."""

from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx

from tests.support.polling import wait_until

PATIENCE = 300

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
        self._opened = windows.drive / "opened.txt"
        self._opened.touch()

    def named(self, path):
        """A path as Windows spells it."""
        return "C:\\" + "\\".join(path.relative_to(self.windows.drive).parts)

    def station(self, *arguments):
        """Run a command, and return its output."""
        return self.windows.run(
            self.named(self.program / "python" / "python.exe"), "-m", "station", *arguments
        )

    def click(self):
        """Double-click the shortcut, and return the address that the browser is sent to."""
        before = len(self._opened.read_text().split())
        with self.windows.start("start", self.named(self.shortcut)) as starter:
            assert starter.wait(PATIENCE) == 0
        wait_until(lambda: len(self._opened.read_text().split()) > before, PATIENCE)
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
        """How many of the installed Python's processes there are."""
        return self.windows.run("tasklist").lower().count("python")


def _require_success(reply):
    assert reply.is_success, f"{reply.url}: {reply.status_code} {reply.read()[:500]}"
