"""What Windows does differently to a server. These run on every system, and are meant for that one."""

import mimetypes
import selectors
import socket
import struct
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from station.web import app
from station.web.sockets import BatchSelector
from tests.support.lan_station import open_hall

RESET_ON_CLOSE = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        yield hall


def connect(hall):
    return socket.create_connection(("127.0.0.1", urlsplit(hall.url).port), timeout=30)


def test_phones_that_connect_and_reset_leave_the_station_listening(hall):
    for _ in range(200):
        with connect(hall) as phone:
            phone.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
    for _ in range(2):
        assert httpx.get(f"{hall.url}/watch", trust_env=False, verify=False, timeout=30).status_code == 200


def test_more_phones_than_windows_can_wait_on_at_once_are_all_answered(hall):
    with ExitStack() as stack:
        phones = [stack.enter_context(connect(hall)) for _ in range(560)]
        for phone in (phones[-1], phones[0], phones[300]):
            phone.sendall(b"GET /sign-in HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            assert phone.recv(12) == b"HTTP/1.1 200"


def test_sockets_in_every_batch_are_seen(monkeypatch):
    monkeypatch.setattr("station.web.sockets._BATCH", 3)
    with ExitStack() as stack:
        selector = stack.enter_context(BatchSelector())
        pairs = [[stack.enter_context(end) for end in socket.socketpair()] for _ in range(8)]
        for number, (near, _) in enumerate(pairs):
            selector.register(near, selectors.EVENT_READ, number)
        assert selector.select(0) == []
        for number in (0, 4, 7):
            pairs[number][1].send(b"x")
            pairs[number][0].recv(1, socket.MSG_PEEK)
        assert [key.data for key, _ in selector.select(1)] == [0, 4, 7]


def test_every_static_file_keeps_its_type_whatever_the_registry_says(tmp_path):
    files = {path.suffix: path.name for path in Path(app.__file__).with_name("static").iterdir()}
    for extension in files:
        mimetypes.add_type("text/plain", extension)  # As reading the registry does.
    with open_hall(tmp_path) as hall:
        served = {
            extension: hall.visitor.get(f"/static/{name}").headers["content-type"].partition(";")[0]
            for extension, name in files.items()
        }
    assert served == {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
