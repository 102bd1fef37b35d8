"""Starting the Bridgemates, and the state of the link to them."""

import re
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from pydantic import Field, SecretStr

from drivers.bridgemate.pipe import LOCAL_PIPE
from station.errors import InputError
from station.limits import MAX_NAME_LENGTH
from station.settings import default_settings
from station.store.bridgemate_facts import BridgematesSet
from station.web.console import Console, TheConsole, TheDirector, TheSession
from station.web.forms import FormModel, Posted
from station.web.replies import done, session_page
from station.workflows.bridgemates.rounds import obstacle

router = APIRouter(prefix="/evenings/{evening_id}/bridgemates")


@router.get("")
def bridgemates_page(request: Request, console: TheConsole, session: TheSession) -> Response:
    connection = default_settings().bridgemates
    with suppress(InputError):  # Saving says what is wrong with the file.
        connection = console.settings.bridgemates
    return session_page(
        request,
        "bridgemates.html",
        session,
        link=console.bridgemates.of(session.id),
        chosen=console.bridgemates.usual_settings(),
        address="" if connection.address == LOCAL_PIPE else connection.address,
        club_id=connection.club_id,
        obstacle=obstacle(session),
    )


class ConnectionForm(FormModel):
    address: str = Field("", max_length=MAX_NAME_LENGTH)
    club_id: str = Field("", title="The club id", max_length=MAX_NAME_LENGTH)
    key: SecretStr = Field(SecretStr(""), title="The licence key", max_length=MAX_NAME_LENGTH)

    def save(self, console: Console) -> None:
        if console.connector_address:
            address = self.address.strip() or LOCAL_PIPE
            console.connector_address.save(address, self.club_id.strip(), self.key.get_secret_value().strip())


class BridgemateSettingsForm(FormModel):
    leads: bool = False
    member_numbers: bool = False
    show_results: bool = False
    players_correct: bool = False
    pin: str = "0000"

    def chosen(self) -> BridgematesSet:
        if not re.fullmatch("[0-9]{4}", pin := self.pin.strip()):
            raise InputError("The director's PIN is four digits, such as 0000.")
        return BridgematesSet.model_validate({**dict(self), "pin": pin})


class StartAgainForm(BridgemateSettingsForm):
    agreed: str = ""


class FirstStartForm(ConnectionForm, StartAgainForm):
    pass


@router.post("/start")
def start(
    console: TheConsole, by: TheDirector, session: TheSession, form: Posted[FirstStartForm]
) -> Response:
    form.save(console)
    return start_again(console, by, session, form)


@router.post("/start-again")
def start_again(
    console: TheConsole, by: TheDirector, session: TheSession, form: Posted[StartAgainForm]
) -> Response:
    console.bridgemates.start(by, session.id, form.chosen(), form.agreed)
    return done("The Bridgemates have the session.", go=f"/evenings/{session.id}/bridgemates")


class LinkSwitchForm(FormModel):
    on: bool


@router.post("/switch")
def switch(
    console: TheConsole, by: TheDirector, session: TheSession, form: Posted[LinkSwitchForm]
) -> Response:
    console.bridgemates.switch(by, session.id, on=form.on)
    return done(
        "Carrying on. Nothing was cleared." if form.on else "Stopped. The Bridgemates keep what they have."
    )


@router.post("/settings")
def change_settings(
    console: TheConsole, by: TheDirector, session: TheSession, form: Posted[BridgemateSettingsForm]
) -> Response:
    console.bridgemates.change_settings(by, session.id, form.chosen())
    return done("Saved.")


@router.post("/connection")
def change_connection(console: TheConsole, session: TheSession, form: Posted[ConnectionForm]) -> Response:
    form.save(console)
    console.bridgemates.try_connection()
    return done("Saved. The Data Connector answers.")
