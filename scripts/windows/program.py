"""Assembles the installed program: conda-forge's Python for Windows, and the locked wheels from PyPI."""

import shutil
import sys
from pathlib import Path

from scripts.windows import libraries
from scripts.windows.tools import ROOT, WORK, run, say, tool

PYTHON_VERSION = "3.13"
"""The newest for which the solver has a wheel."""

_UNUSED = shutil.ignore_patterns(
    *("__pycache__", "site-packages", "ensurepip", "idlelib", "test", "tkinter", "turtledemo", "venv"),
    *("_tkinter.pyd", "_test*.pyd", "*_test.pyd", "*.pdb"),
)
_FOR_TESTS_UNDER_WINE = """\
import _winapi

del _winapi.CopyFile2  # Wine 8 lacks it, and shutil does without.
"""


def conda_python() -> Path:
    """Return the folder of conda-forge's Python, which is fetched once."""
    folder = WORK / f"python-{PYTHON_VERSION}"
    if not (fetched := folder / "fetched").exists():
        say(f"Fetching Python {PYTHON_VERSION} for Windows.")
        shutil.rmtree(folder, ignore_errors=True)
        options = ["--yes", "--override-channels", "--channel=conda-forge", "--platform=win-64"]
        run(tool("micromamba"), "create", *options, "--prefix", folder, f"python={PYTHON_VERSION}")
        fetched.touch()
    return folder


def assemble(folder: Path) -> None:
    """Fill a new folder with a Python that has the station and all that it needs."""
    conda, packages = conda_python(), folder / "Lib" / "site-packages"
    for part in ("Lib", "DLLs"):
        shutil.copytree(conda / part, folder / part, ignore=_UNUSED)
    for name in ("python.exe", "pythonw.exe"):
        shutil.copy(conda / name, folder)
    # This file makes Python deaf to any other on the computer, and to their settings.
    paths = folder / f"python{PYTHON_VERSION.replace('.', '')}._pth"
    paths.write_text("DLLs\nLib\nLib\\site-packages\n", "ascii")
    say("Adding the station and its libraries.")
    _install(packages, "requirements.lock", ROOT)
    shutil.rmtree(packages / "bin")
    for origin in packages.glob("*.dist-info/direct_url.json"):
        origin.unlink()
    libraries.relink_zbar(packages / "pyzbar")
    libraries.complete(folder, [conda, conda / "Library" / "bin"])


def python_for_tests() -> Path:
    """Return a python.exe that has the tests' libraries, and takes the station from this checkout."""
    shutil.rmtree(folder := WORK / "tests", ignore_errors=True)
    shutil.copytree(conda_python(), folder, copy_function=lambda source, to: Path(to).hardlink_to(source))
    packages = folder / "Lib" / "site-packages"
    _install(packages, "requirements-dev.lock")
    (packages / "checkout.pth").write_text(f"Z:{ROOT}\n", "utf-8")
    (packages / "sitecustomize.py").write_text(_FOR_TESTS_UNDER_WINE, "ascii")
    libraries.relink_zbar(packages / "pyzbar")
    return folder / "python.exe"


def _install(packages: Path, lock: str, *projects: Path) -> None:
    lines = (ROOT / lock).read_text("utf-8").splitlines(keepends=True)
    # conda-forge's Python brings Microsoft's runtime with it.
    wanted = WORK / lock
    wanted.write_text("".join(line for line in lines if not line.startswith("msvc-runtime")), "utf-8")
    windows = ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={PYTHON_VERSION}"]
    options = ["--system-certs", "--no-deps", f"--python={sys.executable}", f"--target={packages}"]
    uv = [sys.executable, "-m", "uv", "pip", "install", *windows, *options]
    run(*uv, "--only-binary=:all:", "--requirement", wanted)
    for project in projects:
        run(*uv, "--reinstall", project)
