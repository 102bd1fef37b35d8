"""How the matches of a teams event or a Swiss are scored."""

from dataclasses import dataclass
from enum import StrEnum

from station.errors import InputError
from station.scoring.victory_points import CONTINUOUS, NO_VPS, scale_name


class BoardScoring(StrEnum):
    IMPS = "imps"
    POINT_A_BOARD = "point-a-board"


@dataclass(frozen=True, slots=True)
class MatchOptions:
    board_scoring: BoardScoring = BoardScoring.IMPS
    """How the two tables of a teams match are compared."""
    vps: str = CONTINUOUS
    """A name in `VP_SCALES`, or a club's own table. Point-a-board has no victory points."""
    bye_percent: int = 60
    """A bye's share of what a match is played for."""
    split_ties: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "vps", scale_name(self.vps))
        if not 0 <= self.bye_percent <= 100:
            raise InputError(f"a bye is worth 0 to 100 per cent, not {self.bye_percent}")

    @property
    def has_vps(self) -> bool:
        return self.vps != NO_VPS and self.board_scoring is BoardScoring.IMPS
