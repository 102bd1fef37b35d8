"""Work out whose side a spreadsheet's scores are signed from.

A score is North-South's, and one in East-West's column is theirs. A sheet that keeps to another habit
throughout is read by that habit, with a warning. A few odd rows are slips, and are left for verification.
"""

from collections.abc import Callable
from dataclasses import replace

from station.bridge import Played, Side
from station.errors import InputError
from station.formats.results.draft import Draft, DraftLine
from station.formats.results.outcomes import read_outcome
from station.formats.values import as_integer, squeezed

_FEWEST_ROWS = 3
_TOO_MANY_FOR_ONE_SIDE = 8

_Habit = Callable[[Played, int], int]
"""From a result as written, and the score of its contract, to North-South's score."""


def _declarers(played: Played, expected: int) -> int:
    return -played.ns_score if played.declarer and played.declarer.side is Side.EW else played.ns_score


def _unsigned(played: Played, expected: int) -> int:
    return played.ns_score if expected > 0 else -played.ns_score


_HABITS: dict[str, _Habit] = {"are declarer's": _declarers, "have no signs": _unsigned}


def settle_two_columns(draft: Draft) -> None:
    """Correct the signs of a sheet that puts a minus before every score in East-West's column."""
    ns = [as_integer(row.cells.ns_score) or 0 for row in draft.rows]
    ew = [as_integer(row.cells.ew_score) or 0 for row in draft.rows]
    alone = sum(theirs < 0 and not ours for ours, theirs in zip(ns, ew, strict=True))
    if alone >= _FEWEST_ROWS and max(ew) <= 0 <= min(ns):
        draft.warnings.append("every E-W score has a minus, so they are taken as signed from N-S's side")
        draft.rows = [
            _scored(row, theirs) if theirs and not ours else row
            for row, ours, theirs in zip(draft.rows, ns, ew, strict=True)
        ]


def settle_one_column(draft: Draft) -> None:
    """Correct the signs of scores that are not North-South's. A row that shows no side is then left out."""
    results = _results(draft)
    known = [(played, expected) for played, expected in results.values() if expected]
    signed = any(played.ns_score < 0 for played, _ in results.values())

    def reversed_by(habit: _Habit) -> int:
        return sum(habit(played, expected) == -expected for played, expected in known)

    slips = reversed_by(lambda played, _: played.ns_score)
    how, habit = min(
        ((how, habit) for how, habit in _HABITS.items() if not (signed and habit is _unsigned)),
        key=lambda found: reversed_by(found[1]),
    )
    if slips < _FEWEST_ROWS or 4 * reversed_by(habit) >= slips:
        if not signed and not known and len(results) >= _TOO_MANY_FOR_ONE_SIDE:
            draft.warnings.append("no score has a minus, so every one is taken to be N-S's")
        return
    draft.warnings.append(f"the scores {how}, so each contract says which side scored")
    rows: list[DraftLine] = []
    for index, row in enumerate(draft.rows):
        if index not in results:
            rows.append(row)
        elif expected := results[index][1]:
            rows.append(_scored(row, habit(results[index][0], expected)))
        else:
            draft.bad_lines.append(
                f"{row.place}: the scores {how}, and without its contract, declarer and result this row does "
                "not show which side scored. The line is left out"
            )
    draft.rows = rows


def _results(draft: Draft) -> dict[int, tuple[Played, int | None]]:
    """Return, by index, each result that has a written score, and what its contract scores."""
    results = {}
    for index, row in enumerate(draft.rows):
        vulnerability = draft.markings_of(row.board).vulnerability
        cells = row.cells
        if (side := squeezed(cells.declarer)) in ("NS", "EW"):
            cells = replace(cells, declarer=side[0])  # Either seat of a side scores the same.
        try:
            outcome, _ = read_outcome(cells, vulnerability)
        except InputError:
            continue  # `Draft.results` reports it.
        if isinstance(outcome, Played) and as_integer(row.cells.ns_score) != 0 and row.cells.ns_score:
            results[index] = outcome, outcome.expected_ns_score(vulnerability)
    return results


def _scored(row: DraftLine, ns_score: int) -> DraftLine:
    return replace(row, cells=replace(row.cells, ns_score=str(ns_score), ew_score=""))
