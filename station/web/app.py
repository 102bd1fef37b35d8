"""The web application: its routes, behind the guard."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from station.web import api, desk, stream
from station.web.console import Console
from station.web.guard import Guard
from station.web.pages import (
    backups,
    boxes,
    bridgemates,
    competitions,
    draw,
    entry,
    federation,
    findings,
    followed_files,
    history,
    home,
    lasting_cards,
    members,
    movement,
    pairs,
    phones,
    pictures,
    publish,
    results,
    room,
    sets,
    settings,
    setup,
    shutdown,
    sign_in,
    table,
    table_pictures,
    tickets,
    travellers,
    uploads,
)
from station.web.replies import explain_errors

_PAGES = (
    table,  # Routes are tried in order, and these are asked for most.
    home,
    uploads,
    sign_in,
    movement,
    setup,
    room,
    draw,
    pairs,
    entry,
    travellers,
    tickets,
    pictures,
    table_pictures,
    findings,
    followed_files,
    bridgemates,
    results,
    history,
    publish,
    federation,
    lasting_cards,
    backups,
    boxes,
    sets,
    competitions,
    members,
    settings,
    phones,
    shutdown,
    desk,
    stream,
)
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(console: Console) -> FastAPI:
    # Windows takes these from the registry, where other programs leave types that a browser refuses.
    for extension, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, extension)
    app = FastAPI(docs_url=None, redoc_url=None, openapi_url=None)
    app.state.console = console
    app.add_middleware(
        Guard, access=console.access, phones=console.phones, head=lambda: console.club.journal.head()
    )
    explain_errors(app)
    for module in _PAGES:
        app.include_router(module.router, include_in_schema=False)
    app.include_router(api.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app
