"""What a benchmark gives back: figures, each beside its target."""

import math
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"


class CannotRunError(Exception):
    """A benchmark lacks the data or the program that it measures against."""


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    target: str = ""
    met: bool | None = None
    """None for a figure that has no target."""

    def __str__(self) -> str:
        verdict = {None: "", True: "  met", False: "  MISSED"}[self.met]
        return (
            f"{self.name}: {self.measured}" + (f" (target: {self.target})" if self.target else "") + verdict
        )


def shared(relative: str) -> Path:
    """A path in the reference data. Raises `CannotRunError` where that is absent."""
    if not (SHARED / relative).exists():
        raise CannotRunError(f"../shared/{relative} is absent")
    return SHARED / relative


def proportion(count: int, total: int) -> str:
    """A count with its percentage and 95% Wilson interval."""
    if not total:
        return "0 of 0"
    share, z = count / total, 1.96
    centre = share + z * z / (2 * total)
    spread = z * math.sqrt(share * (1 - share) / total + z * z / (4 * total * total))
    low, high = (abs(centre + sign * spread) / (1 + z * z / total) for sign in (-1, 1))
    return f"{count} of {total}, {share:.1%} ({low:.1%} to {high:.1%})"
