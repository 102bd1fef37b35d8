"""`station serve` when the folder, the disk or the database lets it down."""

import datetime
import errno
import multiprocessing
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from benchmarks.station_process import served
from station.movement import MovementKind, Plan, build
from station.scoring import ScoringOptions
from station.store import backups
from station.store.journal import By, Journal
from station.store.session_facts import Described, Exported, Revealed
from station.workflows.play import setup
from station.workflows.state.club import Club
from tests.support.small_clubs import contents, fill, refusal, say, sql, words_in

NOBODY = 65534

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits, mounts or users")


@pytest.fixture
def serve(cli):
    """Try to serve. The port is taken, so a station that accepts its data stops there."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield lambda data: refusal(cli("serve", "--data", data, "--port", taken.getsockname()[1]))


def start_session(data):
    with Club.open(data) as club:
        described = Described(title="Pairs", date=datetime.date.today())
        setup.start_session(club, By(), described, ScoringOptions(), build(Plan(MovementKind.MITCHELL, 7, 4)))


def enter(url, board):
    line = {"board": board, "ns": "1", "ew": "8", "result": "4SN="}
    return httpx.post(
        f"{url}/evenings/1/lines",
        data=line,
        headers={"Idempotency-Key": str(board)},
        timeout=60,
        trust_env=False,
    )


def boards_entered(data):
    with Club.open(data) as club:
        return [line.board for line in club.session(1).lines.values()]


def test_a_port_in_use_is_named_and_the_data_is_let_go(serve, tmp_path):
    assert "is in use: choose another with --port" in serve(tmp_path)
    assert words_in(tmp_path) == []


def test_an_address_is_no_way_round_signing_in(cli):
    assert "--address needs --lan" in refusal(cli("serve", "--address", "127.0.0.1"))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "the database is damaged"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "written by a newer bridge-station"),
    ],
)
def test_an_unusable_database_is_refused_and_unharmed(serve, tmp_path, spoil, cause):
    spoil(database := fill(tmp_path, "a"))
    before = contents(tmp_path)
    assert f"{database}: {cause}" in serve(tmp_path)
    assert contents(tmp_path) == before


def test_the_database_is_not_taken_for_its_folder(serve, tmp_path):
    assert "this is a file" in serve(fill(tmp_path, "a"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_a_second_station_is_refused_and_the_first_carries_on_until_ctrl_c(serve, tmp_path):
    start_session(data := tmp_path / "data")
    with served(tmp_path) as station:
        assert "another station is using this data" in serve(data)
        assert enter(station.url, 1).status_code == 200
        station.process.send_signal(signal.SIGINT)
        assert (station.process.wait(60), station.complaints()) == (0, "")
    assert list(data.glob("station.sqlite3*")) == [data / "station.sqlite3"]
    backups.restore(data)
    assert boards_entered(data) == [1]


# A disk with no room


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", tmp_path], capture_output=True
    ).returncode:
        pytest.skip("this user cannot mount a small disk")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


@contextmanager
def filled(disk, but_for=0):
    with pytest.raises(OSError, match=str(errno.ENOSPC)):
        (disk / "filler").write_bytes(bytes(21 * 2**20))
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - but_for)
    yield
    (disk / "filler").unlink()


@contextmanager
def files_capped(pid):
    """No file of this process's can be written past its first block, which needs no privilege."""
    import resource

    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (4096, before[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


def carries_on_once_there_is_room(folder, no_room):
    start_session(folder / "data")
    with served(folder) as station:
        assert enter(station.url, 1).status_code == 200
        with no_room(station):
            for _ in range(2):
                refused = enter(station.url, 2)
                assert (refused.status_code, "the disk is full" in refused.json()["error"]) == (507, True)
            assert httpx.get(f"{station.url}/evenings/1", timeout=60, trust_env=False).status_code == 200
        assert [enter(station.url, board).status_code for board in (2, 3)] == [200, 200]
        station.process.kill()
        assert station.complaints() == ""
    assert boards_entered(folder / "data") == [1, 2, 3]


@linux_only
def test_a_disk_that_fills_in_mid_session(small_disk):
    carries_on_once_there_is_room(small_disk, lambda station: filled(small_disk))


@linux_only
def test_a_quota_that_runs_out_in_mid_session(tmp_path):
    carries_on_once_there_is_room(tmp_path, lambda station: files_capped(station.process.pid))


def still_prints_exports_and_backs_up(folder, stick, no_room):
    start_session(folder / "data")
    with (
        served(folder) as station,
        httpx.Client(base_url=station.url, timeout=60, trust_env=False) as director,
    ):
        assert enter(station.url, 1).status_code == 200
        with no_room(station):
            assert director.post("/evenings/1/phase", data={"phase": "provisional"}).status_code == 507
            links = re.findall(
                r'href="(/evenings/1/documents/[^"]+)"', director.get("/evenings/1/publish").text
            )
            assert any("usebio" in link for link in links)
            assert [link for link in links if not director.get(link).is_success] == []
            downloaded = director.get("/settings/backup").content
            if stick:
                assert director.post("/backups", data={"folder": stick}).is_success
        assert enter(station.url, 2).status_code == 200
    with Club.open(folder / "data") as club:
        assert (bool(club.session(1).every(Revealed)), bool(club.session(1).every(Exported))) == (True, True)
    (folder / "downloaded.sqlite3").write_bytes(downloaded)
    for backup in filter(None, (folder / "downloaded.sqlite3", stick)):
        backups.restore(folder / "other", backup)
        assert boards_entered(folder / "other") == [1]


@linux_only
def test_a_full_disk_still_prints_exports_and_backs_up_to_a_stick(small_disk, tmp_path_factory):
    still_prints_exports_and_backs_up(
        small_disk, tmp_path_factory.mktemp("stick"), lambda _: filled(small_disk)
    )


@linux_only
def test_a_spent_quota_still_prints_exports_and_downloads_a_backup(tmp_path):
    still_prints_exports_and_backs_up(tmp_path, None, lambda station: files_capped(station.process.pid))


@linux_only
@pytest.mark.parametrize("crashed", [False, True], ids=["stopped", "crashed"])
def test_the_command_backs_a_full_disk_up_to_a_stick(cli, small_disk, tmp_path_factory, crashed):
    stick, live = tmp_path_factory.mktemp("stick"), tmp_path_factory.mktemp("live")
    with Journal.open(live) as journal:
        say(journal, "a")
        if crashed:
            shutil.copytree(live, small_disk / "data", ignore=shutil.ignore_patterns("*.lock", "*-shm"))
    if not crashed:
        shutil.copytree(live, small_disk / "data")
    with filled(small_disk):
        assert cli("backup", stick, "--data", small_disk / "data").status == 0
    backups.restore(live / "other", stick)
    assert (words_in(live / "other"), words_in(small_disk / "data")) == (["a"], ["a"])


@linux_only
@pytest.mark.parametrize("room", [0, 8192, 40960])
def test_a_first_start_on_a_full_disk_is_refused_and_spoils_no_later_one(serve, small_disk, room):
    with filled(small_disk, but_for=room):
        assert "the disk is full" in serve(small_disk / "data")
    assert "port" in serve(small_disk / "data")


@linux_only
def test_a_full_disk_harms_nothing_at_start_up_or_backup_or_restore(serve, cli, small_disk, tmp_path_factory):
    data, stick = small_disk / "data", tmp_path_factory.mktemp("stick")
    fill(data, "a")
    backups.back_up(data)
    before = contents(data)
    with filled(small_disk):
        assert "the disk is full" in refusal(cli("backup", "--data", data))
        assert "the disk is full" in refusal(cli("restore", "--data", data))
        assert {name: held for name, held in contents(data).items() if held} == before
        assert "port" in serve(data)
    assert words_in(data) == ["a"]
    assert cli("backup", stick, "--data", data).status == 0


@linux_only
@pytest.mark.parametrize("killed", [False, True], ids=["stopped", "killed"])
def test_a_station_starts_on_a_disk_that_has_filled_up_and_prints(small_disk, killed):
    start_session(small_disk / "data")
    with served(small_disk) as station:
        assert enter(station.url, 1).status_code == 200
        if killed:
            station.process.kill()
    with filled(small_disk), served(small_disk) as station:
        ranking = httpx.get(f"{station.url}/api/v1/evenings/1/ranking", timeout=60, trust_env=False)
        assert len(ranking.json()["ranking"]) == 2
        cards = httpx.get(f"{station.url}/evenings/1/documents/table-cards", timeout=60, trust_env=False)
        assert cards.content.startswith(b"%PDF")


@linux_only
def test_an_automatic_backup_leaves_the_last_of_the_room_to_results(small_disk):
    fill(small_disk / "data", "a")
    with filled(small_disk, but_for=2**20), pytest.raises(backups.StorageError, match="or nearly"):
        backups.back_up_automatically(small_disk / "data")


# Permissions, which mean nothing to root


@pytest.fixture
def users_folder():
    folder = Path(tempfile.mkdtemp())
    yield folder
    for path in (folder, *folder.rglob("*")):
        with suppress(FileNotFoundError):
            path.chmod(0o700)
    shutil.rmtree(folder)


def unprivileged(folder, work):
    """Do some work in a child process, as a user who owns `folder` and is not root."""
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()

    def child():
        if os.getuid() == 0:
            for path in (folder, *folder.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        os.environ["STATION_CONFIG"] = str(folder / "config")
        try:
            answers.put(work())
        except Exception as error:
            answers.put(repr(error))

    (process := context.Process(target=child)).start()
    process.join(60)
    return answers.get()


@pytest.fixture
def readable_defaults(users_folder, monkeypatch):
    """The checkout may be in root's home, where the child cannot read the default settings."""
    from station import settings

    copy = shutil.copy(settings.shipped("config", "station.toml"), users_folder)
    monkeypatch.setattr(settings, "shipped", lambda *_: Path(copy))


@linux_only
@pytest.mark.usefixtures("readable_defaults")
@pytest.mark.parametrize(
    "locked",
    [["."], ["station.sqlite3"], ["station.lock"], [".", "station.lock", "station.sqlite3"]],
    ids=" ".join,
)
def test_read_only_data_is_refused_can_be_rescued_and_works_once_it_is_writable(
    serve, cli, users_folder, locked
):
    data = users_folder / "data"
    fill(data, "a")
    serve(data)  # Loads the code while it can be read.
    (data / "station.lock").touch()
    before = contents(data)
    for name in locked:
        (data / name).chmod(0o555)
    assert "cannot be written to" in unprivileged(users_folder, lambda: serve(data))
    rescued = users_folder / "rescued.sqlite3"
    rescue = unprivileged(users_folder, lambda: cli("backup", rescued, "--data", data).err)
    assert (rescue, contents(data)) == ("", before)
    for name in locked:
        with suppress(FileNotFoundError):
            (data / name).chmod(0o755)
    assert unprivileged(users_folder, lambda: words_in(data)) == ["a"]


@linux_only
@pytest.mark.usefixtures("readable_defaults")
def test_a_new_data_folder_cannot_be_made_in_a_read_only_one(serve, users_folder):
    serve(users_folder / "elsewhere")
    users_folder.chmod(0o555)
    message = unprivileged(users_folder, lambda: serve(users_folder / "data"))
    assert f"{users_folder / 'data'}: cannot be written to" in message
