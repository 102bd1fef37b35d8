"""Input past each stated limit, given to the real command or server under a cap on memory."""

import io
import os
import random
import re
import socket
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import httpx
from PIL import Image

from benchmarks.report import CannotRunError, Figure
from benchmarks.station_process import environment, served
from drivers.pictures import MAX_PIXELS
from station import limits
from station.bridge import Deal

MEMORY_CAP = 512 * 2**20
_QUICK_SECONDS = 5

_CAPPED = f"""
import pathlib, resource, time
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP}, {MEMORY_CAP}))
from station.cli.app import main
try:
    main()
finally:
    print("used", time.process_time(), pathlib.Path("/proc/self/status").read_text())
"""
_HEADINGS = "board,ns,ew,score\n"


@dataclass(frozen=True)
class Excess:
    command: str
    """The file is its second word."""
    limit: str
    """As the refusal must spell it."""
    write: Callable[[Path], object] = lambda _: None


@dataclass(frozen=True)
class Refusal:
    clear: bool
    """It was one line that names the limit, with exit status 2 or a refusal by the server."""
    message: str
    seconds: float
    peak_bytes: int


def _huge(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(4 * MEMORY_CAP)


def _picture(side: int) -> Callable[[Path], object]:
    """Write a small PNG whose header claims a great many pixels."""
    Image.new("L", (8, 8)).save(saved := io.BytesIO(), "PNG")
    data = saved.getvalue()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return lambda path: path.write_bytes(
        data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    )


def _text(make: Callable[[], str]) -> Callable[[Path], object]:
    return lambda path: path.write_text(make(), encoding="utf-8")


def _deals() -> str:
    deals = [Deal.shuffled(random.Random(seed)).pbn() for seed in range(101)]
    numbers = range(limits.MAX_BOARDS + 1)  # No two have both their number and their cards in common.
    return "".join(f'[Board "{n % 128 + 1}"]\n[Deal "{deals[n % 101]}"]\n\n' for n in numbers)


_MEGABYTES, _MEGAPIXELS = f"{limits.MAX_FILE_BYTES // 2**20} MB", f"{MAX_PIXELS // 10**6} megapixels"
EXCESSES = {
    "a 2 GB results file": Excess("score huge.xml", _MEGABYTES, _huge),
    "a 2 GB picture": Excess("read huge.jpg", _MEGABYTES, _huge),
    "a picture just past the pixels": Excess(
        "read wide.png", _MEGAPIXELS, _picture(int(MAX_PIXELS**0.5) + 1)
    ),
    "a picture of 3,600 megapixels": Excess("read wide.png", _MEGAPIXELS, _picture(60_000)),
    "one deal too many": Excess("convert many.pbn out.dup", f"{limits.MAX_BOARDS:,}", _text(_deals)),
    "too many boards in a movement": Excess(
        "movement mitchell --tables 9 --boards-per-round 1000000000", str(limits.MAX_BOX_BOARDS)
    ),
    "a thousand million tables": Excess(
        "movement mitchell --tables 1000000001 --boards-per-round 1", str(limits.MAX_TABLES)
    ),
    "a line of 30 million characters": Excess(
        "score long.csv", f"{limits.MAX_LINE_LENGTH:,}", _text(lambda: _HEADINGS + "1," * 15_000_000)
    ),
    "400,000 traveller lines": Excess(
        "score many.csv", f"{limits.MAX_LINES:,}", _text(lambda: _HEADINGS + "1,1,2,420\n" * 400_000)
    ),
}


def run() -> Iterator[Figure]:
    if sys.platform != "linux":
        raise CannotRunError("memory is capped and measured in Linux's way")
    with tempfile.TemporaryDirectory() as scratch:
        refusals = {name: refusal_of(excess, Path(scratch)) for name, excess in EXCESSES.items()}
        refusals |= server_refusals(Path(scratch))
    for name, refusal in refusals.items():
        measured = f"{refusal.seconds:.1f} s, {refusal.peak_bytes / 2**20:.0f} MB"
        yield Figure(
            name,
            f"refused in {measured}" if refusal.clear else f"not refused clearly: {refusal.message[-200:]}",
            f"one clear line within {_QUICK_SECONDS} s and {MEMORY_CAP // 2**20} MB",
            refusal.clear and refusal.seconds < _QUICK_SECONDS,
        )


def refusal_of(excess: Excess, folder: Path) -> Refusal:
    """Run a command under the cap on memory. The time is its processor time."""
    arguments = excess.command.split()
    excess.write(folder / arguments[1])
    ran = subprocess.run(
        [sys.executable, "-c", _CAPPED, *arguments],
        cwd=folder,
        env=environment(folder) | {"OPENBLAS_NUM_THREADS": "1"},  # Each thread reserves memory it never uses.
        capture_output=True,
        text=True,
        timeout=120,
    )
    (folder / arguments[1]).unlink(missing_ok=True)
    clear = ran.returncode == 2 and ran.stderr.count("\n") == 1 and excess.limit in ran.stderr
    used = re.search(r"^used (\S+)", ran.stdout, re.MULTILINE)
    return Refusal(clear, ran.stderr, float(used[1]) if used else 0, _peak(ran.stdout))


def server_refusals(folder: Path) -> dict[str, Refusal]:
    """Send each excess to one server, which must carry on afterwards. The time is its processor time."""
    import resource

    refusals = {}
    with (
        served(folder) as station,
        httpx.Client(base_url=station.url, timeout=120, trust_env=False) as client,
    ):
        resource.prlimit(station.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        client.post("/api/v1/evenings", json={"title": "Pairs"}).raise_for_status()
        for name, (send, limit) in _SERVER_EXCESSES.items():
            began = _processor_seconds(station.process.pid)
            reply = send(client)
            seconds = _processor_seconds(station.process.pid) - began
            clear = reply.status_code in (413, 422, 503) and limit in reply.text
            clear &= client.get("/").is_success and not station.complaints()
            status = Path(f"/proc/{station.process.pid}/status").read_text(encoding="utf-8")
            refusals[name] = Refusal(clear, reply.text + station.complaints(), seconds, _peak(status))
    return refusals


_Send = Callable[[httpx.Client], httpx.Response]


def _upload(*, announced: bool) -> _Send:
    """Make an upload larger than the server's memory, which may not say how long it is."""
    form = b'--b\r\nContent-Disposition: form-data; name="file"; filename="huge.xml"\r\n\r\n'
    pieces = [form, *[b"x" * 2**20] * (MEMORY_CAP // 2**20 + 1), b"\r\n--b--\r\n"]
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    headers |= {"Content-Length": str(sum(map(len, pieces)))} if announced else {}
    return lambda client: client.post("/import", content=iter(pieces), headers=headers)


def _json_list(size: int) -> _Send:
    """Make a request of this many bytes in which every item of a list is wrong."""
    return lambda client: client.post("/api/v1/evenings", json={"title": "x", "boxes": [[]] * (size // 3)})


def _results(count: int, row: Callable[[int], str]) -> _Send:
    def send(client: httpx.Client) -> httpx.Response:
        sheet = "\n".join(("section,board,ns,ew,score", *map(row, range(count))))
        reply = client.post("/import", files={"file": ("many.csv", sheet.encode())})
        preview = client.get(reply.json()["go"]).text
        refusal = re.search(r'role="status" class="red">(.*)</p>', preview)
        return httpx.Response(422, text=refusal[1]) if refusal else reply

    return send


def _crowd(client: httpx.Client) -> httpx.Response:
    """Open 1,100 event streams, and enter a result while those that were let in are open."""
    request = f"GET /watch/events HTTP/1.1\r\nHost: {client.base_url.netloc.decode()}\r\n\r\n".encode()
    with ExitStack() as crowd:
        for _ in range(1100):
            visitor = crowd.enter_context(
                socket.create_connection((client.base_url.host, client.base_url.port))
            )
            visitor.sendall(request)
            if b" 200 " not in visitor.recv(20):
                visitor.close()
        line = {"board": 1, "ns": "1", "ew": "2", "result": "420"}
        client.post("/api/v1/evenings/1/lines", json=line).raise_for_status()
        with client.stream("GET", "/watch/events") as reply:
            if reply.is_success:
                return httpx.Response(200, text="every stream was let in")
            reply.read()
            return reply


_SERVER_EXCESSES: dict[str, tuple[_Send, str]] = {
    "a 513 MB upload": (_upload(announced=True), _MEGABYTES),
    "the same, unannounced": (_upload(announced=False), _MEGABYTES),
    "a JSON list of 3 MB": (_json_list(3 * 2**20), f"{limits.MAX_JSON_BYTES // 1024} KB"),
    "a JSON list of wrong items, within the limit": (_json_list(limits.MAX_JSON_BYTES - 99), "whole number"),
    "a file of 1,600 sections": (
        _results(1600, lambda n: f"S{n},1,1,2,420"),
        f"at most {limits.MAX_SECTIONS}",
    ),
    "a file of 16,000 pairs": (
        _results(8000, lambda n: f"A,{n % 99 + 1},{2 * n + 1},{2 * n + 2},420"),
        f"{limits.MAX_SESSION_PAIRS:,}",
    ),
    "a club's name of 500,000 characters": (
        lambda client: client.post("/settings", data={"club.name": "x" * 500_000}),
        str(limits.MAX_NAME_LENGTH),
    ),
    "markings for board 0": (
        lambda client: client.post(
            "/evenings/1/boards/0/markings", data={"dealer": "N", "vulnerability": "All"}
        ),
        str(limits.MAX_BOX_BOARDS),
    ),
    "1,100 event streams": (_crowd, str(limits.MAX_PAGE_STREAMS)),
}


def _processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text(encoding="utf-8").rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _peak(status: str) -> int:
    found = re.search(r"VmHWM:\s*(\d+) kB", status)
    return int(found[1]) * 1024 if found else 0
