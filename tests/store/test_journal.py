import importlib
import pkgutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

import station.store
from station.bridge import Deal
from station.errors import InputError, StorageError
from station.registry.trays import Origin
from station.store import club_facts, session_facts
from station.store.club_facts import CardsRevealed, TrayFilled
from station.store.fact import Fact
from station.store.journal import By, Journal
from station.store.kinds import KINDS
from tests.support.small_clubs import fill, say, sql, words_in


@pytest.fixture
def journal(tmp_path):
    with Journal.open(tmp_path) as journal:
        yield journal


def test_a_fact_keeps_who_and_why_and_its_place(tmp_path):
    with Journal.open(tmp_path) as journal:
        say(journal, "one")
        written = journal.append(
            By("table 3", "l'été"), lambda: [("evening/12", CardsRevealed(what="♠\n\0"))]
        )
    with Journal.open(tmp_path) as journal:
        (record,) = journal.read("evening/12")
        assert [record] == written
        assert (record.seq, record.subject, record.who, record.reason) == (2, 12, "table 3", "l'été")
        assert record.fact.what == "♠\n\0"
        assert record.at.tzinfo
        assert journal.head() == 2


def test_a_repeated_key_does_nothing_even_after_a_restart(tmp_path):
    with Journal.open(tmp_path) as journal:
        first = say(journal, "a", "b", key="k")
        assert say(journal, "c", key="k") == first
    with Journal.open(tmp_path) as journal:
        assert journal.append(By(key="k"), lambda: pytest.fail("decided again")) == first
    assert words_in(tmp_path) == ["a", "b"]


def test_senders_racing_with_the_same_keys_are_each_recorded_once(journal):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: say(journal, str(n // 4), key=str(n // 4)), range(80)))
    assert sorted(int(record.fact.what) for record in journal.read("set/1")) == list(range(20))


def test_nothing_is_written_between_deciding_and_committing(journal):
    def count(_):
        journal.append(By(), lambda: [("set/1", CardsRevealed(what=str(len(journal.read("set/1")))))])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count, range(40)))
    assert [record.fact.what for record in journal.read("set/1")] == [str(n) for n in range(40)]


def test_a_refused_action_leaves_nothing_and_its_key_is_still_free(journal):
    def half_way():
        yield "set/1", CardsRevealed(what="a")
        raise InputError("no")

    with pytest.raises(InputError):
        journal.append(By(key="k"), half_way)
    assert journal.head() == 0
    assert [record.seq for record in say(journal, "b", key="k")] == [1]


class Unlisted(Fact):
    kind = "unlisted"


@pytest.mark.parametrize(
    "unreadable", [Unlisted(), CardsRevealed.model_construct(what=None)], ids=["unlisted", "invalid"]
)
def test_a_fact_that_could_not_be_read_back_takes_its_whole_action_with_it(tmp_path, unreadable):
    with Journal.open(tmp_path) as journal:
        with pytest.raises(StorageError):
            journal.append(By(), lambda: [("set/1", CardsRevealed(what="a")), ("set/1", unreadable)])
        say(journal, "b")
    assert words_in(tmp_path) == ["b"]


def test_an_action_that_outgrows_the_disk_leaves_nothing_and_can_be_sent_again(journal):
    say(journal, "before")
    journal._connection.execute("PRAGMA max_page_count = 1")
    words = ["small", "large" * 5000]
    with pytest.raises(StorageError, match="the disk is full, so this was not saved"):
        say(journal, *words, key="k")
    assert (journal.head(), len(journal.read("set/1"))) == (1, 1)
    journal._connection.execute("PRAGMA max_page_count = 10000")
    assert [record.fact.what for record in say(journal, *words, key="k")] == words


def test_listeners_hear_once_and_only_of_what_another_connection_can_see(journal):
    heard = []

    def listen(records):
        other = sqlite3.connect(journal.folder / "station.sqlite3")
        heard.append((len(records), *other.execute("SELECT count(*) FROM facts").fetchone()))
        other.close()

    with journal.listening(listen):
        say(journal, "a", "b", key="k")
        say(journal, "a", "b", key="k")
        say(journal)
    say(journal, "c")
    assert heard == [(2, 2)]


def test_what_is_new_is_the_same_on_either_side_of_a_restart(tmp_path):
    fill(tmp_path, "a", "b")
    with Journal.open(tmp_path) as journal:
        say(journal, "c", stream="set/2")
        say(journal, "d", stream="set/3")
        since = [sorted(journal.streams_since(seq)) for seq in range(1, 6)]
        assert since == [["set/1", "set/2", "set/3"], ["set/2", "set/3"], ["set/3"], [], []]
        assert [len(journal.read("set/1", after)) for after in range(4)] == [2, 1, 0, 0]
        assert [len(journal.read("set/2", after)) for after in range(4)] == [1, 1, 1, 0]


def test_a_reader_that_has_fallen_far_behind_misses_nothing(journal):
    say(journal, *map(str, range(600)))
    assert all(len(journal.read("set/1", after)) == 600 - after for after in (0, 342, 343, 344, 345, 599))


def test_the_latest_facts_are_found_by_kind_and_stream(journal):
    for word, stream in [("a", "set/1"), ("b", "set/2"), ("c", "set/3"), ("d", "set/1")]:
        say(journal, word, stream=stream)
    assert journal.latest("set/1", CardsRevealed).fact.what == "d"
    assert journal.latest("set/1", CardsRevealed, before=4).fact.what == "a"
    assert journal.latest("set/1", TrayFilled) is None
    assert [record.fact.what for record in journal.latest_of_each(CardsRevealed)] == ["b", "c", "d"]
    assert [record.fact.what for record in journal.latest_of_each(CardsRevealed, limit=2)] == ["c", "d"]
    assert [len(journal.latest_of_each_where(CardsRevealed, "what", word)) for word in "ad"] == [0, 1]
    assert journal.count_streams(CardsRevealed) == 3


def test_a_deal_is_found_whichever_pockets_its_hands_are_in(journal):
    deal = Deal.shuffled()
    journal.append(By(), lambda: [("tray/1/7", TrayFilled(deal=deal, origin=Origin.SCAN))])
    assert journal.streams_mentioning(deal.turned(1)) == ["tray/1/7"]
    assert journal.streams_mentioning(Deal.shuffled()) == []


@pytest.mark.parametrize("statement", ["UPDATE facts SET body = '{}'", "DELETE FROM facts"])
def test_the_database_itself_refuses_to_rewrite_history(tmp_path, statement):
    with pytest.raises(sqlite3.IntegrityError, match="a fact is never"):
        sql(fill(tmp_path, "a"), statement)


def test_every_kind_of_fact_is_listed_under_a_name_of_its_own():
    for module in pkgutil.walk_packages(station.store.__path__, "station.store."):
        importlib.import_module(module.name)

    def below(parent):
        return [kind for child in parent.__subclasses__() for kind in (child, *below(child))]

    ours = [kind for kind in below(Fact) if kind.__module__.startswith("station.")]
    ours = [kind for kind in ours if hasattr(kind, "kind") or not kind.__subclasses__()]  # Not mere bases.
    assert {club_facts.SetMade, session_facts.LineEntered} <= set(ours)
    assert [kind for kind in ours if KINDS.get(kind.kind) is not kind] == []
