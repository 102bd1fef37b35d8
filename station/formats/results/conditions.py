"""Handicaps, strata and split ties in results files: as the station's notes, and as USEBIO's own elements."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from unicodedata import normalize
from xml.etree.ElementTree import Element, SubElement

from station.bridge import Pair
from station.bridge.conditions import MOST_STRATA, Conditions, StrataBasis, Stratum
from station.errors import InputError
from station.formats.results.field import Entrant
from station.formats.text import one_line
from station.formats.values import as_integer, fraction, leaving_out, quoted, whole_number
from station.scoring import Scores, points_text
from station.scoring.strata import rank_in_strata


@dataclass(slots=True)
class DraftConditions:
    """Conditions as they are read. A pair that the file lists is still an `Entrant`."""

    handicaps: dict[Pair | Entrant, Fraction] = field(default_factory=dict)
    strata: list[Stratum] = field(default_factory=list)
    basis: StrataBasis = StrataBasis.AVERAGE
    lowest_stratum: dict[Pair | Entrant, int] = field(default_factory=dict)
    ineligible: set[Pair] = field(default_factory=set)
    split_down_to: int = 0
    lots: dict[str, list[Pair]] = field(default_factory=dict)

    def conditions(self, pair_of: Callable[[Entrant], Pair]) -> Conditions:
        def pair(one: Pair | Entrant) -> Pair:
            return one if isinstance(one, Pair) else pair_of(one)

        strata = tuple(self.strata[:MOST_STRATA])
        # One program writes a handicap of 0 for every pair of every event.
        has_handicaps = any(figure or isinstance(one, Pair) for one, figure in self.handicaps.items())
        return Conditions(
            {pair(one): figure for one, figure in self.handicaps.items() if has_handicaps},
            strata,
            self.basis,
            {
                pair(one): min(lowest, len(strata) - 1)
                for one, lowest in self.lowest_stratum.items()
                if strata
            },
            frozenset(self.ineligible),
            self.split_down_to,
            tuple(map(tuple, self.lots.values())),
        )

    def take_rule(self, note: Mapping[str, str]) -> None:
        match note["note"]:
            case "ties":
                self.split_down_to = whole_number(note.get("down_to", ""), "the last place to split")
            case "stratum":
                self.strata.append(Stratum(note.get("label", ""), note.get("limit", "")))
                self.basis = StrataBasis.HIGHER if note.get("basis") == "higher" else StrataBasis.AVERAGE

    def take_for_pair(self, note: Mapping[str, str], pair: Pair) -> None:
        match note["note"]:
            case "graded":
                if "handicap" in note:
                    self.handicaps[pair] = fraction(note["handicap"], "the handicap")
                if "stratum" in note:
                    self.lowest_stratum[pair] = whole_number(note["stratum"], "the stratum")
                if note.get("eligible") == "no":
                    self.ineligible.add(pair)
            case "lot":
                self.lots.setdefault(note.get("draw", ""), []).append(pair)

    def take_listed(self, event: Element, listed: Mapping[Element, Entrant], warnings: list[str]) -> None:
        """Take USEBIO's elements, after any notes, so that a figure can be mended in the file."""
        # NZ Scorer writes the sum of the two players' handicaps, and applies half of it.
        share = Fraction(1, 2) if _text(event, "PROGRAM_NAME") == "Scorer" else 1
        described = {_text(one, "STRAT_NUMBER"): one for one in event.findall("STRATIFICATION/STRATS/STRAT")}
        numbers = {*described, *(_text(element, "STRAT_NUMBER") for element in listed)} - {"", "0"}
        order = sorted(numbers, key=lambda number: (as_integer(number) or 0, number))
        if len(order) > MOST_STRATA:
            warnings.append(
                f"there are {len(order)} strata, and those past the first {MOST_STRATA} join the last"
            )
        if not self.strata and len(order) > 1:
            self.strata = [_stratum(described.get(number), "ABCD"[at]) for at, number in enumerate(order[:4])]
            by_higher = _text(event, "STRATIFICATION/STRATIFICATION_TYPE").upper().startswith("HIGH")
            self.basis = StrataBasis.HIGHER if by_higher else StrataBasis.AVERAGE
        for element, entrant in listed.items():
            if (number := _text(element, "STRAT_NUMBER")) in order:
                self.lowest_stratum[entrant] = order.index(number)
            with leaving_out("the handicap", f"pair {entrant.spelling}", warnings):
                if (handicap := read_handicap(_text(element, "HANDICAP"), "HANDICAP")) is not None:
                    self.handicaps[entrant] = handicap * share


def _text(element: Element, path: str) -> str:
    return one_line(element.findtext(path) or "")


def _stratum(element: Element | None, letter: str) -> Stratum:
    if element is None:
        return Stratum(letter)
    return Stratum(_text(element, "STRAT_LABEL")[:20] or letter, _text(element, "UPPER_LIMIT")[:20])


def read_handicap(text: str, what: str = "the handicap") -> Fraction | None:
    """Read ``+2``, ``-1,5`` or ``2.25%``, to three places. None for a blank. Raises `InputError`."""
    figure = re.sub(r"[\s%]", "", normalize("NFKC", text)).translate(str.maketrans(",−–", ".--"))
    if figure.lower() in ("", "-", "n/a"):
        return None
    if not re.fullmatch(r"[-+]?([0-9]{1,3}(\.[0-9]{0,20})?|\.[0-9]{1,20})(E[-+]0[01])?", figure):
        raise InputError(f"{what} is {quoted(text)}: give a number, such as 2.5 or -1")
    return round(Fraction(figure), 3)


def condition_notes(conditions: Conditions) -> Iterator[tuple[dict[str, str], Pair | None]]:
    """Yield each note, with the pair that it is about."""
    if conditions.split_down_to:
        yield {"note": "ties", "down_to": str(conditions.split_down_to)}, None
    for each in conditions.strata:
        yield {"note": "stratum", "label": each.label, "limit": each.limit, "basis": conditions.basis}, None
    graded = {*conditions.handicaps, *conditions.lowest_stratum, *conditions.ineligible}
    for pair in sorted(graded, key=lambda pair: pair.order):
        said = {
            "handicap": str(conditions.handicaps.get(pair, "")),
            "stratum": str(conditions.lowest_stratum.get(pair, "")),
            "eligible": "no" * (pair in conditions.ineligible),
        }
        yield {"note": "graded", **said}, pair
    for count, lot in enumerate(conditions.lots, 1):
        yield from (({"note": "lot", "draw": str(count)}, pair) for pair in lot)


def stratification(conditions: Conditions, scores: Scores) -> Iterator[Element]:
    """Yield USEBIO's description of the strata, if there are any."""
    if not (standings := rank_in_strata(scores.ranking, conditions)):
        return
    element = Element("STRATIFICATION")
    by_higher = conditions.basis is StrataBasis.HIGHER
    SubElement(element, "STRATIFICATION_TYPE").text = "HIGHEST" if by_higher else "AVERAGE"
    strata = SubElement(element, "STRATS")
    for count, stratum in enumerate(conditions.strata):
        described = SubElement(strata, "STRAT")
        for tag, text in (
            ("STRAT_NUMBER", count + 1),
            ("STRAT_LABEL", stratum.label),
            ("UPPER_LIMIT", stratum.limit),
        ):
            SubElement(described, tag).text = one_line(str(text))
        for side in scores.fields():
            pairs = sum(each.scratch.field is side and len(each.in_field) > count for each in standings)
            SubElement(described, "NUMBER_OF_PAIRS", {"DIRECTION": side.value} if side else {}).text = str(
                pairs
            )
    yield element


def pair_grades(conditions: Conditions, scores: Scores) -> dict[Pair, dict[str, object]]:
    """Return the elements that USEBIO adds to each pair. Its place and percentage stay scratch."""
    grades: dict[Pair, dict[str, object]] = {
        pair: {"HANDICAP": points_text(figure, 6)} for pair, figure in conditions.handicaps.items()
    }
    for each in rank_in_strata(scores.ranking, conditions):
        place = each.in_field[-1][0] if each.in_field else None
        grades.setdefault(each.scratch.pair, {}).update(STRAT_PLACE=place, STRAT_NUMBER=each.stratum + 1)
    return grades
