"""Gathers every finding of a session.

Findings come from four accounts: the travellers and scans held against the deals, the results held against
the movement, two versions of one result, and the boxes held against the club's past.
"""

from functools import lru_cache

from station.store import session_facts as facts
from station.verify.findings import Finding, FindingKind, Inspection, Verification
from station.verify.session import verify
from station.verify.wording import by_team_numbers
from station.weights import load_weights
from station.workflows.review.box_findings import box_findings
from station.workflows.review.disputes import disputes
from station.workflows.review.movement_findings import movement_findings
from station.workflows.review.next_plays import next_plays, with_next_play
from station.workflows.review.seat_findings import with_seats
from station.workflows.review.sent_results import sent_results
from station.workflows.review.table_results import table_results
from station.workflows.state.club import Club
from station.workflows.state.session import Session


def all_findings(club: Club, session: Session) -> list[Finding]:
    """Return every finding, settled or not."""
    return [*box_findings(club, session), *_about_play(session)]


@lru_cache(maxsize=4)
def verification(session: Session) -> Verification:
    """Hold the session's results and scans against its hand records."""
    inspections = [
        Inspection(fact.board, session.section(fact.section), fact.copy_number, fact.scan, fact.after_round)
        for fact in session.every(facts.BoardInspected)
    ]
    earlier = session.latest(facts.EarlierDealsNoted)
    return verify(
        session.results,
        load_weights(),
        inspections=inspections,
        other_deals=earlier.boards if earlier else (),
        dismissed={fact.key for fact in session.every(facts.FindingSettled) if not fact.accepted},
        sent=sent_results(session),
        still_due=next_plays(session) if session.in_play else None,
    )


@lru_cache(maxsize=4)
def _about_play(session: Session) -> tuple[Finding, ...]:
    out_of_place = list(movement_findings(session))
    # A line under the wrong number fits its deal badly, and one explanation of that is enough.
    misnumbered = {each.line_ids for each in out_of_place if each.kind is FindingKind.WRONG_BOARD_NUMBER}
    unfitting = [
        with_next_play(finding, next_plays(session))
        for finding in verification(session).findings
        if finding.line_ids not in misnumbered
    ]
    found = (*disputes(session), *table_results(session), *out_of_place, *with_seats(session, unfitting))
    return tuple(by_team_numbers(found, session.fixtures.teams))
