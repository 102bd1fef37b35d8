"""Tell the columns of a traveller by their headings.

Most headings say what their column is. A paper traveller, though, heads its pairs, its scores and its
points alike with N-S and E-W, and Points or Result may be a score or not. The cells then decide.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

from station.errors import InputError
from station.formats.csv.languages import in_english
from station.formats.csv.sheet import Sheet
from station.formats.values import as_integer, at, quoted, squeezed

SCORE_ROLES = ("score", "ns_score", "ew_score", "minus")
ROLES = {
    "board": "Board",
    "ns": "N-S pair",
    "ew": "E-W pair",
    "pairs": "Both pairs (3 v 9)",
    "contract": "Contract",
    "declarer": "Declarer",
    "tricks": "Tricks won",
    "result": "Result (=, +1, -2)",
    "lead": "Lead",
    "score": "Score, plus or minus",
    "ns_score": "N-S score",
    "ew_score": "E-W score",
    "section": "Section",
    "round": "Round",
    "table": "Table",
    "ns_names": "N-S names",
    "ew_names": "E-W names",
    "level": "Level",
    "strain": "Suit",
    "doubled": "Doubled",
    "made": "Made",
    "over": "Overtricks",
    "down": "Down",
    "dealer": "Dealer",
    "vulnerable": "Vulnerable",
    "ruling": "Adjustment",
    "remark": "Notes",
    "erased": "Erased (yes or no)",
}
"""The roles that a person is offered. Headings give a few more."""

_BOTH_SIDES = {
    "{side}": "{SIDE}PAIR PAIR{SIDE} PAIRS{SIDE} PAIRID{SIDE} {SIDE}PAIRID {SIDE}ID {SIDE}NO {SIDE}NUMBER",
    "{side}?": "{SIDE}",
    "{side}_score": "{SIDE}SCORE SCORE{SIDE} SCOREFOR{SIDE} {SIDE}PLUS PLUS{SIDE} {SIDE}RESULT RESULT{SIDE}",
    "{side}_score?": "{SIDE}POINTS POINTS{SIDE} {SIDE}PTS PTS{SIDE}",
    "{side}_award": "{SIDE}AWARD AWARD{SIDE}",
    "{side}_percent?": "{SIDE}PERCENT PERCENT{SIDE} {SIDE}PCT PCT{SIDE} {SIDE}PERCENTAGE PERCENTAGE{SIDE}",
    "{side}_team": "{SIDE}TEAM TEAM{SIDE}",
    "{side}_names": "{SIDE}NAMES NAMES{SIDE} {SIDE}PLAYERS PLAYERS{SIDE} {SIDE}NAME",
}
_SPELLINGS = {
    "board": "BOARD BOARDS BD BRD BDNO BOARDID",
    "board?": "DEAL HAND",
    "section": "SECTION SECT SEC",
    "session": "SESSION",
    "table": "TABLE TBL TAB",
    "round": "ROUND RND RD",
    "pairs?": "PAIRS NSVEW NSVSEW",
    "contract": "CONTRACT BID CONTR CTR CONT FINALCONTRACT",
    "level": "LEVEL",
    "strain": "STRAIN SUIT DENOMINATION DENOM TRUMP TRUMPS",
    "doubled": "DOUBLED DOUBLE DOUBLES DOUBLING DBL DBLD DBLE X XXX DBLRDBL DOUBLEDREDOUBLED RISK",
    "redoubled": "REDOUBLED RDBL XX",
    "declarer": "DECLARER BY DEC DECL PLAYEDBY DECLAREDBY DECLARERSEAT",
    "declarer?": "SEAT DIRECTION DIR NSEW",
    "tricks": "TRICKS TRICKSWON TRICKSTAKEN TRICKSMADE TOTALTRICKS TRKS TKS TAKEN",
    "result": "RESULT RES OUTCOME OVERUNDER OVERUNDERTRICKS PLUSMINUS",
    "made": "MADE MAKING",
    "over": "OVER OVERTRICKS",
    "down": "DOWN UNDER UNDERTRICKS OFF",
    "lead": "LEAD OPENINGLEAD LEADCARD LD CARDLED",
    "score": "SCORE RAWSCORE",
    "score?": "POINTS PTS",
    "minus": "MINUS NSMINUS MINUSNS SCOREMINUS",
    "dealer": "DEALER DLR",
    "vulnerable": "VULNERABLE VULNERABILITY VUL VULN",
    "remark?": "REMARK REMARKS NOTE NOTES COMMENT COMMENTS",
    "ruling?": "ADJUSTMENT ADJ AWARD RULING",
    "erased": "ERASED DELETED CANCELLED CANCELED",
    "copy": "COPY",
    "group": "FOULEDGROUP",
    "notes": "STATIONNOTES",
    **{
        role.format(side=side.lower()): spellings.format(SIDE=side)
        for role, spellings in _BOTH_SIDES.items()
        for side in ("NS", "EW")
    },
}
"""A role that ends in ``?`` gives way to a plainer heading, and must suit its cells."""

_ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_ROLES |= dict.fromkeys(("PLUS", "SCOREPLUS"), "ns_score")
_SECOND_ROW = {"ns?", "ew?", "ns_score", "minus", "made", "down"}
_YES_OR_NO = {"Y", "N", "YES", "NO", "V", "NV"}


def merit(cells: Sequence[str]) -> int:
    """Count the different columns of a traveller that these cells name: 0 if too few for headings."""
    count = len({role for cell in cells if (role := _role(cell))})
    return count if count >= 2 else 0


def are_traveller_headings(cells: Sequence[str]) -> bool:
    """Whether these cells head a board and its play, as no other kind of sheet does."""
    roles = set(map(_role, cells[:100]))
    return "board" in roles and not roles.isdisjoint(("contract", "lead", "declarer"))


def with_second_row(sheet: Sheet) -> Sheet:
    """Join headings that take two rows, such as Score above N-S and E-W."""
    if sheet.headings is None or not sheet.rows:
        return sheet
    top, below = sheet.headings.cells, sheet.rows[0].cells
    if not merit(below) or not all(_role(cell) in _SECOND_ROW for cell in below if cell):
        return sheet
    joined, span = [], ""
    for upper, lower in zip_longest(top, below, fillvalue=""):
        span = upper or span
        both = f"{span} {lower}"
        joined.append(upper if not lower else both if _role(both) else lower)
    rows = [row for row in sheet.rows if row.cells != below]
    return replace(sheet, headings=replace(sheet.headings, cells=tuple(joined)), rows=rows)


def roles_of(sheet: Sheet) -> tuple[str, ...]:
    """Return the role that each heading gives its column."""
    headings = sheet.headings.cells if sheet.headings else ()
    roles = [""] * len(headings)
    doubtful = []
    for column, role in enumerate(map(_role, headings)):
        cells = sheet.sample(column)
        if role.endswith("?") or (role == "result" and _are_scores(cells)):
            doubtful.append((_by_content(role.removesuffix("?"), cells), column))
        elif role == "vulnerable" and {squeezed(cell) for cell in cells} <= _YES_OR_NO:
            continue  # It speaks of declarer, and its N is not North-South.
        elif not role and _are_doubles(headings, column, cells):
            doubtful.append(("doubled", column))
        else:
            roles[column] = role
    scored = "score" in roles or ("ns_score" in roles and "minus" in roles)
    for guess, column in doubtful:
        # A second N-S or E-W column without a number in it belongs to a side that has only had awards.
        has_numbers = any(as_integer(cell) is not None for cell in sheet.sample(column))
        role = f"{guess}_score" if guess in ("ns", "ew") and guess in roles and not has_numbers else guess
        if role not in roles and not (scored and role in SCORE_ROLES):
            roles[column] = role
    return tuple(roles)


def are_translated(sheet: Sheet) -> bool:
    """Whether any heading is known only in another language."""
    return any(
        _role(cell) != _english_role(cell) for cell in (sheet.headings.cells if sheet.headings else ())
    )


def columns_of(sheet: Sheet) -> dict[str, int]:
    """Return each role's column. Raises `InputError` if one that is needed is missing, or given twice."""
    if not any(sheet.roles):
        raise InputError(
            "this is not USEBIO, PBN or a Bridgemate file, and as a sheet it lacks a row of headings, such "
            "as Board, NS, EW, Contract, Declarer, Tricks, Score. Add one, or name the columns (--columns)"
        )
    columns: dict[str, int] = {}
    with at(f"line {sheet.headings.line}" if sheet.headings else "the columns"):
        for column, role in enumerate(sheet.roles):
            if role and columns.setdefault(role, column) != column:
                both = (
                    quoted(sheet.heading(one)) if sheet.heading(one) else one + 1
                    for one in (columns[role], column)
                )
                raise InputError("the columns {} and {} mean the same: leave out or rename one".format(*both))
        _check_complete(columns)
    return columns


def _check_complete(columns: dict[str, int]) -> None:
    for role in ("ns", "ew"):
        if role not in columns and f"{role}_team" in columns:
            columns[role] = columns[f"{role}_team"]
        if role not in columns and f"{role}_names" in columns:  # The pairs are known by name alone.
            columns[role] = columns[f"{role}_names"]
        if role not in columns and "pairs" not in columns:
            raise InputError(
                f"no column gives the {role.upper()} pair's number: name one, or head it {role.upper()}"
            )
    if columns.keys().isdisjoint(("contract", "level", "result", *SCORE_ROLES)):
        raise InputError("no column gives the result: name one, or head it Contract or Score")


def _by_content(role: str, cells: Sequence[str]) -> str:
    if role in ("ns", "ew"):
        named = sum(bool(re.fullmatch(r"\D+[ &/]\D+", cell)) for cell in cells)
        return role + ("_score" if _are_scores(cells) else "_names" if 2 * named > len(cells) else "")
    if role == "result":
        return "score"
    if role == "declarer":  # Direction may as well be that of a pair.
        return role if not any(squeezed(cell) in ("NS", "EW") for cell in cells) else ""
    percentages = all(0 <= (as_integer(cell) or 0) <= 100 for cell in cells) and "0" in cells
    return role if role not in SCORE_ROLES or (_are_scores(cells) and not percentages) else ""


def _are_doubles(headings: Sequence[str], column: int, cells: Sequence[str]) -> bool:
    """Whether a column is of crosses, and follows the contract or has a heading that hints at doubles."""
    follows = column > 0 and _role(headings[column - 1]) in ("contract", "strain")
    marks = {cell.upper() for cell in cells} - {"-"}
    hinted = re.search("DBL|DOUBL", headings[column].upper())
    return bool(marks and marks <= {"X", "XX", "*", "**"} and (follows or hinted))


def _are_scores(cells: Sequence[str]) -> bool:
    numbers = [number for cell in cells if (number := as_integer(cell))]
    return sum(abs(number) >= 50 and number % 10 == 0 for number in numbers) > 0.7 * len(numbers)


def _role(heading: str) -> str:
    heading = heading[:60]
    return _english_role(heading) or ("" if re.search("[%0-9]", heading) else _translated_role(heading))


@lru_cache(maxsize=4096)
def _translated_role(heading: str) -> str:
    return _english_role(in_english(heading))


@lru_cache(maxsize=4096)
def _english_role(heading: str) -> str:
    heading = heading[:60].upper().replace("±", "+/-").replace("−", "-").replace("–", "-")
    heading = re.sub("^# ?(?=[A-Z])", "", heading)  # It marks the row as a comment.
    if "%" in heading:
        return _ROLES.get(squeezed(heading.replace("%", "PERCENT")), "")
    if re.search(r"\bI?MPS?\b", heading):
        return ""
    heading = re.sub(r"^-|-(?=\)?$)", " MINUS ", heading.replace("+", " PLUS ").replace("#", " NO "))
    if match := re.fullmatch(r"(NS|EW)(PLAYER|MEMBER)([1-6])", squeezed(heading)):
        return "_".join(match.groups()).lower()
    for text in (heading, re.sub(r"\(.*\)|(?<=.)PLUS\W*MINUS", "", heading)):
        word = squeezed(text).replace("NORTHSOUTH", "NS").replace("EASTWEST", "EW")
        if role := _ROLES.get(word) or _ROLES.get(re.sub(r"(NUMBER|NUM|NO|NR)(?=NS$|EW$|$)", "", word)):
            return role
    return ""
