"""The names of every session's pairs, for finding who played with whom without opening the sessions."""

from collections.abc import Mapping

from station.store.journal import Journal, Record
from station.store.session_facts import PairNamed, Undone

PairNamings = Mapping[int, Record[PairNamed]]
"""The latest naming of each of a session's pairs, by internal id."""


class Namings:
    """Reads them all once, and afterwards only those of sessions that have changed."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        # Replaced whole and never locked, since an action may ask for it while it holds the journal's lock.
        self._known: tuple[int, Mapping[int, PairNamings]] = (0, {})

    def by_session(self) -> Mapping[int, PairNamings]:
        head, (seen, known) = self._journal.head(), self._known
        if seen >= head:
            return known
        fresh: dict[int, dict[int, Record[PairNamed]]] = {}
        for stream in self._journal.streams_since(seen) if seen else [None]:
            undone = {record.fact.action for record in self._journal.every(Undone, stream)}
            for record in self._journal.every(PairNamed, stream):
                named = fresh.setdefault(record.subject, {})
                if record.action not in undone:
                    named[record.fact.pair] = record
        self._known = head, {**known, **fresh}
        return self._known[1]
