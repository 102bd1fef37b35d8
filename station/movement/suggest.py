"""Which movements suit so many pairs and about so many boards.

Every drawback has a price, counted in boards by which the session might as well have missed its length.
Plans are first priced by what can be told without building them, and the cheapest few of each kind are then
built and priced for their balance, sharing and copies.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from station.errors import InputError
from station.movement.balance import balance
from station.movement.howell import three_quarter_rounds
from station.movement.model import Movement
from station.movement.plan import MovementKind, Plan, build
from station.movement.wording import name_boards

MIN_PAIRS, MAX_PAIRS = 4, 60
_MIN_BOARDS, _MAX_BOARDS = 6, 60
_USUAL_BOX = 36
_MOST_SUGGESTIONS = 5
_LARGEST_HOWELL = 9

_BOTHER = {
    MovementKind.MITCHELL: 0.0,
    MovementKind.HOWELL: 0.0,
    MovementKind.RELAY: 0.0,
    MovementKind.SKIP: 0.5,
    MovementKind.HESITATION: 0.5,
    MovementKind.THREE_QUARTER_HOWELL: 1.5,
    MovementKind.WEB: 1.0,
    MovementKind.ROVER: 2.5,
}


@dataclass(frozen=True, slots=True)
class Suggestion:
    plan: Plan
    movement: Movement
    boards_played: int
    """The most that any pair plays."""
    boards_in_play: int
    sit_out: int
    """How many boards a pair sits out, or 0 if none does."""
    sharing: int
    """The most tables that share boards in any one round."""
    balance: float
    """From 0 to 1: see `station.movement.balance`."""
    copies: int
    lacking: tuple[int, ...]
    """Boards that it needs and the box does not have."""

    @property
    def description(self) -> str:
        """One line, such as ``7-table Mitchell: 7 rounds of 4, 28 boards, two winners``."""
        movement = self.movement
        of_all = f" of {self.boards_in_play}" if self.boards_in_play > self.boards_played else ""
        parts = (
            f"{movement.rounds} rounds of {movement.boards_per_round}",
            f"{self.boards_played}{of_all} boards",
            "two winners" if movement.two_winners else "one winner",
            f"{self.sit_out}-board sit-out" if self.sit_out else "",
            f"{self.sharing} tables share" if self.sharing else "",
            f"{self.copies} copies of the boards" if self.copies > 1 else "",
            f"the box lacks {name_boards(self.lacking)}" if self.lacking else "",
        )
        return f"{movement.name}: {', '.join(filter(None, parts))}"


def suggest(
    pairs: int,
    boards: int = 24,
    *,
    available_boards: Collection[int] | None = None,
    copies: int | None = None,
    one_winner: bool | None = None,
) -> list[Suggestion]:
    """Suggest at least one movement, the best first. Raises `InputError` for a count that is out of range.

    `available_boards` and `copies` say what the club has, where that is known. A better movement that needs
    more is still offered, at the end. `one_winner` is None if either will do.
    """
    if not MIN_PAIRS <= pairs <= MAX_PAIRS:
        raise InputError(f"movements are suggested for {MIN_PAIRS} to {MAX_PAIRS} pairs, not {pairs}")
    if not _MIN_BOARDS <= boards <= _MAX_BOARDS:
        raise InputError(f"movements are suggested for {_MIN_BOARDS} to {_MAX_BOARDS} boards, not {boards}")
    wish = _Wish(
        pairs, boards, None if available_boards is None else set(available_boards), copies, one_winner
    )
    priced: list[tuple[float, Suggestion]] = []
    for plan, price in _shortlist(wish):
        if suggestion := _built(plan, wish):
            priced.append((price + _price_when_built(suggestion, wish), suggestion))
    within: dict[str, Suggestion] = {}
    beyond: dict[str, Suggestion] = {}
    for _, each in sorted(priced, key=lambda item: item[0]):
        if not each.lacking and each.copies <= (copies or each.copies):
            within.setdefault(each.description, each)
        elif not within:  # It is worth a mention only if it beats all that the club can play.
            beyond.setdefault(each.description, each)
    return [*islice(within.values(), _MOST_SUGGESTIONS), *islice(beyond.values(), 2)]


@dataclass(frozen=True, slots=True)
class _Wish:
    pairs: int
    boards: int
    box: set[int] | None
    copies: int | None
    one_winner: bool | None


@dataclass(frozen=True, slots=True)
class _Draft:
    plan: Plan
    boards: int
    price: float


def _shortlist(wish: _Wish) -> Iterator[tuple[Plan, float]]:
    """Yield the best few plans of each kind, and the best for which the box has enough boards."""
    for kind in MovementKind:
        drafts = sorted(_drafts(kind, wish), key=lambda draft: draft.price)
        in_box = [draft for draft in drafts if wish.box is None or wish.box >= {*range(1, draft.boards + 1)}]
        most = 6 if kind is MovementKind.WEB else 2
        for draft in dict.fromkeys((*drafts[:most], *in_box[:most])):
            yield draft.plan, draft.price


def _drafts(kind: MovementKind, wish: _Wish) -> Iterator[_Draft]:
    """Yield the plans of one kind that come near the wanted number of boards."""
    if kind.always_one_winner and wish.one_winner is False:
        return
    tables = wish.pairs // 2 if kind is MovementKind.ROVER else (wish.pairs + 1) // 2
    missing = _best_missing(kind, tables) if wish.pairs == 2 * tables - 1 else None
    for per_round in range(1, wish.boards // 2 + 1):
        near = wish.boards // per_round
        for rounds in range(max(2, near - 1), near + 2):
            plan = Plan(kind, tables, per_round, rounds, bool(wish.one_winner), missing)
            for sets, variant in _variants(plan, wish):
                yield _Draft(variant, sets * per_round, _price_as_planned(variant, rounds, sets, wish))


def _best_missing(kind: MovementKind, tables: int) -> str:
    """Choose the pair to leave out: a stationary one, and one that shares boards if any does."""
    if kind is MovementKind.HESITATION:
        return str(tables - 1 if tables % 2 else tables // 2)
    return str(2 * tables if kind.always_one_winner else tables)


def _variants(plan: Plan, wish: _Wish) -> list[tuple[int, Plan]]:
    """List the ways to play a plan, each with its number of board sets. A plan that does not fit has none."""
    tables, rounds, even = plan.tables, plan.rounds or 0, plan.tables % 2 == 0
    if plan.kind is MovementKind.WEB:
        return list(_webs(plan, rounds))
    small = tables <= _LARGEST_HOWELL
    fits, sets = {
        MovementKind.MITCHELL: (rounds <= (tables // 2 if even else tables), tables),
        MovementKind.RELAY: (even and rounds == tables, tables),
        MovementKind.SKIP: (even and tables // 2 < rounds < tables, tables),
        MovementKind.ROVER: (wish.pairs % 2 and tables > 4 and rounds <= tables - even, tables),
        MovementKind.HESITATION: (tables > 4 and rounds == tables + 1, tables + 1),
        MovementKind.HOWELL: (small and 2 * tables - 3 <= rounds < 2 * tables, 2 * tables - 1),
        MovementKind.THREE_QUARTER_HOWELL: (small and rounds in three_quarter_rounds(tables), rounds),
    }[plan.kind]
    return [(sets, plan)] if fits else []


def _webs(plan: Plan, rounds: int) -> Iterator[tuple[int, Plan]]:
    odd = plan.tables % 2
    for sets in (rounds, rounds + 1):
        if not 5 <= sets < plan.tables or (odd and sets % 2 == 0):
            continue
        web = replace(plan, board_sets=sets)
        yield sets, web
        if odd or plan.tables > 2 * sets:
            # Two tables more than sets can borrow from the rest, and need no copy: the Bowman movement.
            yield sets, replace(web, copies=1 if plan.tables == sets + 2 else 2)


def _price_as_planned(plan: Plan, rounds: int, sets: int, wish: _Wish) -> float:
    per_round = plan.boards_per_round
    unplayed = 1 - rounds / sets
    # In a full Howell with a half table, everybody sits out once.
    length = per_round * (rounds - (wish.pairs % 2 and rounds >= wish.pairs))
    price = _BOTHER[plan.kind] + 0.6 * abs(length - wish.boards)
    # Short rounds waste time on moves, and long ones bring few opponents.
    price += {1: 40.0, 2: 0.5}.get(per_round, per_round - 3.0)
    # Pairs are ranked fairly only if they play mostly the same boards: regulations ask for 70%.
    price += 16 * unplayed + (6 if unplayed > 0.3 else 0)
    if wish.pairs % 2:
        price += 1.2 * per_round
    if not (plan.one_winner or plan.kind.always_one_winner):
        price += max(0, 8 - plan.tables)  # Two small fields make two poor contests.
    if wish.box is None and sets * per_round > _USUAL_BOX:
        price += 25
    return price


def _built(plan: Plan, wish: _Wish) -> Suggestion | None:
    try:
        movement = build(plan)
    except InputError:  # It needs more boards than any box holds.
        return None
    sharing = (
        sum(bool(movement.sharing_with(seating)) for seating in movement.in_round(round))
        for round in range(1, movement.rounds + 1)
    )
    return Suggestion(
        plan=plan,
        movement=movement,
        boards_played=max(
            sum(len(at.boards) for at in movement.of_pair(pair) if at.is_played) for pair in movement.pairs
        ),
        boards_in_play=len(movement.boards),
        sit_out=plan.boards_per_round * (wish.pairs % 2),
        sharing=max(sharing),
        balance=balance(movement),
        copies=movement.copies,
        lacking=tuple(board for board in movement.boards if wish.box is not None and board not in wish.box),
    )


def _price_when_built(suggestion: Suggestion, wish: _Wish) -> float:
    price = 8 * (1 - suggestion.balance)
    # With only two boards between two tables, each is always waiting for the other.
    price += suggestion.sharing * (0.7 if suggestion.plan.boards_per_round > 2 else 2.0)
    return price + (3 if wish.copies is None else 1) * (suggestion.copies - 1)
