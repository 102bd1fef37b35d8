"""Results that share one commit."""

import asyncio
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from station.errors import InputError, StorageError
from station.store.journal import By
from station.store.sqlite import DATABASE_NAME
from station.store.table_facts import ResultSent
from station.web.entry_queue import EntryQueue
from station.workflows.play.table_entry import TableResult, enter_at_table
from station.workflows.state.club import Club
from tests.support.event_loop import run_coroutine
from tests.support.hall import MITCHELL, Hall


@pytest.fixture
def hall(tmp_path):
    with Club.open(tmp_path) as club:
        yield Hall(club, MITCHELL)


def entry(hall, table, result="4SN=", by=None):
    sent = TableResult("", table, 1, 2 * table, result)
    return partial(enter_at_table, hall.club, by or By(), hall.id, sent)


def rush(hall, *entries):
    async def send():
        queue = EntryQueue(hall.club.journal)
        return await asyncio.gather(*map(queue.store, entries), return_exceptions=True)

    return run_coroutine(send())


def on_the_disk(hall):
    with closing(sqlite3.connect(hall.club.journal.folder / DATABASE_NAME)) as other:
        return other.execute("SELECT count(*) FROM facts WHERE kind = 'line.entered'").fetchone()[0]


def test_each_result_sees_the_earlier_ones_and_a_refusal_is_its_own(hall):
    commits, repeated = [], By()
    with hall.club.journal.listening(commits.append):
        first, refused, second, again, other = rush(
            hall,
            entry(hall, 1, by=repeated),
            entry(hall, 2, "nonsense"),
            entry(hall, 1, "3NTN="),
            entry(hall, 1, by=repeated),
            entry(hall, 3),
        )
    assert (isinstance(refused, InputError), again, type(second[0].fact)) == (True, first, ResultSent)
    assert commits == [[*first, *second, *other]]
    assert {line.id: line.table for line in hall.now.lines.values()} == {1: 1, 2: 3}
    assert on_the_disk(hall) == 2


def test_nothing_shows_before_the_commit_and_a_failure_takes_back_the_whole_rush(hall):
    seen = []

    def full_disk():
        seen.append(
            (len(Club(hall.club.journal).session(hall.id).lines), len(hall.now.lines), on_the_disk(hall))
        )
        raise StorageError("the disk is full")

    outcomes = rush(hall, entry(hall, 1), entry(hall, 2), full_disk)
    assert (seen, list(map(type, outcomes))) == ([(0, 0, 0)], [StorageError] * 3)
    rush(hall, entry(hall, 3))
    assert ([line.table for line in hall.now.lines.values()], on_the_disk(hall)) == ([3], 1)
