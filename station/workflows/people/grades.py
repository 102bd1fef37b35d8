"""Each player's handicap and holding of masterpoints: what has been typed, and what their record gives."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from station.scoring.handicaps import HandicapScheme, months_before
from station.scoring.summary import Measure
from station.store.condition_facts import GRADES_STREAM, MemberGraded
from station.store.journal import Write
from station.store.session_facts import Phase
from station.workflows.state.club import Club, action
from station.workflows.state.members import Person


def typed_grades(club: Club) -> dict[int, MemberGraded]:
    """Return what was last typed for each member, by id. It follows a member who is merged into another."""
    members = club.members()
    graded = (record.fact for record in club.journal.every(MemberGraded, GRADES_STREAM))
    return {member.id: fact for fact in graded if (member := members.get(fact.member))}


@action
def grade_members(club: Club, grades: Mapping[int, Mapping[str, Fraction | None]]) -> Iterator[Write]:
    """Change members' "handicap", "holding" or both. Sessions that have started keep the figures they had."""
    typed = typed_grades(club)
    for member_id, changes in grades.items():
        member = club.members().member(member_id)
        was = typed.get(member.id) or MemberGraded(member=member.id, handicap=None, holding=None)
        if (graded := was.model_copy(update=changes)) != was:
            yield GRADES_STREAM, graded.model_copy(update={"member": member.id})


@dataclass(frozen=True)
class RecentForm:
    person: Person
    percentages: list[Fraction]


def recent_form(club: Club, scheme: HandicapScheme, date: datetime.date, before: int) -> list[RecentForm]:
    """List everybody's scratch percentages in the months up to a date.

    Of that day's sessions, those count whose id is less than `before`. One that is in play never does.
    """
    since = months_before(date, scheme.months)
    people: dict[Hashable, Person] = {}
    results: defaultdict[Hashable, list[Fraction]] = defaultdict(list)
    for heading in club.sessions():
        if (
            heading.phase is Phase.IN_PLAY
            or heading.date < since
            or (heading.date, heading.id) >= (date, before)
        ):
            continue
        summary = club.summaries.of(heading.id)
        for performance in summary.performances if summary.measure is Measure.PERCENTAGE else ():
            for one in performance.players:
                member = one.identity if isinstance(one.identity, int) else None
                people.setdefault(one.identity, Person(one.player, member))
                results[one.identity].append(performance.score)
    return [RecentForm(person, results[identity]) for identity, person in people.items()]
