import datetime
from dataclasses import replace

import pytest

from station.bridge import Pair, Played, Player, Side
from station.movement import Plan, build
from station.store.journal import By
from station.workflows.play import imports
from station.workflows.play.file_identity import session_holding, signs_of_another_session
from station.workflows.play.imports import ResultsFile
from tests.support.hall import Hall
from tests.support.sample_files import boards

ROWS = [f"{board},{ns},{ns + 3},{10 * (board + 9 * ns)}" for board in range(1, 5) for ns in (1, 2, 3)]


def night(rows=ROWS, **changes):
    file = ResultsFile.read("\n".join(["Board,NS,EW,Score", *rows]).encode(), "night.csv")
    return replace(file, results=replace(file.results, **changes))


def named(prefix):
    return {Pair(str(n), Side.NS if n < 4 else Side.EW): (Player(f"{prefix} {n}"),) for n in range(1, 7)}


def opened(club, file):
    return club.session(imports.import_session(club, By(), file)[0].subject)


@pytest.mark.parametrize("rows", [ROWS, ROWS[::-1], [*ROWS, "5,1,4,50"], ["1,1,4,-50", *ROWS[1:]]])
def test_a_copy_is_known_though_it_was_sorted_added_to_or_corrected(club, rows):
    session = opened(club, night())
    assert session_holding(club, night(rows).results).id == session.id
    assert signs_of_another_session(club, session, night(rows).results) == []


def test_another_night_with_a_few_of_the_same_scores_is_new(club):
    opened(club, night())
    others = [replace(line, outcome=Played(-50)) for line in night().results.lines[:8]]
    assert session_holding(club, night(lines=(*others, *night().results.lines[8:])).results) is None


@pytest.mark.parametrize(
    ("rows", "changes", "sign"),
    [
        (["9,1,4,50"], {"date": datetime.date(2020, 1, 7)}, "dated 7 January 2020"),
        (["9,1,4,50"], {"boards": {1: replace(boards(2)[0], number=1)}}, "hand records differ"),
        (["9,1,4,50"], {"players": named("Visitor")}, "6 of its 6 pairs"),
        ([row + "0" for row in ROWS], {}, "differs on 12 of the 12"),
    ],
)
def test_each_sign_of_another_night(club, rows, changes, sign):
    session = opened(club, night(boards={1: boards(1)[0]}, players=named("Player")))
    (said,) = signs_of_another_session(club, session, night(rows, **changes).results)
    assert sign in said
    assert signs_of_another_session(club, session, night(["9,1,4,50"]).results) == []


def test_an_undated_file_that_was_opened_before_is_another_night_s(club):
    opened(club, night())
    (said,) = signs_of_another_session(club, Hall(club, None).now, night().results)
    assert "already in night.csv" in said


def test_a_file_s_padded_numbers_are_the_movement_s_pairs(club):
    hall = Hall(club, build(Plan("mitchell", 3, 2)))
    hall.do(imports.merge_results, night(["1,01,04,420"]))
    assert (hall.now.line(1).ns, hall.now.line(1).ew, len(hall.now.players)) == (
        hall.pair(1),
        hall.pair(4),
        6,
    )
