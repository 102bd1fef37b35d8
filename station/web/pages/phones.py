"""The switch for phones, with a code to try one on and advice for when none gets through."""

import sys

import segno
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from station.errors import ConflictError
from station.web.console import TheConsole
from station.web.forms import FormModel, Posted
from station.web.guard import other_device
from station.web.pages.sign_in import signed_in
from station.web.phones import remember
from station.web.replies import done, page

router = APIRouter()


@router.get("/phones")
def phones_page(request: Request, console: TheConsole) -> Response:
    address = console.hall_address
    trial = address and segno.make_qr(f"{address}/watch", error="m").svg_data_uri(scale=7, light="white")
    return page(request, "phones.html", trial=trial, system=sys.platform, program=sys.executable)


class PhonesForm(FormModel):
    on: bool = False


@router.post("/phones")
async def switch_phones(request: Request, console: TheConsole, form: Posted[PhonesForm]) -> Response:
    if not console.phones.switch:
        raise ConflictError("The station was started with --lan, so phones stay on until it stops.")
    if other_device(request.scope):
        raise ConflictError("Do this at the station's own computer, since it would shut this phone out.")
    await console.phones.switch(form.on)
    await run_in_threadpool(remember, console.club.journal, form.on)
    # From now on the director has to sign in, and whoever pressed the switch should not be asked to.
    reply = done(f"Phones are {'on' if form.on else 'off'}.", go="/phones")
    return signed_in(reply, console.access.admit())
