"""Discarding a session, its club's name, and which session visitors watch."""

import datetime
from dataclasses import replace

import pytest

from station.bridge import Markings
from station.errors import ConflictError
from station.store.journal import By
from station.store.session_facts import Phase
from station.workflows.play import imports, setup, timer
from station.workflows.play.watched import watched_session
from tests.support.hall import MITCHELL, Hall, deals


def test_a_discarded_session_takes_no_change_until_it_is_brought_back(club):
    hall = Hall(club, MITCHELL)
    hall.do(setup.discard)
    for change in (
        lambda: hall.do(setup.set_phase, Phase.PROVISIONAL),
        lambda: hall.type(1, 1, 6, reason="Late"),
    ):
        with pytest.raises(ConflictError, match="discarded"):
            change()
    assert (club.sessions(), club.sessions_in_play()) == ([], [])
    hall.do(setup.bring_back)
    hall.do(setup.set_phase, Phase.IN_PLAY)
    assert club.sessions_in_play() == [hall.now]


def test_a_club_s_name_that_is_saved_late_reaches_its_session_but_not_another_club_s(club):
    ours = setup.under_club(Hall(club, MITCHELL).now, "Riverside", "123").results
    assert (ours.club, ours.club_number) == ("Riverside", "123")
    file = imports.ResultsFile.read(b"Board,NS,EW,Score\n1,1,2,420\n", "theirs.csv")
    file = replace(file, results=replace(file.results, club="Hilltop"))
    theirs = setup.under_club(
        club.session(imports.import_session(club, By(), file)[0].subject), "Riverside", "123"
    )
    assert (theirs.results.club, theirs.results.club_number) == ("Hilltop", "")


@pytest.mark.parametrize("days_before", [7, 0])
def test_a_session_that_was_left_in_play_does_not_take_over_the_visitors_page(club, days_before):
    assert watched_session(club) is None
    forgotten, tonight = Hall(club, MITCHELL), Hall(club, MITCHELL)
    forgotten.do(setup.rename, "Earlier", tonight.now.date - datetime.timedelta(days_before))
    tonight.end()
    assert watched_session(club) is tonight.now
    forgotten.do(timer.start_round, 2)
    assert watched_session(club) is (tonight if days_before else forgotten).now


def test_a_deal_file_s_vulnerability_governs_a_file_s_scores_that_fit_it_but_never_the_trays(club):
    marked = [replace(deals()[number], markings=Markings.for_board(4)) for number in (1, 8)]
    sheet = b"Board,NS,EW,Contract,By,Tricks,Score\n1,1,2,4S,N,10,620\n8,1,2,4S,N,10,420\n"
    imported = Hall(
        club, session=imports.import_session(club, By(), imports.ResultsFile.read(sheet, "a.csv"))[0].subject
    )
    here = Hall(club, MITCHELL)
    for hall in (imported, here):
        hall.do(setup.load_hand_records, marked)
    assert [imported.now.markings_of(n) for n in (1, 8)] == [Markings.for_board(4), Markings.for_board(8)]
    assert [here.now.markings_of(n) for n in (1, 8)] == [Markings.for_board(1), Markings.for_board(8)]
