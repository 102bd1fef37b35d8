"""The director's JSON API. It is public: a field may be added to version 1, but none removed or changed.

Its shapes are therefore its own, and not the station's inner types, which are free to change.
"""

from fastapi import APIRouter

from station.web.api import (
    boards,
    draws,
    findings,
    lines,
    ranking,
    reference,
    room_changes,
    sessions,
    sign_in,
)
from station.web.api.common import Error

router = APIRouter(
    prefix="/api/v1",
    responses={"4XX": {"model": Error, "description": "Refused. Nothing was changed."}},
    generate_unique_id_function=lambda route: route.name,
)
for _module in (sign_in, sessions, room_changes, draws, lines, ranking, findings, boards, reference):
    router.include_router(_module.router)
