"""Check that the station works when installed away from its checkout.

It installs a freshly built wheel into a new environment, checks that every file of the source, config/
and udev/ came with it, runs the demo from another folder, and fetches the front page and what that loads.
"""

import argparse
import os
import re
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INSTALLED_AS = {
    "station": "station",
    "drivers": "drivers",
    "firmware_bridge": "firmware_bridge",
    "config": "station/_data/config",
    "udev": "station/_data/udev",
}
SECONDS_TO_START = 180


class CheckError(Exception):
    """What is wrong with the installation."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true", help="install the last commit, by its git URL")
    parser.add_argument(
        "--borrow", action="store_true", help="use this Python's copy of the dependencies, to save time"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="station-install-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        try:
            source = f"git+{ROOT.as_uri()}" if options.git else build_wheel(folder)
            programs, packages = install(source, folder / "environment", borrow=options.borrow)
            print(f"All {check_files(packages)} files were installed.")
            with demo(programs / "station", folder) as address:
                print(f"The demo served its front page and {', '.join(check_front_page(address))}.")
        except (CheckError, subprocess.CalledProcessError) as error:
            print(f"The installation is faulty: {error}", file=sys.stderr)
            return 1
    return 0


def pip(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*command, *arguments], cwd=ROOT, check=True)


def build_wheel(folder: Path) -> str:
    pip("wheel", "--no-deps", "--wheel-dir", folder, ".")
    return str(next(folder.glob("*.whl")))


def install(source: str, environment: Path, *, borrow: bool) -> tuple[Path, Path]:
    """Install into a new environment, and return its folders of programs and of packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    paths = sysconfig.get_paths("venv", vars={"base": str(environment), "platbase": str(environment)})
    dependencies = ["--no-deps"] if borrow else ["--constraint", "requirements.lock"]
    pip("--python", environment, "install", "--no-compile", *dependencies, source)
    packages = Path(paths["purelib"])
    if borrow:
        # Python does not follow the .pth files of a folder added so, which keeps the checkout out of reach.
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), "locale")
    return Path(paths["scripts"]), packages


def check_files(packages: Path) -> int:
    """Look for every committed file that should ship, and return how many there are."""
    listing = ["git", "ls-tree", "-rz", "--name-only", "HEAD", *INSTALLED_AS]
    names = subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").split("\0")[:-1]
    places = (name.split("/", 1) for name in names)
    missing = [f"{top}/{rest}" for top, rest in places if not (packages / INSTALLED_AS[top] / rest).is_file()]
    if missing:
        raise CheckError(f"it lacks {', '.join(missing)}")
    return len(names)


@contextmanager
def demo(station: Path, folder: Path) -> Iterator[str]:
    """Run the demo with settings and data of its own, and give its address once it is listening."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    own = {"STATION_CONFIG": str(folder / "config"), "STATION_DATA": str(folder / "data"), "PYTHONPATH": ""}
    command = [str(station), "demo", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, env=os.environ | own) as process:
        try:
            wait_until_listening(process, port)
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()
            try:
                process.wait(15)
            except subprocess.TimeoutExpired:
                process.kill()


def wait_until_listening(process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + SECONDS_TO_START
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        if time.monotonic() > deadline:
            raise CheckError(f"the demo was not listening after {SECONDS_TO_START} seconds")
        time.sleep(0.25)
    raise CheckError(f"the demo ended with status {process.returncode}")


def check_front_page(address: str) -> list[str]:
    """Fetch the page, its stylesheets and its scripts, and return their paths."""
    paths = re.findall(r'(?:href|src)="([^"?]+\.(?:css|js))[?"]', fetch(address))
    if not any(path.endswith(".css") for path in paths):
        raise CheckError("the front page has no stylesheet")
    for path in paths:
        url = urllib.parse.urljoin(address, path)
        if not url.startswith(address):
            raise CheckError(f"the front page loads {url}, from another host")
        fetch(url)
    return paths


def fetch(url: str) -> str:
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with without_proxy.open(url, timeout=SECONDS_TO_START) as reply:
            return str(reply.read(), "utf-8")
    except OSError as error:
        raise CheckError(f"{url} gave {error}") from error


if __name__ == "__main__":
    sys.exit(main())
