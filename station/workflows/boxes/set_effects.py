"""What would change if a box were said to hold a set, worked out so that it can be shown first."""

from collections.abc import Sequence
from dataclasses import dataclass

from station.errors import InputError
from station.registry.trays import Box, Tray
from station.workflows.state.club import Club, DealSet
from station.workflows.state.session import Session


@dataclass(frozen=True)
class SetEffect:
    """The boards of one box, by what would happen to each."""

    box: Box
    filled: Sequence[int]
    """Their cards are not known now."""
    replaced: Sequence[int]
    """They are recorded with other cards, or their dealing was interrupted."""
    unchanged: Sequence[int]
    left_out: Sequence[int]
    """The set has these boards, and the box has no trays for them."""
    kept: Sequence[int]
    """The set lacks these boards, so they keep the deals that they hold."""
    in_play: Sequence[Session]
    """The sessions that are being played with the box."""

    @property
    def needs_asking(self) -> bool:
        return bool(self.replaced or self.left_out or self.kept or self.in_play)


def set_effects(club: Club, set_id: int, box_ids: Sequence[int]) -> list[SetEffect]:
    """Return the effect on each box. Raises `InputError` if one has no tray for any board of the set."""
    deal_set, in_play = club.deal_set(set_id), club.sessions_in_play()
    return [_effect(deal_set, club.box(box_id), in_play) for box_id in dict.fromkeys(box_ids)]


def _effect(deal_set: DealSet, box: Box, in_play: Sequence[Session]) -> SetEffect:
    deals = {board.number: board.deal for board in deal_set.boards}
    fitting = [tray for number, tray in box.trays.items() if number in deals]
    if not fitting:
        raise InputError(f"The box {box.name} has none of the boards of {deal_set.name}.")
    changing = [tray for tray in fitting if tray.deal != deals[tray.number]]
    return SetEffect(
        box,
        filled=[tray.number for tray in changing if _is_blank(tray)],
        replaced=[tray.number for tray in changing if not _is_blank(tray)],
        unchanged=[tray.number for tray in fitting if tray.deal == deals[tray.number]],
        left_out=[number for number in deals if number not in box.trays],
        kept=[board.number for board in box.boards if board.number not in deals],
        in_play=[session for session in in_play if session.use_of(box.id)],
    )


def _is_blank(tray: Tray) -> bool:
    return tray.deal is None and tray.deal_set is None
