"""Giving a session handicaps, strata and split ties.

Players' figures are pinned when handicaps or strata are chosen, which for a regular session is at its start.
Later results and later typing leave them alone, until the director asks for them afresh.
"""

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Literal

from station.bridge import Pair
from station.bridge.conditions import Conditions, StrataBasis
from station.errors import ConflictError, InputError, NotFoundError
from station.scoring.handicaps import HandicapScheme, HandicapSource
from station.scoring.strata import strata_under
from station.store import condition_facts as facts
from station.store.competition_facts import IN_FULL, CompetitionNamed, SessionLinked, competition_stream
from station.store.fact import Fact
from station.store.journal import Write
from station.workflows.people.grades import recent_form, typed_grades
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.conditions import NO_HANDICAPS, NO_STRATA, scheme_of, split_down_to
from station.workflows.state.members import Person
from station.workflows.state.session import Session


def usual_handicaps(club: Club) -> facts.HandicapsSet:
    """Return the scheme that the club used last."""
    latest = club.journal.latest_of_each(facts.HandicapsSet, limit=1)
    return latest[0].fact if latest else NO_HANDICAPS


def opening_conditions(
    club: Club, session_id: int, date: datetime.date, last: Session | None, source: HandicapSource | None
) -> Iterator[Fact]:
    """Yield the conditions of a new session: last time's, with today's figures. `source` overrules."""
    handicaps = (last and last.latest(facts.HandicapsSet)) or None
    if source is not None:
        handicaps = (handicaps or usual_handicaps(club)).model_copy(update={"source": source.value})
    if handicaps and handicaps.source != "none":
        yield from (handicaps, _pinned_handicaps(club, handicaps, session_id, date))
    if last and (strata := last.latest(facts.StrataSet)) and strata.strata:
        yield from (strata, _pinned_holdings(club))
    if last and split_down_to(last):
        yield facts.TiesSet(split_down_to=split_down_to(last))


def opening_links(club: Club, session_id: int, competitions: Sequence[int]) -> Iterator[Write]:
    """Yield the facts that count a new session towards some competitions."""
    for stream in map(competition_stream, dict.fromkeys(competitions)):
        if club.journal.latest(stream, CompetitionNamed) is None:
            raise NotFoundError("There is no such competition. Reload the page.")
        yield stream, SessionLinked(session=session_id, weight=IN_FULL)


def _pinned_handicaps(
    club: Club, chosen: facts.HandicapsSet, session_id: int, date: datetime.date
) -> facts.GradesPinned:
    """Pin the typed handicaps or the rolling ones. A typed one stands in for too short a record."""
    members, scheme = club.members(), scheme_of(chosen)
    typed = {members.member(one).person: its.handicap for one, its in typed_grades(club).items()}
    if chosen.source == "rolling":
        for form in recent_form(club, scheme, date, session_id):
            if (rolling := scheme.rolling(form.percentages)) is not None:
                typed[members.member(form.person.member).person if form.person.member else form.person] = (
                    rolling
                )
    return _pinned("handicaps", typed)


def _pinned_holdings(club: Club) -> facts.GradesPinned:
    members = club.members()
    return _pinned(
        "holdings", {members.member(m).person: its.holding for m, its in typed_grades(club).items()}
    )


def _pinned(
    what: Literal["handicaps", "holdings"], figures: Mapping[Person, Fraction | None]
) -> facts.GradesPinned:
    known = {person: figure for person, figure in figures.items() if figure is not None}
    return facts.GradesPinned(
        what=what,
        players=tuple(person.player for person in known),
        members=tuple(person.member for person in known),
        figures=tuple(known.values()),
    )


def require_pairs(session: Session) -> None:
    if session.results.kind.has_matches:
        raise ConflictError(
            f"Handicaps and strata are for ordinary pairs, and this is {session.results.kind.label}."
        )


@session_action
def set_handicaps(
    club: Club, session: Session, source: HandicapSource, scheme: HandicapScheme
) -> Iterator[Fact]:
    require_pairs(session)
    chosen = facts.HandicapsSet(source=source.value, **asdict(scheme))
    if chosen != (session.latest(facts.HandicapsSet) or NO_HANDICAPS):
        yield chosen
        if source is not HandicapSource.NONE:
            yield _pinned_handicaps(club, chosen, session.id, session.date)


@session_action
def set_strata(
    club: Club, session: Session, ceilings: Sequence[Fraction], basis: StrataBasis
) -> Iterator[Fact]:
    """Have an open stratum and one under each ceiling, or with no ceilings no strata."""
    require_pairs(session)
    was = session.latest(facts.StrataSet) or NO_STRATA
    strata = tuple((each.label, each.limit) for each in strata_under(ceilings))
    if (chosen := facts.StrataSet(strata=strata, basis=basis.value)) != was:
        yield chosen
        if strata and not was.strata:
            yield _pinned_holdings(club)


@session_action
def pin_again(club: Club, session: Session) -> Iterator[Fact]:
    """Take the players' figures afresh, as when one was mistyped. A record still ends before this session."""
    handicaps, strata = session.latest(facts.HandicapsSet), session.latest(facts.StrataSet)
    pinned = {fact.what: fact for fact in session.every(facts.GradesPinned)}
    fresh = []
    if handicaps and handicaps.source != "none":
        fresh.append(_pinned_handicaps(club, handicaps, session.id, session.date))
    if strata and strata.strata:
        fresh.append(_pinned_holdings(club))
    yield from (fact for fact in fresh if fact != pinned.get(fact.what))


@session_action
def grade_pair(club: Club, session: Session, graded: facts.PairGraded) -> Iterator[Fact]:
    """Give one pair a handicap or a stratum in place of its players', or make it ineligible."""
    session.pair(graded.pair)
    if graded.stratum is not None and graded.stratum >= len(session.conditions.strata):
        raise InputError("This session has no such stratum. Reload the page.")
    earlier = [fact for fact in session.every(facts.PairGraded) if fact.pair == graded.pair]
    if graded != (earlier[-1] if earlier else facts.PairGraded(pair=graded.pair)):
        yield graded


@session_action
def set_ties(club: Club, session: Session, down_to: int) -> Iterator[Fact]:
    require_pairs(session)
    if down_to != split_down_to(session):
        yield facts.TiesSet(split_down_to=down_to)


@session_action
def record_lot(club: Club, session: Session, winner: int) -> Iterator[Fact]:
    """Record who won the draw in a tie that no step has split."""
    pair = session.pair(winner)
    waiting = (split for split in session.scores.splits if split.step is None and pair in split.tied)
    if (split := next(waiting, None)) is None:
        raise ConflictError(f"Pair {pair.label} is not in a tie that needs lots. Reload the page.")
    yield facts.LotDrawn(pairs=(winner, *(session.pair_ids[one] for one in split.tied if one != pair)))


def imported_conditions(conditions: Conditions, id_of: Callable[[Pair], int]) -> Iterator[Fact]:
    """Yield the facts that give a new session a file's conditions, pair by pair."""
    if conditions.handicaps:
        yield facts.HandicapsSet(source="typed")
    if conditions.strata:
        strata = tuple((each.label, each.limit) for each in conditions.strata)
        yield facts.StrataSet(strata=strata, basis=conditions.basis.value)
    for pair in dict.fromkeys((*conditions.handicaps, *conditions.lowest_stratum, *conditions.ineligible)):
        yield facts.PairGraded(
            pair=id_of(pair),
            handicap=conditions.handicaps.get(pair),
            stratum=conditions.lowest_stratum.get(pair),
            eligible=pair not in conditions.ineligible,
        )
    if conditions.split_down_to:
        yield facts.TiesSet(split_down_to=conditions.split_down_to)
    yield from (facts.LotDrawn(pairs=tuple(map(id_of, lot))) for lot in conditions.lots)
