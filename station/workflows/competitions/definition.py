"""What a competition or a ladder has been told, derived from its facts."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from station.errors import NotFoundError
from station.scoring.competition import Combine, CompetitionRules
from station.scoring.entrants import Attendance
from station.scoring.ladder import LadderOf, LadderRules
from station.store import competition_facts as facts
from station.store.fact import Fact
from station.store.journal import Record
from station.store.regular_facts import StartedAsRegular
from station.workflows.state.club import Club
from station.workflows.state.headings import SessionHeading

F = TypeVar("F", bound=Fact)

_NO_FEED = facts.FeedSet(regulars=(), first=None, last=None)


@dataclass(frozen=True)
class Competition:
    """A snapshot of a competition, which may be a ladder."""

    id: int
    records: Sequence[Record[Fact]]

    def every(self, kind: type[F]) -> list[F]:
        return [record.fact for record in self.records if isinstance(record.fact, kind)]

    @property
    def stream(self) -> str:
        return facts.competition_stream(self.id)

    @cached_property
    def named(self) -> facts.CompetitionNamed:
        return self.every(facts.CompetitionNamed)[-1]

    @property
    def name(self) -> str:
        return self.named.name

    @property
    def is_ladder(self) -> bool:
        return self.named.is_ladder

    @cached_property
    def feed(self) -> facts.FeedSet:
        return [_NO_FEED, *self.every(facts.FeedSet)][-1]

    def is_fed(self, regular: int | None, date: datetime.date) -> bool:
        """Say whether a regular session's session of that date counts without being added."""
        feed = self.feed
        return regular in feed.regulars and (feed.first or date) <= date <= (feed.last or date)

    @cached_property
    def weights(self) -> Mapping[int, Fraction]:
        """Of the sessions that were added, or with 0 taken out, by id."""
        return {fact.session: fact.weight for fact in self.every(facts.SessionLinked)}

    @cached_property
    def settled(self) -> Mapping[Attendance, Attendance | None]:
        latest = {Attendance(*fact.attendance): fact for fact in self.every(facts.EntrantSettled)}
        return {
            attendance: Attendance(*fact.earlier) if fact.earlier else None
            for attendance, fact in latest.items()
            if not fact.withdrawn
        }

    @cached_property
    def rules(self) -> CompetitionRules:
        chosen = [facts.CombiningSet(combine="boards", split_down_to=0), *self.every(facts.CombiningSet)][-1]
        lots = [tuple(Attendance(*one) for one in fact.drew) for fact in self.every(facts.OverallLotDrawn)]
        while () in lots:
            del lots[: lots.index(()) + 1]
        return CompetitionRules(
            Combine(chosen.combine),
            self.weights,
            {Attendance(*fact.attendance): fact.amount for fact in self.every(facts.CarryOverSet)},
            chosen.split_down_to,
            tuple(lots),
        )

    @cached_property
    def ladder_rules(self) -> LadderRules:
        if not (chosen := self.every(facts.LadderRulesSet)):
            return LadderRules()
        stored = dict(chosen[-1])
        return LadderRules(LadderOf(stored.pop("of")), **stored)

    @cached_property
    def exported(self) -> Mapping[str, tuple[datetime.datetime, str]]:
        """When each document was last given out, and the fingerprint of what it said."""
        return {
            record.fact.what: (record.at, record.fact.fingerprint)
            for record in self.records
            if isinstance(record.fact, facts.CompetitionExported)
        }


def open_competition(club: Club, competition_id: int) -> Competition:
    if records := club.journal.read(facts.competition_stream(competition_id)):
        return Competition(competition_id, records)
    raise NotFoundError(f"There is no competition {competition_id}.")


def all_competitions(club: Club) -> list[Competition]:
    """List them all, even those that were put away, the newest first."""
    named = club.journal.latest_of_each(facts.CompetitionNamed)
    return [open_competition(club, one) for one in sorted((each.subject for each in named), reverse=True)]


def linked_sessions(club: Club, competition: Competition) -> list[SessionHeading]:
    """List the sessions that were added or are fed, the oldest first. None was discarded."""
    started = club.journal.latest_of_each(StartedAsRegular) if competition.feed.regulars else []
    regular_of = {record.subject: record.fact.regular for record in started}
    return [each for each in reversed(club.sessions()) if counts(competition, each, regular_of.get(each.id))]


def counts(competition: Competition, session: SessionHeading, regular: int | None) -> bool:
    """Say whether a session, which may be one of a regular session's, belongs to a competition."""
    return bool(competition.weights.get(session.id, competition.is_fed(regular, session.date)))


def competitions_of(club: Club, session_id: int) -> list[Competition]:
    """List the competitions and ladders that a session counts towards."""
    session = club.session(session_id)
    started = session.latest(StartedAsRegular)
    heading = SessionHeading(session.id, session.title, session.date, session.phase)
    regular = started.regular if started else None
    return [
        each for each in all_competitions(club) if not each.named.put_away and counts(each, heading, regular)
    ]
