"""A Swiss as a movement: where each round's draw sits, and with which boards.

Every table plays the same boards in a round, and no board comes back. Neighbouring tables share a copy,
each starting with a different board and passing them down. At teams the two tables of a match always share.

At pairs the leaders meet at table 1, and whoever has sat North-South less often does so. At teams each
North-South pair stays at the table with its team's number, and East-West visit their opponents.

A triangle is a three-team American Whist over two rounds. It needs three sets: those of its two rounds, and
a spare one that is numbered after the last round's.

A round that has not been drawn has its tables and boards, and no pairs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, product

from station.bridge import Pair, Side
from station.movement.model import Movement, Seating
from station.movement.swiss_draw import Draw, Meeting

Chair = tuple[int, Side]
"""A table and a direction."""


@dataclass(frozen=True)
class SwissLayout:
    """Who takes part in a Swiss, and what its room has to play with."""

    entrants: Mapping[str, tuple[Pair, ...]]
    """Each contestant's pair, or its team's pairs with the one that stays at home first."""
    boards_per_match: int
    copies: int = 1
    still: Mapping[str, Chair] = field(default_factory=dict)
    """The seats of the pairs that cannot move, at Swiss pairs."""

    @cached_property
    def teams(self) -> bool:
        return any(len(pairs) > 1 for pairs in self.entrants.values())

    @cached_property
    def contestant_of(self) -> Mapping[Pair, str]:
        return {pair: contestant for contestant, pairs in self.entrants.items() for pair in pairs}

    def boards(self, set_number: int) -> tuple[int, ...]:
        """Return a set's boards. Round 1 plays set 1."""
        last = set_number * self.boards_per_match
        return tuple(range(last - self.boards_per_match + 1, last + 1))


def copies_needed(contestants: int, boards_per_match: int, *, teams: bool) -> int:
    """Return the fewest copies of the boards with which every table always has one to play."""
    matches_a_copy = max(1, boards_per_match // 2) if teams else boards_per_match
    matches = (contestants + teams) // 2
    return max(1, -(-matches // matches_a_copy))


def first_draw(contestants: Sequence[str], *, teams: bool, triangle: bool = False) -> Draw:
    """Draw round 1 by number: neighbouring teams meet, and pairs are numbered as in a Mitchell."""
    apart = len(contestants) % 2 * (3 if triangle and len(contestants) >= 3 else 1)
    paired, last = contestants[: len(contestants) - apart], tuple(contestants[len(contestants) - apart :])
    half = len(paired) // 2
    sides = (paired[::2], paired[1::2]) if teams else (paired[:half], paired[half:])
    matches = tuple(zip(*sides, strict=True))
    return Draw(matches, triangle=last) if apart == 3 else Draw(matches, sit_outs=last)


def opening_movement(layout: SwissLayout, rounds: int, draw: Draw) -> Movement:
    """Make a Swiss whose first round is drawn."""
    name = "Swiss teams" if layout.teams else "Swiss pairs"
    return with_draw(Movement(name, (), swiss=True), layout, 1, draw, rounds)


def with_draw(plan: Movement, layout: SwissLayout, round: int, draw: Draw, rounds: int) -> Movement:
    """Seat a round as it is drawn, keeping the earlier ones. Those after it, up to `rounds`, are undrawn."""
    earlier = replace(plan, seatings=tuple(at for at in plan.seatings if at.round < round))
    seated = (
        _seat_teams(earlier, layout, round, draw, rounds)
        if layout.teams
        else _seat_pairs(plan, layout, round, draw)
    )
    drawn = replace(plan, seatings=(*earlier.seatings, *sorted(seated, key=lambda at: at.table)))
    return with_rounds(drawn, layout, rounds)


def with_rounds(plan: Movement, layout: SwissLayout, rounds: int) -> Movement:
    """Keep the rounds that are drawn, and lay out the boards for the others."""
    seatings = [at for at in plan.seatings if at.round <= plan.drawn]
    tables = max(at.table for at in seatings if at.round == plan.drawn and at.boards)
    copies = _shares(tables, min(layout.copies, max(1, tables // 2) if layout.teams else tables))
    for round in range(plan.drawn + 1, rounds + 1):
        boards = layout.boards(round)
        seatings += [Seating(round, table, None, None, boards, copy) for table, copy in enumerate(copies, 1)]
    return replace(plan, seatings=tuple(seatings))


def _shares(users: int, copies: int) -> list[int]:
    """Give each of some tables or matches a copy, with neighbours together."""
    return [1 + place * min(copies, users) // users for place in range(users)]


# Pairs


def with_directions(draw: Draw, layout: SwissLayout, played: Movement, round: int) -> Draw:
    """Put first, to sit North-South, whichever of each two pairs has done so less before `round`."""
    lead: Counter[str] = Counter()
    for at in played.seatings:
        if at.is_played and at.round < round:
            lead.update(
                {layout.contestant_of[pair]: way for pair, way in zip(at.pairs, (1, -1), strict=True)}
            )
    matches = tuple((one, other) if lead[one] <= lead[other] else (other, one) for one, other in draw.matches)
    return replace(draw, matches=matches)


def _seat_pairs(plan: Movement, layout: SwissLayout, round: int, draw: Draw) -> Iterator[Seating]:
    chairs = {one: chair for one, chair in layout.still.items() if one in draw.contestants}
    tables: dict[tuple[str, ...], int] = {}
    groups = [*(_turned_for(match, chairs) for match in draw.matches), *((one,) for one in draw.sit_outs)]
    claims = [(group, chairs[one][0]) for group in groups for one in group if one in chairs]
    claims += _former_tables(plan.in_round(round), layout, groups[: len(draw.matches)])
    for group, table in claims:
        if table not in tables.values():
            tables.setdefault(group, table)
    taken = set(tables.values())
    free = (table for table in count(1) if table not in taken)
    tables |= {group: next(free) for group in groups if group not in tables}
    copies = iter(_shares(len(draw.matches), layout.copies))
    for group in sorted(groups, key=tables.__getitem__):
        pairs: list[Pair | None] = [layout.entrants[one][0] for one in group]
        if len(pairs) == 2:
            yield Seating(round, tables[group], pairs[0], pairs[1], layout.boards(round), next(copies))
        elif group[0] in chairs and chairs[group[0]][1] is Side.EW:
            yield Seating(round, tables[group], None, pairs[0], ())
        else:
            yield Seating(round, tables[group], pairs[0], None, ())


def _former_tables(
    released: Sequence[Seating], layout: SwissLayout, matches: Sequence[tuple[str, ...]]
) -> list[tuple[tuple[str, ...], int]]:
    """List the tables at which each match's pairs sat before a change, first those where fewest must move."""
    claims = []
    for match, at in product(matches, released):
        pairs = [layout.entrants[one][0] for one in match]
        if there := sum(pair in at.pairs for pair in pairs):
            unmoved = sum(pair == at.pair(side) for pair, side in zip(pairs, Side, strict=True))
            claims.append((-there, -unmoved, at.table, match))
    return [(match, table) for *_, table, match in sorted(claims)]


def _turned_for(match: Meeting, chairs: Mapping[str, Chair]) -> Meeting:
    """Turn a match round if a stationary pair would otherwise have to change direction."""
    for one, side in zip(match, Side, strict=True):
        if one in chairs:
            return match if chairs[one][1] is side else (match[1], match[0])
    return match


# Teams


def _seat_teams(
    earlier: Movement, layout: SwissLayout, round: int, draw: Draw, rounds: int
) -> Iterator[Seating]:
    def visit(host: str, guest: str, boards: tuple[int, ...], copy: int) -> Seating:
        return Seating(round, int(host), layout.entrants[host][0], layout.entrants[guest][1], boards, copy)

    # One of a triangle's tables plays this round's set, and shares it as a match would.
    copies = _shares(len(draw.matches) + bool(draw.triangle), layout.copies)
    for (one, other), copy in zip(
        sorted(draw.matches, key=lambda both: min(map(int, both))), copies, strict=False
    ):
        yield visit(one, other, layout.boards(round), copy)
        yield visit(other, one, layout.boards(round), copy)
    for one in draw.sit_outs:
        yield visit(one, one, (), 1)
    if draw.carried:
        for at in earlier.in_round(round - 1):
            host, guest = (layout.contestant_of[pair] for pair in at.pairs)
            if host in draw.triangle:
                yield visit(
                    guest, host, at.boards, copies[-1] if at.boards == layout.boards(round) else at.copy
                )
    elif draw.triangle:
        sets = (
            layout.boards(round),
            layout.boards(round + 1),
            _spare_set(earlier, layout, draw.triangle, rounds),
        )
        guests = (*draw.triangle[1:], draw.triangle[0])
        for host, guest, boards in zip(draw.triangle, guests, sets, strict=True):
            yield visit(host, guest, boards, copies[-1])


def _spare_set(earlier: Movement, layout: SwissLayout, teams: Sequence[str], rounds: int) -> tuple[int, ...]:
    """Return the first set after the last round's that none of these teams has played."""
    seen = {at.boards for team in teams for pair in layout.entrants[team] for at in earlier.of_pair(pair)}
    return next(boards for number in count(rounds + 1) if (boards := layout.boards(number)) not in seen)


# Reading a movement back


def draws_in(movement: Movement, layout: SwissLayout) -> list[Draw]:
    """Return the draw of each round that has one. A contestant whose opponents have gone sits out."""
    draws: list[Draw] = []
    for round in range(1, movement.drawn + 1):
        seatings = movement.in_round(round)
        hosts = {
            layout.contestant_of[at.pairs[0]]: layout.contestant_of[at.pairs[1]]
            for at in seatings
            if at.is_played
        }
        one_way = [visit for visit in hosts.items() if layout.teams and hosts.get(visit[1]) != visit[0]]
        triangle = tuple(dict.fromkeys(team for visit in one_way for team in visit))
        matches = tuple(
            (host, guest)
            for host, guest in hosts.items()
            if host not in triangle and (not layout.teams or int(host) < int(guest))
        )
        playing = {*hosts, *hosts.values()}
        present = dict.fromkeys(layout.contestant_of[pair] for at in seatings for pair in at.pairs)
        before = draws[-1] if draws else Draw(())
        carried = bool(triangle) and not before.carried and set(triangle) <= set(before.triangle)
        draws.append(Draw(matches, tuple(one for one in present if one not in playing), triangle, carried))
    return draws


def passing(movement: Movement, seating: Seating) -> tuple[int, int] | None:
    """Return the board with which a table that shares starts, and the table to which it passes each."""
    tables = sorted((seating.table, *movement.sharing_with(seating)))
    if len(tables) == 1:
        return None
    place = tables.index(seating.table)
    return seating.boards[place * len(seating.boards) // len(tables)], tables[place - 1]


def may_yet_be_drawn(movement: Movement, board: int) -> bool:
    """Whether any pair could be given this board by a draw that is still to come."""
    if movement.drawn == movement.rounds:
        return False
    return board > movement.drawn * movement.boards_per_round
