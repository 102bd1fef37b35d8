"""Suggest what each column of a list of players holds, for a person to confirm."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from station.bridge import Side
from station.errors import InputError
from station.formats.csv.headings import are_traveller_headings
from station.formats.csv.languages import in_english
from station.formats.csv.sheet import SAMPLE, Sheet, SheetKind
from station.formats.values import as_side, squeezed

NAME_ROLES = ("name", "ns_names", "ew_names", "first", "last")

_PERSON = {
    "name": "Whole name",
    "first": "First name",
    "prefix": "Surname prefix (van, de)",
    "last": "Surname",
    "member": "Member number",
}
_SEATING = {
    "pair": "Pair number",
    "table": "Starting table",
    "side": "Direction",
    "seat": "Table and direction (1-NS)",
    "ns_names": "N-S player or pair",
    "ew_names": "E-W player or pair",
    "section": "Section",
}
_BODIES = "(?:EBU|ACBL|ABF|WBU|SBU|NZB|NATIONAL|FEDERATION|MEMBER|MEMBERSHIP)"
_NUMBER = "(?:NUMBER|NUM|NO|NR|ID|IDNUMBER)"
_NS, _EW = "NORTHSOUTH|NORTH|SOUTH|NS", "EASTWEST|EAST|WEST|EW"
_SIDE = "NORTHSOUTH|EASTWEST|NS|EW"
_WHO = f"(?:PLAYER|PARTNER|{_NS}|{_EW})"
_HEADINGS = {
    "first": f"{_WHO}?(?:FIRST|FIRSTNAMES?|FORENAMES?|GIVENNAMES?|CHRISTIANNAME){_WHO}?",
    "initials": f"{_WHO}?INITIALS?{_WHO}?",
    "prefix": f"{_WHO}?(?:(?:SURNAME|NAME)?PREFIX|INFIX){_WHO}?",
    "last": f"{_WHO}?(?:LAST|LASTNAME|SURNAME|FAMILYNAME){_WHO}?",
    "ns_names": f"(?:{_NS}|N|S)(?:NAMES?|PLAYERS?|PAIR)?",
    "ew_names": f"(?:{_EW}|E|W)(?:NAMES?|PLAYERS?|PAIR)?",
    "name": "(?:FULL|PLAYERS?|MEMBERS?|PARTNERS?)?NAMES?(?:PLAYER|PARTNER)?|PLAYERS?|PARTNER",
    "member": f"{_WHO}?{_BODIES}{{1,2}}{_WHO}?{_NUMBER}?|{_WHO}{_NUMBER}",
    "number": f"{_NUMBER}|CLUB{_NUMBER}",
    "pair": f"(?:{_SIDE})?PAIR(?:{_SIDE})?{_NUMBER}?(?:{_SIDE})?",
    "table": f"(?:START|STARTING)?TABLE{_NUMBER}?|START",
    "side": "DIRECTION|DIR|SIDE|SEAT|NSEW",
    "seat": "(?:INITIAL|START|STARTING)?(?:SEATING|SEAT|POSITION)",
    "section": "SECTION",
}
_SEAT = re.compile(r"([0-9]+)\W{0,3}([^\W\d]\D{0,10})|([^\W\d]\D{0,10}?)\W{0,3}([0-9]+)")


def as_seat(text: str) -> tuple[str, Side] | None:
    """Read a number with a direction, such as ``3EW``, ``1-NS`` or ``North 2``. None for anything else."""
    match = _SEAT.fullmatch(text[:30])
    side = as_side(match[2] or match[3]) if match else None
    return (match[1] or match[4], side) if match and side else None


def side_in(heading: str) -> Side | None:
    """Return the direction that a heading such as ``North surname`` gives its player."""
    match = re.search(rf"\b({_NS}|{_EW})\b", in_english(heading[:60]))
    return as_side(match[1]) if match else None


@lru_cache(maxsize=4096)
def whose(heading: str) -> tuple[str, ...]:
    """Return the words by which a heading such as ``Surname 2`` or ``North number`` picks out its player."""
    return tuple(re.findall(r"\b([1-4]|PARTNER|NORTH|SOUTH|EAST|WEST)\b", in_english(heading[:60])))


def has_players(roles: Sequence[str]) -> bool:
    """Whether columns say who plays. In a list of pairs, member numbers alone will do."""
    is_seated = not {"pair", "table", "seat"}.isdisjoint(roles)
    return not set(NAME_ROLES).isdisjoint(roles) or (is_seated and "member" in roles)


def table_titled(cells: Sequence[str]) -> str:
    """Return the number in a row that only says ``Table 3``, as above a table's slip."""
    match = re.fullmatch(r"TABLE (\d+)(?: NUMBER)?", in_english(" ".join(cells)[:30]))
    return match[1] if match else ""


def side_of_pairs(title: str) -> Side | None:
    """Return the one direction that a title or heading such as ``E-W pairs`` names. ``West Club`` is none."""
    named = re.findall(r"\b(NORTH ?SOUTH|EAST ?WEST|N ?S|E ?W)\b", in_english(title[:80]))
    sides = set(map(as_side, named))
    return sides.pop() if len(sides) == 1 else None


@lru_cache(maxsize=4096)
def _role(heading: str) -> str:
    for text in (heading, in_english(heading)):
        word = re.sub("[1-4]", "", squeezed(text))
        if role := next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, word)), ""):
            return role
    return ""


def _merit(cells: Sequence[str]) -> int:
    """Count a row's known headings. A row with a bare number, or a lone ``Player 1``, is a player's."""
    if any(cell.isdigit() for cell in cells):
        return 0
    known = {cell: role for cell in cells if (role := _role(cell[:60]))}
    doubtful = (as_side(cell) or re.fullmatch(r"PLAYER\d+", squeezed(cell)) for cell in known)
    if len(known) < 2 and all(doubtful):
        return 0
    return len(known) if {*NAME_ROLES, "member"} & set(known.values()) else 0


def _with_roles(sheet: Sheet, *, seated: bool) -> Sheet:
    if any(
        row and are_traveller_headings(row.cells)
        for row in (*sheet.preamble, sheet.headings, *sheet.rows[:5])
    ):
        raise InputError("this is a sheet of results, and not a list of players")
    roles = _by_headings(sheet, seated=seated)
    if set(NAME_ROLES).isdisjoint(roles):
        untitled = replace(sheet, rows=[row for row in sheet.rows[:SAMPLE] if not table_titled(row.cells)])
        suggested = _by_cells(untitled, seated=seated)
        roles = roles if has_players(roles) and set(NAME_ROLES).isdisjoint(suggested) else suggested
    if not seated:
        roles = ["name" if role.endswith("_names") else role * (role in _PERSON) for role in roles]
    return replace(sheet, roles=tuple(roles))


def _by_headings(sheet: Sheet, *, seated: bool) -> list[str]:
    roles = [_role(sheet.heading(column)[:60]) for column in range(sheet.width)]
    parts = {"first", "last"}
    if len(lacking := parts - set(roles)) == 1:  # "Name" beside "Surname", or "Nom" beside "Prénom".
        roles = ["".join(lacking) if role == "name" else role for role in roles]
    elif not lacking:  # A whole name beside its parts is the same player again.
        roles = ["" if role == "name" else role for role in roles]
    in_place = "first" if "last" in roles and "first" not in roles else ""
    roles = [in_place if role == "initials" else role for role in roles]
    stand_in = "" if "member" in roles else "member"
    for column, role in enumerate(roles):
        kind = _kind(sheet.sample(column))
        if role in ("side", "seat") and kind in ("side", "seat"):
            roles[column] = kind
        elif role.endswith("_names") and kind in ("small", "member") and side_of_pairs(sheet.heading(column)):
            roles[column] = "pair" if kind == "small" else ""
        elif role == "number" and kind == "small" and seated and {"pair", "table", "seat"}.isdisjoint(roles):
            roles[column] = "pair"
    return [stand_in if role == "number" else role for role in roles]


def _by_cells(sheet: Sheet, *, seated: bool) -> list[str]:
    """Suggest roles from the order of the columns: the pair, and then each player's number and name."""
    kinds = [_kind(sheet.sample(column)) for column in range(sheet.width)]
    if seated and "small" in kinds and "seat" not in kinds:
        kinds[kinds.index("small")] = "pair"
    words = [column for column, kind in enumerate(kinds) if kind == "words"]
    pair = [column for column, kind in enumerate(kinds) if kind in ("pair", "side", "seat")]
    if pair:  # A row is a pair unless its number comes again for the partner.
        pairs = [tuple(map(row.cell, pair)) for row in sheet.rows]
        players = 2 if len(set(pairs)) == len(pairs) and len(words) > 1 else 1
    else:
        players = max(1, sum(_mostly(sheet.sample(column), r"\S+ .*") for column in words[:2]))
    is_split = len(words) >= 2 * players and not _mostly(sheet.sample(words[0]), r"\S+ .*")
    to_give = {
        "words": iter((["first", "last"] if is_split else ["name"]) * players),
        "member": iter(["member"] * players),
    }
    to_give["small"] = to_give["member"]
    return [next(to_give[kind], "") if kind in to_give else kind for kind in kinds]


def _kind(cells: Sequence[str]) -> str:
    if not cells:
        return ""
    if all(map(as_side, cells)):
        return "side"
    if all(map(as_seat, cells)):
        return "seat"
    if _mostly(cells, r".*@.*|\+.*|[\d(]+[-/. )].*\d|\D"):  # Addresses, telephones and dates.
        return ""
    if _mostly(cells, r"[A-Za-z]{0,2}\d+"):
        return "small" if all(re.fullmatch(r"\d\d?", cell) for cell in cells) else "member"
    return "prefix" if all(re.fullmatch(r"[a-z']{1,3}(?: [a-z']{1,3})?", cell) for cell in cells) else "words"


def _mostly(cells: Sequence[str], pattern: str) -> bool:
    return 2 * sum(re.fullmatch(pattern, cell[:200]) is not None for cell in cells) > len(cells)


MEMBERS = SheetKind("members", _PERSON, _merit, partial(_with_roles, seated=False))
PAIRS = SheetKind("pairs", _PERSON | _SEATING, _merit, partial(_with_roles, seated=True))
