"""A session's masterpoints and charge code, and what the EBU would miss."""

import io
from xml.etree import ElementTree

import pypdfium2
import pytest

from station.errors import InputError
from station.movement import Plan, build
from station.settings import default_settings
from station.store.federation_facts import TermsSet
from station.store.journal import By
from station.workflows.play import imports
from station.workflows.play.federation_terms import set_terms
from station.workflows.review import publications
from station.workflows.review.ebu_gaps import Lack, ebu_gaps
from tests.support.hall import MITCHELL, Hall

HOWELL = build(Plan("howell", 3, 4))
NO_DETAILS = default_settings().club
DETAILS = NO_DETAILS.model_copy(update={"number": "0042", "contact": "The scorer", "email": "a@example.org"})


def made(hall, name):
    return publications.document(name).make(publications.order_for(hall.now, DETAILS))


def pdf_text(data):
    return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(io.BytesIO(data)))


def test_awards_come_with_the_last_result_and_are_in_every_document(club):
    hall = Hall(club, HOWELL)
    hall.do(set_terms, "ebu-club", "10")
    hall.play(1, 2, 3, 4)
    assert hall.now.scores.masterpoints is None
    hall.play()
    assert [hall.now.scores.masterpoints_of(each.pair) for each in hall.now.scores.ranking] == [
        12,
        6,
        *[None] * 4,
    ]

    event = ElementTree.fromstring(made(hall, "usebio")).find("EVENT")
    about = ("MASTER_POINT_SCALE", "P2P_CHARGE_RATE", "MPS_AWARDED_FLAG", "CONTACT/EMAIL")
    assert [event.findtext(tag) for tag in about] == ["Club", "10", "Y", "a@example.org"]
    assert event.findtext(".//PAIR[PLACE='1']//MASTER_POINTS_AWARDED") == "12"
    assert made(hall, "places").splitlines()[1].endswith(b",12")
    assert b'<td class="figure">12</td>' in made(hall, "results").partition(b'id="boards"')[0]
    assert "Local Points" in pdf_text(made(hall, "ranking"))
    assert "12 Local Points each" in pdf_text(made(hall, "scorecards"))

    hall.do(publications.note_published, "usebio", hall.now.seq)
    hall.do(set_terms, "", "4")
    assert publications.published(hall.now)["usebio"].stale
    event = ElementTree.fromstring(made(hall, "usebio")).find("EVENT")
    assert [event.findtext(tag) for tag in about[:3]] == [None, "04", "N"]


def test_new_sessions_take_the_usual_terms_and_past_ones_keep_theirs(club):
    past, first = Hall(club, MITCHELL), Hall(club, MITCHELL)
    first.do(set_terms, "ebu-club", "10", usual=True)
    first.do(set_terms, "", "11")
    file = imports.ResultsFile.read(b"Board,NS,EW,Score\n1,1,2,420\n1,3,4,450\n", "a.csv")
    imported = Hall(club, session=imports.import_session(club, By(), file)[0].subject)
    usual = TermsSet(masterpoints="ebu-club", charge_code="10")
    assert [each.now.latest(TermsSet) for each in (past, Hall(club), imported)] == [None, usual, usual]


@pytest.mark.parametrize(
    "terms", [("acbl", "10"), ("ebu-club", "11"), ("ebu-club", "4"), ("", "ten"), ("", "100")]
)
def test_terms_that_cannot_be_are_refused(club, terms):
    hall = Hall(club)
    with pytest.raises(InputError):
        hall.do(set_terms, *terms)
    assert hall.now.latest(TermsSet) is None


def gaps(club, players, ours, code=""):
    pairs = "".join(
        f"<PAIR><PAIR_NUMBER>{number}</PAIR_NUMBER>"
        + "".join(
            f"<PLAYER><PLAYER_NAME>{name}</PLAYER_NAME><NATIONAL_ID_NUMBER>{n}</NATIONAL_ID_NUMBER></PLAYER>"
            for name, n in pair.items()
        )
        + "</PAIR>"
        for number, pair in enumerate(players, 1)
    )
    lines = "".join(
        f"<TRAVELLER_LINE><NS_PAIR_NUMBER>{ns}</NS_PAIR_NUMBER><EW_PAIR_NUMBER>{ns + 1}</EW_PAIR_NUMBER>"
        "<SCORE>420</SCORE></TRAVELLER_LINE>"
        for ns in range(1, len(players), 2)
    )
    board = f"<BOARD><BOARD_NUMBER>1</BOARD_NUMBER>{lines}</BOARD>"
    usebio = f"<USEBIO><EVENT><PARTICIPANTS>{pairs}</PARTICIPANTS>{board}</EVENT></USEBIO>"
    file = imports.ResultsFile.read(usebio.encode(), "a.xml")
    hall = Hall(club, session=imports.import_session(club, By(), file)[0].subject)
    hall.do(set_terms, "", code)
    order = publications.order_for(hall.now, ours)
    return {gap.lack: gap.text for gap in ebu_gaps(order.session, order.submission)}


def test_a_complete_file_lacks_nothing(club):
    assert gaps(club, [{"Ann": 1, "Bob": 2}, {"Cat": 3, "Dan": 4}], DETAILS, "10") == {}


def test_each_gap_is_listed_with_whom_it_concerns(club):
    players = [{"Ann": "007", "Bob": ""}, {"Cat": "7", "Dan": "n/a4"}, {"Eve": 5}, {"Fay": 6, "Gus": 8}]
    found = gaps(club, players, NO_DETAILS)
    assert set(found) == set(Lack)
    assert "pair 3" in found[Lack.PLAYERS]
    assert "Bob" in found[Lack.MEMBER_NUMBER]
    assert "Dan" in found[Lack.MALFORMED_NUMBER]
    assert all(name in found[Lack.SHARED_NUMBER] for name in ("Ann", "Cat"))
