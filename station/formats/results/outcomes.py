"""Read a traveller line's cells as an outcome, for every results format."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from station.bridge import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    Assigned,
    Award,
    Card,
    Contract,
    NotPlayed,
    Outcome,
    PassedOut,
    Played,
    Seat,
    Side,
    Vulnerability,
)
from station.bridge.cards import plain_suits
from station.errors import InputError
from station.formats.values import as_integer, as_side, fraction, quoted, squeezed, whole_number

_PASSED_OUT = {"P", "PASS", "PASSED", "PASSEDOUT", "PASSOUT", "ALLPASS", "AP", "PO", "NOBID", "THROWNIN"}
_PASSED_OUT |= {"PAS", "PASY", "RONDPAS", "RUNDPAS", "RUNDPASS"}  # Dutch, Polish and Scandinavian.
_PASSED_OUT |= {"PASSE", "PASSÉ", "DURCHGEPASST", "EINGEPASST"}  # French and German.
_NOT_PLAYED = {"NP", "NOTPLAYED", "NOPLAY", "UNPLAYED", "SKIPPED"}
_RULED = {"ADJ", "ADJUSTED", "ASSIGNED", "RULED", "RULING", "TD"}
_AVERAGE = re.compile(r"(?:AVERAGE|AVE|AVG|AV|A)\.? ?(\+|-|=|PLUS|MINUS|)")
_AVERAGES = {"+": AVERAGE_PLUS, "PLUS": AVERAGE_PLUS, "-": AVERAGE_MINUS, "MINUS": AVERAGE_MINUS}
_PERCENT = r"([0-9]+(?:[./][0-9]+)?) ?%"
_HIGHEST_SCORE = 7600


@dataclass(frozen=True, slots=True)
class Cells:
    """What a file says of one result. A cell that it lacks is empty."""

    contract: str = ""
    declarer: str = ""
    tricks: str = ""
    """All the tricks won, or ``=``, ``+1``, ``-2``."""
    lead: str = ""
    ns_score: str = ""
    ew_score: str = ""
    ns_award: str = ""
    ew_award: str = ""


@lru_cache(maxsize=8192)  # The same results recur from table to table.
def read_outcome(cells: Cells, vulnerability: Vulnerability) -> tuple[Outcome | None, str]:
    """Return the outcome, None if nothing has been entered, and any warning about it. Raises `InputError`.

    A written score is kept even if it contradicts the contract, so that verification can report it, and
    even if the contract cannot be read.
    """
    if adjusted := _adjusted(cells):
        return adjusted, ""
    words = {squeezed(text) for text in (cells.contract, cells.ns_score, cells.ew_score)}
    if words & _NOT_PLAYED:
        return NotPlayed(), ""
    written = _written_score(cells)
    if words & _RULED and written is not None:
        return Adjusted(Assigned.single(written), Assigned.single(written)), ""
    if words & _PASSED_OUT:
        return (Played(written), f"passed out, yet scored {written:+}") if written else (PassedOut(), "")
    if squeezed(cells.contract) not in ("", "0"):
        try:
            played, oddity = _with_lead(_played(cells, written, vulnerability), cells.lead)
        except InputError as error:
            if not written:
                raise
            return Played(written), only_the_score(error)
        return played, _against_its_side(played, vulnerability) or oddity
    if written is not None:
        return Played(written) if written else PassedOut(), ""
    if squeezed(cells.tricks).strip("0"):
        raise InputError("there are tricks, but neither a contract nor a score")
    return None, "no result has been entered"


def only_the_score(error: InputError) -> str:
    """Word the warning for a line whose score counts although its contract cannot be read."""
    return f"{str(error).rstrip('.')}. The contract is left out, and the score counts"


def is_ruling(text: str) -> bool:
    """Whether a cell stands by itself for an award, a pass-out or a board that was not played."""
    if len(text) < 2 or len(text) > 200:
        return False
    return squeezed(text) in _PASSED_OUT | _NOT_PLAYED or bool(_artificial(text) or both_awards(text))


def is_plain_average(text: str) -> bool:
    return _artificial(text) == AVERAGE


def is_passed_out(text: str) -> bool:
    return squeezed(text) in _PASSED_OUT


def _played(cells: Cells, written: int | None, vulnerability: Vulnerability) -> Played:
    contract = Contract.parse(cells.contract.lstrip("^"))
    declarer, side = _declarer(cells.declarer)
    tricks = read_tricks(cells.tricks, contract)
    if written is None:
        if side is None or tricks is None:
            lacking = "declarer" if side is None else "result"
            raise InputError(f"{contract} has no {lacking} and no score, so it cannot be scored")
        written = contract.ns_score(Seat(side[0]), tricks, vulnerability)
    return Played(written, contract, declarer, tricks, side=None if declarer else side)


def _against_its_side(played: Played, vulnerability: Vulnerability) -> str:
    """Warn if the score contradicts a declaring side that is given without a seat."""
    side, expected = played.side, played.expected_ns_score(vulnerability)
    if side is None or expected in (None, played.ns_score):
        return ""
    return f"N-S are given {played.ns_score:+}, but {played.contract} by {side.label} scores {expected:+}"


def _with_lead(played: Played, text: str) -> tuple[Played, str]:
    name = squeezed(plain_suits(text))
    try:
        return replace(played, lead=Card.parse(name) if name else None), ""
    except InputError:
        return played, "the lead cannot be read, and is left out"


def _declarer(text: str) -> tuple[Seat | None, Side | None]:
    word = squeezed(text)
    if not word or word in ("NS", "EW"):  # Some terminals record only the side.
        return None, as_side(word)
    seat = Seat.parse(word)
    return seat, seat.side


def read_tricks(text: str, contract: Contract) -> int | None:
    """Read all the tricks won, or ``=``, ``+1``, ``-2``. None if not given. Raises `InputError`."""
    text = text.strip().lstrip("^").replace("−", "-").replace("–", "-")
    if text in ("", "-", "?"):
        return None
    if text.upper() in ("=", "MADE"):
        return contract.tricks_needed
    if text[0] not in "+-":
        return whole_number(text, "the number of tricks", 0, 13)
    needed = contract.tricks_needed
    return needed + whole_number(text, f"the result of {contract}", -needed, 13 - needed)


def _written_score(cells: Cells) -> int | None:
    ns, ew = _score(cells.ns_score), _score(cells.ew_score)
    if ns and ew and ns != -ew:
        hint = ": write an award as 60% and 40%" if {ns, ew} <= {40, 50, 60} else ""
        raise InputError(f"the scores {ns} for N-S and {ew} for E-W contradict each other{hint}")
    return ns or (-ew if ew is not None else ns)


def _score(text: str) -> int | None:
    word = squeezed(text)
    if not word or word in _PASSED_OUT:
        return None
    # No score has a decimal part, so 1,430 and 1.430 can only be grouped thousands.
    text = re.sub(r"(?<=[1-9])[ ,.'\u00a0\u202f](?=[0-9]{3}(?![0-9]))", "", text.strip().lstrip("^"))
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", text)  # A spreadsheet's accounting styles.
    text = re.sub(r"^([0-9]+) ?([NE][-/]?[SW])$", r"\2\1", text.upper())
    if match := re.fullmatch(r"([NE][-/]?[SW]) ?(.*)", text):
        return (-1 if match[1][0] == "E" else 1) * _points(match[2])
    return _points(text)


def _points(text: str) -> int:
    return whole_number(text, "the score", -_HIGHEST_SCORE, _HIGHEST_SCORE)


def _adjusted(cells: Cells) -> Adjusted | None:
    if cells.ns_award or cells.ew_award:
        return Adjusted(read_award(cells.ns_award), read_award(cells.ew_award))
    # Beside "Average" or "Adjusted", a pair of small numbers are percentages.
    awarded = squeezed(cells.contract) in _RULED or _artificial(cells.contract)
    if awarded and {cells.ns_score, cells.ew_score} <= {"40", "50", "60"}:
        return both_awards(f"{cells.ns_score}/{cells.ew_score}")
    ns, ew = _artificial(cells.ns_score), _artificial(cells.ew_score)
    if ns and ew:
        return Adjusted(ns, ew)
    # One side may be given an average while the other keeps a score.
    if ns and (score := as_integer(cells.ew_score)) is not None:
        return Adjusted(ns, Assigned.single(-score))
    if ew and (score := as_integer(cells.ns_score)) is not None:
        return Adjusted(Assigned.single(score), ew)
    for text in (cells.ns_score, cells.ew_score, cells.contract):
        if both := both_awards(text):
            return both
    if lone := ns or ew or _artificial(cells.contract):
        if lone != AVERAGE:
            raise InputError("only one side has an award: give both, N-S first, like 60/40 or A+/A-")
        return Adjusted(AVERAGE, AVERAGE)
    return None


def both_awards(text: str) -> Adjusted | None:
    """Read ``A6040``, ``60/40``, ``40%-60%``, ``A+/A-`` or ``70% 620, 30% -100``. None for anything else."""
    text = text.strip().upper()
    if as_integer(text) is not None:
        return None
    if match := re.fullmatch(r"A ?([0-9]{2})([0-9]{2})", text) or re.fullmatch(
        r"(?:AVE?|A)? ?(100|[0-9]{1,2}) ?%? ?[-/:] ?(100|[0-9]{1,2}) ?%?", text
    ):
        return Adjusted(Artificial(Fraction(match[1])), Artificial(Fraction(match[2])))
    first, _, second = text.partition("/")
    if (ns := _artificial(first)) and (ew := _artificial(second)):
        return Adjusted(ns, ew)
    if re.match(_PERCENT + " ?[-+]?[0-9]", text):
        return Adjusted(read_award(text), read_award(text))
    return None


def _artificial(text: str) -> Artificial | None:
    text = text.strip().upper()
    if match := _AVERAGE.fullmatch(text):
        return _AVERAGES.get(match[1], AVERAGE)
    if match := re.fullmatch(_PERCENT, re.sub("^A ?([0-9]{2})$", r"\1%", text).replace(",", ".")):
        return Artificial(fraction(match[1], "the award"))
    return None


def read_award(text: str) -> Award:
    """Read one side's award as `award_text` writes it, or a bare score. Raises `InputError`."""
    if artificial := _artificial(text):
        return artificial
    parts = [re.fullmatch(rf"(?:{_PERCENT} ?)?([-+]?[0-9]+)", part.strip()) for part in text.split(",")]
    if not all(parts):
        raise InputError(f"cannot read the award {quoted(text)}: write 60%, or 70% +620, 30% -100")
    return Assigned(
        tuple((fraction(part[1] or "100", "a weight") / 100, _points(part[2])) for part in parts if part)
    )


def award_text(award: Award) -> str:
    """Write one side's award exactly: ``60%``, ``70% +620, 30% -100``, or ``100/3% ...`` for a third."""
    if isinstance(award, Artificial):
        return _percent_text(award.percent)
    return ", ".join(f"{_percent_text(100 * weight)} {ns_score:+}" for weight, ns_score in award.parts)


def _percent_text(percent: Fraction) -> str:
    decimal = f"{float(percent):.4f}".rstrip("0").rstrip(".")
    return f"{decimal if Fraction(decimal) == percent else percent}%"
