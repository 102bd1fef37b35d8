"""The short form of ``python -m benchmarks crashes``."""

from dataclasses import replace

from benchmarks import hall
from benchmarks.crashes import Tally, crash_a_session
from station.bridge import PassedOut
from station.movement import MovementKind, Plan, build
from station.store.journal import By
from station.workflows.play.table_entry import TableResult, enter_at_table
from station.workflows.state.club import Club


def test_what_was_acknowledged_survives_kills_and_dealing_resumes_at_the_right_board(tmp_path):
    crash_a_session(tmp_path, kills=2, seed=0, tally=(tally := Tally()))
    assert +tally.faults == {}
    assert min(tally.results, tally.scans, tally.unanswered, tally.kills_while_dealing) > 0
    assert tally.boards >= 24


def test_the_audit_notices_a_result_that_is_lost_altered_or_was_never_sent(tmp_path):
    with Club.open(tmp_path) as club:
        (first, second, *_), *_ = hall.start_session(
            club, build(Plan(MovementKind.MITCHELL, 3, 2)), sections=1
        )
        enter_at_table(club, By(), 1, TableResult("", 1, first.round, first.board, "p"))
        session, stored = club.session(1), replace(first, outcome=PassedOut())
    assert hall.audit(session, [stored], in_doubt=[second]) == hall.Audit(lost=0, extra=0)
    assert hall.audit(session, [stored, second]) == hall.Audit(lost=1, extra=0)
    assert hall.audit(session, [first]) == hall.Audit(lost=1, extra=1)
    assert hall.audit(session, []) == hall.Audit(lost=0, extra=1)
