"""Who changed what, and undoing it."""

from fastapi import APIRouter, Request, Response

from station.web.console import TheClub, TheDirector, TheEvening, TheSight
from station.web.replies import changed, evening_page
from station.workflows.review.history import effect_of, history, undo

router = APIRouter(prefix="/evenings/{evening_id}/history")

_EFFECTS_WORKED_OUT = 10
"""Each costs two rescorings. An older change shows its effect when it is asked for by `effect`."""


@router.get("")
def history_page(
    request: Request, sight: TheSight, everything: bool = False, effect: int | None = None
) -> Response:
    evening = sight.evening
    changes = [change for change in history(evening) if everything or not change.routine]
    late = [change.action for change in changes if change.after_play]
    wanted = {*late[:_EFFECTS_WORKED_OUT], *(action for action in late if action == effect)}
    effects = {action: effect_of(evening, action) for action in wanted}
    return evening_page(
        request, "history.html", evening, sight=sight, changes=changes, everything=everything, effects=effects
    )


@router.post("/{action}/undo")
def take_back(club: TheClub, by: TheDirector, evening: TheEvening, action: int) -> Response:
    return changed(club, evening, undo(club, by, evening.id, action), "Undone.")
