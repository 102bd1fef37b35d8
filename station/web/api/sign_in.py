"""A script's sign-in."""

from fastapi import APIRouter, Request

from station.web.api.common import Shape
from station.web.console import TheConsole

router = APIRouter(tags=["Signing in"])


class Code(Shape):
    code: str
    """The eight digits that the station shows when it starts with `--lan`."""


class Token(Shape):
    token: str
    """Send it as `Authorization: Bearer TOKEN`. It lasts until the station stops."""


@router.post("/sign-in", openapi_extra={"security": []})
def sign_in(request: Request, console: TheConsole, sent: Code) -> Token:
    """Needed only when the station serves the hall. Five wrong codes shut it for five minutes."""
    return Token(token=console.access.sign_in(sent.code, request.client.host if request.client else ""))
