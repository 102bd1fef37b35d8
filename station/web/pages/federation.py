"""The Publish page's forms for the federation and for the club's website."""

from contextlib import suppress

from fastapi import APIRouter, Response
from pydantic import Field, SecretStr

from station.errors import ConflictError, InputError
from station.settings import save_settings
from station.web.console import Console, TheClub, TheConsole, TheDirector, TheSession
from station.web.forms import FormModel, Posted
from station.web.replies import done
from station.workflows.play import federation_terms
from station.workflows.review.publications import order_for
from station.workflows.review.website import Login, Website

router = APIRouter(prefix="/evenings/{evening_id}")


class TermsForm(FormModel):
    masterpoints: str = ""
    charge_code: str = ""
    usual: bool = False


@router.post("/federation")
def set_terms(club: TheClub, by: TheDirector, session: TheSession, form: Posted[TermsForm]) -> Response:
    federation_terms.set_terms(club, by, session.id, form.masterpoints, form.charge_code, usual=form.usual)
    return done("Saved, for new sessions too." if form.usual else "Saved for this session.")


class BridgewebsForm(FormModel):
    club_code: str = ""
    password: SecretStr = Field(SecretStr(""), max_length=200)
    remember: bool = False
    event: str = ""
    agreed: str = ""

    @property
    def login(self) -> Login:
        return Login.typed(self.club_code, self.password.get_secret_value())


def _website(console: Console) -> Website:
    if not console.website:
        raise ConflictError("This station does not upload. Save the USEBIO file instead.")
    return console.website


@router.post("/bridgewebs/events")
def list_events(console: TheConsole, session: TheSession, form: Posted[BridgewebsForm]) -> Response:
    return done(events=list(_website(console).events(form.login, session).items()))


@router.post("/bridgewebs")
def upload(
    console: TheConsole, by: TheDirector, session: TheSession, form: Posted[BridgewebsForm]
) -> Response:
    website, login = _website(console), form.login
    order = order_for(session, console.settings.club)
    website.upload(console.club, by, order, login, form.event, form.agreed)
    with suppress(InputError):  # The upload has worked, even if the disk is too full to save the code.
        save_settings({"bridgewebs": {"club": login.club}}, console.config)
    sent = (
        "Bridgewebs has the results and the hands."
        if session.results.boards
        else "Bridgewebs has the results."
    )
    if form.remember and login.password and not website.passwords.keep(login.club, login.password):
        return done(f"{sent} This computer has no keyring for the password, so it is asked for each time.")
    return done(sent)


@router.post("/bridgewebs/forget")
def forget_password(console: TheConsole, session: TheSession) -> Response:
    if not _website(console).passwords.forget(console.settings.bridgewebs.club):
        raise ConflictError("The computer's keyring would not remove the password. Unlock it, and try again.")
    return done("The password is forgotten.")
