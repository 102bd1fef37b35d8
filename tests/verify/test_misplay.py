"""The mishaps of a club night, mostly in a six-table share and relay with four boards a round."""

from collections import Counter
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from station.bridge import (
    AVERAGE,
    AVERAGE_PLUS,
    Adjusted,
    Contract,
    NotPlayed,
    Pair,
    PassedOut,
    Played,
    Results,
    Seat,
    Side,
    TravellerLine,
    Vulnerability,
)
from station.movement import Plan, build
from station.registry.progress import Progress, Status, place
from station.scoring import score
from station.verify.findings import FindingKind
from station.verify.misplay import misplays, stray_tray

RELAY = build(Plan("relay", 6, 4))


class Room:
    """Lines as they are typed from paper, with no round or table."""

    def __init__(self, movement=RELAY):
        self.movement, self.lines, self.last_id = movement, [], 0

    def enter(self, ns, ew, boards, outcome=None, **more):
        pairs = [self.movement.pair_named(str(number)) for number in (ns, ew)]
        for board in boards:
            self.add(TravellerLine(board, *pairs, outcome or Played(110), **more))

    def add(self, line):
        self.last_id += 1
        self.lines.append(replace(line, id=self.last_id))

    def play(self, *rounds, but=()):
        """Play as planned, apart from some tables, and from boards that a pair has a line on already."""
        for at, boards in self.progress.waiting.items():
            if at.round in rounds and at.table not in but:
                self.enter(at.ns.number, at.ew.number, boards)

    def accept(self, remedy):
        gone = {*remedy.cancelled_lines, *(line.id for line in remedy.lines)}
        self.lines = [line for line in self.lines if line.id not in gone]
        for line in remedy.lines:
            self.add(line)

    @property
    def progress(self):
        return Progress(self.movement, self.lines)

    def found(self, **options):
        return misplays(self.progress, **options)

    def most_lines_on_a_board(self):
        scored = score(Results(tuple(self.lines))).lines
        marked = [(each.line, side) for each in scored for side in Side if each.points(side) is not None]
        return max(Counter((line.pair(side), line.board) for line, side in marked).values())


def numbers(pairs):
    return [int(pair.number) for pair in pairs]


def test_a_paper_line_gets_its_round_table_and_copy_either_way_round():
    web = build(Plan("web", 10, 3))
    at = web.seating(3, 8)
    for ns, ew in (at.pairs, at.pairs[::-1]):
        line = place(web, TravellerLine(at.boards[1], ns, ew, PassedOut()))
        assert (line.round, line.table, line.copy, line.ns) == (3, 8, 2, ns)


def test_no_round_is_invented_or_overruled():
    at = RELAY.seating(1, 2)
    for line in (
        TravellerLine(24, *at.pairs, PassedOut()),
        TravellerLine(5, *at.pairs, PassedOut(), round=6),
    ):
        assert place(RELAY, line) == line


def test_a_session_that_goes_to_plan_has_nothing_to_report():
    room = Room(build(Plan("howell", 4, 2, missing="8")))
    room.play(*range(1, 8))
    assert (room.found(), room.progress.waiting, room.progress.late(), room.progress.round) == ([], {}, {}, 7)


def test_sit_out_not_played_passed_out_and_not_yet_entered_stay_apart():
    room = Room(build(Plan("relay", 6, 4, missing="6")))
    room.enter(2, 8, [5], NotPlayed())
    room.enter(2, 8, [6], PassedOut())
    progress, at = room.progress, room.movement.seating(1, 2)
    assert [progress.status(at, board) for board in (5, 6, 7)] == [
        Status.NOT_PLAYED,
        Status.ENTERED,
        Status.WAITING,
    ]
    assert progress.line(at, 6).outcome == PassedOut()
    assert progress.status(room.movement.seating(1, 6), 1) is Status.SIT_OUT
    assert progress.waiting[at] == (7, 8)


def test_the_room_s_round_and_its_slow_tables():
    room = Room()
    assert (room.progress.round, room.progress.late()) == (1, {})
    room.play(1, but=[2])
    room.enter(2, 8, [5, 6, 7])
    slow = {RELAY.seating(1, 2): (8,)}
    assert (room.progress.round, room.progress.late()) == (1, slow)
    room.play(2, but=[1, 2, 3])
    assert (room.progress.round, room.progress.late()) == (2, slow)
    assert len(room.progress.late(round=3)) == 4
    room.play(1, 2)
    assert (room.progress.round, room.progress.late()) == (3, {})


def test_another_section_s_lines_are_passed_over():
    room = Room(RELAY.in_section("B"))
    room.enter(1, 7, [13], section="B")
    assert len(room.found()) == 1
    assert misplays(Progress(RELAY.in_section("A"), room.lines)) == []


def test_pairs_that_sit_the_wrong_way_keep_their_result():
    room = Room()
    room.enter(8, 2, [5])
    [found] = room.found()
    assert (found.kind, found.round, found.table, found.remedy) == (FindingKind.WRONG_WAY, 1, 2, None)
    assert room.progress.status(RELAY.seating(1, 2), 5) is Status.ENTERED


def test_a_missed_arrow_switch():
    room = Room(build(Plan("relay", 6, 4, one_winner=True)))
    room.enter(2, 9, [1, 2])
    [found] = room.found()
    assert found.message.startswith("Round 6, table 2: pairs 2 and 9 missed the arrow switch on boards 1-2.")


def wrong_set_from_the_relay():
    """In round 2 table 3 takes 17-20, which table 4 has just put down, in place of 13-16."""
    room = Room()
    room.play(1)
    room.play(2, but=[3])
    room.enter(3, 8, range(17, 21))
    return room


def test_the_wrong_set_from_the_relay_names_who_loses_it_and_offers_their_awards():
    room = wrong_set_from_the_relay()
    [found] = room.found()
    assert (found.kind, found.round, found.table) == (FindingKind.WRONG_BOARDS, 2, 3)
    assert "played boards 17-20 in place of boards 13-16" in found.message
    # Pair 3 was to play them against 7 in round 3, and pair 8 against 6 in round 5.
    assert numbers(found.affected) == [6, 7]
    assert found.remedy.summary == "Give pairs 6 N-S and 7 E-W average plus on boards 17-20."
    assert {line.outcome for line in found.remedy.lines} == {Adjusted(AVERAGE_PLUS, AVERAGE_PLUS)}

    room.accept(found.remedy)
    room.play(3, 4, 5, 6)
    [settled] = room.found()
    assert (settled.key, settled.remedy, settled.affected) == (found.key, None, ())
    assert room.most_lines_on_a_board() == 1
    assert room.progress.status(RELAY.seating(3, 3), 17) is Status.DISPLACED
    assert room.progress.waiting == {RELAY.seating(2, 3): (13, 14, 15, 16)}


def test_a_misplay_keeps_its_key_while_its_boards_come_in():
    room = wrong_set_from_the_relay()
    key = room.found()[0].key
    del room.lines[-3:]
    assert [found.key for found in room.found()] == [key]


def test_a_board_played_again_keeps_its_first_result():
    room = wrong_set_from_the_relay()
    room.enter(3, 7, [17])
    again = room.found()[1]
    assert again.message.startswith("Round 3, table 3: pair 3 N-S had already played board 17.")
    assert (again.kind, again.remedy.cancelled_lines) == (FindingKind.PLAYED_TWICE, (room.last_id,))
    assert numbers(again.affected) == [6, 7]
    room.accept(again.remedy)
    assert room.most_lines_on_a_board() == 1
    assert [found.boards for found in room.found()] == [(17, 18, 19, 20)]


def test_a_wrong_set_that_one_pair_has_played_is_cancelled_and_the_other_gets_average():
    room = Room()
    room.play(1)
    room.enter(3, 8, [9, 10], round=2, table=3)
    [found] = room.found()
    assert found.remedy.cancelled_lines == found.line_ids
    assert [(*numbers((line.ns, line.ew)), line.outcome) for line in found.remedy.lines] == [
        (5, 8, Adjusted(AVERAGE_PLUS, AVERAGE))
    ] * 2


def test_a_pair_that_goes_to_the_wrong_table():
    room = Room()
    room.play(1)
    room.enter(2, 12, [9, 10], round=2, table=2)
    [found] = room.found()
    assert (found.kind, found.boards) == (FindingKind.WRONG_OPPONENTS, (9, 10))
    assert 7 in numbers(found.affected)


def test_a_result_under_another_board_s_number_is_moved_and_scored_again():
    room = Room()
    room.enter(2, 8, [5, 6, 8])
    room.enter(2, 8, [11], Played.scored(Contract.parse("4S"), Seat.NORTH, 10, Vulnerability.NONE))
    room.enter(2, 7, [11])  # Pair 2's real result on the board must not be taken for a second play.
    [found] = room.found()
    [moved] = found.remedy.lines
    assert found.kind is FindingKind.WRONG_BOARD_NUMBER
    assert (moved.id, moved.board, moved.round, moved.outcome.ns_score) == (4, 7, 1, 620)
    assert found.remedies[1].cancelled_lines == (5,)


def test_a_board_entered_twice_by_a_table_that_lacks_one():
    room = Room()
    room.enter(1, 7, [1, 2, 2, 4])
    [found] = room.found()
    assert found.remedy.summary == "Move the result from board 2 to board 3."


def test_a_mistyped_pair_number_does_not_cancel_that_pair_s_real_result():
    room = Room()
    room.enter(2, 9, [5])
    room.enter(5, 9, [5])
    [found] = room.found()
    assert found.kind is FindingKind.WRONG_PAIR_NUMBER
    assert found.remedy.summary == "Credit the result on board 5 to pairs 2 N-S and 8 E-W."
    room.accept(found.remedy)
    assert room.found() == []


def test_a_pair_that_leaves_loses_no_result():
    room = Room()
    room.play(1, 2)
    room.movement = RELAY.without(RELAY.pair_named("9"))
    assert room.found() == []
    assert not any(at.table == 5 and at.round == 3 for at in room.progress.waiting)


def test_a_late_pair_fills_the_phantom_s_place():
    room = Room(RELAY.without(RELAY.pair_named("6")))
    room.play(1)
    room.movement = RELAY
    room.play(2)
    assert (room.found(), list(room.progress.late())) == ([], [RELAY.seating(1, 6)])


def test_the_last_round_is_dropped():
    room = Room()
    room.play(1, 2, 3, 4, 5)
    room.enter(2, 9, [1], round=6, table=2)
    room.movement = RELAY.shortened(5)
    assert (room.found(), room.progress.waiting) == ([], {})


def test_a_change_of_movement_is_mentioned_only_where_it_costs_a_board():
    room = Room()
    room.play(1)
    earlier = {line.id for line in room.lines}
    room.movement = build(Plan("skip", 6, 4))
    [found] = room.found(earlier=earlier)
    assert found.kind is FindingKind.MOVEMENT_CHANGED
    assert {line.board for line in found.remedy.lines} == {1, 2, 3, 4, *range(17, 25)}
    room.accept(found.remedy)
    assert room.found(earlier=earlier) == []


def test_a_pair_that_the_movement_does_not_have():
    room = Room()
    room.add(TravellerLine(1, Pair("98"), Pair("99"), PassedOut()))
    assert room.found()[0].message.startswith("Pairs 98 and 99 were not due to meet on board 1.")


def test_a_tray_at_the_wrong_table_says_whom_it_would_cost():
    room = Room()
    room.play(1)
    assert stray_tray(room.progress, 13, table=3, round=2) is None
    found = stray_tray(room.progress, 17, table=3, round=2)
    assert found.message == (
        "Board 17 is at table 3, but in round 2 it belongs at the relay between tables 3 and 4. "
        "Table 3 should have boards 13-16. If it is played here, pairs 6 N-S and 7 E-W will lose it."
    )


def test_the_wrong_copy_only_keeps_another_table_waiting():
    web = build(Plan("web", 10, 3))
    found = stray_tray(Progress(web, []), 1, table=1, round=1, copy=2)
    assert found.affected == web.seating(1, 9).pairs
    assert "lose" not in found.message


SMALL = [build(Plan("howell", 4, 2)), build(Plan("skip", 6, 2, missing="3")), build(Plan("rover", 5, 2))]


@settings(max_examples=40)
@given(st.data())
def test_accepting_the_remedies_leaves_no_pair_with_two_scores_on_a_board(data):
    room = Room(data.draw(st.sampled_from(SMALL)))
    room.play(1, 2, but=[data.draw(st.integers(1, 4))])
    for _ in range(data.draw(st.integers(1, 4))):
        pairs = data.draw(st.permutations(room.movement.pairs))[:2]
        room.add(TravellerLine(data.draw(st.sampled_from(room.movement.boards)), *pairs, Played(50)))
    for _ in range(8):
        if remedies := [found.remedy for found in room.found() if found.remedy]:
            room.accept(remedies[0])
    assert not remedies
    assert room.most_lines_on_a_board() == 1


def test_a_wrong_set_from_paper_is_not_taken_for_wrong_opponents():
    """The pairs' own lines on the board come earlier in the movement, and have not been typed yet."""
    room = Room()
    room.play(4, but=[3])
    met = RELAY.seating(4, 3)
    board = RELAY.seating(2, 3).boards[0]
    room.enter(*numbers(met.pairs), [board])
    [found] = room.found()
    assert (found.kind, found.round, found.table) == (FindingKind.WRONG_BOARDS, 4, 3)


def test_two_pairs_that_changed_places_on_paper_had_the_wrong_opponents():
    room = Room()
    room.play(1, 3)
    one, other = RELAY.seating(2, 2), RELAY.seating(2, 3)
    room.enter(*numbers((one.ns, other.ew)), one.boards)
    room.enter(*numbers((other.ns, one.ew)), other.boards)
    assert FindingKind.WRONG_OPPONENTS in {found.kind for found in room.found()}
