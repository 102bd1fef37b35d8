"""The inbox."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from station.web.console import TheClub, TheDirector, TheSession, TheSight
from station.web.replies import changed, done, session_page
from station.workflows.review import rulings
from station.workflows.review.inbox import inbox, may_be_told, not_checked

router = APIRouter(prefix="/evenings/{evening_id}/findings")

_EFFECTS_WORKED_OUT = 12
"""Each costs a rescoring, so a long inbox shows them for its first few."""


@router.get("")
def findings_page(request: Request, club: TheClub, sight: TheSight) -> Response:
    session, waiting = sight.session, inbox(club, sight)
    remedies = [(finding, remedy) for finding in waiting for remedy in finding.remedies]
    return session_page(
        request,
        "findings.html",
        session,
        sight=sight,
        inbox=waiting,
        effects={
            rulings.reference(finding, remedy): rulings.effect_on_ranking(session, remedy)
            for finding, remedy in remedies[:_EFFECTS_WORKED_OUT]
        },
        reference=rulings.reference,
        settled=[(record, not may_be_told(sight, record.fact.boards)) for record in rulings.settled(session)],
        not_checked=not_checked(sight),
    )


@router.post("/accept")
def accept(club: TheClub, by: TheDirector, session: TheSession, ruling: Annotated[str, Form()]) -> Response:
    return changed(club, session, rulings.accept(club, by, session.id, ruling), "The ruling is made.")


@router.post("/dismiss")
def dismiss(club: TheClub, by: TheDirector, session: TheSession, finding: Annotated[str, Form()]) -> Response:
    rulings.dismiss(club, by, session.id, finding)
    return done("Dismissed.")
