"""The fact that closes a session's tickets. The one that opens them is `session_facts.Revealed`."""

from station.store.fact import Fact


class Hidden(Fact):
    """Whatever had been revealed was hidden again."""

    kind = "evening.hidden"
    routine = True
