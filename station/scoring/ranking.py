"""The ranking: each pair's total with its place."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from station.bridge import Pair, Side
from station.scoring.display import place_text
from station.scoring.places import best_first, places
from station.scoring.totals import Total


# Never changed, and not frozen for the same reason as a `ScoredLine`.
@dataclass(slots=True, unsafe_hash=True)
class Standing:
    pair: Pair
    place: int
    """Within its field, over all sections. Equal scores share a place, and the next is skipped."""
    tied: bool
    total: Fraction
    """Scaled for sit-outs, and then less any fines."""
    percentage: Fraction | None
    """None at IMPs."""
    boards: int
    """Those with a result or an award."""
    fines: Fraction
    """The matchpoints or IMPs deducted."""
    section_place: int
    section_tied: bool
    field: Side | None
    """The list that it is ranked in. None where there is one winner."""

    @property
    def place_label(self) -> str:
        return place_text(self.place, self.tied)

    @property
    def section_place_label(self) -> str:
        return place_text(self.section_place, self.section_tied)


def rank(totals: Iterable[Total]) -> tuple[Standing, ...]:
    """Place the N-S field, then the E-W field, then the pairs of neither, each from its winner down."""
    rows = best_first(totals, lambda row: row.merit)
    rows = [row for field in (Side.NS, Side.EW, None) for row in rows if row.field is field]
    merits = [row.merit for row in rows]
    overall = places(merits, [row.field for row in rows])
    in_section = overall
    if len({row.pair.section for row in rows}) > 1:
        in_section = places(merits, [(row.field, row.pair.section) for row in rows])
    return tuple(
        Standing(
            row.pair, *place, row.total, row.percentage, row.boards, row.fines, *section_place, row.field
        )
        for row, place, section_place in zip(rows, overall, in_section, strict=True)
    )
