"""Bringing a session up to date with the rows of another program's file.

Each row is remembered as it was last read, and on the next reading only rows that have changed count. A
change is applied only to a line that came from a file and that the director has left alone. Otherwise the
director's version stands, and the file's is put in the inbox. A line that the director cancelled stays so.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import count

from station.bridge import TravellerLine
from station.store import session_facts as facts
from station.store.fact import Fact
from station.workflows.play.entry import dispute_facts, line_facts, rescored
from station.workflows.play.import_keys import section_of
from station.workflows.play.pairs import Roster
from station.workflows.state.session import Session


class Merge:
    """Works out the facts that one reading of a file adds to a session."""

    def __init__(self, session: Session, roster: Roster, source: str) -> None:
        self._session, self._roster, self._source = session, roster, source
        records = session.standing(facts.RowImported)
        readings = {record.action for record in records}
        entries = session.standing(facts.LineEntered)
        self._from_a_file = {record.fact.line for record in entries if record.action in readings}
        not_undone = {record.fact.line for record in entries}
        latest = {record.fact.row: record.fact for record in records}
        self._known = {row: fact for row, fact in latest.items() if fact.outcome and fact.line in not_undone}
        self._erased = {row: fact.line for row, fact in latest.items() if not fact.outcome}
        self._new_ids = count(session.next_line_id)

    def of(self, rows: Mapping[str, TravellerLine], sections: Collection[str]) -> Iterator[Fact]:
        """Yield the facts for these rows, which are keyed by `row_keys` and given in the session's terms.

        `sections` are those that the file covers, under the file's own names for them.
        """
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
        """Yield one row's facts. A line that has only changed its key is taken out of `erased`."""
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
            yield from line_facts(
                session, self._roster, self._as_placed_before(row, replace(line, id=line_id))
            )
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

    def _as_placed_before(self, row: str, line: TravellerLine) -> TravellerLine:
        """Give a row that was erased and has come back the scoring group and copy that the director chose."""
        if row in self._erased:
            past: list[facts.LineEntered | facts.LineAmended] = [*self._session.every(facts.LineEntered)]
            for fact in past + self._session.every(facts.LineAmended):
                if fact.line == self._erased[row]:
                    group = line.group if fact.group is None else fact.group
                    line = replace(line, group=group, copy=fact.copy_number or line.copy)
        return line

    def _says(self, before: facts.RowImported, line: TravellerLine) -> bool:
        pairs = self._session.roster
        said = before.board, before.outcome, pairs[before.ns], pairs[before.ew]
        return said == (line.board, line.outcome, line.ns, line.ew)

    def _left_alone(self, before: facts.RowImported) -> bool:
        line = self._session.lines.get(before.line)
        return line is not None and line.id in self._from_a_file and self._says(before, line)
