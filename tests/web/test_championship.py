"""A two-week championship with handicaps and strata, and a ladder, from Start to the notice board."""

import pypdfium2
import pytest
from playwright.sync_api import expect

from station.formats.session_files import read_sessions
from station.scoring import ScoringOptions
from station.store.journal import By
from station.workflows.competitions import changes
from station.workflows.people.membership import add_members
from station.workflows.play import pair_names
from station.workflows.play.imports import ResultsFile, import_session
from tests.support.director import Director
from tests.support.hall import Hall
from tests.support.lan_station import open_hall
from tests.support.routes import Markup
from tests.support.server import visiting
from tests.support.small_sessions import howell, players
from tests.support.teams_hall import start_teams
from tests.support.uploads import accept, choose_file

PAIRS = [[f"Player {letter}{letter.lower()}", f"Partner {letter}{letter.lower()}"] for letter in "ABCDEF"]
SUBSTITUTE = "<b>Sam</b> Stand"
GRADES = "Name,Handicap,Masterpoints\n" + "".join(
    f"{name},{3 * count - 6},{1200 - 200 * count}\n" for count, names in enumerate(PAIRS) for name in names
)


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as opened:
        add_members(opened.club, By(), [one for names in PAIRS for one in players(" & ".join(names))])
        yield opened


def play(hall, session, names):
    pair_names.name_pairs(hall.club, By(), session, dict(enumerate(names, 1)))
    Hall(hall.club, session=session).play()


def text_of(pdf):
    return " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))


def start_week(director, handicaps=None):
    page = director.page
    page.get_by_label("About how many boards").fill("10")
    page.get_by_label("Pairs", exact=True).fill("6")
    page.get_by_role("radio", name="Howell").first.check()
    if handicaps:
        page.get_by_label("Handicaps").select_option(label=handicaps)
    page.get_by_label("The Cup").check()
    director.follow(director.button("Start"))


def test_a_championship_from_start_to_publish(hall, browser):
    accept(
        hall.director, choose_file(hall.director, "/members/grades/file", GRADES.encode())
    ).raise_for_status()
    with visiting(browser, hall.url, expected=[422]) as page:
        director = Director(page)
        page.request.post("/sign-in", form={"code": hall.console.access.code})
        page.goto("/")
        director.open("Competitions")
        page.get_by_label("Name").fill("The Cup")
        director.follow(director.button("Make it"))

        page.goto("/start")
        start_week(director, "As typed for each member")
        director.open("Set-up")
        director.follow(director.link("Choose these"))
        page.get_by_label("Stratum B under").fill("500")
        page.get_by_label("Stratum C under").fill("900")
        director.button("Save the strata").click()
        director.sees("lower than the one before")
        page.get_by_label("Stratum C under").fill("")
        director.button("Save the strata").click()
        director.is_told("Saved")
        play(hall, 1, PAIRS)
        director.end_play()
        director.open("Results")
        director.sees("With handicaps")
        director.sees("Stratum B is under 500")
        assert "Places by stratum" in text_of(hall.director.get("/evenings/1/documents/ranking").content)
        assert "With handicaps" in hall.director.get("/evenings/1/documents/results").text

        page.goto("/start?regular=1")
        start_week(director)
        play(hall, 2, [*PAIRS[:0:-1], [PAIRS[0][0], SUBSTITUTE]])
        assert "is in play, and will count" in hall.director.get("/competitions/1").text
        director.end_play()
        director.follow(director.link("The Cup"))
        director.follow(page.get_by_role("link", name="1 entry is in doubt"))
        director.button("Count as Player Aa & Partner Aa").click()
        director.is_told("They count as one entry")
        director.open("Ranking")
        director.sees(f"{SUBSTITUTE} also played for Player Aa & Partner Aa")
        expect(page.locator("table").first.locator("tbody tr")).to_have_count(6)
        usebio = director.save("Save as USEBIO")
        assert len(read_sessions(usebio, "cup.xml").sessions) == 2
        assert "b" not in Markup(director.save("Save as a web page").decode()).names
        assert "Overall ranking" in text_of(hall.director.get("/competitions/1/documents/ranking").content)

        director.open("Entries")
        page.get_by_label("Carry-over of Player Bb").fill("2,5")
        page.keyboard.press("Tab")
        director.is_told("Saved")
        director.open("Ranking")
        director.sees("+2.5")
        director.sees("is stale")

    preview = choose_file(hall.director, "/competitions/file", usebio, "cup.xml")
    assert accept(hall.director, preview, sure="yes").json()["go"] == "/competitions/2"


def test_a_ladder_and_the_slips_in_setting_it_up(hall):
    def post(path, **fields):
        return hall.director.post(f"/competitions{path}", data=fields)

    for _ in range(2):
        play(hall, session := hall.start(), PAIRS)
        Hall(hall.club, session=session).end()
    assert post("", name=" ").json()["error"] == "The name is missing."
    post("", name="Ladder", is_ladder="yes").raise_for_status()
    assert "Nothing counts yet" in hall.director.get("/competitions/1/documents/ranking").json()["error"]
    assert post("/1/sessions").json()["error"] == "Tick the sessions to add."
    post("/1/sessions", **{"session-1": "on", "session-2": "on"}).raise_for_status()
    for fields, cause in (
        ({"best": "2", "minimum": "3"}, "Only the best 2"),
        ({"best": "two"}, "The number of results that count"),
        ({"by_places": "yes"}, "Type the points"),
        ({"by_places": "yes", "points": "1, 2, 3"}, "never rise"),
    ):
        assert cause in post("/1/ladder-rules", **fields).json()["error"]
    post("/1/ladder-rules", by_places="yes", points="10, 6, 2", best="1").raise_for_status()
    assert "Places earn 10, 6, 2 points" in hall.director.get("/competitions/1").text
    rung = hall.director.get("/competitions/1/rung", params={"who": "1"}).text
    assert (rung.count("/results"), rung.count(">Counts<")) == (2, 1)
    assert hall.director.get("/competitions/1/documents/places").text.count("Ladder,") == 12
    assert hall.director.get("/competitions/1/setup").text.count("Take out") == 2
    assert hall.visitor.get("/competitions/1").status_code == 401


def press(hall, page, ending, **fields):
    """Send the last of a page's forms whose address has this ending."""
    form = [each for each in Markup(hall.director.get(page).text).forms if each.route.endswith(ending)][-1]
    hall.director.post(form.route, data=form.form | fields).raise_for_status()
    return hall.director.get(page).text


def test_lots_and_one_pairs_handicap_are_given_on_the_pages(hall):
    level = ResultsFile("level", howell([1, 1, 1, 1]), ScoringOptions(), {})
    sessions = [import_session(hall.club, By(), level)[0].subject for _ in range(2)]
    changes.create(hall.club, By(), "The Cup", is_ladder=False, sessions=sessions)
    conditions = "/evenings/1/setup/conditions"
    press(hall, conditions, "/ties", down_to="1")
    assert "drawing lots, which pair 4 (Gus Gale &amp; Hal Holt) won" in press(
        hall, "/evenings/1/results", "/lot"
    )
    press(hall, "/competitions/1/setup", "/rules", down_to="1")
    assert "drawing lots, which Gus Gale &amp; Hal Holt won" in press(hall, "/competitions/1", "/lot")
    assert "Draw lots for place 1" in press(hall, "/competitions/1", "/lot")
    press(hall, conditions, "/handicaps", source="typed")
    press(hall, conditions, "/pair", handicap="+2,5")
    best = hall.director.get("/api/v1/evenings/1/ranking").json()["ranking"][0]
    assert [best[key] for key in ("pair", "split_by", "with_handicap", "handicap_place")] == [
        "4",
        "lot",
        52.5,
        1,
    ]


def test_the_pages_of_a_teams_competition_and_its_usebio_opened_again(hall):
    for boards in (1, 2):
        night = start_teams(hall.club, "american-whist", 3, boards)
        night.play()
        night.end()
    changes.create(hall.club, By(), "The Shield", is_ladder=False, sessions=[1, 2])
    assert hall.director.get("/competitions/1/entries").text.count("by number alone") == 3
    assert "VPs" in text_of(hall.director.get("/competitions/1/documents/ranking").content)
    saved = hall.director.get("/competitions/1/documents/usebio").raise_for_status().content
    preview = choose_file(hall.director, "/competitions/file", saved, "shield.xml")
    accept(hall.director, preview, sure="yes").raise_for_status()
    first, again = (hall.director.get(f"/competitions/{n}/documents/places").text for n in (1, 2))
    assert again == first
