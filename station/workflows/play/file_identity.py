"""Tell which session a results file belongs to, by its content and whatever it is called."""

from collections import Counter
from collections.abc import Iterable, Iterator

from station.bridge import Results, TravellerLine, table_score
from station.bridge.results import partnership
from station.scoring.display import date_text
from station.store import session_facts as facts
from station.workflows.state.club import Club
from station.workflows.state.session import Session

_ENOUGH_LINES = 6
_ENOUGH_PAIRS = 3


def session_holding(club: Club, results: Results) -> Session | None:
    """Return the newest session that already holds these results, or an earlier or later copy of them."""
    scores = _scores(results.lines)
    # Each session's last imported row is a cheap first test, which spares opening ten years of them.
    likely = {
        record.subject
        for record in club.journal.latest_of_each(facts.RowImported)
        if not record.fact.outcome or (record.fact.board, table_score(record.fact.outcome)) in scores
    }
    candidates = (
        club.session(heading.id)
        for heading in club.sessions()
        if heading.id in likely or heading.date == results.date or heading.phase is facts.Phase.IN_PLAY
    )
    return next((session for session in candidates if _holds(session, results)), None)


def signs_of_another_session(club: Club, session: Session, results: Results) -> list[str]:
    """Return each reason to think that a file is not this session's."""
    if _holds(session, results):
        return []
    signs = list(_differences(session, results))
    if other := session_holding(club, results):
        signs.insert(0, f"These results are already in {other.title}, of {date_text(other.date)}.")
    return signs


def _differences(session: Session, results: Results) -> Iterator[str]:
    if results.date and results.date != session.date:
        yield f"The file is dated {date_text(results.date)}, and this session {date_text(session.date)}."
    both = results.boards.keys() & session.boards.keys()
    if other_deals := _most(results.boards[n].deal != session.boards[n].deal for n in both):
        yield f"Its hand records differ from this session's on {other_deals} of {len(both)} boards."
    ours = {_meeting(line): table_score(line.outcome) for line in session.lines.values()}
    met = [line for line in results.lines if _meeting(line) in ours]
    other_scores = _most(table_score(line.outcome) != ours[_meeting(line)] for line in met)
    if other_scores >= _ENOUGH_PAIRS:
        yield f"It differs on {other_scores} of the {len(met)} results that this session has too."
    here = {one.name.casefold() for players in session.names.values() for one in players}
    named = [players for players in results.players.values() if partnership(players)]
    strangers = _most(here.isdisjoint(one.name.casefold() for one in players) for players in named)
    if (
        strangers >= _ENOUGH_PAIRS
        and 2 * len(session.names) > len(session.players)
        and len(session.sections) == 1
    ):
        yield f"{strangers} of its {len(named)} pairs are not among this session's players."


def _holds(session: Session, results: Results) -> bool:
    """Whether nearly all of the shorter side's scores are also the other's, on the same boards."""
    ours, theirs = _scores(session.lines.values()), _scores(results.lines)
    shared, (fewer, more) = (ours & theirs).total(), sorted((ours.total(), theirs.total()))
    return shared >= max(1, 0.8 * fewer, min(_ENOUGH_LINES, more))


def _scores(lines: Iterable[TravellerLine]) -> Counter[tuple[int, int | None]]:
    return Counter((line.board, table_score(line.outcome)) for line in lines)


def _meeting(line: TravellerLine) -> tuple[str, int, str, str]:
    return line.section or "A", line.board, line.ns.number, line.ew.number


def _most(tests: Iterable[bool]) -> int:
    """Count the tests that hold, if they are more than half, and otherwise return 0."""
    counts = Counter(tests)
    return counts[True] if counts[True] > counts[False] else 0
