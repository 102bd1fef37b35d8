"""A session's handicaps, strata and ties, derived from its facts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from station.bridge import Method, Pair
from station.bridge.conditions import Conditions, StrataBasis, Stratum
from station.scoring.handicaps import HandicapScheme, HandicapSource
from station.scoring.strata import ceilings_of, stratum_for
from station.store import condition_facts as facts
from station.store.session_facts import PairNamed

if TYPE_CHECKING:
    from station.workflows.state.session import Session

NO_HANDICAPS = facts.HandicapsSet(source="none")
NO_STRATA = facts.StrataSet(strata=(), basis="average")


@dataclass(frozen=True)
class PairGrade:
    """What follows from a pair's players, beside what the director has said instead."""

    handicaps: tuple[Fraction | None, ...]
    holdings: tuple[Fraction | None, ...]
    handicap: Fraction
    stratum: int
    overruled: facts.PairGraded


def scheme_of(fact: facts.HandicapsSet) -> HandicapScheme:
    return HandicapScheme(fact.par, fact.share, fact.months, fact.least_sessions, fact.partners_added)


def handicap_source(session: Session) -> HandicapSource:
    return HandicapSource((session.latest(facts.HandicapsSet) or NO_HANDICAPS).source)


def has_handicaps(session: Session) -> bool:
    return handicap_source(session) is not HandicapSource.NONE


def split_down_to(session: Session) -> int:
    ties = session.latest(facts.TiesSet)
    return ties.split_down_to if ties else 0


def conditions_of(session: Session) -> Conditions:
    """Return the conditions as they apply now. No tie is split during play, as the steps tell of results."""
    chosen, handicapped = session.latest(facts.StrataSet) or NO_STRATA, has_handicaps(session)
    grades = pair_grades(session) if handicapped or chosen.strata else {}
    handicaps, strata = {}, {}
    for pair, grade in grades.items():
        said = grade.overruled
        handicaps[pair] = grade.handicap if said.handicap is None else said.handicap
        strata[pair] = min(grade.stratum if said.stratum is None else said.stratum, len(chosen.strata) - 1)
    return Conditions(
        handicaps if handicapped else {},
        tuple(Stratum(*each) for each in chosen.strata),
        StrataBasis(chosen.basis),
        strata if chosen.strata else {},
        frozenset(pair for pair, grade in grades.items() if chosen.strata and not grade.overruled.eligible),
        0 if session.in_play else split_down_to(session),
        tuple(tuple(session.roster[one] for one in lot.pairs) for lot in session.every(facts.LotDrawn)),
    )


def pair_grades(session: Session) -> dict[Pair, PairGrade]:
    """Grade each pair that has a place. Players' handicaps, being percentages, count only at matchpoints."""
    scheme = scheme_of(session.latest(facts.HandicapsSet) or NO_HANDICAPS)
    chosen = session.latest(facts.StrataSet) or NO_STRATA
    ceilings = ceilings_of([Stratum(*each) for each in chosen.strata])
    handicaps = _pinned(session, "handicaps") if session.options.method is Method.MATCHPOINTS else {}
    holdings = _pinned(session, "holdings")
    said = {session.roster[fact.pair]: fact for fact in session.every(facts.PairGraded)}
    return {
        pair: PairGrade(
            handicaps.get(pair, ()),
            holdings.get(pair, ()),
            scheme.of_pair([each or Fraction(0) for each in handicaps.get(pair, ())]),
            stratum_for(holdings.get(pair, ()), ceilings, StrataBasis(chosen.basis)),
            said.get(pair) or facts.PairGraded(pair=session.pair_ids[pair]),
        )
        for pair in session.players
    }


def _pinned(session: Session, what: str) -> Mapping[Pair, tuple[Fraction | None, ...]]:
    """Look up each pair's players, as they were when last named, so that a later merge changes nothing."""
    pinned = [record for record in session.standing(facts.GradesPinned) if record.fact.what == what][-1:]
    namings = {session.roster[record.fact.pair]: record for record in session.standing(PairNamed)}
    if not pinned:
        return {}
    [record] = pinned
    # A fact that is only supposed has no number, and is newer than everything.
    members = session.members.before(max(each.seq or 2**62 for each in (record, *namings.values())))
    people = members.listed_at(record.seq, record.fact.players, record.fact.members)
    figures = {person.identity: figure for person, figure in zip(people, record.fact.figures, strict=True)}
    return {
        pair: tuple(figures.get(person.identity) for person in members.people(naming))
        for pair, naming in namings.items()
    }
