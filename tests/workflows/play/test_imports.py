"""Another program's results: as a new session, and read again and again during play."""

from dataclasses import replace

import pytest

from station.bridge import Markings, Pair, Player, Seat, Side, Vulnerability
from station.errors import InputError
from station.formats.results_files import RESULT_FORMATS, read_results, write_results
from station.movement import Plan, build
from station.scoring import score
from station.store.journal import By
from station.workflows.play import entry, imports, pair_names, setup
from station.workflows.play.imports import ResultsFile
from station.workflows.review import history
from tests.support.hall import MITCHELL, Hall, standings
from tests.support.reference import shared, shared_files


def imported(club, file):
    return Hall(club, session=imports.import_session(club, By(), file)[0].subject)


def check_import(club, path):
    data = path.read_bytes()
    file = ResultsFile.read(data, path.name)
    hall, expected = imported(club, file), standings(score(read_results(data, path.name)))
    assert standings(hall.now.scores) == expected
    assert sorted(filter(None, map(hall.now.results.names, hall.now.players))) == sorted(
        filter(None, map(file.results.names, file.results.players))
    )
    assert hall.do(imports.merge_results, file) == []
    exported = write_results(hall.now.results, hall.now.scores, "usebio")
    assert standings(imported(club, ResultsFile.read(exported, "again.xml")).now.scores) == expected
    return hall


@pytest.mark.parametrize("path", shared_files("events/files/*"))
def test_a_published_event_ranks_as_its_file_does_and_again_after_export(club, path):
    assert not check_import(club, path).now.in_play


def test_a_real_bridgemate_file_brings_its_movement(club):
    hall = check_import(club, shared("bridgemate/12tables1section.bws"))
    assert hall.now.movement("").tables == 12


def test_a_real_bridgemate_file_read_as_it_grows_ends_the_same(club):
    path = shared("bridgemate/12tables1section.bws")
    whole, hall = ResultsFile.read(path.read_bytes(), path.name), Hall(club, None)
    for round in (0, 1, 2, 99):
        lines = tuple(line for line in whole.results.lines if line.round <= round)
        hall.do(imports.merge_results, replace(whole, results=replace(whole.results, lines=lines)))
        assert len(hall.now.lines) == len(lines)
    assert standings(hall.now.scores) == standings(score(whole.results))


@pytest.mark.parametrize("ew_from_one", [False, True])
def test_a_real_bridgemate_file_is_read_into_a_session_that_has_its_own_movement(club, ew_from_one):
    path = shared("bridgemate/12tables1section.bws")
    file = ResultsFile.read(path.read_bytes(), path.name)
    own = build(Plan("relay", 12, 2, ew_from_one=ew_from_one))
    hall = Hall(club, own)
    hall.do(imports.merge_results, file)
    assert (hall.now.movements, tuple(hall.now.players)) == ({"": own}, own.pairs)
    assert len(hall.now.lines) == len(file.results.lines)
    percentages = [sorted(s.percentage for s in it.ranking) for it in (hall.now.scores, score(file.results))]
    assert percentages[0] == percentages[1]
    assert hall.do(imports.merge_results, file) == []


def sheet(*rows, name="night.csv"):
    """Each row is section, round, table, board, N-S, E-W, contract, declarer and tricks."""
    headings = "Section,Round,Table,Board,NS,EW,Contract,Declarer,Tricks"
    return ResultsFile.read("\n".join((headings, *rows)).encode(), name)


FIRST, SECOND, THIRD = "B,1,1,1,1,6,4S,N,10", "B,1,2,3,2,7,2H,N,8", "B,1,1,2,1,6,1NT,N,7"
CHANGED = "B,1,1,1,1,6,4S,N,11"


def read(hall, *rows, **more):
    return imports.summary(hall.do(imports.merge_results, sheet(*rows, **more)))


def scores(hall):
    return sorted((line.board, line.outcome.ns_score) for line in hall.now.lines.values())


@pytest.fixture(params=[MITCHELL, None], ids=["own movement", "no movement"])
def hall(request, club):
    hall = Hall(club, request.param)
    assert read(hall, FIRST, SECOND) == "Results: 2 new."
    return hall


def test_new_changed_and_erased_rows_are_followed(hall):
    assert read(hall, SECOND, FIRST) == "The file has no new results."
    assert read(hall, CHANGED, THIRD) == "Results: 1 new, 1 changed, 1 erased."
    assert scores(hall) == [(1, 450), (2, 90)]
    assert read(hall, CHANGED, SECOND, THIRD) == "Results: 1 new."
    assert (hall.now.sections, hall.open()) == ([""], [])


def test_a_correction_stands_and_a_later_change_in_the_file_goes_to_the_inbox(hall):
    hall.do(entry.correct_line, 1, entry.Correction(1, "1", "6", "4S N -1"))
    for rows in ([FIRST], [], [FIRST], [], [CHANGED], [CHANGED]):
        read(hall, SECOND, *rows)
        assert scores(hall) == [(1, -50), (3, 110)]
    [notice] = hall.open()
    hall.accept(notice)
    assert scores(hall) == [(1, 450), (3, 110)]


def test_a_file_s_version_that_was_dismissed_is_put_again_if_the_file_returns_to_it(hall):
    hall.do(entry.correct_line, 1, entry.Correction(result="4S N -1"))
    read(hall, SECOND, CHANGED)
    hall.dismiss(hall.open()[0])
    for row in (FIRST, CHANGED):
        read(hall, SECOND, row)
    assert [finding.remedy.lines[0].outcome.ns_score for finding in hall.open()] == [420, 450]


def test_a_cancellation_stands_however_the_row_changes(hall):
    hall.do(entry.cancel_line, 1)
    for rows in ([FIRST], [CHANGED], [], [FIRST]):
        read(hall, SECOND, *rows)
        assert scores(hall) == [(3, 110)]


def test_a_line_that_the_director_moved_is_not_repeated_when_the_table_moves_it_too(hall):
    hall.do(entry.correct_line, 1, entry.Correction(2, "1", "6", ""))
    read(hall, SECOND, "B,1,1,2,1,6,4S,N,10")
    assert (scores(hall), hall.open()) == ([(2, 620), (3, 110)], [])


def test_a_line_that_the_director_typed_is_neither_repeated_changed_nor_erased(hall):
    hall.type(2, 1, 6, "1NT N =")
    for rows in ([THIRD], [], [THIRD.replace("N,7", "N,8")]):
        read(hall, FIRST, SECOND, *rows)
        assert scores(hall) == [(1, 420), (2, 90), (3, 110)]
    assert [notice.kind for notice in hall.open()] == ["disputed"]


def test_a_row_that_only_changes_its_round_keeps_its_line(hall):
    read(hall, SECOND, "B,2,1,1,1,6,4S,N,11")
    assert (scores(hall), list(hall.now.lines)) == ([(1, 450), (3, 110)], [1, 2])


def test_a_scoring_group_outlasts_a_change_in_the_file(hall):
    hall.do(entry.correct_line, 1, entry.Correction(1, "1", "6", ""), 1)
    read(hall, CHANGED, SECOND)
    assert (hall.now.line(1).group, hall.now.line(1).outcome.ns_score) == (1, 450)


def test_an_undone_reading_can_be_made_again(hall):
    first = history.history(hall.now)[0].action
    read(hall, CHANGED, SECOND)
    hall.do(history.undo, first)
    assert scores(hall) == []
    read(hall, CHANGED, SECOND)
    assert scores(hall) == [(1, 450), (3, 110)]


def test_a_tray_s_own_vulnerability_governs_rows_old_and_new(hall):
    for board in (1, 8):
        hall.do(setup.mark_board, board, Markings(Seat.NORTH, Vulnerability.ALL))
    read(hall, FIRST, SECOND, "B,1,4,8,4,9,4S,N,10")
    assert (scores(hall), hall.open()) == ([(1, 620), (3, 110), (8, 620)], [])


def test_another_section_s_file_of_the_same_name_erases_nothing(hall):
    read(hall, FIRST.replace("B", "C"))
    read(hall, CHANGED, SECOND)
    assert sorted((line.section, line.outcome.ns_score) for line in hall.now.lines.values()) == [
        ("A", 110),
        ("A", 450),
        ("C", 420),
    ]


def test_a_section_whose_first_results_come_late_is_kept_apart(hall):
    read(hall, FIRST, SECOND, CHANGED.replace("B", "A"))
    assert (scores(hall), len(hall.now.players) > 4, hall.open()) == (
        [(1, 420), (1, 450), (3, 110)],
        True,
        [],
    )


def rows_of(movement, rounds):
    played = (at for at in movement.seatings if at.round <= rounds)
    return [f",,,{at.boards[0]},{at.ns.number},{at.ew.number},1NT,N,{6 + at.table}" for at in played]


def test_a_file_that_counts_east_west_from_one_fits_a_movement_that_does_not(club):
    hall = Hall(club, MITCHELL)
    for rounds in (1, 2, 5):
        read(hall, *rows_of(build(Plan("mitchell", 5, 2, ew_from_one=True)), rounds))
    assert (len(hall.now.lines), hall.now.awaited, hall.open()) == (25, 25, [])


def test_a_howell_that_looks_like_two_winners_after_one_round_keeps_its_corrections(club):
    hall, howell = Hall(club, None), build(Plan("howell", 4, 2))
    read(hall, *rows_of(howell, 1))
    line = hall.now.line(1)
    hall.do(entry.correct_line, 1, entry.Correction(line.board, line.ns.number, line.ew.number, "420"))
    read(hall, *rows_of(howell, 7))
    assert (len(hall.now.lines), hall.now.line(1).outcome.ns_score) == (28, 420)
    assert [(standing.field, standing.boards) for standing in hall.now.scores.ranking] == [(None, 7)] * 8


def with_movement(file, movement):
    return replace(file, movements={"": movement})


def test_a_file_is_still_followed_after_the_director_renumbers_the_pairs(club):
    hall = Hall(club, None)
    hall.do(imports.merge_results, with_movement(sheet(*rows_of(MITCHELL, 1)), MITCHELL))
    hall.do(setup.choose_movement, "", build(Plan("mitchell", 5, 2, ew_from_one=True)))
    merged = hall.do(imports.merge_results, with_movement(sheet(*rows_of(MITCHELL, 2)), MITCHELL))
    assert (imports.summary(merged), hall.open()) == ("Results: 5 new.", [])


def test_a_change_to_the_file_s_movement_is_followed_and_the_director_s_is_not_undone(club):
    hall, file = Hall(club, None), sheet(*rows_of(MITCHELL, 1)[:4])
    hall.do(imports.merge_results, with_movement(file, MITCHELL.without(MITCHELL.pair_named("5"))))
    hall.do(imports.merge_results, with_movement(file, MITCHELL))
    assert hall.now.movement("") == MITCHELL
    hall.do(setup.choose_movement, "", MITCHELL.shortened(4))
    assert hall.do(imports.merge_results, with_movement(file, MITCHELL)) == []


def test_a_file_adds_a_partner_s_name_but_does_not_replace_the_director_s(club):
    hall, file = Hall(club, MITCHELL), sheet(*rows_of(MITCHELL, 1))
    one, two = Pair("1", Side.NS), Pair("2", Side.NS)
    players = (Player("Player 1"), Player("Player 2"))
    hall.do(pair_names.name_pairs, {hall.pair_id(2): ["Player 3"]})
    for named in (players[:1], players):
        hall.do(
            imports.merge_results,
            replace(file, results=replace(file.results, players={one: named, two: named})),
        )
    assert (hall.now.players[one], hall.now.players[two]) == (players, (Player("Player 3"),))


@pytest.mark.parametrize("format", RESULT_FORMATS)
def test_a_session_with_a_fine_and_two_sections_survives_export(club, format):
    hall = Hall(club, MITCHELL)
    hall.do(setup.choose_movement, "B", MITCHELL)
    for section in "AB":
        hall.play(only=[1, 2], section=section)
    hall.do(entry.fine, 3, 10, "Slow play")
    exported = write_results(hall.now.results, hall.now.scores, format)
    assert imported(club, ResultsFile.read(exported, "export")).now.scores.ranking == hall.now.scores.ranking


def test_an_import_is_all_or_nothing(club):
    file = sheet(*rows_of(MITCHELL, 1), "B,1,1,1,1,6,4S,N,10")
    too_long = replace(MITCHELL, seatings=(*MITCHELL.seatings, MITCHELL.seatings[0]))
    with pytest.raises(InputError, match="cannot be played"):
        imported(club, replace(file, movements={"": MITCHELL, "B": too_long}))
    assert club.journal.head() == 0
    with pytest.raises(InputError, match="board 200"):
        sheet(FIRST, "B,1,1,200,1,6,4S,N,10")


def test_a_row_that_is_erased_and_comes_back_keeps_its_scoring_group(hall):
    hall.do(entry.correct_line, 1, entry.Correction(1, "1", "6", ""), 1)
    for _ in range(2):
        read(hall, SECOND)
        read(hall, FIRST, SECOND)
        assert sorted((line.board, line.group) for line in hall.now.lines.values()) == [(1, 1), (3, 0)]


def test_a_file_of_too_many_sections_is_refused_before_it_holds_up_a_writer():
    with pytest.raises(InputError, match="1,600 sections, and a session has at most 52"):
        sheet(*(f"S{number},1,1,1,1,6,4S,N,10" for number in range(1600)))


def test_so_is_a_file_of_too_many_pairs():
    with pytest.raises(InputError, match="2,002 pairs, and a session has at most 2,000"):
        sheet(*(f",,,1,{2 * number + 1},{2 * number + 2},4S,N,10" for number in range(1001)))
