"""Lists of players, from a spreadsheet with headings or without.

A row is one player or one pair. Without headings, each column is known by what it holds.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from station.bridge import Player, Side
from station.errors import InputError
from station.formats.csv.sheet import SheetRow, read_sheet
from station.formats.results.draft import player
from station.formats.text import decode_text, one_line
from station.formats.values import as_side, at, quoted, squeezed

_Columns = dict[tuple[str, int], int]
"""By role, and by which player of the row it is about."""

_BODIES = "(?:EBU|ACBL|ABF|WBU|SBU|NZB|NATIONAL|FEDERATION|MEMBER|MEMBERSHIP)"
_NUMBER = "(?:NUMBER|NUM|NO|NR|ID|IDNUMBER)"
_HEADINGS = {
    "first": "(?:PLAYER|PARTNER)?(?:FIRST|FIRSTNAMES?|FORENAMES?|GIVENNAMES?|CHRISTIANNAME)",
    "last": "(?:PLAYER|PARTNER)?(?:LAST|LASTNAME|SURNAME|FAMILYNAME)",
    "name": "(?:FULL|PLAYERS?|MEMBERS?|PARTNERS?)?NAMES?|PLAYERS?|PARTNER|NORTH|SOUTH|EAST|WEST",
    "member": f"(?:PLAYER|PARTNER)?{_BODIES}{{1,2}}{_NUMBER}?|(?:PLAYER|PARTNER){_NUMBER}",
    "number": f"{_NUMBER}|CLUB{_NUMBER}",
    "pair": f"PAIR{_NUMBER}?",
    "table": f"(?:START|STARTING)?TABLE{_NUMBER}?",
    "side": "DIRECTION|DIR|SIDE|SEAT|NSEW",
    "section": "SECTION",
}
_SEATS = {"NORTH": Side.NS, "SOUTH": Side.NS, "EAST": Side.EW, "WEST": Side.EW}


@dataclass(frozen=True, slots=True)
class ListedPlayer:
    """A player, and as much as the list says of where they play."""

    player: Player
    pair: str = ""
    """The pair's number, or the starting table if the list gives that and a direction."""
    side: Side | None = None
    section: str = ""


def read_players(data: bytes, name: str) -> list[ListedPlayer]:
    """Every player in the list's order. Raises `InputError`, naming the file, the line and the cause."""
    with at(name):
        sheet = read_sheet(decode_text(data), _merit)
        if sheet.headings:
            headings, rows = sheet.headings.cells, sheet.rows
            columns = _headed_columns(headings)
        else:
            # In a list of several columns, a row of one cell at the top is its title.
            headings, wide = (), [row.line for row in sheet.rows if len(row.cells) > 1]
            rows = [row for row in sheet.rows if 2 * len(wide) < len(sheet.rows) or row.line >= wide[0]]
            columns = _guessed_columns(rows)
        listed: list[ListedPlayer] = []
        for row in rows:
            with at(f"line {row.line}"):
                listed += _listed(row, columns, headings)
        if not listed:
            raise InputError("there are no players in the file")
        return _with_partners(listed)


def _with_partners(listed: list[ListedPlayer]) -> list[ListedPlayer]:
    """A pair's number may be written once, beside the first of its two rows."""
    sizes = Counter((one.section, one.pair, one.side) for one in listed)
    return listed[:1] + [
        replace(above, player=one.player)
        if above.pair and not one.pair and sizes[above.section, above.pair, above.side] == 1
        else one
        for above, one in pairwise(listed)
    ]


def _role(heading: str) -> str | None:
    word = re.sub("[1-4]", "", squeezed(heading[:60]))
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, word)), None)


def _merit(cells: Sequence[str]) -> int:
    """Headings name a name. A row that also holds a bare number is a player who happens to be so called."""
    roles = [role for cell in cells if (role := _role(cell))]
    telling = [cell for cell in cells if _role(cell) and squeezed(cell) not in _SEATS]
    numbered_players = all(re.fullmatch(r"PLAYER\d+", squeezed(cell)) for cell in telling)
    if any(cell.isdigit() for cell in cells) or (numbered_players and len(roles) < 2):
        return 0
    return len(roles) if {"name", "first", "last", "member"} & set(roles) else 0


def _headed_columns(headings: Sequence[str]) -> _Columns:
    roles = [_role(heading) for heading in headings]
    if "last" in roles and "first" not in roles:  # "Name" and "Surname".
        roles = ["first" if role == "name" else role for role in roles]
    if not {"name", "first", "last"} & set(roles):
        roles = ["name" if squeezed(h) == "MEMBER" else role for h, role in zip(headings, roles, strict=True)]
    for role, stands_for in (("number", "member"), ("table", "pair")):
        if stands_for not in roles:
            roles = [stands_for if one == role else one for one in roles]
    if not {"name", "first", "last"} & set(roles):
        raise InputError("no column gives the players' names: head it Name, or First name and Last name")
    if "last" in roles:  # A whole name beside its parts is the same player again.
        roles = [None if role == "name" else role for role in roles]
    return _counted(roles)


def _guessed_columns(rows: Sequence[SheetRow]) -> _Columns:
    width = max((len(row.cells) for row in rows), default=0)
    columns = [[cell for row in rows[:500] if (cell := row.cell(column))] for column in range(width)]
    roles = [_kind(cells) for cells in columns]
    names = [column for column, role in enumerate(roles) if role == "name"]
    if len(names) > 1 and not all(_mostly(columns[column], r"\S+ .*") for column in names[:2]):
        roles[names[0]], roles[names[1]] = "first", "last"
    roles = [None if column in names[2:] else role for column, role in enumerate(roles)]
    if "small" in roles:
        first = roles.index("small")
        repeats = len(set(columns[first])) < len(columns[first])
        if repeats or roles.count("name") > 1 or roles.count("small") > 1 or {"member", "side"} & set(roles):
            roles[first] = "pair"
    if rows and not names:
        raise InputError("no column holds the players' names")
    return _counted(["member" if role == "small" else role for role in roles])


def _kind(cells: Sequence[str]) -> str | None:
    if not cells or _mostly(cells, r".*@.*|\+.*|[\d(]+[-/. )].*\d|\D"):  # Addresses, telephones and dates.
        return "side" if cells and all(map(as_side, cells)) else None
    if all(map(as_side, cells)):
        return "side"
    if _mostly(cells, r"[A-Za-z]{0,2}\d+"):
        return "small" if all(re.fullmatch(r"[1-9]\d?", cell) for cell in cells) else "member"
    return "name"


def _mostly(cells: Sequence[str], pattern: str) -> bool:
    return 2 * sum(re.fullmatch(pattern, cell[:200]) is not None for cell in cells) > len(cells)


def _counted(roles: Sequence[str | None]) -> _Columns:
    """The second column of a kind is about the row's second player."""
    return {(role, roles[:column].count(role)): column for column, role in enumerate(roles) if role}


def _listed(row: SheetRow, columns: _Columns, headings: Sequence[str]) -> Iterator[ListedPlayer]:
    def cell(role: str, which: int = 0) -> str:
        return one_line(row.cell(columns.get((role, which))))

    pair, side = _pair(cell("pair"), cell("side"))
    for which in range(4):
        name = cell("name", which) or f"{cell('first', which)} {cell('last', which)}".strip()
        number = re.sub(r"[.,]0+$", "", cell("member", which))
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", number):
            raise InputError(f"a spreadsheet has rounded the member number to {number}: format it as text")
        column = columns.get(("name", which))
        seated = _SEATS.get(squeezed(headings[column])) if headings and column is not None else None
        partners = name.split(" & ") if pair and not number else [name]
        for named in filter(None, (player(one, number) for one in partners)):
            yield ListedPlayer(named, pair, side or seated, cell("section"))


def _pair(number: str, direction: str) -> tuple[str, Side | None]:
    """Read ``3`` and ``E-W``, or ``3EW`` alone."""
    if squeezed(direction) and not as_side(direction):
        raise InputError(f"the direction is {quoted(direction)}: give NS or EW")
    if match := re.fullmatch(r"(\d+) ?([NE][-/]?[SW])|([NE][-/]?[SW]) ?(\d+)", number.upper()):
        return match[1] or match[4], as_side(match[2] or match[3])
    return re.sub(r"[.,]0+$", "", number), as_side(direction)
