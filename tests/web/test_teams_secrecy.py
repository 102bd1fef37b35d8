"""Twin teams sessions that differ only in results which one table of a match has yet to play."""

import re
from contextlib import contextmanager

import pytest

from station.store.journal import By
from station.store.session_facts import Phase
from station.workflows.competitions import changes
from station.workflows.play import setup
from tests.support.lan_station import open_hall
from tests.support.routes import calls, look
from tests.support.teams_hall import start_teams
from tests.support.twins import ASKING, differing, reading


@contextmanager
def twins_at_teams(folder):
    """Team 1 against team 3 is finished. Each other match has a table that has a board to play."""
    with open_hall(folder / "one") as one, open_hall(folder / "two") as two:
        for hall, secret in ((one, "120"), (two, "-140")):
            played = start_teams(hall.club, "american-whist", 3, 2)
            played.name_everybody()
            changes.create(hall.club, By(), "The Shield", is_ladder=False, sessions=[played.id])
            for board, ns, ew, result in [
                (1, 1, 3, "420"),
                (2, 1, 3, "90"),
                (1, 3, 1, "170"),
                (2, 3, 1, "90"),
            ]:
                played.type(board, ns, ew, result)
            for board, ns, ew, result in [
                (3, 2, 1, secret),
                (4, 2, 1, secret),
                (3, 1, 2, "90"),
                (5, 3, 2, secret),
            ]:
                played.type(board, ns, ew, result)
        yield one, two


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    with twins_at_teams(tmp_path_factory.mktemp("twins")) as halls:
        yield halls


def test_no_page_total_or_reply_tells_a_result_of_an_unfinished_match(twins):
    assert differing(twins, "visitor", reading) == set()
    assert differing(twins, "director", lambda call: reading(call) and call.route not in ASKING) == set()
    assert "6 – 0" in twins[0].director.get("/evenings/1/results").text


def test_every_route_answers_at_teams_and_the_twins_differ_once_play_has_ended(twins):
    for hall in twins:
        setup.set_phase(hall.club, By(), 1, Phase.PROVISIONAL)
    assert {"/evenings/{evening_id}/results", "/competitions/{competition_id}"} <= differing(
        twins, "director", lambda call: re.search("results|competitions", call.route) and reading(call)
    )
    hall = twins[0]
    for call in calls(hall):
        if "evening" in call.route and not call.route.endswith("/discard"):
            assert look(hall, hall.director, call).status != 500, call
