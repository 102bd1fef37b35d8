"""What people call the columns of a traveller."""

import re
from collections.abc import Sequence

from station.errors import InputError
from station.formats.values import quoted, squeezed

_BOTH_SIDES = {
    "{side}": "{SIDE} {SIDE}PAIR PAIR{SIDE} PAIRID{SIDE} {SIDE}PAIRID {SIDE}ID",
    "{side}_score": "{SIDE}SCORE SCORE{SIDE} SCOREFOR{SIDE} {SIDE}PLUS PLUS{SIDE} {SIDE}RESULT RESULT{SIDE}",
    "{side}_award": "{SIDE}AWARD AWARD{SIDE}",
    "{side}_names": "{SIDE}NAMES NAMES{SIDE} {SIDE}PLAYERS PLAYERS{SIDE} {SIDE}NAME",
}
_SPELLINGS = {
    "board": "BOARD BOARDS BD BRD BDNO DEAL HAND",
    "section": "SECTION SECT SEC",
    "session": "SESSION",
    "table": "TABLE TBL TAB",
    "round": "ROUND RND RD",
    "contract": "CONTRACT BID CONTR CTR CONT FINALCONTRACT",
    "doubled": "DOUBLED DOUBLE DBL X",
    "declarer": "DECLARER BY DEC DECL PLAYEDBY DECLAREDBY",
    "tricks": "TRICKS TRICKSWON TRICKSTAKEN TRICKSMADE TOTALTRICKS TRKS TKS TAKEN",
    "result": "RESULT RES OUTCOME OVERUNDER",
    "made": "MADE MAKING",
    "down": "DOWN",
    "lead": "LEAD OPENINGLEAD LEADCARD LD CARDLED",
    "score": "SCORE",
    "dealer": "DEALER DLR",
    "vulnerable": "VULNERABLE VULNERABILITY VUL VULN",
    "copy": "COPY",
    "group": "FOULEDGROUP",
    "notes": "STATIONNOTES",
    **{
        role.format(side=side.lower()): spellings.format(SIDE=side)
        for role, spellings in _BOTH_SIDES.items()
        for side in ("NS", "EW")
    },
}
_ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SIGNS = {
    "+": "ns_score",
    "-": "ew_score",
    "+/-": "result",
    "±": "result",
    "PLUS": "ns_score",
    "MINUS": "ew_score",
}


def merit(cells: Sequence[str]) -> int:
    """How many different columns of a traveller these cells name, or 0 if too few for a row of headings."""
    count = len({role for cell in cells if (role := _role(cell))})
    return count if count >= 2 else 0


def columns_of(headings: Sequence[str]) -> dict[str, int]:
    """Each role's column. Raises `InputError` if one that is needed is missing, or one is ambiguous."""
    roles = [_role(heading) for heading in headings]
    scored = not {"score", "ns_score", "ew_score"}.isdisjoint(roles)
    columns: dict[str, int] = {}
    for column, role in enumerate(roles):
        if role in ("ns", "ew") and role in columns:
            # A paper traveller heads its pairs, then its scores, then its points with N-S and E-W.
            if not scored:
                columns.setdefault(f"{role}_score", column)
        elif role in columns:
            both = " and ".join(quoted(headings[one]) for one in (columns[role], column))
            raise InputError(f"the columns {both} mean the same: remove or rename one")
        elif role:
            columns[role] = column
    for role, heading in (("ns", "NS"), ("ew", "EW")):
        if role not in columns:
            raise InputError(f"no column gives the {heading} pair's number: head it {heading}")
    if columns.keys().isdisjoint(("contract", "result", "score", "ns_score", "ew_score")):
        raise InputError("no column gives the result: head one Contract or Score")
    return columns


def _role(heading: str) -> str | None:
    heading = heading[:60].upper()
    if heading in _SIGNS:
        return _SIGNS[heading]
    word = squeezed(heading).replace("NORTHSOUTH", "NS").replace("EASTWEST", "EW")
    if word in ("NS", "EW") and heading.endswith("+"):
        word += "SCORE"
    if match := re.fullmatch(r"(NS|EW)(PLAYER|MEMBER)([1-6])", word):
        return "_".join(match.groups()).lower()
    plain = re.sub(r"(NUMBER|NUM|NO|NR)(?=NS$|EW$|$)", "", word)
    return _ROLES.get(word) or _ROLES.get(plain) or _ROLES.get(squeezed(re.sub(r"\(.*\)", "", heading)))
