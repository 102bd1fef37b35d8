"""What a director does around the results: the movement, the timer, files, boxes and settings."""

import random

import pytest
from playwright.sync_api import expect

from station.bridge import Board, Deal, Method
from station.formats.deal_files import read_deals, write_deals
from station.store.journal import By
from station.web.console import Console
from station.workflows.play.entry import Typed, enter_line
from tests.support.director import Director
from tests.support.server import serving, visiting

TRAVELLERS = "Board,NS,EW,Contract,By,Tricks\n1,1,4,4S,N,10\n1,2,6,4S,N,9\n"
THREE_TABLES = b"Our own Mitchell\n1,3,24,8,3,0\n1,1,1,1,3,2,1,2,3\n2,2,2,2,1,3,2,3,1\n3,3,3,3,2,1,3,1,2\n"


@pytest.fixture
def console(tmp_path):
    with Console.open(tmp_path / "data") as console:
        yield console


@pytest.fixture
def director(browser, console):
    with serving(console) as url, visiting(browser, url, expected=[409, 422]) as page:
        yield Director(page)


def test_a_session_starts_with_a_number_and_enter(director, console):
    director.page.goto("/start")
    director.type("10")
    with director.page.expect_navigation():
        director.page.keyboard.press("Enter")
    director.sees("Table 5")
    assert len(console.club.session(1).players) == 10


def test_results_typed_before_any_movement_survive_every_change_to_it(director, console):
    page = director.page
    page.goto("/start")
    director.follow(director.button("Start"))
    director.open("Enter")
    director.type_line(1, 1, 1, "3nt n =")
    director.open("Room")
    director.follow(director.link("Choose a movement"))
    page.get_by_label("Pairs", exact=True).fill("9")
    director.sees("5-table")
    page.get_by_label("Another movement").check()
    page.get_by_label("Tables", exact=True).fill("5")
    page.get_by_label("Boards a round").fill("5")
    director.follow(director.button("Use this movement"))

    director.open("Set-up")
    page.get_by_text("A pair comes late").click()
    page.get_by_label("Their first round").select_option("2")
    director.button("Seat them").click()
    director.agree("Seat them")
    director.sees("10 pairs")
    page.get_by_text("There is no time for the last round").click()
    director.button("Drop round 5").click()
    director.agree("Drop round 5")
    director.sees("4 rounds of 5")
    page.get_by_text("A pair has to leave").click()
    page.locator("select[name=pair]").select_option(index=1)
    page.get_by_label("Their last round").select_option("1")
    director.button("They leave").click()
    director.agree("They leave")
    director.sees("9 pairs")
    (line,) = console.club.session(1).lines.values()
    assert (line.ns.number, line.ew.number, line.outcome.ns_score) == ("1", "6", 400)

    director.follow(director.link("Add a section"))
    page.get_by_label("Another movement").check()
    page.get_by_label("Tables", exact=True).fill("3")
    page.get_by_label("Boards a round").fill("5")
    director.follow(director.button("Use this movement"))
    director.sees("Section A, round 1")
    director.sees("Section B, round 1")


def test_the_timer_announces_the_skip_and_the_projector_follows(director):
    page = director.page
    director.start_session(16, "8-table skip Mitchell", boards=21)
    projector = page.context.new_page()
    projector.goto("/watch")
    page.get_by_text("A break, or another length of round").click()
    page.get_by_label("Round", exact=True).fill("4")
    page.get_by_label("Minutes", exact=True).fill("15")
    director.button("Start this round").click()
    expect(projector.locator(".clock")).to_contain_text("Skip: the moving pairs go up two tables")
    expect(projector.get_by_role("timer")).to_contain_text("14:")
    director.is_done()
    director.button("Pause").click()
    expect(projector.locator(".clock")).to_contain_text("Round 4, paused")
    director.sees("Round 4, paused")
    page.get_by_text("A break, or another length of round").click()
    director.button("Take a break").click()
    expect(projector.locator(".clock")).to_contain_text("Break after round 4")


def test_fines_and_scoring_options_change_the_ranking(director, console):
    page = director.page
    page.goto("/")
    page.get_by_text("Open a session from another program's file").click()
    director.upload("Results file", "cut.xml", b"<USEBIO><EVENT>")
    director.button("Open").click()
    expect(page.get_by_role("alert")).to_contain_text("cut.xml")
    assert console.club.sessions() == []
    director.upload("Results file", "night.csv", TRAVELLERS.encode())
    director.accept_file("Open", "Open the session")
    assert director.ranking()["1"] == ("1", "100.00")

    director.open("Pairs")
    page.get_by_text("Fine a pair").click()
    page.get_by_label("Per cent of a top").fill("25")
    page.get_by_label("Reason").fill("Slow play")
    director.button("Deduct").click()
    director.is_told("deducted")
    assert director.ranking()["1"] == ("1", "75.00")
    director.open("History")
    director.button("Undo").first.click()
    page.get_by_role("dialog").get_by_role("textbox").fill("Wrong pair")
    director.agree("Save")
    director.is_told("Undone")

    director.open("Set-up")
    page.get_by_label("Scoring method").select_option(Method.CROSS_IMPS)
    director.is_told("rescored")
    assert director.ranking()["1"] == ("1", "+10.00")


def test_a_results_file_is_followed_during_play(director, tmp_path):
    page, file = director.page, tmp_path / "live.csv"
    file.write_text(TRAVELLERS)
    director.start_session(6, "3-table Mitchell")
    director.open("Enter")
    page.get_by_text("From Bridgemates or a file").click()
    page.get_by_label("Or follow it during play").fill(str(file))
    director.accept_file("Follow", "Follow the file")
    director.is_told("2 new")
    director.sees("70 results to come")
    file.write_text(TRAVELLERS + "2,1,4,3NT,E,9\n")
    director.sees("69 results to come")


def test_a_set_goes_out_to_a_commercial_machine_and_is_recorded_against_its_box(director, console):
    page, luck = director.page, random.Random(4)
    boards = [Board.standard(number, Deal.shuffled(luck)) for number in range(1, 5)]
    page.goto("/boxes")
    page.get_by_label("Name of the box").fill("Red <i>box</i>")
    page.get_by_label("Boards in it").fill("1 to 4")
    director.follow(director.button("Add the box"))
    director.open("Boxes")
    page.get_by_text("Read a set from a deal file").click()
    director.upload("Deal file", "monday.lin", write_deals(boards, "lin"))
    director.accept_file("Read", "Keep the set")
    page.get_by_label("Format").select_option("dup")
    with page.expect_download() as download:
        director.button("Save the file").click()
    assert list(read_deals(download.value.path().read_bytes(), "monday.dup").boards) == boards
    director.sees("took a DUP file")

    page.goto("/boxes/1")
    director.sees("Box Red <i>box</i>")
    page.get_by_text("It was dealt elsewhere").click()
    director.button("The box holds this set").click()
    director.button("Yes, record it").click()
    director.sees("From a file")
    page.get_by_text("A tray is marked wrongly").click()
    page.get_by_label("Board", exact=True).fill("1")
    page.get_by_label("Vulnerable").select_option("All")
    director.button("Save the markings").click()
    director.sees("Both vulnerable")
    assert [board.deal for board in console.club.box(1).boards] == [board.deal for board in boards]

    page.goto("/start")
    page.get_by_label("Pairs", exact=True).fill("6")
    director.sees("The box lacks boards 5-")


def test_settings_and_the_clubs_own_movements_reach_the_next_session(director, console):
    page = director.page
    page.goto("/settings")
    page.get_by_label("Name", exact=True).fill('The "Quoted" Club')
    page.get_by_label("Scoring regulations").select_option("acbl")
    director.button("Save").first.click()
    director.is_told("Saved")
    director.upload("EBUScore movement file", "ours.txt", THREE_TABLES)
    director.button("Read").click()
    director.sees("1 movement from ours.txt")

    page.goto("/start")
    page.get_by_label("Pairs", exact=True).fill("5")
    page.get_by_text("The club's own movements").click()
    page.get_by_label("Our own Mitchell").check()
    director.follow(director.button("Start"))
    director.sees("Our own Mitchell")
    session = console.club.session(1)
    assert (session.results.club, session.options.scale, len(session.players)) == (
        'The "Quoted" Club',
        "one",
        5,
    )


def test_the_second_half_of_a_double_click_does_not_start_the_next_round(director):
    page = director.page
    director.start_session(6, "3-table Mitchell")
    director.button("Start round 1").click()
    director.sees("Start round 2")
    director.button("Start round 2").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    director.button("Pause").click()
    director.sees("Round 1, paused")


def test_a_result_from_elsewhere_waits_for_an_open_sheet_but_not_for_one_put_away(director, console):
    page = director.page
    director.start_session(6, "3-table Mitchell")
    page.goto("/evenings/1/boards/1")
    director.button("Enter").last.click()
    director.type("3nt")
    with page.expect_response("**/boards/1"):
        enter_line(console.club, By(), 1, Typed(1, "1", "4", "420"))
    page.keyboard.type(" n")
    expect(page.locator(":popover-open").get_by_label("Result or award")).to_have_value("3nt n")
    page.keyboard.press("Escape")
    director.sees("✓ Entered")
    expect(director.button("Enter").last).to_be_focused()
