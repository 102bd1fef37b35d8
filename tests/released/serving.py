"""Run ``station serve`` as a club would, and read what it prints on paper."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pypdfium2
import pytest

DATA = Path(__file__).with_name("data")


@contextmanager
def served(folder, **environment):
    """Serve ``folder/data`` with the settings in ``folder/config``, on loopback. Yield a signed-in client."""
    command = [sys.executable, "-m", "station", "serve", "--port", "0", "--no-browser"]
    folders = {"STATION_DATA": str(folder / "data"), "STATION_CONFIG": str(folder / "config")}
    with subprocess.Popen(
        [*command, "--lan", "--address", "127.0.0.1"],
        cwd=Path(__file__).parents[2],
        env=os.environ | folders | environment,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            printed = ""
            while not (code := re.search(r"\b\d{4} \d{4}\b", printed)):
                line = process.stdout.readline()
                assert line, f"The station stopped after printing: {printed}"
                printed += line
            url = re.search(r"http://127\.0\.0\.1:\d+", printed)[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                token = client.post("/api/v1/sign-in", json={"code": code[0]}).json()["token"]
                client.headers["Authorization"] = f"Bearer {token}"
                yield client
        finally:
            process.terminate()


def api(client, method, path, body=None):
    """Call ``/api/v1`` and return the JSON of a successful reply."""
    reply = client.request(method, f"/api/v1{path}", json=body)
    assert reply.is_success, f"{method} {path}: {reply.status_code} {reply.text}"
    return reply.json()


def phone(client):
    """A client of the same station that has not signed in."""
    return httpx.Client(base_url=client.base_url, timeout=120, trust_env=False)


def zbar():
    """The bar code reader. Skips the test where libzbar is not installed."""
    return pytest.importorskip("pyzbar.pyzbar", exc_type=ImportError)


def codes_on_first_page(pdf):
    """The kind and text of every bar code and QR code on a PDF's first page."""
    page = pypdfium2.PdfDocument(pdf)[0].render(scale=3).to_pil()
    return {(code.type, code.data.decode()) for code in zbar().decode(page)}
