"""The facts of a Swiss. Its seats are in the session's movement, which each draw changes from its round."""

from collections.abc import Hashable, Iterable

from station.bridge import Side
from station.store.fact import Fact, Outdates, Undoing


class SwissRulesSet(Fact):
    kind = "evening.swiss"

    boards_per_match: int
    copies: int
    arrears: bool
    """Each round is drawn on the scores of two rounds before, and so need not wait for the last."""
    triangles: bool
    """An odd field of teams has a triangle, in place of a sit-out."""

    def settles(self) -> Iterable[Hashable]:
        return ["swiss rules"]


class DrawReleased(Fact):
    """The `MovementChanged` of the same action seats the round."""

    kind = "evening.draw"
    round: int
    order: tuple[str, ...]
    """The contestants as they then ranked."""
    by_hand: bool
    """It was not the draw that the station proposed."""

    def settles(self) -> Iterable[Hashable]:
        return [("contestant", number) for number in self.order]


class ContestantJoined(Fact):
    """A pair or a team came late to a Swiss, or came back. Each of its pairs has a `PairArrived`."""

    kind = "evening.swiss_entry"
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    number: str
    pairs: tuple[int, ...]

    def settles(self) -> Iterable[Hashable]:
        return [("contestant", self.number)]


class ChairKept(Fact):
    """A pair in a Swiss cannot move from a table and direction, or with no `chair` can again."""

    kind = "evening.swiss_chair"
    undoing = Undoing.ALLOWS

    pair: int
    chair: tuple[int, Side] | None

    def settles(self) -> Iterable[Hashable]:
        return [("chair", self.pair)]
