"""The facts of a session's dealings with the federation, and with the club's website."""

import datetime

from station.store.fact import Fact, NeedsReason, Outdates

FEDERATION_STREAM = "federation"


class TermsSet(Fact):
    """How the federation treats a session. In `FEDERATION_STREAM`, it is what new sessions start with."""

    kind = "federation.terms"
    needs_reason = NeedsReason.ONCE_FINAL
    outdates = Outdates.RESULTS

    masterpoints: str
    """The name of a scale, or "" if none are awarded."""
    charge_code: str


class SentToBridgewebs(Fact):
    kind = "evening.bridgewebs"

    club: str
    date: datetime.date
    event: str
    """Bridgewebs' id for the event within that day, or "" if it could not be learnt."""
    as_of: int
    """The newest fact that it took into account."""
