from itertools import count

import pytest

from station.workflows.review.open_findings import FindingCounter, Waiting
from tests.support.hall import Hall


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def hall(club):
    hall = Hall(club)
    hall.play(1)
    return hall


def play_the_wrong_set(hall):
    hall.play(2, but=[3])
    for board in (9, 10):
        hall.type(board, 3, 8)


def test_a_count_that_is_cheap_is_fresh_but_for_a_rush_of_results(hall):
    counter = FindingCounter(hall.club, Clock(), work=count(0, 0.01).__next__)
    assert counter.waiting(hall.now) == Waiting(0)
    play_the_wrong_set(hall)
    assert counter.waiting(hall.now, in_a_rush=True) == Waiting(0, behind=True)
    assert counter.waiting(hall.now) == Waiting(1)


def test_a_dear_count_lags_behind_new_results_for_a_while_but_never_behind_a_ruling(hall):
    clock = Clock()
    counter = FindingCounter(hall.club, clock, work=count(0, 0.2).__next__)
    assert counter.waiting(hall.now) == Waiting(0)
    play_the_wrong_set(hall)
    assert counter.waiting(hall.now) == Waiting(0, behind=True)
    clock.now += 6
    assert counter.waiting(hall.now) == Waiting(1)
    hall.dismiss(hall.open()[0])
    assert counter.waiting(hall.now) == Waiting(0)
