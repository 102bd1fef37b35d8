"""A session's masterpoint scale and charge code, and those that the club's new sessions start with."""

import re
from collections.abc import Iterator

from station.errors import InputError
from station.masterpoint_scales import masterpoint_scale
from station.store.fact import Fact
from station.store.federation_facts import FEDERATION_STREAM, TermsSet
from station.store.journal import Write
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session

ORDINARY_TERMS = TermsSet(masterpoints="ebu-club", charge_code="10")
_NO_TERMS = TermsSet(masterpoints="", charge_code="")
_WITHOUT_MASTERPOINTS = {"04": "novice", "11": "social or supervised", "22": "novice"}
"""From the EBU's "Which Codes Should be Used for Sessions?", March 2019."""


def usual_terms(club: Club) -> TermsSet | None:
    latest = club.journal.latest(FEDERATION_STREAM, TermsSet)
    return latest.fact if latest else None


def opening_terms(club: Club) -> Iterator[Fact]:
    """Yield the fact that pins the club's usual terms to a new session, if it has any."""
    if (usual := usual_terms(club)) and usual != _NO_TERMS:
        yield usual


@session_action
def set_terms(
    club: Club, session: Session, masterpoints: str, charge_code: str, *, usual: bool = False
) -> Iterator[Fact | Write]:
    """Choose a session's scale and charge code, or "" for none. If `usual`, new sessions follow."""
    code = charge_code.strip()
    if not re.fullmatch(r"[0-9]{0,2}", code):
        raise InputError("A charge code is two digits, such as 10 for an ordinary club session.")
    code = code and code.zfill(2)
    if masterpoints:
        masterpoint_scale(masterpoints)
        if code in _WITHOUT_MASTERPOINTS:
            raise InputError(
                f"Code {code} is for a {_WITHOUT_MASTERPOINTS[code]} session, which earns no masterpoints. "
                "Choose None, or another code."
            )
    terms = TermsSet(masterpoints=masterpoints, charge_code=code)
    if terms != (session.latest(TermsSet) or _NO_TERMS):
        yield terms
    if usual and terms != usual_terms(club):
        yield FEDERATION_STREAM, terms
