"""A Swiss's own facts in words, for its history."""

from station.store.fact import Fact
from station.store.swiss_facts import ChairKept, DrawReleased, SwissRulesSet
from station.workflows.state.session import Session


def swiss_step(session: Session, fact: Fact) -> str:
    """Return an empty string for any other fact."""
    match fact:
        case DrawReleased():
            return f"The draw for round {fact.round} was released{', as the director made it' * fact.by_hand}"
        case SwissRulesSet():
            scores = "a round in arrears" if fact.arrears else "on current scores"
            odd = "a triangle" if fact.triangles else "a sit-out"
            return f"Swiss: drawn {scores}, with {odd} in an odd field; copies of the boards: {fact.copies}"
        case ChairKept(chair=(table, side)):
            return f"Pair {session.roster[fact.pair].label} stay at table {table}, {side.label}"
        case ChairKept():
            return f"Pair {session.roster[fact.pair].label} can move again"
    return ""
