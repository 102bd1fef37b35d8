"""The short form of ``python -m benchmarks bridgemates``."""

import pytest

from benchmarks.bridgemates import FAILURES, Clubroom, run_session
from station.store.journal import By
from station.workflows.play import entry


@pytest.mark.parametrize("seed", [0, 3, 34])
def test_a_session_with_faults_loses_and_doubles_nothing(seed):
    tally = run_session(seed)
    assert [name for name in FAILURES if tally[name]] == []
    assert min(tally[name] for name in ("results", "lose_reply", "repeat", "changes of movement")) > 0


def test_the_audit_notices_a_line_that_is_lost_altered_or_extra(tmp_path, stand_in):
    with Clubroom(tmp_path, stand_in, 2) as room:
        room.play()
        first, second, *_ = room.session.lines
        entry.cancel_line(room.club, By(), 1, first)
        entry.correct_line(room.club, By(), 1, second, entry.Correction(result="7NTXXN-13"))
        last = room.session.entered[max(room.session.lines)]
        del room.truth[last.board, frozenset((last.ns, last.ew))]
        assert +room.audit() == {"lost": 1, "altered": 1, "doubled": 1, "unlike on the Bridgemates": 1}
