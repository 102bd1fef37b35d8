"""The outside programs that the build uses, and where it works."""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = ROOT / "build" / "windows"

LD, OBJDUMP = "x86_64-w64-mingw32-ld", "x86_64-w64-mingw32-objdump"

_HOW_TO_GET = {
    **dict.fromkeys((LD, OBJDUMP), "sudo apt install binutils-mingw-w64-x86-64"),
    **dict.fromkeys(("wine", "wineserver"), "sudo apt install wine wine64"),
    "makensis": "sudo apt install nsis",
    "micromamba": "see mamba.readthedocs.io",
}


class BuildError(Exception):
    """The message says what went wrong, or what to install."""


def tool(name: str) -> str:
    """Return a program's path. Raises `BuildError`, saying how to get it, if it is absent."""
    if path := shutil.which(name):
        return path
    raise BuildError(f"This needs {name}: {_HOW_TO_GET[name]}")


def run(*command: object) -> str:
    """Run a program, and return its output. Raises `BuildError` with that if it fails."""
    ran = subprocess.run(list(map(str, command)), cwd=ROOT, capture_output=True, text=True, errors="replace")
    if ran.returncode:
        raise BuildError(f"{Path(str(command[0])).name} failed:\n{ran.stdout}{ran.stderr}")
    return ran.stdout


def say(step: str) -> None:
    print(step, file=sys.stderr, flush=True)
