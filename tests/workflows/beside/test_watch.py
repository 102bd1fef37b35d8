import os
import re
import time
from dataclasses import replace

import pytest

from station.errors import InputError
from station.formats.deal_files import write_deals
from station.workflows.beside.news import Announcer
from station.workflows.beside.watch import Watch
from station.workflows.review.rulings import open_findings
from tests.support.hall import deals
from tests.support.other_scorer import database

DAY = 24 * 3600


class Scorer:
    """Another scorer's folder, and a watch on it whose clock moves only when told to."""

    def __init__(self, club, folder):
        self.folder, self.now = folder, 0
        folder.mkdir()
        self.watch = Watch(club, folder, clock=lambda: self.now)

    def write(self, name, data, days_ago=0):
        (self.folder / name).write_bytes(data)
        if days_ago:
            os.utime(self.folder / name, (time.time() - days_ago * DAY,) * 2)

    def deal(self, name, seed, days_ago=0):
        self.write(name, write_deals(deals(seed).values(), name[-3:]), days_ago)

    def settle(self):
        for _ in range(3):
            self.watch.look()
            self.now += 20

    @property
    def session(self):
        return self.watch.club.session(self.watch.watched[0].session)

    def has_deals(self, seed):
        return {n: b.deal for n, b in self.session.boards.items()} == {
            n: b.deal for n, b in deals(seed).items()
        }


@pytest.fixture
def scorer(club, tmp_path):
    return Scorer(club, tmp_path / "scorer")


def turned_from_round_3(board, round):
    return replace(board, deal=board.deal.turned(1)) if board.number == 4 and round >= 3 else board


def test_files_that_come_later_are_picked_up_and_a_foul_is_told_once_without_a_card(scorer):
    news = Announcer()
    scorer.settle()
    assert scorer.watch.watched == []
    scorer.write("Friday.BWS", database(deals(), 0))
    scorer.settle()
    assert (len(scorer.session.lines), scorer.session.boards, scorer.session.awaited) == (0, {}, 98)
    scorer.deal("hands.dup", 1)
    scorer.write("Friday.BWS", database(deals(), 7, held=turned_from_round_3))
    scorer.settle()
    assert (len(scorer.session.lines), scorer.session.in_play, scorer.has_deals(1)) == (98, True, True)
    sure = [(f.kind, f.board) for f in open_findings(scorer.watch.club, scorer.session) if f.sure]
    assert ("turned", 4) in sure

    told = news.since_last_time(scorer.watch)
    assert any(item.urgent and "Board 4" in item.text for item in told)
    assert not any(re.search("[♠♥♦♣]|[1-7]NT", item.text) for item in told)
    assert news.since_last_time(scorer.watch) == []


def test_half_written_files_change_nothing(scorer):
    scorer.write("a.bws", database(deals(), 1))
    scorer.deal("a.pbn", 1)
    scorer.settle()
    before, whole = scorer.session.seq, database(deals(), 2)
    scorer.write("a.bws", whole[:-500])
    scorer.write("a.pbn", b"")
    scorer.settle()
    assert scorer.session.seq == before
    assert [problem.partition(":")[0] for problem in scorer.watch.problems] == ["a.bws", "a.pbn"]

    scorer.write("a.bws", whole)
    scorer.deal("a.pbn", 1)
    scorer.watch.look()
    assert scorer.session.seq == before
    scorer.settle()
    assert (len(scorer.session.lines), scorer.watch.problems) == (28, [])


def test_a_file_that_is_deleted_and_written_again_stays_one_session(scorer):
    scorer.write("a.bws", database(deals(), 1))
    scorer.settle()
    (scorer.folder / "a.bws").unlink()
    scorer.settle()
    scorer.write("a.bws", database(deals(), 2))
    scorer.settle()
    assert (scorer.session.id, len(scorer.session.lines), scorer.watch.problems) == (1, 28, [])


def test_replaced_deals_are_taken(scorer):
    scorer.write("a.bws", database(deals(2), 1))
    scorer.deal("a.pbn", 1, days_ago=7)
    scorer.settle()
    assert scorer.has_deals(1)
    scorer.deal("a.pbn", 2)
    scorer.settle()
    assert scorer.has_deals(2)


def test_the_results_pick_their_deals_out_of_a_season(scorer):
    for seed in range(1, 9):
        scorer.deal(f"set {seed}.dlm", seed, days_ago=seed - 1)
    scorer.write("a.bws", database(deals(5), 1))
    scorer.settle()
    assert scorer.has_deals(5)


def test_old_deals_that_do_not_fit_are_left_alone(scorer):
    scorer.deal("last week.pbn", 2, days_ago=7)
    scorer.write("a.bws", database(deals(1), 3))
    scorer.settle()
    assert scorer.session.boards == {}


def test_deals_named_for_the_day_are_taken_before_any_result(scorer):
    scorer.deal(f"{time.strftime('%Y-%m-%d')}.pbn", 1, days_ago=9)
    scorer.deal("next week.pbn", 2)
    scorer.write("a.bws", database(deals(), 0))
    scorer.settle()
    assert scorer.has_deals(1)


def test_hands_in_the_results_file_are_used(scorer):
    scorer.write("a.bws", database(deals(), 0, hands=True))
    scorer.deal("next week.pbn", 2)
    scorer.settle()
    assert scorer.has_deals(1)


def test_tonights_file_takes_the_place_of_last_weeks_and_keeps_it(scorer):
    last_week = database(deals(2), 7, date="2026-02-27")
    scorer.write("old.bws", last_week, days_ago=7)
    scorer.settle()
    scorer.write("new.bws", database(deals(), 1))
    scorer.settle()
    scorer.write("old.bws", last_week)
    scorer.settle()
    assert [watched.name for watched in scorer.watch.watched] == ["new.bws"]
    assert len(scorer.session.lines) == 14


def test_a_name_used_every_week_begins_a_new_session(scorer):
    scorer.write("club.bws", database(deals(2), 7, date="2026-02-27"), days_ago=7)
    scorer.settle()
    scorer.write("club.bws", database(deals(), 1))
    scorer.settle()
    assert (scorer.session.id, len(scorer.session.lines)) == (2, 14)


def test_two_sections_files_are_both_followed(scorer):
    for name in ("red.bws", "blue.bws"):
        scorer.write(name, database(deals(), 1))
    scorer.settle()
    scorer.write("red.bws", database(deals(), 2))
    scorer.settle()
    club = scorer.watch.club
    sizes = {watched.name: len(club.session(watched.session).lines) for watched in scorer.watch.watched}
    assert sizes == {"red.bws": 28, "blue.bws": 14}


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such folder"), ("a.bws", "this is a file")])
def test_what_is_no_folder_is_refused(club, tmp_path, name, cause):
    (tmp_path / "a.bws").touch()
    with pytest.raises(InputError, match=cause):
        Watch(club, tmp_path / name)
