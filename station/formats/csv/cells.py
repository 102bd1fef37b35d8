"""Split a spreadsheet's result, however it is written, into a cell for each thing."""

import re
from functools import lru_cache

from station.bridge.cards import plain_suits
from station.errors import InputError
from station.formats.csv.headings import SCORE_ROLES
from station.formats.results.outcomes import both_awards, is_plain_average, is_ruling
from station.formats.values import as_integer, quoted, squeezed

Record = dict[str, str]
"""One row's cells by role."""

_WORDS = {
    r"NO[- ]?TRUMPS?": "NT",
    r"(?:(S)PADE|(H)EART|(D)IAMOND|(C)LUB)S?": r"\1\2\3\4",
    r"(?:(N)ORTH|(E)AST|(S)OUTH|(W)EST)\b": r" \1\2\3\4",
    r"RE-?DOUBLED?|RE?DBLD?": "XX",
    r"\bDOUBLED?|DBL[DE]?|[*×]": "X",
    r"(?:DOWN|\bOFF) ?([0-9]+)|([0-9]+) ?(?:DOWN|OFF)": r"-\1\2",
    r"\((?![0-9]+\))([^()]*)\)": r" \1 ",
    r"\bBY\b|\bMA(?:DE|KING)(?= [-+0-9])|[:/]|,(?![0-9])|-(?= *[NESW])|(?<=^[NESW]) ?-": " ",
}
_CONTRACT = r"(?P<contract>[1-7] ?(?:NT|[NSHDC])) ?(?P<doubled>X{0,2}) ?"
_SEAT, _TRICKS = r"(?P<declarer>[NESW])", r"(?P<tricks>=|[-+]? ?[0-9]{1,2})"
_WHOLE_RESULTS = [
    re.compile(pattern)
    for pattern in (
        f"{_CONTRACT}{_SEAT}? ?(?P<late>X{{0,2}}) ?{_TRICKS}?",
        f"{_CONTRACT}{_TRICKS} ?{_SEAT}",
        f"{_SEAT} ?{_CONTRACT}{_TRICKS}?",
    )
]
_DOUBLES = {
    **dict.fromkeys(("", "-", "0", "N", "NO", "NONE", "FALSE", "UNDOUBLED"), ""),
    **dict.fromkeys(("X", "1", "D", "Y", "YES", "TRUE"), "X"),
    **dict.fromkeys(("XX", "2", "R"), "XX"),
}
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]?|ERR:[0-9]+")


def take_apart(record: Record) -> None:
    """Fill in ``ns``, ``ew``, ``contract``, ``declarer``, ``result`` and ``beside``. Raises `InputError`.

    ``beside`` is the result that stood in the contract's cell, as in ``4SxN+1``.
    """
    if minus := record.pop("minus", ""):
        record["ew_score"] = minus.lstrip("-−–")
    scored = any(record.get(role) for role in SCORE_ROLES)
    contract, result = record.get("contract", ""), _result(record, scored=scored)
    if (level := contract or record.get("level", "")).isdigit():
        contract = level + record.get("strain", "")
    elif record.get("level", "").isdigit() and not contract[:1].isdigit() and not is_ruling(contract):
        contract = record["level"] + contract
    if not contract and not scored and as_integer(result):
        record["score"], result = result, ""
    elif result and (not contract or is_ruling(result) or _parts(result)):
        contract, result = result, ""
    record["contract"], record["result"] = contract, result
    _declarer_by_pair(record)
    if parts := _parts(contract):
        doubled = parts["doubled"] or parts.get("late") or _doubled(record)
        declarer = record.get("declarer") or parts["declarer"]
        if parts["declarer"] and squeezed(declarer)[:1] != parts["declarer"]:
            raise InputError("the contract and the Declarer column name different declarers")
        record["contract"] = parts["contract"] + doubled
        record["declarer"], record["beside"] = declarer, parts["tricks"].replace(" ", "")


def take_rulings(record: Record) -> str:
    """Apply a ruling that is written beside the result. Returns a warning for one that is not applied."""
    if record.keys().isdisjoint(("ruling", "remark", "ns_percent")):
        return ""
    percents = [as_integer(record.get(role, "").rstrip("% ")) for role in ("ns_percent", "ew_percent")]
    said = [record.get(role, "") for role in ("contract", *SCORE_ROLES)]
    # A formula leaves 0 where there is no score, and a bare "Ave" leaves the award to another cell.
    said = [text for text in said if text and as_integer(text) != 0]
    unsettled = all(map(is_plain_average, said))
    for role in ("ruling", "remark"):
        if not is_ruling(text := record.get(role, "")):
            continue
        if unsettled or (role == "ruling" and (both_awards(text) or is_plain_average(text))):
            _rule(record, text)
        elif not any(map(is_ruling, said)):
            return f"{quoted(text)} looks like a ruling, but the result beside it is what counts"
        return ""
    if said and unsettled and set(percents) <= {40, 50, 60}:
        _rule(record, "{}/{}".format(*percents))
    return ""


def _rule(record: Record, ruling: str) -> None:
    record.update(dict.fromkeys(("result", "beside", *SCORE_ROLES), ""), contract=ruling)


def _result(record: Record, *, scored: bool) -> str:
    down, over = record.get("down", "").lstrip("-"), record.get("over", "").lstrip("+")
    if down.strip("0"):
        return f"-{down}"
    text = record.get("result") or record.get("made") or (f"+{over}" if over.isdigit() else over)
    if _FORMULA_ERROR.fullmatch(text.upper()):
        if not scored:
            raise InputError(
                f"the spreadsheet took the result for a formula, and left {quoted(text)}: type 0 for ="
            )
        return ""
    if is_ruling(text):
        return text
    text = re.sub(r"^\(([0-9]+)\)$", r"-\1", text)  # A spreadsheet's accounting style.
    return re.sub(r"^=(?=[-+])|^(?:YES|NO|[YN])$", "", _plain(text))


@lru_cache(maxsize=1024)  # The same few contracts and results fill a sheet.
def _plain(text: str) -> str:
    text = plain_suits(text[:200]).replace("−", "-").replace("–", "-")
    if not text.isalnum() or len(text) > 4:
        for words, short in _WORDS.items():
            text = re.sub(words, short, text)
    return " ".join(text.split())


def _parts(text: str) -> dict[str, str] | None:
    plain = _plain(text)
    match = next(filter(None, (pattern.fullmatch(plain) for pattern in _WHOLE_RESULTS)), None)
    return match.groupdict("") if match else None


def _doubled(record: Record) -> str:
    marks = []
    for role in ("doubled", "redoubled"):
        if (mark := _DOUBLES.get(_plain(record.get(role, "")))) is None:
            raise InputError(f"{quoted(record[role])} is not a double: write X, XX or nothing")
        marks.append(mark)
    return "XX" if marks[1] else marks[0]


def _declarer_by_pair(record: Record) -> None:
    """Turn a declarer given by pair number into a side, unless both pairs have that number."""
    if (declarer := record.get("declarer", "")).isdigit() and declarer in (record["ns"], record["ew"]):
        record["declarer"] = (
            "" if record["ns"] == record["ew"] else "NS" if declarer == record["ns"] else "EW"
        )
