import datetime

import pytest

from station.errors import NotFoundError, StationError
from station.movement import Plan, build
from station.workflows.play import pair_names, room_changes, setup
from station.workflows.review import history, publications
from station.workflows.review.publications import DOCUMENTS, PublicationOrder
from station.workflows.state.club import Club
from tests.support.hall import MITCHELL, Hall, dealt_box

OPENINGS = {"pdf": b"%PDF", "html": b"<!doctype", "xml": b"<?xml", "pbn": b"%", "csv": b"\xef\xbb\xbf"}


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    """One with nothing, one not yet begun, and one in two sections with a ruling and an unplayed board."""
    with Club.open(tmp_path_factory.mktemp("club")) as club:
        hall = Hall(club, MITCHELL, [dealt_box(club)])
        unplayed = hall.now
        hall.type(1, 1, 7)
        hall.type(2, 1, 6, "np")
        hall.accept(hall.open()[0])
        hall.do(setup.choose_movement, "B", MITCHELL)
        hall.name_everybody()
        for section in "AB":
            hall.play(only=[1, 2, 3], section=section)
        return {"empty": Hall(club, None).now, "unplayed": unplayed, "played": hall.now}


def is_made(name, session):
    document = DOCUMENTS[name]
    return document.make(PublicationOrder(session)).lower().startswith(OPENINGS[document.extension].lower())


@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_document_is_made_or_plainly_refused_while_there_is_nothing_to_put_in_it(sessions, name):
    assert is_made(name, sessions["played"])
    refused = {"unplayed": {"scorecards"}}
    refused["empty"] = refused["unplayed"] | {"table-cards", "hand-records"}
    for state, names in refused.items():
        if name in names:
            with pytest.raises(StationError):
                is_made(name, sessions[state])
        else:
            assert is_made(name, sessions[state])


def test_publishing_warns_of_open_findings_missing_results_and_names(club):
    hall = Hall(club, MITCHELL)
    hall.send(1, 1, 1, "110")
    hall.send(1, 1, 1, "140")
    assert [caution.text for caution in publications.cautions(club, hall.now)] == [
        "1 finding is still open.",
        "49 results have not been entered.",
        "10 pairs have no names.",
    ]


def test_a_change_made_while_a_document_was_being_written_makes_it_stale(club):
    hall = Hall(club, MITCHELL)
    as_of = hall.now.seq
    hall.do(pair_names.name_pairs, {1: ["Player 1"]})
    hall.do(publications.note_published, "pbn", as_of)
    hall.do(publications.note_published, "usebio", hall.now.seq)
    assert {name: it.stale for name, it in publications.published(hall.now).items()} == {
        "pbn": True,
        "usebio": False,
    }


def test_a_file_s_name_can_be_saved_whatever_the_title(club):
    hall = Hall(club, None)
    hall.do(setup.rename, 'A/B: "Cup"', datetime.date(2026, 3, 6))
    assert publications.file_name(hall.now, "usebio") == "2026-03-06 A B Cup usebio.xml"
    with pytest.raises(NotFoundError, match="The choices are"):
        publications.file_name(hall.now, "poster")


def test_printed_seating_is_stale_only_while_its_own_section_s_seats_differ(club):
    hall = Hall(club, MITCHELL)
    hall.do(publications.note_published, "table-cards", hall.now.seq)
    hall.do(setup.choose_movement, "B", MITCHELL)
    hall.do(publications.note_published, "travellers", hall.now.seq, "B")
    hall.play(1, section="B")

    def stale():
        return {s: {n: p.stale for n, p in publications.published(hall.now, s).items()} for s in "AB"}

    assert stale() == {"A": {"table-cards": True}, "B": {"travellers": False}}  # A's cards lack the letter.
    action = hall.do(room_changes.drop_rounds, "B", 4)[0].action
    assert stale()["B"] == {"travellers": True}
    hall.do(history.undo, action)
    assert stale()["B"] == {"travellers": False}


def test_publishing_warns_when_there_is_no_result(club):
    hall = Hall(club, None)
    assert [caution.page for caution in publications.cautions(club, hall.now)] == ["enter"]


def test_publishing_warns_of_one_ranking_of_directions_that_never_met(club):
    hall = Hall(club, build(Plan("mitchell", 3, 1, one_winner=True)).shortened(2))
    hall.name_everybody()
    hall.play()
    assert [caution.page for caution in publications.cautions(club, hall.now)] == ["setup"]
