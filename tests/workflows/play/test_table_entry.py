"""What a table sends counts for the pairs that its phone showed, or stands in an open finding."""

import pytest

from station.bridge import SEATS
from station.errors import ConflictError, InputError, NotFoundError
from station.movement import Plan, build
from station.store.journal import By
from station.workflows.play import entry, room_changes, setup, table_entry
from station.workflows.play.table_view import table_view
from station.workflows.review import history
from station.workflows.review.inbox import inbox
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight
from tests.support.hall import MITCHELL, Hall, dealt_box


@pytest.fixture
def hall(club):
    return Hall(club, MITCHELL)


def scores(hall):
    return {line.board: line.outcome.ns_score for line in hall.now.lines.values()}


def offered(finding):
    return [[line.outcome.ns_score for line in remedy.lines] for remedy in finding.remedies]


def shown(hall, table, round):
    view = table_view(hall.now, "", table).rounds[round - 1]
    return view.ns.id, view.ew.id


def north_south(hall):
    return [line.ns.number for line in hall.now.lines.values()]


def test_a_repeated_key_repeats_nothing_even_after_a_correction_and_a_restart(tmp_path):
    tap = By("table 1", key="one tap")
    with Club.open(tmp_path) as club:
        hall = Hall(club, MITCHELL)
        first = hall.send(1, 1, 1, "110", tap)
        hall.do(entry.correct_line, 1, entry.Correction(result="140"))
    with Club.open(tmp_path) as club:
        hall = Hall(club, session=hall.id)
        assert hall.send(1, 1, 1, "110", tap) == first
        assert (scores(hall), hall.open()) == ({1: 140}, [])


def test_a_table_is_answered_alike_whether_or_not_its_lead_fits(club):
    hall = Hall(club, MITCHELL, [dealt_box(club)])
    cards = [hand[0] for hand in map(hall.now.boards[1].deal.hand, SEATS)]
    replies = [
        hall.send(at.round, at.table, 1, f"1NT N = {card}")
        for at, card in zip(MITCHELL.of_board(1), cards, strict=False)
    ]
    assert [[record.fact.kind for record in reply] for reply in replies] == [["line.entered"]] * 4


def test_a_table_can_send_only_results_and_only_for_what_it_was_shown(hall):
    with pytest.raises(NotFoundError, match="does not play board 3"):
        hall.send(1, 1, 3, "110")
    with pytest.raises(NotFoundError):
        hall.send(1, 1, 1, "110", pairs=shown(hall, 2, 1))
    with pytest.raises(NotFoundError):
        hall.do(table_entry.report_seats, "", 1, 1, (1, 99))
    with pytest.raises(InputError, match="Only the director"):
        hall.send(1, 1, 1, "60/60")


@pytest.mark.parametrize("undone", [False, True])
def test_a_queued_result_counts_for_the_pairs_that_the_phone_showed(hall, undone):
    hall.name_everybody()
    other = build(Plan("howell", 5, 2))
    action = hall.do(setup.choose_movement, "", other, 2)[0].action if undone else None
    pairs, board = shown(hall, 1, 2), hall.now.movement("").seating(2, 1).boards[0]
    hall.do(history.undo, action) if undone else hall.do(setup.choose_movement, "", other, 2)
    assert shown(hall, 1, 2) != pairs
    hall.send(2, 1, board, "110", pairs=pairs)
    assert (hall.now.entered[1].ns, hall.now.entered[1].ew) == pairs


def test_a_queued_result_counts_for_a_pair_that_has_left_since(hall):
    pairs = shown(hall, 1, 2)
    hall.do(room_changes.leave, pairs[1], 1)
    hall.do(room_changes.arrive, "", 2)
    hall.send(2, 1, 3, "110", pairs=pairs)
    assert hall.now.line(1).ew == hall.pair(10)


def test_the_latest_word_is_proposed_first_and_one_ruling_settles_every_version(hall):
    for result in ("110", "140", "170", "140"):
        hall.send(1, 1, 1, result)
    (finding,) = hall.open()
    assert (scores(hall), offered(finding)[:2], len(finding.evidence)) == ({1: 110}, [[140], [170]], 4)
    hall.accept(finding, 1)
    assert (scores(hall), hall.open()) == ({1: 170}, [])


def test_a_return_to_the_first_version_is_the_latest_word(hall):
    for result in ("110", "140", "110"):
        hall.send(1, 1, 1, result)
    (finding,) = hall.open()
    assert offered(finding) == [[], [140]]
    hall.accept(finding)
    assert (scores(hall), hall.open()) == ({1: 110}, [])


def test_a_version_that_was_dismissed_is_put_again_if_it_is_sent_again(hall):
    hall.send(1, 1, 1, "110")
    hall.send(1, 1, 1, "140")
    hall.dismiss(hall.open()[0])
    hall.send(1, 1, 1, "110")
    assert hall.open() == []
    hall.send(1, 1, 1, "140")
    assert offered(hall.open()[0])[0] == [140]


def test_a_corrected_lead_is_offered_and_is_shown_only_with_the_cards(hall):
    hall.send(1, 1, 1, "4S N = SA")
    hall.send(1, 1, 1, "4S N =")
    assert hall.open() == []
    hall.send(1, 1, 1, "4S N = D2")
    (finding,) = inbox(hall.club, Sight(hall.now))
    assert (finding.evidence, finding.evidence_names_cards) == (None, True)
    hall.accept(finding)
    assert hall.now.line(1).outcome.lead.name == "D2"


def test_two_results_can_be_compared_without_seeing_a_lead(hall):
    hall.send(1, 1, 1, "4S N = HA")
    hall.send(1, 1, 1, "4S N +1 D2")
    (finding,) = hall.open()
    assert not finding.evidence_names_cards
    assert not {"♥", "♦"} & set("".join(finding.evidence))


def test_a_dispute_ends_when_the_line_is_corrected_to_agree(hall):
    hall.send(1, 1, 1, "4S N = SA")
    hall.send(1, 1, 1, "4S N +1")
    hall.do(entry.correct_line, 1, entry.Correction(result="4S N +1"))
    assert (hall.open(), hall.now.line(1).outcome.lead.name) == ([], "SA")


def test_a_repeat_does_not_dispute_a_later_correction(hall):
    hall.send(1, 1, 1, "110")
    hall.send(1, 1, 1, "110")
    hall.do(entry.correct_line, 1, entry.Correction(result="140"))
    assert hall.open() == []


@pytest.mark.parametrize(
    ("mend", "left"),
    [
        (lambda hall: hall.do(entry.correct_line, 1, entry.Correction(board=6)), {5: 140, 6: 110}),
        (lambda hall: hall.do(entry.cancel_line, 1), {5: 140}),
    ],
    ids=["moved", "removed"],
)
def test_the_true_result_outlasts_one_that_was_sent_under_its_board(hall, mend, left):
    hall.send(1, 3, 5, "110")
    hall.send(1, 3, 5, "140")
    mend(hall)
    (finding,) = hall.open()
    assert finding.boards == (5,)
    hall.accept(finding)
    assert (scores(hall), hall.open()) == (left, [])


def test_one_ruling_moves_the_first_result_to_the_board_that_the_table_lacks(hall):
    hall.send(1, 1, 1, "4S N =")
    hall.send(1, 1, 1, "140")
    hall.accept(hall.open()[0], 1)
    assert (scores(hall), hall.open()) == ({1: 140, 2: 620}, [])


@pytest.mark.parametrize(
    "close",
    [lambda hall: hall.end(final=True), lambda hall: hall.do(room_changes.drop_rounds, "", 4)],
    ids=["final", "dropped"],
)
def test_a_result_that_comes_too_late_is_kept_as_a_finding(hall, close):
    close(hall)
    hall.send(5, 1, 9, "110")
    (finding,) = hall.open()
    assert (finding.kind, scores(hall)) == ("not_counted", {})
    action = hall.accept(finding)
    assert (scores(hall), hall.open(), hall.now.line(1).round) == ({9: 110}, [], 5)
    hall.do(history.undo, action, reason="A slip")
    assert hall.open() == [finding]


def test_past_the_limit_a_table_is_told_and_no_version_is_dropped_in_silence(hall):
    for _ in range(table_entry.MOST_VERSIONS + 1):
        hall.send(1, 1, 1, "110")
    with pytest.raises(ConflictError, match="too often"):
        hall.send(1, 1, 1, "140")


def test_sitting_the_other_way_holds_for_boards_that_are_in_and_for_a_second_phone(hall):
    pairs = shown(hall, 1, 1)
    hall.send(1, 1, 1, "110", pairs=pairs)
    hall.do(table_entry.report_seats, "", 1, 1, pairs[::-1])
    hall.send(1, 1, 2, "140", pairs=pairs)
    assert north_south(hall) == ["6", "6"]
    assert [round.switched for round in table_view(hall.now, "", 1).rounds[:2]] == [True, False]
    hall.do(table_entry.report_seats, "", 1, 1, pairs)
    assert (north_south(hall), scores(hall), hall.open()) == (["1", "1"], {1: 110, 2: 140}, [])


@pytest.mark.parametrize(
    "since",
    [
        lambda hall: hall.do(entry.correct_line, 1, entry.Correction(result="140")),
        lambda hall: hall.send(2, 1, 3, "p"),
        lambda hall: hall.end(),
    ],
    ids=["corrected", "next round", "play ended"],
)
def test_a_table_cannot_turn_a_line_round_later_but_the_director_is_asked(hall, since):
    hall.send(1, 1, 1, "110")
    since(hall)
    hall.do(table_entry.report_seats, "", 1, 1, shown(hall, 1, 1)[::-1])
    assert north_south(hall)[0] == "1"
    hall.accept(hall.open()[0])
    assert north_south(hall)[0] == "6"


def test_a_page_from_an_older_station_can_still_say_who_sat_where(hall):
    hall.send(1, 1, 1, "110")
    hall.send(1, 1, 2, "110", switched=True)
    assert north_south(hall) == ["6", "6"]
    hall.send(1, 2, 3, "110")
    hall.send(1, 2, 3, "110", switched=True)
    hall.accept(hall.open()[0])
    assert hall.now.line(3).ns == hall.pair(7)


def test_a_phone_is_not_offered_boards_that_one_of_its_pairs_has_played(hall):
    hall.do(setup.choose_movement, "", build(Plan("howell", 5, 2)), 3)
    (at, _), boards = next(iter(hall.now.movement("").met_again.items()))
    view = table_view(hall.now, "", at.table).rounds[at.round - 1]
    assert not {board.number for board in view.boards} & set(boards)
