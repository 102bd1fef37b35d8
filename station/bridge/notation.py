"""Outcomes as people write them on a traveller, in both directions.

==========================  ===============================================================
``4SN+1``, ``3nt w 9``      contract, declarer, and the result or the tricks won in all
``4HX by S -2 DK``          ... then the lead, if known
``4S N = 420``              ... then the score, which is checked against the contract
``420``, ``-50``, ``ew50``  a score alone
``p``, ``np``               passed out, not played
``60/40``, ``A+/A-``        artificial awards, North-South's first
``70% 620, 30% -100``       a weighted score; ``ruled 620`` is a plain assigned one
``-100 / 620``              a split score, both halves signed from North-South's side
==========================  ===============================================================
"""

import re
from fractions import Fraction

from station.bridge.cards import Card, plain_suits
from station.bridge.contract import Contract, possible_ns_scores
from station.bridge.outcome import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    Assigned,
    Award,
    NotPlayed,
    Outcome,
    PassedOut,
    Played,
    table_score,
)
from station.bridge.seats import Seat, Vulnerability
from station.errors import InputError

_LONGEST_ENTRY = 200
_PLAIN_SIGNS = str.maketrans("−–×", "--X")
_PASSED_OUT = {"P", "PASS", "PASSED", "PASSED OUT", "PASS OUT", "ALL PASS", "AP", "PO"}
_NOT_PLAYED = {"NP", "N/P", "NOT PLAYED"}
_AVERAGES = {"+": AVERAGE_PLUS, "-": AVERAGE_MINUS, "=": AVERAGE, "": AVERAGE}
_AVERAGE = r"(?:AVERAGE|AVE|AVG|AV|A) ?([-+=]?)"
_ARTIFICIAL = rf"{_AVERAGE}|(?:100|\d\d?)(?:\.\d+)?|[\d.]+ ?%"
_CARD = r"[SHDC](?:10|[AKQJT2-9])|(?:10|[AKQJT2-9])[SHDC]"
_SCORE = r"(?:(?:NS|N-S|EW|E-W) ?\+?|[-+])?\d{1,4}"
_PLAYED = re.compile(
    r"(?P<contract>[1-7] ?(?:NT|[NSHDC]) ?[X*]{0,2}) ?(?:BY )?"
    r"(?P<declarer>NORTH|EAST|SOUTH|WEST|[NESW])(?P<late_double>[X*]{0,2}) ?"
    rf"(?:(?P<early_lead>{_CARD}) )?"
    r"(?P<result>=|[-+] ?\d\d?|\d\d?)"
    rf"(?: (?:LEAD )?(?P<lead>{_CARD}))?(?: (?P<score>{_SCORE}))?"
)


def parse_outcome(text: str, vulnerability: Vulnerability) -> Outcome:
    """Read one entry. Raises `InputError` if it cannot be read or could not have happened on this board."""
    entry = " ".join(plain_suits(text[: _LONGEST_ENTRY + 1]).translate(_PLAIN_SIGNS).split())
    if len(text) > _LONGEST_ENTRY:
        raise InputError(f"A result is at most {_LONGEST_ENTRY} characters long.")
    if entry in _PASSED_OUT:
        return PassedOut()
    if entry in _NOT_PLAYED:
        return NotPlayed()
    if re.fullmatch(_SCORE, entry):
        ns_score = _possible_score(entry, vulnerability)
        return Played(ns_score) if ns_score else PassedOut()
    if match := _PLAYED.fullmatch(entry):
        return _played(match, vulnerability)
    if "/" in entry or "%" in entry or entry.startswith("RULED") or re.fullmatch(_AVERAGE, entry):
        return _adjusted(entry, vulnerability)
    if re.fullmatch(r"[1-7] ?(NT|[NSHDC]) ?[X*]{0,2} ?(=|[-+]?\d\d?)", entry):
        raise InputError("Who was declarer? Write it like 4SN+1.")
    raise InputError(f"Cannot read {text.strip()!r}. Write it like 4SN+1, 3nt w 9, 420, p, np or 60/40.")


def _signed(text: str) -> int:
    points = int(re.sub(r"\D", "", text))
    return -points if text.startswith(("-", "E")) else points


def _possible_score(text: str, vulnerability: Vulnerability) -> int:
    ns_score, possible = _signed(text), possible_ns_scores(vulnerability)
    if ns_score in possible:
        return ns_score
    side, other = ("N-S", "E-W") if ns_score > 0 else ("E-W", "N-S")
    message = f"{side} cannot score {abs(ns_score)} on this board (vulnerable: {vulnerability.label})."
    if -ns_score in possible:
        message += f" {other} can: is it in the wrong column? If so, type {-ns_score}."
    raise InputError(message)


def _played(match: re.Match[str], vulnerability: Vulnerability) -> Played:
    contract = Contract.parse(match["contract"] + match["late_double"])
    result = match["result"].replace(" ", "")
    tricks = int(result) if result.isdigit() else contract.tricks_needed + int(result.replace("=", "0"))
    if not 0 <= tricks <= 13:
        raise InputError(f"{contract}{result} would be {tricks} tricks.")
    lead = match["lead"] or match["early_lead"]
    played = Played.scored(
        contract, Seat.parse(match["declarer"]), tricks, vulnerability, Card.parse(lead) if lead else None
    )
    if written := match["score"]:
        # A number with neither sign nor side does not say which column it stood in.
        meant = {_signed(written), -_signed(written)} if written.isdigit() else {_signed(written)}
        if played.ns_score not in meant:
            raise InputError(f"{describe(played)} scores {played.ns_score:+} for N-S, not {written}.")
    return played


def _adjusted(entry: str, vulnerability: Vulnerability) -> Adjusted:
    halves = [half.strip() for half in entry.removeprefix("RULED").split("/")]
    if len(halves) > 2:
        raise InputError("An award has one part for N-S and one for E-W, like 60/40.")
    # Bare numbers up to 100 are percentages, unless the other side is given a score.
    percentages = not entry.startswith("RULED") and all(re.fullmatch(_ARTIFICIAL, half) for half in halves)
    ns, ew = (_award(half, vulnerability, percentages) for half in (halves[0], halves[-1]))
    if len(halves) == 1 and isinstance(ns, Artificial) and ns != AVERAGE:
        raise InputError("Give each side its award, N-S first, like 60/40 or A+/A+.")
    return Adjusted(ns, ew)


def _award(text: str, vulnerability: Vulnerability, percentages: bool) -> Award:
    if match := re.fullmatch(_AVERAGE, text):
        return _AVERAGES[match[1]]
    if (match := re.fullmatch(r"(\d{1,3}(?:\.\d+)?) ?(%?)", text, re.ASCII)) and (percentages or match[2]):
        return Artificial(Fraction(match[1]))
    parts = [_weighted_part(part.strip(), vulnerability) for part in text.split(",")]
    typed, scores = zip(*parts, strict=True)
    # Thirds cannot be written out. Take 33.3333% for one, and 33.3% too if only then do the weights add up.
    weights = [_simplified(weight, Fraction(1, 10**6)) for weight in typed]
    if sum(weights) != 1:
        weights = [_simplified(weight, Fraction(1, 1000)) for weight in typed]
    return Assigned(tuple(zip(weights, scores, strict=True)))


def _weighted_part(text: str, vulnerability: Vulnerability) -> tuple[Fraction, int]:
    match = re.fullmatch(r"(?:(\d{1,3}(?:\.\d+)?) ?% ?(?:OF )?)?([^/%]+)", text, re.ASCII)
    if match and (match[2] in _PASSED_OUT or _PLAYED.fullmatch(match[2]) or re.fullmatch(_SCORE, match[2])):
        ns_score = table_score(parse_outcome(match[2], vulnerability))
        if ns_score is not None:
            return Fraction(match[1] or 100) / 100, ns_score
    raise InputError(f"Cannot read the award {text!r}. Write 60/40, or 70% 620, 30% -100.")


def _simplified(weight: Fraction, slack: Fraction) -> Fraction:
    simple = weight.limit_denominator(12)
    return simple if simple and abs(simple - weight) <= slack else weight


def result_text(contract: Contract, tricks: int) -> str:
    """Write the tricks as ``=``, ``+1`` or ``-2``."""
    surplus = tricks - contract.tricks_needed
    return f"{surplus:+}" if surplus else "="


def describe(outcome: Outcome) -> str:
    """Write an outcome so that `parse_outcome` reads it back. The lead, being a card, is left out."""
    match outcome:
        case Played(contract=Contract() as contract, declarer=Seat() as declarer, tricks=int(tricks)):
            return f"{contract.label} {declarer} {result_text(contract, tricks)}"
        case Played():
            return f"{outcome.ns_score:+}"
        case PassedOut():
            return "Passed out"
        case NotPlayed():
            return "Not played"
        case Adjusted(ns=Assigned() as ns, ew=ew) if ns == ew:
            return f"Ruled {_award_text(ns)}"
        case Adjusted():
            return f"{_award_text(outcome.ns)} / {_award_text(outcome.ew)}"


def _award_text(award: Award) -> str:
    if isinstance(award, Artificial):
        return f"{float(award.percent):g}%"
    if len(award.parts) == 1:
        return f"{award.parts[0][1]:+}"
    return ", ".join(f"{float(weight * 100):g}% {ns_score:+}" for weight, ns_score in award.parts)
