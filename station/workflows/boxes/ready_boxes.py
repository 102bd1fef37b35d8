"""Which box to offer for a session: one that has been dealt, and not played."""

from dataclasses import dataclass

from station.registry.trays import Box
from station.workflows.boxes.checks import sessions_that_played
from station.workflows.state.club import Club
from station.workflows.state.session import Session


@dataclass(frozen=True)
class BoxOffer:
    box: int | None
    predealt: bool = True
    ready: frozenset[int] = frozenset()
    """Every box that is dealt and has not been played."""


def offer_box(club: Club, last: Session | None = None, boards: int = 24) -> BoxOffer:
    """Choose the box for a session that follows `last`.

    Among those that are ready, one with enough boards comes first, then last time's, then the first dealt.
    A box that was shuffled at the tables last time is offered so again, unless it has been dealt since.
    """
    boxes = club.boxes(put_away=False)
    ready = [box for box in boxes if _is_ready(club, box, boards)]
    ids, used = frozenset(box.id for box in ready), last.boxes[0] if last and last.boxes else None
    if used and not used.predealt and used.box not in ids and any(box.id == used.box for box in boxes):
        return BoxOffer(used.box, False, ids)

    def rank(box: Box) -> tuple[bool, bool, bool, float]:
        dealt = max(tray.since.timestamp() if tray.since else 0 for tray in box.trays.values())
        return len(box.boards) < boards, bool(box.copy_of), not (used and used.box == box.id), dealt

    return BoxOffer(min(ready, key=rank).id if ready else None, True, ids)


def _is_ready(club: Club, box: Box, boards: int) -> bool:
    """Trays beyond the boards that are wanted may hold anything."""
    deals = [board.deal for board in box.boards if board.number <= boards]
    in_play = {board.deal for session in club.sessions_in_play() for board in session.boards.values()}
    return bool(deals) and not any(
        deal in in_play or next(sessions_that_played(club, deal), None) for deal in deals
    )
