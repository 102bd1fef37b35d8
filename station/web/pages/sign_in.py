"""The director's sign-in, which is needed only when the station serves the hall."""

from fastapi import APIRouter, Request, Response

from station.store.journal import By
from station.web.access import COOKIE
from station.web.console import TheConsole
from station.web.forms import FormModel, Posted
from station.web.replies import done, page
from station.workflows.state.secrecy import hide_everything

router = APIRouter()

_A_DAY = 24 * 60 * 60


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return page(request, "sign_in.html")


class SignInForm(FormModel):
    code: str = ""


@router.post("/sign-in")
def sign_in(request: Request, console: TheConsole, form: Posted[SignInForm]) -> Response:
    session = console.access.sign_in(form.code, request.client.host if request.client else "")
    return signed_in(done(go="/"), session)


def signed_in(reply: Response, session: str) -> Response:
    reply.set_cookie(COOKIE, session, max_age=_A_DAY, httponly=True, samesite="strict")
    return reply


@router.post("/sign-out")
def sign_out(request: Request, console: TheConsole) -> Response:
    if request.state.is_director:
        hide_everything(console.club, By())
    console.access.sign_out(request.cookies.get(COOKIE, ""))
    reply = done("Signed out.", go="/sign-in")
    reply.delete_cookie(COOKIE)
    return reply
