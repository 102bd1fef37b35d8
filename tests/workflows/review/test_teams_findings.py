"""What goes wrong at teams: seats, boards turned between the tables, and the wrong opponents."""

from fractions import Fraction

import pytest

from station.bridge import Seat
from station.errors import ConflictError
from station.scoring import ComparisonState
from station.store.journal import By
from station.verify.findings import FindingKind
from station.workflows.play import entry, pairs, table_entry
from station.workflows.play.table_view import table_view
from station.workflows.review.inbox import inbox
from station.workflows.review.urgent_boards import urgent_boards
from station.workflows.state.secrecy import Sight
from tests.support.hall import dealt_box, turned
from tests.support.teams_hall import pair_of, start_teams, totals

SAME_WAY, TURNED = FindingKind.SAME_WAY, FindingKind.TURNED


def states(hall):
    return [board.state for board in hall.now.scores.matches.matches[0].boards]


def report(hall, table, round, *, switched=True):
    at = hall.now.movement("").seating(round, table)
    ids = tuple(hall.now.pair_ids[pair] for pair in at.pairs)[:: -1 if switched else 1]
    table_entry.report_seats(hall.club, By(), hall.id, "", table, round, ids)


def holds(hall, table, round=1):
    return table_view(hall.now, "", table).rounds[round - 1].holds


def strip(hall):
    return [each.text for each in urgent_boards(hall.now, inbox(hall.club, Sight(hall.now)))]


def test_a_table_that_sits_the_wrong_way_is_stopped_before_it_has_a_result(club):
    hall = start_teams(club, "head-to-head", 2, 2, 1)
    report(hall, 2, 1)
    [finding] = hall.open()
    assert "table 2: team 1 are sitting North-South" in finding.message
    assert strip(hall) == ["Team-mates are sitting the same way: see to table 2 in round 1."]
    assert all("Call the director before boards 1-2" in holds(hall, table)[0] for table in (1, 2))
    report(hall, 2, 1, switched=False)
    assert (hall.open(), holds(hall, 1), holds(hall, 2)) == ([], (), ())


def test_the_first_result_names_the_table_that_can_still_save_the_match(club):
    hall = start_teams(club)
    hall.do(pairs.seat_director, hall.now.pair_ids[pair_of(4, "NS")])
    hall.type(1, "3ew", "1ns", "420")
    [finding] = inbox(club, Sight(hall.now))
    assert (finding.kind, finding.next_play.table, finding.next_play.round) == (SAME_WAY, 3, 4)
    assert finding.message.endswith("See that table 1 sits as planned for board 2.")
    assert "before board 1:" in holds(hall, 3, 4)[0]
    assert not hall.open(FindingKind.WRONG_WAY)

    hall.type(2, "3ew", "1ns", "90")
    report(hall, 3, 4)
    assert (hall.open(), holds(hall, 3, 4)) == ([], ())
    hall.send(4, 3, 1, "170")
    hall.send(4, 3, 2, "90")
    [match] = [each for each in hall.now.scores.matches.matches if each.started]
    assert (match.points_home, match.points_away, hall.open()) == (0, 6, [])


def test_changing_seats_after_a_board_leaves_that_board_as_it_was_played(club):
    hall = start_teams(club, "head-to-head", 2, 3, 1)
    hall.send(1, 2, 1, "420")
    report(hall, 2, 1)
    report(hall, 2, 1, switched=False)
    hall.play()
    assert states(hall) == [ComparisonState.SAME_WAY, ComparisonState.COMPARED, ComparisonState.COMPARED]
    [finding] = hall.open()
    assert "nothing to compare on board 1" in finding.message
    hall.accept(finding, 1)
    assert set(states(hall)) == {ComparisonState.COMPARED}
    assert not hall.open()


def test_paper_from_a_table_that_sat_the_wrong_way_is_told_what_to_type(club):
    hall = start_teams(club, "round-robin", 4, 2)
    for board in (1, 2):
        hall.type(board, 1, 4, "110")
        with pytest.raises(ConflictError, match="type 1ew and 4ns"):
            hall.type(board, 1, 4, "170")
        hall.type(board, "1ew", "4ns", "170")
    hall.accept(hall.open()[0])
    assert (totals(hall.now)["1"], totals(hall.now)["4"], hall.open()) == (8, 8, [])


@pytest.mark.parametrize("turns", [1, 3])
def test_pairs_that_hold_each_others_cards_are_found_from_the_cards(club, turns):
    hall = start_teams(club, "head-to-head", 2, 4, 1, box=dealt_box(club))
    hall.type(1, 2, 1, hall.result(1, held=turned(1, turns)))
    [first] = inbox(club, Sight(hall.now))
    assert first.pressing
    assert "held each other's cards" in first.message
    hall.type(2, 2, 1, hall.result(2, held=turned(2, turns)))
    [finding] = inbox(club, Sight(hall.now))
    assert (finding.kind, finding.sure, finding.quarter_turns) == (SAME_WAY, True, turns)
    hall.accept(finding)
    for line in hall.now.lines.values():
        assert line.ns == pair_of(1, "EW")
        assert hall.now.boards[line.board].deal.holder_of(line.outcome.lead) is line.outcome.declarer.lho
    [left] = hall.open()
    assert "other table sit the other way" in left.remedy.summary


@pytest.mark.parametrize("ended", [False, True])
def test_a_board_that_was_turned_between_the_rooms_is_worth_average_plus_to_each(club, ended):
    hall = start_teams(club, "head-to-head", 2, 4, 1, box=dealt_box(club))
    hall.play(held=lambda board, at: turned(board) if (board, at.table) == (2, 2) else None)
    if ended:
        hall.end()
    [finding] = hall.open()
    assert (finding.kind, finding.board, finding.quarter_turns) == (TURNED, 2, 1)
    assert "In 1 v 2, each team gets average plus (Law 86B2)" in finding.remedies[1].summary
    hall.accept(finding, 1)
    board = hall.now.scores.matches.matches[0].boards[1]
    assert board.state is ComparisonState.FOULED
    assert min(board.home, board.away) >= 3
    assert not hall.open()


@pytest.mark.parametrize(
    ("here", "there", "queried"),
    [
        ("2HN+1", "2HE=", True),
        ("4SN= DK", "3NTW-1 DK", True),
        ("420", "-450", True),
        ("1NTN=", "1NTE-1", False),
        ("4SN=", "4HE=", False),
        ("420", "-500", False),
        ("4SN= DK", "4SS= DK", False),
    ],
)
def test_without_a_hand_record_the_two_tables_check_each_other(club, here, there, queried):
    hall = start_teams(club, "head-to-head", 2, 4, 1)
    hall.type(1, 1, 2, here)
    hall.type(1, 2, 1, there)
    assert [finding.kind for finding in inbox(club, Sight(hall.now))] == [TURNED] * queried


def test_a_result_that_is_given_to_the_other_side_is_not_queried_again(club):
    hall = start_teams(club, "head-to-head", 2, 4, 1)
    hall.type(1, 1, 2, "4SN=")
    second = hall.type(1, 2, 1, "4SE+1")
    hall.accept(hall.open(TURNED)[0], 1)
    assert (hall.now.lines[second].outcome.declarer, hall.now.lines[second].outcome.ns_score) == (
        Seat.NORTH,
        450,
    )
    assert not inbox(club, Sight(hall.now))


def test_the_awards_for_a_visit_to_the_wrong_table_stay_in_their_matches(club):
    hall = start_teams(club)
    for board in (1, 2):
        hall.type(board, 1, 4, "110")
    hall.accept(hall.open(FindingKind.WRONG_OPPONENTS)[0])
    awarded = [each for each in hall.now.scores.matches.matches if each.started]
    assert {each.match for each in awarded} <= set(hall.now.fixtures.matches)
    assert sorted(each.net_home + each.net_away for each in awarded) == [0, 0]
    assert totals(hall.now)["3"] > 10
    assert not hall.open()


def test_law_86_entries_are_made_on_the_traveller(club):
    hall = start_teams(club, "head-to-head", 2, 3, 1)
    for board in (1, 2, 3):
        hall.type(board, 1, 2, "-100")
    hall.type(1, 2, 1, "70% 420, 30% -50")
    hall.type(2, 2, 1, "60/40")
    line = hall.type(3, 2, 1, "np")
    assert "Law 86B1" in hall.open()[0].message
    hall.do(entry.correct_line, line, entry.Correction(result="ruled -600"))
    weighted, award, assigned = (board.home for board in hall.now.scores.matches.matches[0].boards)
    assert (weighted, award, assigned) == (Fraction(-83, 10), -3, 11)
