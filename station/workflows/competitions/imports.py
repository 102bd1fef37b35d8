"""Make a competition, and a session for each of its parts, out of one results file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from station.formats.session_files import FileSession, SessionsFile
from station.scoring.competition import Overall
from station.scoring.entrants import Attendance
from station.store import competition_facts as facts
from station.store.fact import Fact
from station.store.journal import Write
from station.store.session_facts import Described
from station.workflows.competitions.from_files import AskedConditions, AskedRules, FileSeries, overall_of
from station.workflows.play.imports import ResultsFile, session_facts
from station.workflows.state.club import Club, action, tidy
from station.workflows.state.session import Session
from station.workflows.state.summaries import contestant_keys


def overall_in(file: SessionsFile) -> Overall:
    """Rank a file's sessions, whose keys are their places in it. Raises `InputError`."""
    scored = FileSeries(file.sessions, AskedConditions()).scored()
    return overall_of([file], [summary for _, _, summary in scored], AskedRules())


@action
def import_competition(club: Club, name: str, file: SessionsFile) -> Iterator[Write]:
    """Store a file's sessions as a competition, whose id is the first record's subject."""
    stream = facts.competition_stream(club.next_id(facts.CompetitionNamed))
    yield stream, facts.CompetitionNamed(name=tidy(name[:100], "The name"), is_ladder=False)
    sessions = []
    for session_id, part in enumerate(file.sessions, club.next_id(Described)):
        blank = Session(session_id, [])
        made = session_facts(club, blank, ResultsFile.checked(part.name, part.results, part.options))
        yield from ((blank.stream, fact) for fact in made)
        sessions.append(blank.supposing(made))
    as_stored = tuple(FileSession(each.title, each.results, each.options) for each in sessions)
    yield from ((stream, fact) for fact in _rules(overall_in(replace(file, sessions=as_stored)), sessions))


def _rules(overall: Overall, sessions: Sequence[Session]) -> Iterator[Fact]:
    """Yield what makes the stored sessions rank as the file's do."""
    keys = [list(contestant_keys(session).values()) for session in sessions]
    # Sessions are taken by date, which need not be the file's order.
    order = {session.id: (session.date, session.id) for session in sessions}

    def ours(one: Attendance) -> tuple[int, int]:
        return sessions[one.session - 1].id, keys[one.session - 1][one.contestant - 1]

    rules, first = overall.rules, min(order, key=order.__getitem__)
    yield facts.CombiningSet(combine=rules.combine.value, split_down_to=rules.split_down_to)
    for session, summary in zip(sessions, overall.sessions, strict=True):
        yield facts.SessionLinked(session=session.id, weight=facts.IN_FULL * rules.weight(summary))
    in_doubt = {ours(Attendance(doubt.session.key, doubt.performance.key)) for doubt in overall.doubts}
    for row in overall.ranking:
        played = sorted(map(ours, row.competitor.attendances), key=lambda one: order[one[0]])
        if played[0][0] != first and played[0] not in in_doubt:
            yield facts.EntrantSettled(attendance=played[0], earlier=None)
        yield from (
            facts.EntrantSettled(attendance=one, earlier=earlier) for earlier, one in pairwise(played)
        )
    for one, amount in rules.carry_overs.items():
        yield facts.CarryOverSet(attendance=ours(one), amount=amount)
    yield from (facts.OverallLotDrawn(drew=tuple(map(ours, lot))) for lot in rules.lots if lot)
