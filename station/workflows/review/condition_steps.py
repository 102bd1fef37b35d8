"""A session's handicaps, strata and ties in words, for its history."""

from station.scoring import points_text
from station.scoring.display import counted
from station.store import condition_facts as facts
from station.store.fact import Fact
from station.workflows.state.session import Session


def condition_text(session: Session, fact: Fact) -> str:
    """Say what a fact did, or return "" if it is of another kind."""
    match fact:
        case facts.HandicapsSet(source="rolling"):
            gap = f"{points_text(fact.share)}% of the gap to {points_text(fact.par)}%"
            return f"Handicaps: rolling, {gap}, over {counted(fact.months, 'month')}"
        case facts.HandicapsSet():
            return f"Handicaps: {fact.source}"
        case facts.StrataSet():
            strata = (f"{label} under {limit}" if limit else label for label, limit in fact.strata)
            return f"Strata: {', '.join(strata)}, by {fact.basis} holding" if fact.strata else "Strata: none"
        case facts.GradesPinned():
            return f"The {fact.what} of {counted(len(fact.figures), 'player')} were pinned"
        case facts.PairGraded():
            said = (
                fact.handicap is not None and f"handicap {points_text(fact.handicap, signed=True)}",
                fact.stratum is not None and f"stratum {fact.stratum + 1} from the top",
                not fact.eligible and "not eligible",
            )
            told = ", ".join(part for part in said if part) or "handicap and stratum follow its players"
            return f"Pair {session.roster[fact.pair].label}: {told}"
        case facts.TiesSet():
            return (
                f"Ties are split down to place {fact.split_down_to}"
                if fact.split_down_to
                else "Ties are shared"
            )
        case facts.LotDrawn():
            return f"Lots were drawn, and pair {session.roster[fact.pairs[0]].label} won"
    return ""
