"""The check of an installation must be able to fail. CI runs it on the real wheel."""

import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from scripts import check_install
from scripts.check_install import CheckError


@pytest.fixture
def site(tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_page_whose_stylesheet_did_not_ship(site, tmp_path):
    (tmp_path / "index.html").write_text('<link rel="stylesheet" href="/style.css?v=1">', "utf-8")
    with pytest.raises(CheckError, match=r"style\.css gave .*404"):
        check_install.check_front_page(site)
    (tmp_path / "style.css").touch()
    assert check_install.check_front_page(site) == ["/style.css"]


def test_a_page_without_a_stylesheet(site):
    with pytest.raises(CheckError, match="no stylesheet"):
        check_install.check_front_page(site)


@pytest.mark.skipif(not (check_install.ROOT / ".git").exists(), reason="this is not a git checkout")
@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_files_that_did_not_ship_are_named(tmp_path):
    with pytest.raises(CheckError, match=r"lacks config/.*station/print/templates/results\.html"):
        check_install.check_files(tmp_path)


def test_a_demo_that_ends_at_once():
    with subprocess.Popen([sys.executable, "-c", "raise SystemExit(3)"]) as process:
        process.wait()
        with pytest.raises(CheckError, match="ended with status 3"):
            check_install.wait_until_listening(process, port=0)
