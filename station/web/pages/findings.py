"""The Findings page, and the strip of urgent boards that every page shows."""

from fastapi import APIRouter, Request, Response

from station.web.console import TheClub, TheConsole, TheDirector, TheSession, TheSight
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import changed, done, page, session_page
from station.workflows.pictures.tasks import picture_requests
from station.workflows.play.held_boards import held_trays, hold_board
from station.workflows.review import rulings
from station.workflows.review.inbox import inbox, may_be_told, not_checked

router = APIRouter()

_FINDINGS = "/evenings/{evening_id}/findings"
_EFFECTS_WORKED_OUT = 12
"""Each costs a rescoring, so a long inbox shows them for its first few."""


class AcceptForm(FormModel):
    ruling: str


class DismissForm(FormModel):
    finding: str


class HoldForm(FormModel):
    board: Whole
    section: str = ""
    copy_number: Whole = 1
    held: bool = True


@router.get(_FINDINGS)
def findings_page(request: Request, club: TheClub, sight: TheSight) -> Response:
    session, waiting = sight.session, inbox(club, sight)
    remedies = [(finding, remedy) for finding in waiting for remedy in finding.remedies]
    return session_page(
        request,
        "findings.html",
        session,
        sight=sight,
        inbox=waiting,
        held=held_trays(session),
        effects={
            rulings.reference(finding, remedy): rulings.effect_on_ranking(session, remedy)
            for finding, remedy in remedies[:_EFFECTS_WORKED_OUT]
        },
        reference=rulings.reference,
        picture_requests=picture_requests,
        settled=[(record, not may_be_told(sight, record.fact.boards)) for record in rulings.settled(session)],
        not_checked=not_checked(sight),
    )


@router.post(f"{_FINDINGS}/accept")
def accept(club: TheClub, by: TheDirector, session: TheSession, form: Posted[AcceptForm]) -> Response:
    return changed(club, session, rulings.accept(club, by, session.id, form.ruling), "The ruling is made.")


@router.post(f"{_FINDINGS}/dismiss")
def dismiss(club: TheClub, by: TheDirector, session: TheSession, form: Posted[DismissForm]) -> Response:
    rulings.dismiss(club, by, session.id, form.finding)
    return done("Dismissed.")


@router.post(f"{_FINDINGS}/hold")
def hold(club: TheClub, by: TheDirector, session: TheSession, form: Posted[HoldForm]) -> Response:
    hold_board(club, by, session.id, form.board, form.section, form.copy_number, held=form.held)
    if form.held:
        return done(f"The next table's phone now says to call you before board {form.board}.")
    return done(f"Board {form.board} may be played.")


@router.get("/urgent-boards")
def urgent_strip(request: Request, console: TheConsole) -> Response:
    waiting = console.findings.waiting_today()
    boards = [board for each in waiting for board in each.urgent]
    return page(request, "_urgent.html", boards=boards, behind=any(each.behind for each in waiting))
