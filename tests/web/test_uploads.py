"""Every import shows what it understood, and stores nothing until that is accepted."""

import re

import pytest
from playwright.sync_api import expect

from station.bridge import SEATS, Suit
from station.formats.deal_files import write_deals
from tests.support.cases import case, workbook
from tests.support.director import Director
from tests.support.lan_station import open_hall
from tests.support.sample_files import boards
from tests.support.server import visiting
from tests.support.uploads import accept, choose, choose_file

NIGHT = b"Board,NS,EW,Contract,By,Tricks,Lead\n1,1,4,4S,N,10,DQ\n1,2,6,6H,N,12,CK\n1,3,5,3NT,E,9,HJ\n"
DEALS = write_deals(boards(1, 2, 4), "pbn")
MERGE = "/evenings/1/results-file"


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path, lan=False) as hall:
        hall.start()
        yield hall


@pytest.fixture
def director(browser, hall):
    with visiting(browser, hall.url, expected=[409, 422]) as page:
        yield Director(page)


def words(hall, address):
    html = hall.director.get(address).raise_for_status().text
    return " ".join(re.sub("<[^>]*>", " ", html.partition("<main")[2]).split())


@pytest.mark.parametrize(
    ("path", "data", "understood"),
    [
        ("/members/file", workbook(List=[["Name", "Number"], ["Newcomer", 77]]), "Newcomer 77"),
        ("/evenings/1/pairs/file", case("pairs-table-slips.csv")[0], "Table 1 E-W Player Three Player Four"),
        ("/import", NIGHT, "with 3 results and 6 pairs"),
        (MERGE, NIGHT, "Results: 3 new."),
        ("/sets/file", DEALS, "no deal for board 3"),
        ("/evenings/1/hand-records", DEALS, "no deal for boards 3, 5-6"),
    ],
    ids=["members", "names", "session", "results", "set", "hand records"],
)
def test_nothing_is_stored_until_it_is_accepted_and_then_only_once(hall, path, data, understood):
    before = hall.club.journal.head()
    preview = choose_file(hall.director, path, data)
    assert understood in words(hall, preview)
    assert hall.club.journal.head() == before
    first = accept(hall.director, preview).raise_for_status().json()
    stored = hall.club.journal.head()
    assert stored > before
    assert (accept(hall.director, preview).json(), hall.club.journal.head()) == (first, stored)
    assert hall.director.get(preview).status_code == 303


def test_every_warning_is_shown(hall):
    bad_rows = b"".join(b"%d,1,4,4Z,N,10\n" % board for board in range(2, 72))
    shown = words(hall, choose_file(hall.director, "/import", NIGHT + bad_rows))
    assert re.findall(r"Line (\d+): &#39;4Z", shown) == [str(line) for line in range(5, 75)]


@pytest.mark.parametrize("path", ["/sets/file", "/evenings/1/hand-records"])
def test_a_deal_file_s_preview_shows_no_card(hall, path):
    shown = words(hall, choose_file(hall.director, path, DEALS))
    holdings = [
        board.deal.holding(seat, suit) for board in boards(1, 2, 4) for seat in SEATS for suit in Suit
    ]
    assert [holding for holding in holdings if len(holding) > 2 and holding in shown] == []


def test_results_and_leads_are_hidden_during_play_until_they_are_asked_for(hall):
    preview = choose_file(hall.director, MERGE, NIGHT + b"2,1,4,7SX,N,14,SA\n")
    secrets = ["DQ", "6H", "980", "3NT"]
    shown = words(hall, preview)
    assert "Line 5: " in shown
    assert [secret for secret in [*secrets, "7S", "14"] if secret in shown] == []
    opened = hall.director.post("/evenings/1/reveal", data={"back": preview, "cards": True}).json()["go"]
    assert [secret for secret in secrets if secret not in words(hall, opened)] == []
    assert hall.director.get(preview.removeprefix("/evenings/1")).status_code == 404


def test_the_same_results_make_a_second_session_only_on_purpose(hall):
    accept(hall.director, choose_file(hall.director, "/import", NIGHT)).raise_for_status()
    again = choose_file(hall.director, "/import", NIGHT.replace(b",", b";"), "night (1).csv")
    assert 'href="/evenings/2/results"' in hall.director.get(again).text
    assert (accept(hall.director, again).status_code, len(hall.club.sessions())) == (409, 2)
    assert accept(hall.director, again, sure=True).json()["go"] == "/evenings/3/results"


def test_two_previews_of_one_file_do_not_make_two_sessions(hall):
    previews = [choose_file(hall.director, "/import", NIGHT) for _ in range(2)]
    assert [accept(hall.director, preview).status_code for preview in previews] == [200, 409]


def test_another_night_s_file_is_merged_or_followed_only_on_purpose(hall, tmp_path):
    data = case("one-bad-contract.xml")[0].replace(b"<BOARD>", b"<DATE>25/02/2025</DATE><BOARD>")
    (path := tmp_path / "old.xml").write_bytes(data)
    followed = hall.director.post("/evenings/1/follow", data={"path": str(path)}).json()["go"]
    for preview in (followed, merged := choose_file(hall.director, MERGE, data)):
        assert "The file is dated 25 February 2025, and this session 4 March 2025" in words(hall, preview)
        assert accept(hall.director, preview).status_code == 409
    assert (hall.session.lines, hall.console.follower.followed) == ({}, [])
    accept(hall.director, merged, sure=True).raise_for_status()
    assert len(hall.session.lines) == 2


def test_only_what_was_shown_can_be_accepted(hall):
    preview = choose_file(hall.director, "/members/file", b"Lee,Ann\nDay,Bo")
    choose(hall.director, preview, ["last", "first"]).raise_for_status()
    assert accept(hall.director, preview, revision=0).status_code == 409
    assert choose(hall.director, preview, ["contract"]).status_code == 422
    assert choose(hall.director, preview, ["last", "first"], alphabet="rot13").status_code == 422
    accept(hall.director, preview, revision=1).raise_for_status()
    assert {"Ann Lee", "Bo Day"} <= {member.name for member in hall.club.members()}


def test_columns_are_named_once_and_known_next_week(director, hall):
    page, (data, name) = director.page, case("travellers-no-headings.csv")

    def open_file(data):
        page.goto("/")
        page.get_by_text("Open a session from another program's file").click()
        director.upload("Results file", name, data)
        director.follow(director.button("Open"))

    open_file(data)
    expect(director.button("Open the session")).to_have_count(0)
    labels = ("Board", "N-S pair", "E-W pair", "Contract", "Declarer", "Tricks won", "N-S score", "E-W score")
    for column, label in enumerate(labels, 1):
        page.get_by_label(f"Column {column}").select_option(label=label)
    director.is_done()
    director.follow(director.button("Open the session"))
    assert [line.outcome.ns_score for line in hall.club.session(2).lines.values()] == [420, 450, -50]

    open_file(b"2,1,4,3NT,E,9,,400\n2,2,6,1NT,N,7,90\n")
    director.sees("As you named them last time")
    director.follow(director.button("Open the session"))
    assert [line.outcome.ns_score for line in hall.club.session(3).lines.values()] == [-400, 90]


def test_garbled_letters_are_seen_and_mended_before_they_are_stored(director, hall):
    director.page.goto("/members")
    director.upload("A list of members", "members.csv", case("members-cp1250.csv")[0])
    director.follow(director.button("Read the list"))
    director.page.get_by_label("spells the names").select_option(label="Hráč První Żółty (Central European)")
    director.sees("Gracz Żółty")
    director.is_done()
    director.follow(director.button("Add the members"))
    assert {"Hráč První", "Gracz Żółty"} <= {member.name for member in hall.club.members()}
    later = choose_file(hall.director, "/members/file", "Name\nŁukasz Nowy".encode("cp1250"))
    assert "New members Name Member number Łukasz Nowy" in words(hall, later)
