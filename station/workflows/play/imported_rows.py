"""Bringing a session up to date with the rows of another program's file.

Each row is remembered as it was last read, and on the next reading only rows that have changed count. A
change is applied only to a line that came from a file and that the director has left alone. Otherwise the
director's version stands, and the file's is put in the inbox. A line that the director cancelled stays so.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count

from station.bridge import TravellerLine
from station.store import session_facts as facts
from station.store.fact import Fact
from station.workflows.play.entry import dispute_facts, line_facts, rescored
from station.workflows.play.pairs import Roster
from station.workflows.state.session import Session


def row_names(lines: Iterable[TravellerLine]) -> Iterator[str]:
    """A name for each of a file's lines that outlasts its other rows coming and going."""
    seen: Counter[str] = Counter()
    for line in lines:
        seated = f"round {line.round} table {line.table}" if line.round and line.table else ""
        name = f"{line.section}|{line.board}|{seated or f'{line.ns.number} v {line.ew.number}'}"
        seen[name] += 1
        yield f"{name}|{seen[name]}"


def section_of(row: str) -> str:
    """What the file called the section of the row with this name."""
    return row.partition("|")[0]


class Merge:
    """One reading of one file."""

    def __init__(self, session: Session, roster: Roster, source: str) -> None:
        self._session, self._roster, self._source = session, roster, source
        records = session.standing(facts.RowImported)
        readings = {record.action for record in records}
        entries = session.standing(facts.LineEntered)
        self._from_a_file = {record.fact.line for record in entries if record.action in readings}
        not_undone = {record.fact.line for record in entries}
        latest = {record.fact.row: record.fact for record in records}
        self._known = {row: fact for row, fact in latest.items() if fact.outcome and fact.line in not_undone}
        self._new_ids = count(session.next_line_id)

    def of(self, rows: Mapping[str, TravellerLine], sections: Collection[str]) -> Iterator[Fact]:
        """`rows` are in the session's terms. `sections` are those that the file covers, as it calls them."""
        gone = [
            before
            for row, before in self._known.items()
            if row not in rows and before.source == self._source and section_of(row) in sections
        ]
        erased = {before.line for before in gone if self._left_alone(before)}
        erased -= {before.line for row, before in self._known.items() if row in rows}
        yield from (before.model_copy(update={"outcome": None}) for before in gone if before.line in erased)
        for row, line in rows.items():
            yield from self._row(row, line, erased)
        yield from (facts.LineCancelled(line=line_id) for line_id in sorted(erased))

    def _row(self, row: str, line: TravellerLine, erased: set[int]) -> Iterator[Fact]:
        """Take one row. If it is an erased line under another name, that line is erased no longer."""
        session, before = self._session, self._known.get(row)
        if before and self._says(before, line):
            return
        if before:
            line_id = before.line
        else:
            between = session.line_between(line.board, line.ns, line.ew)
            line_id = between.id if between else next(self._new_ids)
        ours = session.lines.get(line_id)
        if ours is None and before is None:
            yield from line_facts(session, self._roster, replace(line, id=line_id))
        elif ours and (line_id in erased or (before and self._left_alone(before))):
            erased.discard(line_id)
            taken = replace(line, id=line_id, group=ours.group, copy=ours.copy)
            yield from line_facts(session, self._roster, taken)
        elif ours:
            outcome = (
                line.outcome if ours.board == line.board else rescored(session, line.outcome, ours.board)
            )
            # If the file has the pairs as it always had, it says nothing against the director's swap.
            moved = before is None or session.roster[before.ns] != line.ns
            yield from dispute_facts(session, ours, outcome, switched=moved and ours.ns == line.ew)
        ns, ew = self._roster.id_of(line.ns), self._roster.id_of(line.ew)
        yield facts.RowImported(
            row=row, line=line_id, board=line.board, ns=ns, ew=ew, outcome=line.outcome, source=self._source
        )

    def _says(self, before: facts.RowImported, line: TravellerLine) -> bool:
        pairs = self._session.roster
        said = before.board, before.outcome, pairs[before.ns], pairs[before.ew]
        return said == (line.board, line.outcome, line.ns, line.ew)

    def _left_alone(self, before: facts.RowImported) -> bool:
        line = self._session.lines.get(before.line)
        return line is not None and line.id in self._from_a_file and self._says(before, line)
