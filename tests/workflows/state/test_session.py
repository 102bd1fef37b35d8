from functools import cached_property

from benchmarks import hall
from station.movement import MovementKind, Plan, build
from station.store.journal import By
from station.workflows.play import entry, table_entry
from station.workflows.state.club import Club
from station.workflows.state.session import Session

PARTS = [name for name, part in vars(Session).items() if isinstance(part, cached_property)]
COMPARABLE = [name for name in PARTS if name not in ("progress", "scores")]


def test_a_snapshot_that_starts_from_the_last_is_the_same_as_one_worked_out_afresh(tmp_path):
    with Club.open(tmp_path) as club:
        hall.start_session(club, build(Plan(MovementKind.MITCHELL, 3, 2)), sections=2)
        for change in (
            lambda: table_entry.enter_at_table(club, By(), 1, table_entry.TableResult("A", 1, 1, 1, "4SN=")),
            lambda: entry.enter_line(club, By(), 1, entry.Typed(1, "2", "6", "110", "B")),
            lambda: entry.cancel_line(club, By(), 1, 1),
            lambda: table_entry.enter_at_table(club, By(), 1, table_entry.TableResult("A", 1, 1, 1, "p")),
        ):
            change()
            session = club.session(1)
            afresh = Session(1, session.records)
            assert [name for name in COMPARABLE if getattr(session, name) != getattr(afresh, name)] == []
            assert session.scores.ranking == afresh.scores.ranking
