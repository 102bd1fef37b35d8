"""The demonstration, and every page that can be reached from its front page, on a laptop and a phone."""

import re

import pytest
from playwright.sync_api import expect

from station.bridge import Side
from station.demo import sessions
from station.demo.stage import staged
from station.registry.trays import Origin
from station.workflows.review.rulings import open_findings
from tests.support.director import Director
from tests.support.server import LAPTOP, PHONE, serving, visiting

# These are files and not pages, or would look for devices on the computer that runs the tests.
NOT_PAGES = re.compile(r"/documents/|labels|hand-records|/checklist|/backup|/doctor|\.json")

UNLABELLED_FIELDS = """Array.from(document.querySelectorAll('input:not([type=hidden]), select, textarea'))
    .filter(field => !field.labels.length && !field.ariaLabel && !field.getAttribute('aria-labelledby'))
    .map(field => field.name)"""


@pytest.fixture(scope="module")
def demo():
    with staged(lambda step: None) as console, serving(console) as url:
        yield console, url


def test_the_demonstration_is_made_by_the_reader_and_the_machine(demo):
    club = demo[0].club
    blue, red = club.boxes()
    assert [tray.origin for tray in blue.trays.values() if tray.deal] == [Origin.SCAN] * 21
    assert [tray.origin for tray in red.trays.values()] == [Origin.MACHINE] * 24
    assert club.session(1).awaited == 0
    assert [finding for finding in open_findings(club, club.session(1)) if finding.sure] == []
    found = {
        (finding.kind, finding.board) for finding in open_findings(club, club.session(2)) if finding.sure
    }
    assert found == {("wrong_declarer", 1)}
    first = open_findings(club, club.session(2))[0]
    assert (first.board, first.undecided, first.next_play.table) == (sessions.TURNED_BOARD, True, 4)


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_every_page_fits_the_screen_and_labels_its_fields(browser, demo, viewport):
    with visiting(browser, demo[1], viewport) as page:
        waiting, kinds = ["/"], {"/"}
        while waiting:
            path = waiting.pop()
            assert page.goto(path).status == 200, path
            assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], path
            assert page.locator("h1").count() >= 1, path
            assert page.evaluate(UNLABELLED_FIELDS) == [], path
            for link in page.eval_on_selector_all(
                "a[href^='/']", "all => all.map(a => a.getAttribute('href'))"
            ):
                # One page of each kind is enough, for the session in play and for the finished one.
                kind = re.sub(r"(?<!/evenings/)\d+", "N", link.partition("?")[0])
                if kind not in kinds and not NOT_PAGES.search(link):
                    kinds.add(kind)
                    waiting.append(link)
        assert {"/evenings/1/boards/N", "/evenings/2/results/N", "/boxes/N/deal", "/settings"} <= kinds


def test_a_board_in_play_is_hidden_until_asked_for_and_asking_is_recorded(browser, demo):
    with visiting(browser, demo[1]) as page:
        director = Director(page)
        page.goto("/evenings/2/boards/3")
        director.sees("✓ Entered")
        expect(page.locator(".hand")).to_have_count(0)
        director.follow(director.button("Show the results"))
        director.does_not_see("✓ Entered")
        expect(page.locator(".hand")).to_have_count(0)
        director.button("Show the cards").click()
        with page.expect_navigation():
            director.agree("Show the cards")
        expect(page.locator(".hand")).to_have_count(4)
        page.goto(page.url.replace("/boards/3", "/boards/4"))
        expect(page.locator(".hand")).to_have_count(0)
        director.open("History")
        director.sees("The cards of board 3 were shown")


def test_a_finished_traveller_shows_par_and_says_which_rule_gave_each_figure(browser, demo):
    pytest.importorskip("endplay", reason="the solver is not installed")
    with visiting(browser, demo[1]) as page:
        page.goto("/evenings/1/boards/1")
        expect(page.locator(".makeable")).to_be_visible(timeout=120_000)
        Director(page).button("Open").first.click()
        explained = demo[0].club.session(1).scores.lines[0].explain(Side.NS)
        expect(page.locator(":popover-open")).to_contain_text(explained)


def test_the_turned_board_is_caught_and_restored_with_one_table_affected(browser, demo):
    """It changes the demonstration, so it comes last."""
    console, url = demo
    with visiting(browser, url) as page:
        director = Director(page)
        page.goto("/")
        expect(page.locator("#urgent")).to_contain_text("Board 10: look at it before table 4 plays it.")
        director.follow(director.link("See the finding"))
        director.follow(director.link("Scan the board"))
        director.follow(page.get_by_role("button", name="Webcam"))
        expect(page.locator("#news")).to_contain_text("turned", timeout=60_000)
        page.get_by_role("button", name="Check board 10 again").click()
        expect(page.locator("#news")).to_contain_text("Board 10 of Red: The board matches", timeout=60_000)
        director.follow(director.button("Finish"))
        director.follow(director.link("Back to the findings"))
        expect(page.locator("#urgent")).to_have_text("")
        director.sees("and has since been restored")
        director.button("Accept", director.finding("hands turned")).click()
        director.is_told("The ruling is made.")
    traveller = console.club.session(2).travellers[sessions.TURNED_BOARD]
    assert [line.round for line in traveller if line.group] == [sessions.TURNED_FROM_ROUND]
