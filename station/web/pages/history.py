"""Who changed what, and undoing it."""

from fastapi import APIRouter, Request, Response

from station.web.console import TheClub, TheDirector, TheSession, TheSight
from station.web.replies import changed, session_page
from station.workflows.review.history import effect_of, undo, visible_history

router = APIRouter(prefix="/evenings/{evening_id}/history")

_EFFECTS_WORKED_OUT = 10
"""Each costs two rescorings. An older change shows its effect when it is asked for by `effect`."""


@router.get("")
def history_page(
    request: Request, sight: TheSight, everything: bool = False, effect: int | None = None
) -> Response:
    session = sight.session
    changes = [change for change in visible_history(sight) if everything or not change.routine]
    late = [change.action for change in changes if change.after_play]
    wanted = {*late[:_EFFECTS_WORKED_OUT], *(action for action in late if action == effect)}
    effects = {action: effect_of(session, action) for action in wanted}
    return session_page(
        request, "history.html", session, sight=sight, changes=changes, everything=everything, effects=effects
    )


@router.post("/{action}/undo")
def take_back(club: TheClub, by: TheDirector, session: TheSession, action: int) -> Response:
    return changed(club, session, undo(club, by, session.id, action), "Undone.")
