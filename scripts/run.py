"""Run bridge-station from a checkout, first installing what it needs into .venv.

    python3 scripts/run.py demo              or any other arguments of the station command
    python3 scripts/run.py test [ARGUMENTS]  the tests; arguments go to pytest
    python3 scripts/run.py check             lint, format, types and import rules
    python3 scripts/run.py bench [NAMES]     the benchmarks
    python3 scripts/run.py windows build     the Windows installer; `check` and `test` use Wine

On Windows, write `py scripts\\run.py demo`. The first run needs the internet, and later ones do not.
"""

# Only the standard library, and only syntax that an old Python reads far enough to be told that it is old.
from __future__ import annotations

import hashlib
import importlib.util
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = str(PROGRAMS / ("python.exe" if sys.platform == "win32" else "python"))
NO_SOLVER = VENV / "solver.missing"
LOCKS = {"run": "requirements.lock", "dev": "requirements-dev.lock"}
# The newest releases of these have no wheel for an older Mac, and take hours to compile or fail to.
COMPILED = ("numpy", "opencv-python-headless", "pillow", "pillow-heif")
OLDEST_PINNED_MACOS = 15
SOLVERS_NEWEST_PYTHON = "3.13"
# The headless shell comes first, since it needs half the processor time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Reordering would leave the files with fewest tests to the end, and those are the longest.
PYTEST = ("pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder")
CHECKS = (("ruff", "check", "."), ("ruff", "format", "--check", "."), ("mypy",), ("lint-imports",))


class SetupError(Exception):
    """The message says what to do about it."""


def main(arguments: list[str]) -> int:
    if not arguments:
        print(__doc__)
        return 0
    command, *rest = arguments
    try:
        prepare("dev" if command in ("test", "check", "bench", "windows") else "run")
    except SetupError as error:
        say(str(error))
        return 2
    os.environ["PATH"] = os.pathsep.join((str(PROGRAMS), os.environ.get("PATH", os.defpath)))
    # Nothing was compiled when it was installed, so without this every start would compile it all again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if command == "check":
        return check()
    if command == "test":
        fetch_browser()
        return hand_over(["-m", *PYTEST, *rest], ROOT)
    if command == "bench":
        return hand_over(["-m", "benchmarks", *rest], ROOT)
    if command == "windows":
        return hand_over(["-m", "scripts.windows", *rest], ROOT)
    return hand_over(["-P", "-m", "station", *arguments], Path.cwd())


def prepare(kind: str) -> None:
    """Bring .venv into line with the lock file, if it is not already. Raises `SetupError`."""
    if not Path(PYTHON).exists():
        make_venv()
    stamp = VENV / f"{kind}.installed"
    if stamp.exists() and stamp.read_text("ascii") == fingerprint(kind):
        if NO_SOLVER.exists():
            install_solver(kind, again=True)
        return
    say("Installing what the station needs into .venv. This takes a minute or two, once.")
    if not pip(*pins(kind), "--editable", ".[dev]" if kind == "dev" else "."):
        if kind == "run" and stamp.exists():
            say("Could not update .venv, so carrying on with what was installed before.")
            return
        raise SetupError("Could not install, for the reason above. The first run needs the internet.")
    install_solver(kind)
    for satisfied in {kind, "run"}:
        (VENV / f"{satisfied}.installed").write_text(fingerprint(satisfied), "ascii")


def make_venv() -> None:
    if sys.version_info < OLDEST_PYTHON:
        wanted, found = (".".join(map(str, version[:2])) for version in (OLDEST_PYTHON, sys.version_info))
        raise SetupError(f"The station needs Python {wanted} or later, and this is {found}: see python.org.")
    if not all(importlib.util.find_spec(module) for module in ("venv", "ensurepip")):
        raise SetupError(
            "This Python cannot make a virtual environment. "
            "On Debian, Ubuntu or Raspberry Pi OS, run: sudo apt install python3-venv"
        )
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)], stdout=sys.stderr):
        raise SetupError(f"Could not make {VENV}, for the reason above.")


def fingerprint(kind: str) -> str:
    """Changes when an installation goes stale. The project's own is tied to where the checkout is."""
    parts = [(ROOT / name).read_bytes() for name in (LOCKS[kind], "pyproject.toml")]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *parts])).hexdigest()


def pins(kind: str) -> list[str]:
    """Return pip's options for the locked versions. An older Mac gets the newest wheels that it can run."""
    macos = platform.mac_ver()[0]
    if not macos or int(macos.partition(".")[0]) >= OLDEST_PINNED_MACOS:
        return ["--constraint", LOCKS[kind]]
    lines = (ROOT / LOCKS[kind]).read_text("utf-8").splitlines(keepends=True)
    loosened = VENV / LOCKS[kind]
    loosened.write_text("".join(line for line in lines if line.partition("==")[0] not in COMPILED), "utf-8")
    return ["--constraint", str(loosened), "--only-binary", ",".join(COMPILED)]


def pip(*arguments: str, briefly: bool = False) -> bool:
    """Install, leaving standard output to the command that follows.

    `briefly` is silent and gives up at once without the internet, so that it holds no session up.
    """
    if not has_module("pip"):  # As in an environment that uv made.
        subprocess.call([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL)
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"]
    environment = dict(os.environ, PIP_RETRIES="0", PIP_TIMEOUT="4") if briefly else None
    output = subprocess.DEVNULL if briefly else sys.stderr
    status = subprocess.call([*install, *arguments], cwd=ROOT, env=environment, stdout=output, stderr=output)
    return status == 0


def has_module(name: str) -> bool:
    probe = f"import importlib.util, sys; sys.exit(not importlib.util.find_spec({name!r}))"
    return subprocess.call([PYTHON, "-c", probe]) == 0


def install_solver(kind: str, again: bool = False) -> None:
    """The solver is native code that some platforms lack, so it is installed apart and may fail."""
    NO_SOLVER.touch()
    if again:
        say("Trying again to install the solver.")
    options = [*pins(kind), *(["--only-binary", "endplay"] if again else [])]
    whole = pip(*options, "--editable", ".[solver]", briefly=again)
    if whole and not has_module("endplay"):  # This Python is newer than its wheels.
        place_older_solver(kind, again)
    if whole and has_module("endplay") and pip(*options, "endplay", briefly=again):  # Adds what it imports.
        NO_SOLVER.unlink()
    else:
        say("The solver could not be installed here. Everything works but makeable contracts and par.")


def place_older_solver(kind: str, briefly: bool) -> None:
    """Unpack the wheel of an older Python. Its one native file is loaded by ctypes, and so works on any."""
    locked = re.search(r"^endplay==\S+", (ROOT / LOCKS[kind]).read_text("utf-8"), re.MULTILINE)
    where = [PYTHON, "-X", "utf8", "-c", "import sysconfig; print(sysconfig.get_path('platlib'))"]
    packages = subprocess.check_output(where, encoding="utf-8").strip()
    options = ["--python-version", SOLVERS_NEWEST_PYTHON, "--only-binary", ":all:", "--no-deps"]
    pip(*options, "--target", packages, locked[0] if locked else "endplay", briefly=briefly)


def fetch_browser() -> None:
    """Try once for Playwright's own Chromium, where the machine has none."""
    tried = VENV / "browser.tried"
    if tried.exists() or any(map(shutil.which, BROWSERS)):
        return
    tried.touch()
    say("Fetching Chromium for the browser tests.")
    try:
        subprocess.run(
            [PYTHON, "-m", "playwright", "install", "--only-shell", "chromium"],
            env={"PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT": "5000", **os.environ},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=90,
            check=True,
        )
    except subprocess.SubprocessError:
        say("Chromium could not be fetched, so the browser tests will be skipped.")


def check() -> int:
    """Run every check, even after one has failed."""
    failed = []
    for program, *arguments in CHECKS:
        name = " ".join((program, *arguments))
        say(f"$ {name}")
        if subprocess.call([str(PROGRAMS / program), *arguments], cwd=ROOT):
            failed.append(name)
    say(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return 1 if failed else 0


def hand_over(arguments: list[str], folder: Path) -> int:
    """Let the environment's Python take over, so that it gets Ctrl-C and gives the exit status."""
    os.chdir(folder)
    if sys.platform != "win32":
        os.execv(PYTHON, [PYTHON, *arguments])
    with subprocess.Popen([PYTHON, *arguments]) as process:  # Windows has no true exec.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return process.wait()


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
