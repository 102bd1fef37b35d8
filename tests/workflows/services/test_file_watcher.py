"""Following files that another program is writing. The tests move the clock and take each look themselves."""

import json
import time

import pytest

from station.errors import ConflictError, InputError
from station.store.journal import By
from station.store.session_facts import Phase
from station.workflows.play.followed_results import Upheaval
from station.workflows.play.imports import ResultsFile
from station.workflows.services import file_watcher, settled_file
from station.workflows.services.file_watcher import Follower
from station.workflows.state.club import Club
from tests.support.hall import Hall
from tests.support.polling import wait_until

ROWS = [f"{board},1,2,{score}" for board, score in enumerate((110, 120, 130, 140, 420), 1)]


class Night:
    def __init__(self, club, folder):
        self.hall, self.path, self.time = Hall(club, None), folder / "night.csv", 0.0
        self.follower = Follower(club, clock=self.clock)

    def clock(self):
        self.time += 0.25
        return self.time

    def write(self, rows, *, cut=0, name="night.csv", headings="Board,NS,EW,NS score"):
        text = "".join(f"{row}\n" for row in (headings, *rows))
        self.path.with_name(name).write_bytes(text[: len(text) - cut].encode())

    def follow(self, rows, name="night.csv", section="", **more):
        self.write(rows, name=name, **more)
        return self.follower.follow(self.hall.id, self.path.with_name(name), section)

    def wait(self, seconds=1):
        self.follower.look()
        self.time += seconds
        self.follower.look()

    @property
    def followed(self):
        return self.follower.followed[0]

    @property
    def scores(self):
        return sorted(line.outcome.ns_score for line in self.hall.now.lines.values())


@pytest.fixture
def night(club, tmp_path, monkeypatch):
    monkeypatch.setattr(file_watcher, "SETTLE_SECONDS", 0)
    return Night(club, tmp_path)


def test_a_version_is_taken_only_once_it_has_stopped_changing(night):
    assert night.follow(ROWS[:1]) == "Results: 1 new."
    for count in (2, 3, 4):
        night.write(ROWS[:count])
        night.follower.look()
        night.time += 5
    assert night.scores == [110]
    night.follower.look()
    assert night.scores == [110, 120, 130, 140]


def test_wherever_a_writer_stalls_nothing_is_cancelled_and_420_is_never_42(night):
    night.follow(ROWS[:4])
    for cut in range(len("".join(ROWS)) + 26, 0, -1):
        night.write(ROWS, cut=cut)
        night.wait(10)
        assert (night.scores, night.followed.problem) == ([110, 120, 130, 140], "")
    night.write(ROWS)
    night.wait()
    assert night.scores == [110, 120, 130, 140, 420]
    assert len(night.hall.now.entered) == night.hall.now.next_line_id - 1


def test_one_erased_result_is_cancelled_unasked(night):
    night.follow(ROWS)
    night.write(ROWS[1:])
    night.wait(settled_file.DOUBTFUL_SECONDS)
    assert night.scores == [120, 130, 140, 420]


@pytest.mark.parametrize(
    ("keep_ours", "scores"),
    [(True, [90, 110, 120, 130, 140, 420]), (False, [90, 110])],
    ids=["keep", "cancel"],
)
def test_many_cancellations_wait_for_the_director_who_is_asked_once(night, keep_ours, scores):
    night.follow(ROWS)
    night.write([ROWS[0], "6,1,2,90"])
    night.wait(settled_file.DOUBTFUL_SECONDS)
    assert (night.followed.question, len(night.scores)) == (Upheaval(4, 0), 5)
    with pytest.raises(ConflictError, match="cancel 4 results"):
        night.follower.answer(By(), night.hall.id, night.path, Upheaval(3, 0), keep_ours=keep_ours)
    night.follower.answer(By(), night.hall.id, night.path, Upheaval(4, 0), keep_ours=keep_ours)
    night.write([ROWS[0], "6,1,2,90", "7,1,2,990"])
    night.wait()
    assert (night.scores, night.followed.problem) == ([*scores, 990], "")


def test_the_question_goes_when_the_whole_file_comes_back(night):
    night.follow(ROWS)
    night.write(ROWS[:1])
    night.wait(settled_file.DOUBTFUL_SECONDS)
    assert night.followed.question
    night.write(ROWS)
    night.wait()
    assert (night.followed.question, night.followed.problem, len(night.scores)) == (None, "", 5)


def test_another_nights_file_under_the_same_name_changes_nothing_unasked(night):
    night.follow([f"{board},1,2,110" for board in range(1, 13)])
    night.write([f"{board},1,2,140" for board in range(1, 13)])
    night.wait()
    assert (night.followed.question, set(night.scores)) == (Upheaval(0, 12), {110})


def test_ending_play_takes_the_last_results_and_then_no_more(night):
    night.follow(ROWS[:3])
    night.write(ROWS[:4])
    night.follower.set_phase(By(), night.hall.id, Phase.PROVISIONAL)
    assert (night.scores, night.hall.now.phase) == ([110, 120, 130, 140], Phase.PROVISIONAL)
    night.write(ROWS)
    night.wait()
    assert len(night.scores) == 4


def test_results_that_were_being_written_as_play_ended_follow(night):
    night.follow(ROWS[:4])
    night.write(ROWS, cut=2)
    night.follower.set_phase(By(), night.hall.id, Phase.PROVISIONAL)
    assert ("still being written" in night.followed.problem, len(night.scores)) == (True, 4)
    night.write(ROWS)
    night.wait()
    assert (night.followed.problem, night.scores[-1]) == ("", 420)


@pytest.mark.parametrize("lettered", [True, False], ids=["named in the file", "named by the director"])
def test_two_sections_files_are_both_followed(night, lettered):
    def second(rows):
        return {"rows": [f"B,{row}" for row in rows], "headings": "Section,Board,NS,EW,NS score"}

    def rows(count):
        return second(ROWS[:count]) if lettered else {"rows": ROWS[:count]}

    night.follow(ROWS[:1])
    night.follow(name="b.csv", section="" if lettered else "b", **rows(2))
    night.write(ROWS[:2])
    night.write(name="b.csv", **rows(3))
    night.wait()
    assert sorted(line.section for line in night.hall.now.lines.values()) == list("AABBB")
    night.follower.stop_following(night.hall.id, night.path)
    assert [each.path.name for each in night.follower.followed] == ["b.csv"]


def test_a_second_file_of_the_same_section_is_refused(night):
    night.follow(ROWS[:2])
    with pytest.raises(ConflictError, match=r"same section as night\.csv"):
        night.follow(["1,1,2,990"], "b.csv")
    assert (night.scores, len(night.follower.followed)) == ([110, 120], 1)


def test_a_refused_version_is_parsed_once(night, monkeypatch):
    night.follow(ROWS[:1])
    parsed, read = [], ResultsFile.read
    monkeypatch.setattr(ResultsFile, "read", lambda *file: parsed.append(file) or read(*file))
    night.write([ROWS[0], "999,1,2,140"])
    for _ in range(3):
        night.wait()
    assert (len(parsed), "board 999" in night.followed.problem) == (1, True)
    night.write(ROWS)
    night.wait()
    assert (night.followed.problem, len(night.scores)) == ("", 5)


def test_a_file_that_cannot_be_read_is_not_followed(night):
    with pytest.raises(InputError, match="no such file"):
        night.follower.follow(night.hall.id, night.path)
    assert night.follower.followed == []


@pytest.mark.parametrize("released", [False, True], ids=["today's note", "the note of 0.1.0"])
def test_a_file_is_still_followed_after_a_restart_but_not_next_week(tmp_path, monkeypatch, released):
    with Club.open(tmp_path / "club") as club:
        night = Night(club, tmp_path)
        if released:
            note = {"evening": night.hall.id, "path": str(night.path), "since": time.time()}
            club.journal.keep_note("followed-file", json.dumps(note))
        else:
            night.follow(ROWS[:1])
    night.write(ROWS[:2])
    with Club.open(tmp_path / "club") as club:
        with monkeypatch.context() as next_week:
            next_week.setattr(time, "time", lambda now=time.time: now() + 7 * 24 * 3600)
            assert Follower(club).followed == []
        with Follower(club, every=0.01) as follower:
            wait_until(lambda: len(club.session(night.hall.id).lines) == 2)
            follower.stop_following(night.hall.id, night.path)
        assert Follower(club).followed == []
