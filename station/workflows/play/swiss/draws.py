"""Proposing a round's draw, and releasing it.

A proposal is worked out whenever it is asked for, and is never stored, so no page for the room can show it.
A release carries the whole draw that the director saw. From then on only the director can change it.
"""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from station.errors import ConflictError, InputError
from station.movement import Movement, Seating, name_all, name_boards, spans
from station.movement.swiss import first_draw, with_directions, with_draw
from station.movement.swiss_draw import Draw, EarlierRounds, draw_from_the_top
from station.registry.progress import seating_for
from station.store.fact import Fact
from station.store.swiss_facts import DrawReleased
from station.workflows.play.movement_facts import movement_facts
from station.workflows.play.swiss.event import Swiss, swiss_of
from station.workflows.state.actions import session_action
from station.workflows.state.agreement import require_agreement
from station.workflows.state.club import Club
from station.workflows.state.secrecy import as_compared
from station.workflows.state.session import Session

_MOST_NAMED = 6


def open_rounds(swiss: Swiss) -> range:
    """Return the rounds whose draws can be released: the last that was, again, and the next."""
    movement = swiss.movement
    return (
        range(movement.drawn, min(movement.drawn + 1, movement.rounds) + 1)
        if swiss.session.in_play
        else range(0)
    )


def round_in_hand(swiss: Swiss) -> int:
    """Return the round whose draw the director wants: the last one until it is under way, then the next."""
    drawn = swiss.movement.drawn
    due = not missing_results(swiss, drawn + 1) or swiss.has_results(drawn)
    return drawn + (due and drawn + 1 in open_rounds(swiss))


def check_open(swiss: Swiss, round: int) -> None:
    movement = swiss.movement
    if not 1 <= round <= movement.rounds:
        raise InputError(f"The rounds are 1 to {movement.rounds}.")
    if not swiss.session.in_play:
        raise ConflictError("Play has ended, so no round can be drawn.")
    if round < movement.drawn:
        raise ConflictError(
            f"Round {round + 1} has been drawn since. To change round {round}, undo that first."
        )
    if round > movement.drawn + 1:
        raise ConflictError(f"Round {movement.drawn + 1} has to be drawn first.")


def ranked(swiss: Swiss, round: int) -> list[str]:
    """List a round's contestants in the order in which they are drawn."""
    field = swiss.field(round)
    if after := swiss.drawn_on(round):
        order = list(swiss.totals(after))
    else:
        # Nobody has a score yet. Drawn in this order, East-West move up a table.
        hosts, guests = ([match[side] for match in swiss.draws[0].matches] for side in (0, 1))
        moved = zip(hosts, guests[-1:] + guests[:-1], strict=True)
        order = [*(one for match in moved for one in match), *field] if round > 1 else field
    return [one for one in dict.fromkeys(order) if one in field]


def proposed(swiss: Swiss, round: int, luck: random.Random | None = None) -> Draw:
    """Draw a round from the top, or with `luck` at random. Raises `ConflictError` unless it is open."""
    check_open(swiss, round)
    layout, carried = swiss.layout, swiss.triangle_due(round)
    order = [one for one in ranked(swiss, round) if one not in carried]
    triangle = swiss.rules.triangles and not carried and round < swiss.movement.rounds
    if luck:
        luck.shuffle(order)
    if round == 1 and not layout.still:
        return first_draw(order, teams=layout.teams, triangle=triangle)
    draw = draw_from_the_top(order, swiss.draws[: round - 1], still=layout.still, triangle=triangle)
    if carried:
        return replace(draw, triangle=carried, carried=True)
    return draw if layout.teams else with_directions(draw, layout, swiss.movement, round)


def as_released(swiss: Swiss, round: int) -> Draw:
    """Return a released draw as the start of a change: whoever has been left without opponents is paired."""
    draw, carried = swiss.draws[round - 1], swiss.triangle_due(round)
    triangle = carried or (draw.triangle if len(draw.triangle) == 3 else ())
    busy = {*triangle, *(one for match in draw.matches for one in match)}
    field = swiss.field(round)
    free = [one for one in dict.fromkeys([*draw.contestants, *field]) if one in field and one not in busy]
    more = tuple(zip(free[::2], free[1::2], strict=False))
    return Draw((*draw.matches, *more), tuple(free[2 * len(more) :]), triangle, bool(carried))


def without_opponents(swiss: Swiss, round: int) -> tuple[str, ...]:
    """Return those in a released round who sit out, or are all that is left of a triangle not yet begun."""
    draw = swiss.draws[round - 1]
    remnant = len(draw.triangle) == 2 and not draw.carried and not swiss.has_results(round)
    return (*draw.sit_outs, *(draw.triangle if remnant else ()))


def checked(swiss: Swiss, round: int, draw: Draw) -> Draw:
    """Return a draw that somebody has made, if it can be played. Raises `InputError` or `ConflictError`."""
    check_open(swiss, round)
    swiss.check_known(draw.contestants)
    carried, places = swiss.triangle_due(round), Counter(draw.contestants)
    field = {*swiss.field(round), *carried}
    faults = {
        "in two places": [one for one, times in places.items() if times > 1],
        "not there to play": [one for one in places if one not in field],
        "left out": [one for one in swiss.layout.entrants if one in field and one not in places],
    }
    for fault, found in faults.items():
        if found:
            verb = "is" if len(found) == 1 else "are"
            raise InputError(f"Round {round}: {swiss.named(*found)} {verb} {fault}.")
    if carried and set(draw.triangle) != set(carried):
        raise InputError(f"Round {round}: {swiss.named(*carried)} have their triangle to finish.")
    if draw.triangle and not carried:
        if not swiss.layout.teams or len(draw.triangle) != 3:
            raise InputError(f"Round {round}: a triangle is of three teams.")
        if round == swiss.movement.rounds:
            raise InputError(f"Round {round} is the last, and a triangle takes two rounds.")
    if not (draw.matches or draw.triangle):
        raise ConflictError(f"Round {round}: nobody would play.")
    return replace(draw, carried=bool(carried))


def seated(swiss: Swiss, round: int, draw: Draw) -> Movement:
    """Return the plan with a round seated as it is drawn."""
    return with_draw(swiss.schedule.plan, swiss.layout, round, draw, swiss.movement.rounds)


# What the director should know


def missing_results(swiss: Swiss, round: int) -> dict[Seating, tuple[int, ...]]:
    """Return the boards that count for a round's draw, and have yet to be entered."""
    after = swiss.drawn_on(round)
    return {at: boards for at, boards in swiss.progress.waiting.items() if at.round <= after}


def totals_to_show(swiss: Swiss, round: int) -> dict[str, Fraction]:
    """Return the scores on which a round is drawn, but for any that a match in progress makes secret."""
    if not (after := swiss.drawn_on(round)):
        return {}
    missing = missing_results(swiss, round)
    playing = {pair.number for at in missing for pair in at.pairs}
    playing.update(one for at in missing for one in swiss.draws[at.round - 1].sit_outs)
    totals = swiss_of(as_compared(swiss.session)).totals(after)
    return {one: total for one, total in totals.items() if one not in playing}


def _lacking(swiss: Swiss, round: int) -> list[str]:
    said, missing = [], missing_results(swiss, round)
    for earlier in sorted({at.round for at in missing}):
        owing: dict[tuple[int, ...], list[int]] = {}
        late = [at for at in missing if at.round == earlier]
        for at in late:
            owing.setdefault(missing[at], []).append(at.table)
        parts = [f"{name_boards(boards)} from {_tables(tables)}" for boards, tables in owing.items()]
        if len(parts) > _MOST_NAMED:
            parts = [f"results from {_tables([table for tables in owing.values() for table in tables])}"]
        teams = sorted({pair.number for at in late for pair in at.pairs}, key=int)
        whose = f", for {swiss.named(*teams)}" * (swiss.layout.teams and len(late) < 3)
        said.append(f"Round {earlier} lacks {'; '.join(parts)}{whose}.")
    return said


def draw_cautions(swiss: Swiss, round: int, draw: Draw) -> list[str]:
    """Say what is amiss with a draw that can be played."""
    said, before = _lacking(swiss, round), swiss.draws[: round - 1]
    for played, stray in swiss.strays if round > swiss.movement.drawn else ():
        who = swiss.named(*(one.number for one in stray.match.contestants))
        said.append(f"In round {played}, {who} met though not drawn to. Change that round's draw to match.")
    past = EarlierRounds(before)
    for both in (both for both in draw.meetings if past.met(*both)):
        rounds = [n for n, each in enumerate(before, 1) if set(both) in map(set, each.meetings)]
        said.append(f"A rematch: {swiss.named(*both)} met in {name_all('round', rounds)}.")
    if again := [one for one in draw.sit_outs if past.sit_outs[one]]:
        said.append(f"It is not the first sit-out for {swiss.named(*again)}.")
    if len(draw.sit_outs) > 1:
        said.append(f"{swiss.named(*draw.sit_outs).capitalize()} would all sit out.")
    if again := [one for one in draw.triangle if past.triangles[one] and not draw.carried]:
        said.append(f"It is not the first triangle for {swiss.named(*again)}.")
    if swiss.layout.still:
        plan = seated(swiss, round, draw)
        seats = {one: plan.seat(swiss.layout.entrants[one][0], round) for one in swiss.layout.still}
        if moved := [one for one, seat in seats.items() if seat not in (None, swiss.layout.still[one])]:
            said.append(f"Stationary {swiss.named(*moved)} would have to move.")
    return said


def _tables(numbers: list[int]) -> str:
    return f"table{'s' * (len(numbers) > 1)} {spans(numbers)}"


def is_overtaken(swiss: Swiss, round: int) -> bool:
    """Whether a round that is released, and has no result yet, would now be drawn otherwise."""
    released = [fact for fact in swiss.session.every(DrawReleased) if fact.round == round]
    if (
        not released
        or round not in open_rounds(swiss)
        or not swiss.drawn_on(round)
        or swiss.has_results(round)
    ):
        return False
    then, now = released[-1].order, ranked(swiss, round)
    reordered = [one for one in then if one in now] != [one for one in now if one in then]
    return reordered and not _same_meetings(proposed(swiss, round), swiss.draws[round - 1])


def _same_meetings(one: Draw, other: Draw) -> bool:
    return set(map(frozenset, one.meetings)) == set(map(frozenset, other.meetings))


# Releasing


@session_action
def release(
    club: Club, session: Session, round: int, draw: Draw | None = None, *, agreed: str | None = None
) -> Iterator[Fact]:
    """Give the room a round's draw, or another in place of its last. None stands for the station's own.

    It asks first, as `require_agreement` does, if anything is amiss or anybody has to move again.
    """
    swiss = swiss_of(session)
    own = proposed(swiss, round)
    draw = checked(swiss, round, draw or own)
    by_hand = not _same_meetings(draw, own)
    made, said = draw_facts(swiss, round, draw, by_hand=by_hand), draw_cautions(swiss, round, draw)
    if round <= swiss.movement.drawn:
        after = session.supposing(made)
        if not (moved := who_moves(swiss, after, round)):
            return
        refuse_to_strand(session, after)
        said.insert(0, f"Round {round} has been released already. This changes it for {swiss.named(*moved)}.")
    elif by_hand:
        said.append("This is not the draw from the top on the scores as they now stand.")
    if said:
        require_agreement("\n".join(said), agreed)
    yield from made


def draw_facts(swiss: Swiss, round: int, draw: Draw, *, by_hand: bool) -> list[Fact]:
    released = DrawReleased(round=round, order=tuple(ranked(swiss, round)), by_hand=by_hand)
    return [released, *movement_facts(swiss.session, "", seated(swiss, round, draw), round, becomes={})]


def who_moves(swiss: Swiss, after: Session, round: int) -> list[str]:
    """List the contestants whose seat or opponents in a round would change."""
    old, new = (
        {replace(at, copy=1) for at in s.movement("").in_round(round)} for s in (swiss.session, after)
    )
    return sorted({pair.number for at in old ^ new for pair in at.pairs}, key=int)


def refuse_to_strand(before: Session, after: Session) -> None:
    """Raise `ConflictError` if another draw, or none, would leave results that belong to no match."""
    old, new = before.movement(""), after.movement("")
    for line in after.lines.values():
        if (at := seating_for(old, line)) and not seating_for(new, line):
            raise ConflictError(
                f"Table {at.table} has results in round {at.round}, so its match has to stay in the draw. "
                "If they are not to count, remove them first."
            )
