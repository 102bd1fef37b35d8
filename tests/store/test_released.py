"""Databases that released versions wrote. If one of these fails, mend the code and never the fixture."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from scripts.make_fixture import FIXTURES, choices, opened
from station.store import schema
from station.store.journal import By
from station.store.kinds import KINDS
from station.workflows.play import timer
from station.workflows.state.club import Club


@pytest.fixture(params=sorted(FIXTURES.glob("*.sqlite3")), ids=lambda path: path.stem)
def released(request, tmp_path):
    """A copy of the database, and what was written down beside it."""
    notes = json.loads(request.param.with_suffix(".json").read_text(encoding="utf-8"))
    return shutil.copyfile(request.param, tmp_path / "station.sqlite3"), notes


def rows(database, query):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(query).fetchall()


def test_every_format_has_a_fixture():
    formats = range(1, len(schema.MIGRATIONS) + 1)
    assert [(FIXTURES / f"format-{n}.sqlite3").is_file() for n in formats] == [True for _ in formats]


def test_every_kind_of_fact_is_in_a_fixture(tmp_path):
    copies = [shutil.copy(path, tmp_path) for path in FIXTURES.glob("*.sqlite3")]
    held = {kind for copy in copies for (kind,) in rows(copy, "SELECT DISTINCT kind FROM facts")}
    assert KINDS.keys() - held == set()


def test_it_opens_whole_and_the_club_can_carry_on(released, tmp_path):
    with Club.open(tmp_path) as club:
        assert opened(club) == released[1]["opens to"]
        (session,) = club.sessions_in_play()
        assert timer.start_round(club, By(), session.id, 2)


def test_migrating_it_gives_the_tables_that_a_new_database_has(released, tmp_path):
    for folder in (tmp_path, tmp_path / "new"):
        with Club.open(folder):
            pass
    tables = "SELECT sql FROM sqlite_master ORDER BY name"
    assert rows(released[0], tables) == rows(tmp_path / "new" / "station.sqlite3", tables)


def test_no_kind_of_fact_or_field_has_gone_or_is_spelt_differently(released):
    for kind, version, body in rows(released[0], "SELECT kind, version, body FROM facts"):
        assert kind in KINDS
        stored, rewritten = (
            json.loads(body),
            json.loads(KINDS[kind].model_validate_json(body).model_dump_json()),
        )
        if version == KINDS[kind].version:
            assert {name: rewritten.get(name, "gone") for name in stored} == stored, kind


def test_no_stored_choice_has_gone_or_is_spelt_differently(released):
    now = choices()
    assert [
        (name, word)
        for name, words in released[1]["choices"].items()
        for word in words
        if word not in now[name]
    ] == []
