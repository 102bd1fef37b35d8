"""Build the Windows installer on Linux, and try it under Wine. Run it as `scripts/run.py windows`."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.windows import installer, program
from scripts.windows.tools import ROOT, BuildError
from scripts.windows.wine import new_windows

_MAIN_JOBS = ("-k", "not upgrade and not uninstalling")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/run.py windows", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", help="build the installer, in dist/")
    build.add_argument("--quick", action="store_true", help="leave it uncompressed, which saves minutes")
    check = commands.add_parser("check", help="install it under Wine, run a session, upgrade and uninstall")
    check.add_argument("--installer", type=Path, help="by default, one is built")
    check.add_argument("--quick", action="store_true", help="no compression, upgrade or uninstall")
    commands.add_parser("test", help="run tests under Wine; further arguments go to pytest")
    options, rest = parser.parse_known_args()
    if rest and options.command == "build":
        parser.error(f"unknown arguments: {' '.join(rest)}")
    try:
        if options.command == "test":
            return run_tests(rest)
        if options.command == "check":
            built = options.installer or installer.build(compress=not options.quick)
            return run_check(built, [*(_MAIN_JOBS if options.quick else ()), *rest])
        built = installer.build(compress=not options.quick)
    except BuildError as error:
        print(error, file=sys.stderr)
        return 2
    print(f"Built {built}, of {built.stat().st_size / 1e6:.0f} MB.")
    return 0


def run_check(built: Path, arguments: list[str]) -> int:
    pytest = [sys.executable, "-m", "pytest", "tests/windows/installer_check.py", "--exitfirst", "--verbose"]
    environment = os.environ | {"STATION_INSTALLER": str(built.resolve())}
    with tempfile.TemporaryDirectory(prefix="station-wine-") as folder:
        return subprocess.call([*pytest, f"--basetemp={folder}", *arguments], cwd=ROOT, env=environment)


def run_tests(arguments: list[str]) -> int:
    python = program.python_for_tests()
    with tempfile.TemporaryDirectory(prefix="station-wine-") as folder, new_windows(Path(folder)) as windows:
        return windows.run_aloud(python, "-m", "pytest", *arguments)


if __name__ == "__main__":
    sys.exit(main())
