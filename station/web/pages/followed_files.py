"""Following the results files that other programs write during play."""

from fastapi import APIRouter, Response

from station.web.console import TheConsole, TheDirector, TheSession
from station.web.forms import FormModel, Posted, TypedPath, Whole
from station.web.replies import done
from station.workflows.play.followed_results import Upheaval

router = APIRouter(prefix="/evenings/{evening_id}/follow")


class FollowedPathForm(FormModel):
    path: TypedPath


@router.post("/stop")
def stop_following(console: TheConsole, session: TheSession, form: Posted[FollowedPathForm]) -> Response:
    console.follower.stop_following(session.id, form.path)
    return done("The file is no longer followed.")


class UpheavalForm(FollowedPathForm):
    cancelled: Whole
    changed: Whole
    keep_ours: bool = False


@router.post("/answer")
def answer(console: TheConsole, by: TheDirector, session: TheSession, form: Posted[UpheavalForm]) -> Response:
    seen = Upheaval(form.cancelled, form.changed)
    return done(console.follower.answer(by, session.id, form.path, seen, keep_ours=form.keep_ours))
