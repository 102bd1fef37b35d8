"""Teams and Swiss from the Bridgemates' stand-in to what is published, and what goes amiss on the way."""

import html
import re

import pypdfium2
import pytest

from drivers.bridgemate.simulator import ConnectorStandIn
from station.formats.results_files import read_with_options
from station.scoring import points_text, score
from station.store.journal import By
from station.workflows.competitions import changes
from station.workflows.play.swiss import draws
from tests.support.bridgemates import Bridgemates
from tests.support.lan_station import open_hall
from tests.support.match_files import usebio, usebio_match
from tests.support.routes import calls, look, one_a_route
from tests.support.swiss_hall import SwissHall
from tests.support.teams_hall import start_teams, totals
from tests.support.uploads import accept, choose_file

EVENTS = {
    "teams": lambda club: start_teams(club, "american-whist", 3, 2),
    "Swiss teams": lambda club: SwissHall(club, 5, rounds=2, teams=True),
    "Swiss pairs": lambda club: SwissHall(club, 7, rounds=2),
}


@pytest.fixture
def station(tmp_path):
    with open_hall(tmp_path, lan=False) as opened:
        yield opened


def words(station, path):
    page = station.director.get(path).raise_for_status().text
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


@pytest.mark.parametrize("event", EVENTS)
def test_what_the_bridgemates_send_is_published_and_counts_in_a_competition(station, event):
    hall = EVENTS[event](station.club)
    hall.name_everybody()
    changes.create(station.club, By(), "The Shield", is_ladder=False, sessions=[hall.id])
    with ConnectorStandIn() as stand_in:
        mates = Bridgemates(hall, stand_in).start()
        mates.play()
        if hall.now.is_swiss:
            hall.do(draws.release, 2)
            mates.look()
            mates.play()
        hall.end()
    assert len(hall.now.lines) == len(stand_in.software.results) >= 12
    assert "Every result is in" in words(station, "/evenings/1/publish")
    saved = station.director.get("/evenings/1/documents/usebio").raise_for_status().content
    back = score(*read_with_options(saved, "night.xml")).matches
    assert {row.contestant.label: row.total for row in back.ranking} == totals(hall.now)
    assert (back.problems, len(set(totals(hall.now).values())) > 2) == ((), True)
    printed = pypdfium2.PdfDocument(station.director.get("/evenings/1/documents/ranking").content)
    best = points_text(max(totals(hall.now).values()))
    assert best in printed[0].get_textpage().get_text_range()
    assert best in words(station, "/competitions/1")

    for call in one_a_route(calls(station)):
        if re.search("competitions|bridgemates|conditions", call.route):
            assert look(station, station.director, call).status != 500, call


def test_a_match_that_lacks_a_table_is_named_and_counts_once_it_is_typed(station):
    hall = start_teams(station.club, "round-robin", 4, 2)
    hall.play(1, 3)
    hall.play(2, but=[1])
    hall.end()
    kept = len(hall.now.lines)
    for page in ("results", "publish"):
        assert re.search(
            r"Round 2, team \d against team \d: the table where team 1 sits N-S has no result on boards 3-4",
            words(station, f"/evenings/1/{page}"),
        )
    hall.play(2)
    assert (kept, len(hall.now.lines), hall.now.scores.matches.problems) == (22, 24, ())


def test_the_draw_names_the_teams_whose_match_lacks_a_table(station):
    SwissHall(station.club, 6, teams=True).play(1, but=[4])
    assert "Round 1 lacks boards 1-2 from table 4, for teams 3 and 4." in words(station, "/evenings/1/draw")


@pytest.mark.parametrize("event", ["teams", "Swiss teams"])
def test_a_team_that_is_typed_into_a_second_match_is_named_with_the_round(station, event):
    hall = (
        SwissHall(station.club, 4, teams=True)
        if event != "teams"
        else start_teams(station.club, "round-robin", 4, 2)
    )
    at = hall.now.movement("").seating(1, 1)
    stranger = min({*"234"} - {at.ew.number})
    hall.play(1, but=[1])
    for board in at.boards:
        hall.type(board, 1, stranger, "90")
    assert f"Round 1, table 1: team {stranger} E-W had already played" in words(
        station, "/evenings/1/findings"
    )
    hall.end()
    for page in ("results", "publish"):
        assert "Round 1, team 1 is in two matches at once" in words(station, f"/evenings/1/{page}")
    assert len(hall.now.lines) == 8


def test_a_file_with_a_team_in_two_matches_at_once_says_so_and_is_kept_whole(station):
    data = usebio(usebio_match(1, 2, (420, 170), round=3), usebio_match(1, 3, (90, 90), round=3, first=2))
    said = "Round 3, team 1 is in two matches at once, against team 2 and team 3"
    preview = choose_file(station.director, "/import", data, "teams.xml")
    assert said in words(station, preview)
    accept(station.director, preview).raise_for_status()
    assert said in words(station, "/evenings/1/publish")
    assert len(station.session.lines) == 4


def test_a_number_is_called_a_teams_on_the_phones_the_cards_and_the_findings(station):
    hall = start_teams(station.club, "round-robin", 5, 2)
    at = next(at for at in hall.now.movement("").in_round(1) if at.is_played)
    hall.send(1, at.table, 1, "4SN=")
    hall.send(1, at.table, 1, "4SN+1")
    hall.type(2, at.ns.number, at.ew.number, "np")
    hall.type(3, at.ns.number, at.ew.number, "90")
    cards = pypdfium2.PdfDocument(station.director.get("/evenings/1/documents/table-cards").content)
    told = [
        station.visitor.get(station.link(at.table)).text,
        words(station, f"{station.link(at.table)}/names"),
        words(station, "/evenings/1"),
        words(station, "/evenings/1/findings"),
        " ".join(page.get_textpage().get_text_range() for page in cards),
    ]
    for text in told:
        assert re.search(r"[Tt]eams? \d", text), text
        assert not re.search(r"[Pp]airs? \d", text)
