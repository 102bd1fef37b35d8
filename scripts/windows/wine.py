"""A new Windows 10, as Wine 8 gives it, with no Python and none of Microsoft's separate runtimes."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.windows.libraries import link_forwarder
from scripts.windows.program import conda_python
from scripts.windows.tools import ROOT, BuildError, tool

_DISABLED = "mscoree,mshtml,wbemprox,winedbg.exe,winemenubuilder.exe,msvcr120="
"""These would download something, crash, open a window or write outside the prefix. The last is a runtime."""
_NOT_WINES_OWN = "msvcp140,vcruntime140,vcruntime140_1=n;ucrtbase,cfgmgr32=n,b"
_PASSED_ON = ("PATH", "TMPDIR", "TZ", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_MISSING_FROM_WINE = {
    "bcryptprimitives": ["ProcessPrng = advapi32.SystemFunction036"],  # For extensions written in Rust.
    "cfgmgr32": [  # For pyserial, which calls the last only to word an error.
        "CM_Get_Device_IDW = setupapi.CM_Get_Device_IDW",
        "CM_Get_Parent = setupapi.CM_Get_Parent",
        "CM_MapCrToWin32Err = kernel32.GetLastError",
    ],
}


class Windows:
    def __init__(self, folder: Path) -> None:
        self.drive = folder / "prefix" / "drive_c"
        self.environment = {name: value for name, value in os.environ.items() if name in _PASSED_ON} | {
            "HOME": str(folder),  # Or its desktop would be the real one.
            "LC_ALL": "C.UTF-8",
            "USER": "Zoë O'Brien",
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{_DISABLED};{_NOT_WINES_OWN}",
            "STATION_BRIDGEWEBS": "off",
            "STATION_HALL_ADDRESS": "127.0.0.1",
        }

    def start(self, *command: object) -> subprocess.Popen[bytes]:
        """Start a program, with its output in a pipe. Python does not start under Wine 8 with a file."""
        return subprocess.Popen(
            [tool("wine"), *map(str, command)],
            cwd=ROOT,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def run(self, *command: object) -> str:
        """Run a program, and return its output. Raises `BuildError` with that if it fails."""
        with self.start(*command) as process:
            output = process.communicate()[0].decode(errors="replace")
        if process.returncode:
            raise BuildError(f"{command[0]} ended with status {process.returncode}:\n{output}")
        return output

    def run_aloud(self, *command: object) -> int:
        """Run a program, passing its output on, and return its exit status."""
        with self.start(*command) as process:
            for line in process.stdout or ():
                sys.stdout.buffer.write(line)
                sys.stdout.flush()
        return process.returncode

    def server(self, option: str) -> None:
        subprocess.run([tool("wineserver"), option], env=self.environment, check=False)


@contextmanager
def new_windows(folder: Path) -> Iterator[Windows]:
    """Make one in an empty folder, and afterwards end whatever is running in it."""
    windows = Windows(folder)
    windows.drive.parent.mkdir()
    try:
        # Wine's own services are started here, or they would hold the first program's pipe open.
        windows.server("--persistent")
        first, nowhere = [tool("wine"), "winecfg", "-v", "win10"], subprocess.DEVNULL
        subprocess.run(first, env=windows.environment, stdout=nowhere, stderr=nowhere, check=True)
        system = windows.drive / "windows" / "system32"
        for name, exports in _MISSING_FROM_WINE.items():
            (definition := folder / f"{name}.def").write_text("\n".join(["EXPORTS", *exports, ""]), "ascii")
            link_forwarder(definition, system)
        (system / "ucrtbase.dll").unlink()  # NumPy needs the real one, which is part of Windows 10.
        shutil.copy(conda_python() / "ucrtbase.dll", system)
        yield windows
    finally:
        windows.server("--kill")
        windows.server("--wait")
