"""One board: its hands beside its traveller, and the corrections that can be made there."""

from fastapi import APIRouter, Request, Response
from pydantic import Field

from station.bridge import Markings, Seat, Vulnerability
from station.bridge.analysis import par
from station.errors import NotFoundError
from station.web.console import TheClub, TheConsole, TheDirector, TheSession, TheSight
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import changed, done, session_page
from station.workflows.pictures.tasks import are_offered, picture_requests
from station.workflows.play import entry
from station.workflows.play.pairs import pair_text
from station.workflows.play.setup import mark_board
from station.workflows.review import travellers
from station.workflows.review.findings import verification
from station.workflows.review.history import visible_history
from station.workflows.review.inbox import inbox

router = APIRouter(prefix="/evenings/{evening_id}")


@router.get("/boards")
def boards_page(request: Request, club: TheClub, sight: TheSight) -> Response:
    return session_page(
        request,
        "boards.html",
        sight.session,
        tiles=travellers.overview(club, sight),
        box_names=club.box_names(),
        pictures_offered=are_offered(sight.session),
    )


@router.get("/boards/{board}")
def traveller_page(request: Request, console: TheConsole, sight: TheSight, board: int) -> Response:
    session, numbers = sight.session, sight.session.board_numbers
    if board not in numbers:
        raise NotFoundError(f"There is no board {board} in this session.")
    hands = session.boards.get(board) if sight.cards(board) else None
    makeable = console.analyst.makeable([hands]).get(board) if hands else None
    place = numbers.index(board)
    return session_page(
        request,
        "traveller.html",
        session,
        sight=sight,
        board=board,
        previous=numbers[place - 1],
        following=numbers[(place + 1) % len(numbers)],
        markings=session.markings_of(board),
        hands=hands,
        makeable=makeable,
        par=par(makeable, hands.markings) if hands and makeable else None,
        rows=[row for section in session.sections for row in travellers.traveller(session, board, section)],
        match_points=travellers.match_points(session, board) if session.kind.has_teams else None,
        findings=[finding for finding in inbox(console.club, sight) if board in finding.boards],
        checks=verification(session).checks.get(board) if sight.remarks(board) else None,
        changes=[c for c in visible_history(sight) if not c.routine and c.steps_about(board)],
        last_change=entry.last_change(session, board),
        pair_text=pair_text,
        picture_requests=picture_requests,
        Vulnerability=Vulnerability,
    )


class BoardMarkingsForm(FormModel):
    dealer: Seat
    vulnerability: Vulnerability


@router.post("/boards/{board}/markings")
def mark(
    club: TheClub, by: TheDirector, session: TheSession, board: int, form: Posted[BoardMarkingsForm]
) -> Response:
    mark_board(club, by, session.id, board, Markings(form.dealer, form.vulnerability))
    return done(f"Board {board} is scored as it is marked.")


class LineSheetForm(FormModel):
    """All three of the sheet's buttons send it."""

    board: Whole | None = None
    ns: str | None = None
    ew: str | None = None
    result: str = ""
    group: Whole | None = Field(None, title="The scoring group")
    seen: Whole | None = None
    """The session's newest fact when the sheet was drawn."""

    @property
    def typed(self) -> entry.Correction:
        return entry.Correction(self.board, self.ns or None, self.ew or None, self.result)


@router.post("/lines/{line}")
def correct(
    club: TheClub, by: TheDirector, session: TheSession, line: int, form: Posted[LineSheetForm]
) -> Response:
    made = entry.correct_line(club, by, session.id, line, form.typed, form.group, seen=form.seen)
    return changed(club, session, made, "Corrected.")


@router.post("/lines/{line}/swap")
def swap(
    club: TheClub, by: TheDirector, session: TheSession, line: int, form: Posted[LineSheetForm]
) -> Response:
    made = entry.correct_line(
        club, by, session.id, line, form.typed, form.group, switched=True, seen=form.seen
    )
    also = ", and the result is corrected" if form.result else ""
    return changed(club, session, made, f"The pairs are swapped{also}.")


@router.post("/lines/{line}/cancel")
def cancel(
    club: TheClub, by: TheDirector, session: TheSession, line: int, form: Posted[LineSheetForm]
) -> Response:
    made = entry.cancel_line(club, by, session.id, line, seen=form.seen)
    return changed(club, session, made, "The line is cancelled.")
