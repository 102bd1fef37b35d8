"""Small clubs to test the store on."""

import os
import shutil
import sqlite3
from contextlib import closing

from station.store.backups import back_up
from station.store.club_facts import CardsRevealed
from station.store.journal import By, Journal
from station.store.sqlite import DATABASE_NAME, log_of


def say(journal, *words, stream="set/1", key=None):
    """Append a fact for each word, as one action."""
    by = By(key=key) if key else By()
    return journal.append(by, lambda: [(stream, CardsRevealed(what=word)) for word in words])


def fill(folder, *words):
    with Journal.open(folder) as journal:
        for word in words:
            say(journal, word)
    return folder / DATABASE_NAME


def words_in(folder):
    with Journal.open(folder) as journal:
        return [record.fact.what for record in journal.read("set/1")]


def sql(database, script):
    """Change a file behind the station's back."""
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def contents(folder):
    """Every file's bytes, but for those that hold no data: the lock, the spare room and the log's index."""
    files = (
        path
        for path in folder.rglob("*")
        if path.is_file() and not path.name.endswith((".lock", ".spare", "-shm"))
    )
    return {path.relative_to(folder): path.read_bytes() for path in files}


def refusal(run):
    """The one line with which a command refused."""
    assert (run.status, run.err.count("\n")) == (2, 1), run
    return run.err


def cut_short(folder, words):
    """A crashed station's data, whose log has lost three quarters of the words that its backup holds."""
    fill(folder / "live")
    with Journal.open(folder / "live") as journal:
        for word in words:
            say(journal, word)
        back_up(journal.folder)
        ignored = shutil.ignore_patterns("*.lock", "*-shm")
        crashed = shutil.copytree(journal.folder, folder / "crashed", ignore=ignored)
    log = log_of(crashed / DATABASE_NAME)
    os.truncate(log, log.stat().st_size // 4)
    return crashed
