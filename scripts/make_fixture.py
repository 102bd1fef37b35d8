"""Write the database that every later version must open whole, and beside it what it opens to.

    python -m scripts.make_fixture [NAME]

It goes to tests/store/fixtures/NAME.sqlite3, where NAME is by default the stored format, such as format-1.
Never replace a fixture that has been released: give a new name when a release adds a kind of fact.
"""

import json
import sys
import tempfile
from dataclasses import fields
from enum import Enum
from pathlib import Path

from scripts.fixture_club import run_a_club
from station.bridge import Board, Seat, Side, Vulnerability, describe
from station.registry.trays import Origin, Tray
from station.scoring import ScoringOptions
from station.store import backups, schema
from station.store.club_facts import RunPlanned
from station.store.kinds import KINDS
from station.store.session_facts import Phase
from station.workflows.desk.deal import runs
from station.workflows.review import history
from station.workflows.services.analysis import Analyst
from station.workflows.state.club import Club
from station.workflows.state.session import Session

FIXTURES = Path(__file__).resolve().parents[1] / "tests" / "store" / "fixtures"

_NO_LONGER_WRITTEN = {"members.listed"}


def main(name: str = f"format-{len(schema.MIGRATIONS)}") -> None:
    with tempfile.TemporaryDirectory() as scratch, Club.open(Path(scratch)) as club:
        run_a_club(club)
        held = {
            record.fact.kind
            for stream in club.journal.streams_since(0)
            for record in club.journal.read(stream)
        }
        if absent := sorted(KINDS.keys() - held - _NO_LONGER_WRITTEN):
            sys.exit(f"The fixture would hold no {', '.join(absent)}. Add a step to fixture_club.py.")
        FIXTURES.mkdir(exist_ok=True)
        (FIXTURES / f"{name}.sqlite3").unlink(missing_ok=True)
        print("Wrote", backups.back_up(club.journal.folder, FIXTURES / f"{name}.sqlite3"))
        text = json.dumps({"opens to": opened(club), "choices": choices()}, indent=1, ensure_ascii=False)
        (FIXTURES / f"{name}.json").write_text(f"{text}\n", encoding="utf-8")


def choices() -> dict[str, list[str]]:
    """Every word that a stored choice may be, since the fixture cannot use them all."""
    options = {field.name: getattr(ScoringOptions(), field.name) for field in fields(ScoringOptions)}
    kinds = {name: type(value) for name, value in options.items() if isinstance(value, Enum)}
    kinds |= {"origin": Origin, "phase": Phase, "seat": Seat, "side": Side, "vulnerability": Vulnerability}
    return {name: [member.value for member in kind] for name, kind in kinds.items()}


def opened(club: Club) -> dict[str, object]:
    """What a director would find, as JSON. It leaves out our own sentences, which may be improved."""
    return {
        "facts": club.journal.head(),
        "members": [_words(player.name, player.member_number) for player in club.members()],
        "sets": {deal_set.name: list(map(_board, deal_set.boards)) for deal_set in club.deal_sets()},
        "boxes": {
            _words(box.name, box.copy_of): list(map(_tray, box.trays.values())) for box in club.boxes()
        },
        "runs": [_run(runs.load_run(club, run_id)) for run_id in range(1, club.next_id(RunPlanned))],
        "evenings": [_session(club, club.session(heading.id)) for heading in club.sessions()],
    }


def _session(club: Club, session: Session) -> dict[str, object]:
    makeable = Analyst(club).makeable(session.boards.values())
    matches = session.scores.matches
    by_matches = [_words(x.place, x.contestant.label, x.total) for x in matches.ranking] if matches else []
    return ({"by matches": by_matches} if by_matches else {}) | {
        "heading": _words(
            session.title, session.date, session.phase, session.options.method, session.awaited
        ),
        "director": session.director and session.director.label,
        "boards": list(map(_board, session.boards.values())),
        "makeable": [_words(number, table.text()) for number, table in makeable.items()],
        "lines": [
            _words(x.board, x.ns.label, x.ew.label, x.round, x.table, x.copy, x.group, describe(x.outcome))
            for x in session.lines.values()
        ],
        "ranking": [
            _words(x.place, x.pair.label, x.total, x.percentage, x.fines, session.results.names(x.pair))
            for x in session.scores.ranking
        ],
        "history": [_words(x.action, x.at, x.who, x.reason, x.undone) for x in history.history(session)],
    }


def _board(board: Board) -> str:
    return _words(board.number, board.markings.dealer, board.markings.vulnerability, board.deal.pbn())


def _tray(tray: Tray) -> str:
    marked = (tray.number, tray.markings.dealer, tray.markings.vulnerability)
    checked = tray.last_check and tray.last_check.at
    return _words(*marked, tray.deal and tray.deal.pbn(), tray.origin, tray.card_confirmed, checked)


def _run(run: runs.DealingRun) -> str:
    return _words(run.deal_set.name, run.size, *((s.box, s.board, s in run.begun) for s in run.waiting))


def _words(*values: object) -> str:
    return " | ".join(map(str, values))


if __name__ == "__main__":
    main(*sys.argv[1:2])
