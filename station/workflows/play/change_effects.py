"""What a change of seating would do to the room, in sentences for the director to agree to."""

from collections.abc import Iterator

from station.bridge import Pair
from station.movement import Movement, name_all, name_pairs
from station.scoring.display import counted
from station.workflows.state.session import Session

_MOST_NAMED = 8

DIRECTIONS_APART = (
    "No round is arrow-switched, so North-South and East-West pairs are never compared, "
    "and should not be ranked in one list."
)


def effects(before: Session, after: Session, section: str) -> Iterator[str]:
    """Yield what differs for a section that had a movement already."""
    old, new = before.schedules[section], after.schedules[section]
    now = {pair: after.roster[pair_id] for pair, pair_id in before.pair_ids.items()}
    stayed = {pair: now[pair] for pair in old.present if now[pair] in new.present}
    if unseated := [pair for pair in old.present if pair not in stayed and now[pair] not in new.left]:
        yield f"There is no seat for {_some(unseated)}. Their results so far still count."
    if renumbered := [f"{a.label} becomes {b.label}" for a, b in stayed.items() if a.number != b.number]:
        yield f"Pairs are renumbered, and names and results go with them: {', '.join(renumbered)}."
    was = old.movement.with_pairs(now.get)
    if resting := [pair for pair in stayed.values() if _sit_outs(new.movement, pair) > _sit_outs(was, pair)]:
        yield f"That makes a sit-out for {_some(resting)}."
    if sharing := sorted(_sharing(new.movement) - _sharing(was)):
        yield f"Boards will be shared at {name_all('table', sharing)}."
    if (lost := boards_lost(new.movement) - boards_lost(was)) > 0:
        yield (
            f"Pairs would come to a board that they have played {counted(lost, 'time')}. "
            "It is then not played, and Findings offers the awards."
        )
    if new.movement.directions_apart and not was.directions_apart:
        yield DIRECTIONS_APART
    if cancelled := before.lines.keys() - after.lines.keys():
        yield f"That cancels {counted(len(cancelled), 'result')} already entered."
    yield "Print the table cards and travellers again afterwards."


def boards_lost(movement: Movement) -> int:
    """Count the times that a pair is brought to a board that it has played."""
    return sum(len(boards) for boards in movement.met_again.values())


def _sit_outs(movement: Movement, pair: Pair) -> int:
    return sum(not at.is_played for at in movement.of_pair(pair))


def _sharing(movement: Movement) -> set[int]:
    return {at.table for at in movement.seatings if movement.sharing_with(at)}


def _some(pairs: list[Pair]) -> str:
    return name_pairs(pairs) if len(pairs) <= _MOST_NAMED else counted(len(pairs), "pair")
