"""What tables send besides their first result on each board, in the session's stream."""

from collections.abc import Hashable, Iterable

from station.store.fact import Fact, Undoing
from station.store.values import StoredOutcome


class ResultSent(Fact):
    """A result from a table that did not become a line: a further version, or one that came too late.

    It belongs to its board and its pairs, and not to a line, which may be moved or removed.
    """

    kind = "table.result"
    section: str
    table: int
    round: int
    copy_number: int
    board: int
    ns: int
    ew: int
    outcome: StoredOutcome
    agreed: bool
    """When it came, it said the same as the line that stood."""

    def is_routine(self) -> bool:
        return self.agreed


class SeatsReported(Fact):
    """A table said which way round its two pairs sat in a round."""

    kind = "table.seats"
    undoing = Undoing.ALLOWS

    section: str
    table: int
    round: int
    ns: int
    ew: int

    def settles(self) -> Iterable[Hashable]:
        return [("seats", self.round, self.table, frozenset((self.ns, self.ew)))]


class NamesSent(Fact):
    """What a table typed for a pair's two players. It names nobody until the director accepts it."""

    kind = "table.names"
    pair: int
    table: int
    texts: tuple[str, ...]
    """Empty when the director passes over what was sent."""
