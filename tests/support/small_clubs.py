"""Small clubs to test the store on."""

import sqlite3
from contextlib import closing

from station.store.club_facts import CardsRevealed
from station.store.journal import By, Journal
from station.store.sqlite import DATABASE_NAME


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
    """Every file's bytes, but for the lock and SQLite's index of its log, which hold no data."""
    files = (
        path for path in folder.rglob("*") if path.is_file() and not path.name.endswith((".lock", "-shm"))
    )
    return {path.relative_to(folder): path.read_bytes() for path in files}


def refusal(run):
    """The one line with which a command refused."""
    assert (run.status, run.err.count("\n")) == (2, 1), run
    return run.err
