"""The cards that a picture's bar codes name. The package's docstring says how they are read."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from drivers.readers.barcode.card import CODE_HEIGHT, CODE_WIDTH, MM, TWIN_ACROSS, TWIN_ALONG
from drivers.readers.barcode.direction import MarkRun, find_runs
from drivers.readers.barcode.marks import CodeMark, doubt_cut_off
from drivers.readers.barcode.patterns import ALL_PATTERNS, PatternBank
from drivers.readers.barcode.pyramid import Grey, Pyramid
from drivers.readers.barcode.safeguards import screen
from drivers.readers.barcode.search import find_marks
from drivers.readers.barcode.table import CodeTable
from drivers.readers.barcode.twins import astray, could_be_ends, could_be_twins
from drivers.readers.clues import Candidate, Clue, Miss, Testimony
from drivers.readers.reading import Problem, ProblemKind, Witness

_LIKELY_PATTERNS = frozenset(p for p in ALL_PATTERNS if "111" not in p and "00000" not in p)
"""These compete with the deck's own, so that a damaged or foreign code is not taken for the nearest card."""
_CONVINCING_LEAD = 4.0
_TIGHT_CROP = Problem(
    ProblemKind.TIGHT_CROP,
    "This is a tight crop of one code, taken as upright: only the card's edges can show its direction.",
)


class CodeFinder:
    """Reads the codes of one deck."""

    def __init__(self, table: CodeTable) -> None:
        self._table = table
        either_way = {code[::way] for code in table.modules.values() for way in (1, -1)}
        self._bank = _bank_of(_LIKELY_PATTERNS | either_way)

    def find(self, grey: Grey, mirrored: bool | None = None) -> Testimony:
        """Read every code. `mirrored` is used only where the picture does not say."""
        pyramid = Pyramid(grey)
        marks = find_marks(pyramid, self._bank)
        if crop := _tight_crop(pyramid, marks, mirrored):
            found = self._testimony([MarkRun((crop,), mirrored, whole=False)], [], mirrored)
            return replace(found, objection=_TIGHT_CROP)
        runs, doubted = find_runs(pyramid, doubt_cut_off(pyramid, marks), self._is_card, mirrored)
        return self._testimony(runs, doubted, mirrored)

    def find_modules(self, grey: Grey) -> str | None:
        """Return the 13 modules of the one card in view, whatever its deck."""
        pyramid = Pyramid(grey)
        marks = doubt_cut_off(pyramid, find_marks(pyramid, _bank_of(frozenset(ALL_PATTERNS))))
        cards = _each_card_once(find_runs(pyramid, marks, lambda _: True, None)[0])
        return cards[0][0].modules if len(cards) == 1 else None

    def _is_card(self, modules: str) -> bool:
        return self._table.card_for(modules) is not None

    def _testimony(
        self, runs: Sequence[MarkRun], doubted: Sequence[CodeMark], hint: bool | None
    ) -> Testimony:
        trusted, suspect = screen(runs, self._is_card)
        votes = sum(
            (1 if run.mirrored else -1) * (1 + run.whole) for run in trusted if run.mirrored is not None
        )
        mirrored = votes > 0 if votes else hint
        cards = tuple(
            Candidate(card, tuple(_clue(mark, bool(mirrored)) for mark in ends))
            for ends in _each_card_once(trusted)
            if (card := self._table.card_for(ends[0].modules))
        )
        misses = _misses([mark for run in trusted for mark in run.marks], [*doubted, *suspect])
        return Testimony(
            cards, misses, mirrored, {run.mirrored for run in trusted if run.whole} == {mirrored}
        )


@functools.lru_cache(maxsize=4)
def _bank_of(patterns: frozenset[str]) -> PatternBank:
    return PatternBank(patterns)


def _tight_crop(pyramid: Pyramid, marks: Sequence[CodeMark], mirrored: bool | None) -> CodeMark | None:
    """The one level code in a picture that is too small to show its card, read from left to right."""
    sure = [mark for mark in marks if mark.doubt is None]
    if len(sure) != 1:
        return None
    mark = sure[0].facing(-1 if mirrored else 1)
    width, level = CODE_WIDTH * mark.size, abs(mark.step.imag) < 0.35 * mark.size
    return mark if level and pyramid.width < 3.5 * width and pyramid.height < 2.5 * width else None


def _each_card_once(runs: Sequence[MarkRun]) -> list[list[CodeMark]]:
    """The one or two marks of each physical card, beginning with the one in the longer run."""
    cards: list[list[CodeMark]] = []
    for run in sorted(runs, key=lambda run: (-len(run.marks), run.marks[0].centre.imag)):
        for mark in run.marks:
            same = (ends for ends in cards if len(ends) == 1 and ends[0].modules == mark.modules)
            if twins := [ends for ends in same if could_be_ends(mark, ends[0])]:
                min(twins, key=lambda ends: astray(mark, ends[0])).append(mark)
            else:
                cards.append([mark])
    return cards


def _clue(mark: CodeMark, mirrored: bool) -> Clue:
    up = mark.step * (1j if mirrored else -1j)
    middle = mark.centre - mark.step * TWIN_ACROSS / 2 - up * TWIN_ALONG / 2
    return Clue(Witness.CODES, mark.centre, 0.6 * CODE_WIDTH * mark.size, up * MM, middle)


def _misses(read: Sequence[CodeMark], doubted: Sequence[CodeMark]) -> tuple[Miss, ...]:
    """The doubted marks that may be cards which have not been counted."""
    misses: list[Miss] = []
    counted = list(read)
    for mark in sorted(doubted, key=lambda mark: -mark.lead):
        if mark.doubt and 0.7 < mark.height / CODE_HEIGHT < 1.4:
            in_line = any(_in_line(other, mark) for other in read)
            convincing = mark.lead > _CONVINCING_LEAD and (in_line or _is_another_card(mark, read, counted))
            if convincing or in_line:
                misses.append(Miss(mark.centre, 0.9 * CODE_WIDTH * mark.size, mark.doubt, convincing))
                counted += [mark] * convincing
    return tuple(misses)


def _in_line(read: CodeMark, mark: CodeMark) -> bool:
    """Whether a mark lies where the next code of a column could."""
    way = read.way_to(mark) / MM
    return abs(way.real) < 9 and 5 < abs(way.imag) < 40 and read.resembles(mark, degrees=12, ratio=1.5)


def _is_another_card(mark: CodeMark, read: Sequence[CodeMark], counted: Sequence[CodeMark]) -> bool:
    sized = not read or any(0.8 < mark.size / other.size < 1.25 for other in read)
    return sized and not any(could_be_twins(mark, other) for other in counted)
