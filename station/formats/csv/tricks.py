"""Work out how many tricks a spreadsheet's Result column means.

A bare 2 beside a contract of 2 hearts may be two tricks in all, "+2" from which the spreadsheet took
the sign, or "made two" as Americans write it. The score settles it where there is one, and otherwise
the rest of the column does. What neither settles is refused.
"""

from collections.abc import Iterable

from station.bridge import Contract, Seat, Vulnerability
from station.formats.values import WholeFileError, as_integer

_BOOK = 6


class ResultColumn:
    """What a column's bare numbers can mean, given every contract in the file with its cell."""

    def __init__(self, results: Iterable[tuple[Contract, str]], *, headed_made: bool) -> None:
        cells = list(results)
        bare = [(contract, n) for contract, text in cells if (n := _bare(text)) is not None]
        signs = {text[:1] for _, text in cells if _bare(text) is None and text.strip("-")}
        highest = max((n for _, n in bare), default=0)
        self._may_be_total = highest > _BOOK + 1 or "+" in signs or not (signs or headed_made)
        self._may_be_made = all(contract.level <= n <= 7 for contract, n in bare) and "=" not in signs
        self._may_be_over = all(contract.tricks_needed + n <= 13 for contract, n in bare)
        if headed_made and self._may_be_made:
            self._may_be_over = False
        if highest == _BOOK + 1 and not headed_made:
            self._may_be_total = True
        if highest > _BOOK and self._may_be_total:
            self._may_be_made = False

    def tricks(self, contract: Contract, text: str, score: int | None) -> str:
        """Return a bare number as all the tricks won, and any other cell unchanged. Raises `InputError`."""
        if (n := _bare(text)) is None:
            return text
        readings = (
            (n, self._may_be_total),
            (contract.tricks_needed + n, self._may_be_over),
            (_BOOK + n, self._may_be_made),
        )
        possible = sorted({tricks for tricks, allowed in readings if allowed and tricks <= 13})
        scored = [tricks for tricks, _ in readings if score and _can_score(contract, tricks, score)]
        if len(possible) != 1:
            possible = [tricks for tricks in possible if tricks in scored] or sorted(set(scored)) or possible
        if n == 0 and contract.tricks_needed in possible:
            return "="
        if len(possible) != 1 and n <= 13:
            raise WholeFileError(
                f"the result {n} of {contract} could be overtricks or all the tricks: "
                f"write +{n} or =, or give all the tricks in every row, headed Tricks"
            )
        return str(possible[0] if possible else n)


def _bare(text: str) -> int | None:
    return as_integer(text) if text[:1].isdigit() else None


def _can_score(contract: Contract, tricks: int, score: int) -> bool:
    return tricks <= 13 and any(
        abs(contract.ns_score(Seat.NORTH, tricks, vulnerability)) == abs(score)
        for vulnerability in (Vulnerability.NONE, Vulnerability.ALL)
    )
