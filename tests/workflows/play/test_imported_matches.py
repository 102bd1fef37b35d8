"""A teams or Swiss file, brought into the console."""

import pytest

from station.errors import InputError
from station.formats.results_files import write_results
from station.store.journal import By
from station.workflows.play import imports
from station.workflows.play.imports import ResultsFile
from tests.support.hall import Hall
from tests.support.match_files import bws, game, meetings, pbn, scored, tags, totals, usebio, usebio_match
from tests.support.reference import shared
from tests.support.teams_hall import start_teams

HEAD_TO_HEAD = [(1, 1, 1, 1, 2, 1, "4 S"), (1, 2, 1, 2, 1, 1, "3 S")]
NAMED = '<PARTICIPANTS><TEAM TEAM_ID="1" TEAM_NAME="Aces"/><TEAM TEAM_ID="2"/></PARTICIPANTS>'
SWISS_PAIRS = tags(MATCH=tags(ROUND_NUMBER=1, NS_PAIR_NUMBER=1, EW_PAIR_NUMBER=2, NS_SCORE=13, EW_SCORE=7))
FILES = {
    "teams": usebio(NAMED, usebio_match(1, 2, (420, -50), (90, None))),
    "Swiss pairs' totals": usebio(SWISS_PAIRS, kind="SWISS_PAIRS"),
    "segments": pbn(
        game(1, "Open", 420), game(1, "Closed", -50), game(1, "Open", 90), game(1, "Closed", 140)
    ),
    "Bridgemates": bws(HEAD_TO_HEAD, 4),
    "Bridgemates in two rooms": bws([HEAD_TO_HEAD[0], (2, 1, 1, 2, 1, 1, "3 S")], 4),
}


def check_import(club, data):
    file, (results, matches) = ResultsFile.read(data, "teams"), scored(data)
    hall = Hall(club, session=imports.import_session(club, By(), file)[0].subject)
    ours = hall.now.scores.matches
    assert (hall.now.kind, meetings(ours), totals(ours)) == (results.kind, meetings(matches), totals(matches))
    assert (len(hall.now.lines), ours.problems) == (len(results.lines), matches.problems)
    assert [team.name for team in hall.now.results.teams] == [team.name for team in results.teams]
    assert hall.do(imports.merge_results, file) == []
    assert totals(scored(write_results(hall.now.results, hall.now.scores, "usebio"))[1]) == totals(matches)


@pytest.mark.parametrize("name", FILES)
def test_a_session_ranks_as_its_file_does_and_again_after_export(club, name):
    check_import(club, FILES[name])


@pytest.mark.parametrize(
    "name", ["teamsscorer_multiple_teams.xml", "ruter_swiss_teams.pbn", "nec_cup_2001_final.pbn"]
)
def test_a_real_event(club, name):
    check_import(club, shared(f"competitions/files/{name}").read_bytes())


def test_another_programs_pairs_take_the_seats_of_their_teams_in_a_movement(club):
    hall = start_teams(club, "american-whist", 3, 2)
    planned = hall.now.fixtures.matches[0]
    match = usebio_match(
        planned.home.label, planned.away.label, (420, -50), (90, 90), first=planned.boards[0]
    )
    hall.do(imports.merge_results, ResultsFile.read(usebio(match), "teams.xml"))
    matches = hall.now.scores.matches
    assert (len(hall.now.players), len(matches.matches), matches.problems) == (6, 3, ())
    assert (matches.matches[0].points_home, matches.matches[0].complete) == (10, True)


def test_teams_are_not_merged_into_a_session_of_pairs(club):
    with pytest.raises(InputError, match="is of teams, and Friday pairs is of pairs"):
        Hall(club).do(imports.merge_results, ResultsFile.read(FILES["teams"], "teams.xml"))
