"""Making a competition or a ladder, and changing what it counts and how."""

import datetime
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Concatenate, ParamSpec

from station.errors import ConflictError, InputError, NotFoundError
from station.scoring.competition import Combine, check_alike
from station.scoring.entrants import Attendance, Competitor, contestant_text
from station.scoring.ladder import LadderRules
from station.store import competition_facts as facts
from station.store.competition_facts import IN_FULL
from station.store.fact import Fact
from station.store.journal import By, Write
from station.store.regular_facts import RegularNamed
from station.store.session_facts import Phase
from station.workflows.competitions.definition import Competition, linked_sessions, open_competition
from station.workflows.competitions.standings import standings_of
from station.workflows.state.club import Club, Done, action, tidy

P = ParamSpec("P")


def _competition_action(
    decide: Callable[Concatenate[Club, Competition, P], Iterable[Fact]],
) -> Callable[Concatenate[Club, By, int, P], Done]:
    """Make a workflow on one competition, as `action` does. It is called with the competition's id."""

    @functools.wraps(decide)
    def act(club: Club, by: By, competition_id: int, /, *args: P.args, **kwargs: P.kwargs) -> Done:
        def writes() -> Iterator[Write]:
            competition = open_competition(club, competition_id)
            yield from ((competition.stream, fact) for fact in decide(club, competition, *args, **kwargs))

        return club.journal.append(by, writes)

    return act


@action
def create(club: Club, name: str, *, is_ladder: bool, sessions: Sequence[int] = ()) -> Iterator[Write]:
    """Make a competition or a ladder, whose id is the first record's subject."""
    stream = facts.competition_stream(club.next_id(facts.CompetitionNamed))
    yield stream, facts.CompetitionNamed(name=tidy(name, "The name"), is_ladder=is_ladder)
    yield from (
        (stream, facts.SessionLinked(session=club.session(one).id, weight=IN_FULL)) for one in sessions
    )


@_competition_action
def rename(club: Club, competition: Competition, name: str) -> Iterator[Fact]:
    if (named := competition.named.model_copy(update={"name": tidy(name, "The name")})) != competition.named:
        yield named


@_competition_action
def put_away(club: Club, competition: Competition, *, away: bool) -> Iterator[Fact]:
    """Take it off the list of those in progress, or bring it back. It loses nothing."""
    if away != competition.named.put_away:
        yield competition.named.model_copy(update={"put_away": away})


@_competition_action
def set_combining(
    club: Club, competition: Competition, combine: Combine, split_down_to: int
) -> Iterator[Fact]:
    if (combine, split_down_to) != (competition.rules.combine, competition.rules.split_down_to):
        yield facts.CombiningSet(combine=combine.value, split_down_to=split_down_to)


@_competition_action
def set_ladder_rules(club: Club, competition: Competition, rules: LadderRules) -> Iterator[Fact]:
    if rules != competition.ladder_rules:
        yield facts.LadderRulesSet.model_validate(asdict(rules) | {"of": rules.of.value})


@_competition_action
def set_feed(
    club: Club,
    competition: Competition,
    regulars: Sequence[int],
    first: datetime.date | None,
    last: datetime.date | None,
) -> Iterator[Fact]:
    """Count every session of these regular sessions between two dates, past and to come."""
    if any(not 0 < regular < club.next_id(RegularNamed) for regular in regulars):
        raise NotFoundError("There is no such regular session. Reload the page.")
    if first and last and first > last:
        raise InputError("The last date comes before the first.")
    if (
        feed := facts.FeedSet(regulars=tuple(sorted(set(regulars))), first=first, last=last)
    ) != competition.feed:
        yield feed


@_competition_action
def add_sessions(club: Club, competition: Competition, session_ids: Sequence[int]) -> Iterator[Fact]:
    """Count some sessions in full. A competition refuses one that has been scored unlike its others."""
    linked, known = linked_sessions(club, competition), {each.id: each for each in club.sessions()}
    if not session_ids:
        raise InputError("Tick the sessions to add.")
    if not known.keys() >= set(session_ids):
        raise NotFoundError("There is no such session. Reload the page.")
    new = [known[one] for one in dict.fromkeys(session_ids) if known[one] not in linked]
    if not competition.is_ladder:
        counted = standings_of(club, competition).summaries[:1]
        ended = (club.summaries.of(each.id) for each in new if each.phase is not Phase.IN_PLAY)
        check_alike([*counted, *(summary for summary in ended if summary.performances)])
    yield from (facts.SessionLinked(session=each.id, weight=IN_FULL) for each in new)


@_competition_action
def weigh_session(club: Club, competition: Competition, session_id: int, weight: Fraction) -> Iterator[Fact]:
    """Say how much of a session is carried over, in per cent. 0 takes it out."""
    if session_id not in (each.id for each in linked_sessions(club, competition)):
        raise ConflictError(f"That session is not in {competition.name}. Reload the page.")
    if weight != competition.weights.get(session_id, IN_FULL):
        yield facts.SessionLinked(session=session_id, weight=weight)


def _entry_of(entries: Iterable[Competitor], attendance: Attendance) -> Competitor:
    if found := next((entry for entry in entries if attendance in entry.attendances), None):
        return found
    raise NotFoundError("That pair or team is no longer in the competition. Reload the page.")


def _entries(club: Club, competition: Competition) -> list[Competitor]:
    return [row.competitor for row in standings_of(club, competition).overall.ranking]


@_competition_action
def settle(
    club: Club, competition: Competition, who: Attendance, earlier: Attendance | None
) -> Iterator[Fact]:
    """Say which entry of an earlier session a contestant continues, or with None that it is a new one.

    Whoever had been taken for that entry in the same session gives way, and is matched afresh.
    """
    overall = standings_of(club, competition).overall
    entries, order = [row.competitor for row in overall.ranking], [each.key for each in overall.sessions]
    own = _entry_of(entries, who)
    if earlier:
        entry = _entry_of(entries, earlier)
        if order.index(earlier.session) >= order.index(who.session):
            text = contestant_text(overall.sessions[order.index(who.session)], own.performances[who.session])
            raise InputError(f"{text} can only continue an entry of an earlier session.")
        for rival in entry.attendances:
            if rival.session == who.session and rival != who and rival in competition.settled:
                yield facts.EntrantSettled(attendance=rival, earlier=None, withdrawn=True)
    if who not in competition.settled or competition.settled[who] != earlier:
        yield facts.EntrantSettled(attendance=who, earlier=earlier)


@_competition_action
def unsettle(club: Club, competition: Competition, who: Attendance) -> Iterator[Fact]:
    """Take back the director's word on a contestant, so that its names decide."""
    if who in competition.settled:
        yield facts.EntrantSettled(attendance=who, earlier=None, withdrawn=True)


@_competition_action
def set_carry_over(
    club: Club, competition: Competition, who: Attendance, amount: Fraction | None
) -> Iterator[Fact]:
    """Set what is added to the overall result of the entry that a contestant belongs to."""
    for count, attendance in enumerate(_entry_of(_entries(club, competition), who).attendances):
        if (share := amount if amount and not count else Fraction(0)) != competition.rules.carry_overs.get(
            attendance, 0
        ):
            yield facts.CarryOverSet(attendance=attendance, amount=share)


@_competition_action
def record_lot(club: Club, competition: Competition, winner: Attendance) -> Iterator[Fact]:
    """Record who won the draw in a tie that no step has split."""
    for split in standings_of(club, competition).overall.splits:
        if split.step is None and any(winner in entry.attendances for entry in split.tied):
            others = (entry.attendances[0] for entry in split.tied if winner not in entry.attendances)
            yield facts.OverallLotDrawn(drew=(winner, *others))
            return
    raise ConflictError("They are not in a tie that needs lots. Reload the page.")


@_competition_action
def forget_lots(club: Club, competition: Competition) -> Iterator[Fact]:
    if competition.rules.lots:
        yield facts.OverallLotDrawn(drew=())


@_competition_action
def note_exported(club: Club, competition: Competition, what: str, fingerprint: str) -> Iterator[Fact]:
    yield facts.CompetitionExported(what=what, fingerprint=fingerprint)
