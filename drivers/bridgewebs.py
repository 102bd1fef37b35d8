"""A client for Bridgewebs, which hosts clubs' websites.

Every request is one form, posted to one address. The reply is text of ``key = value`` lines, and its status
is 200 even when the request was refused, so only its ``message`` tells. This follows other public clients,
and has been tried only against a stand-in.
"""

import datetime
import json
import re
import ssl
from dataclasses import dataclass, field
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

import truststore

from drivers.errors import DeviceError, DriverError

_PLACEHOLDER = "Create New Event"
_LONGEST_REPLY = 1_000_000
_SUCCESS = re.compile(r"(?<!not )\bsuccessful", re.IGNORECASE)
_LATER = "The results are safe here, and can be sent later."
_UNPROVEN = (
    "What answered could not prove that it is Bridgewebs, so nothing was sent. "
    "The Wi-Fi may need signing in to, or this computer's date may be wrong."
)


class BridgewebsError(DriverError):
    """Bridgewebs answered, and did not do what was asked."""


@dataclass(frozen=True)
class TextFile:
    name: str
    data: bytes


@dataclass(frozen=True)
class BridgewebsClient:
    """One club's account. Its methods raise `BridgewebsError`, or `DeviceError` if it does not answer."""

    address: str
    club: str
    password: str = field(repr=False)
    timeout: float = 30

    def events(self, date: datetime.date) -> dict[str, str]:
        """Return the titles of a day's events, by id."""
        reply = self._post(type="download", transfer="events", date=f"{date:%Y%m%d}", format="json")
        try:
            listed = json.loads(_value(reply, "json") or reply)["events"] or {}
            titles = {str(key): " ".join(event["title"].split()) for key, event in listed.items()}
        except (ValueError, LookupError, TypeError, AttributeError):
            self._require_success(reply)
            raise BridgewebsError("Bridgewebs' list of events cannot be read. Choose A new event.") from None
        return {key: title for key, title in titles.items() if title != _PLACEHOLDER}

    def upload(self, results: TextFile, deals: TextFile | None, event: str = "") -> None:
        """Send USEBIO results and PBN deals, to one of the day's events or else to a new one."""
        fields: dict[str, str | bytes] = {"filename": results.name, "data": results.data}
        if deals:
            fields |= {"dealname": deals.name, "dealdata": deals.data}
        if event:
            fields["event_id"] = event
        self._require_success(self._post(type="upload", **fields))

    def _post(self, **fields: str | bytes) -> str:
        url = f"{self.address}?{urlencode({'club': self.club})}"
        form = urlencode({"club": self.club, "password": self.password, **fields}).encode()
        # The system checks the certificate. By itself, Python on a new Windows or Mac lacks authorities.
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            with urlopen(url, form, self.timeout, context=context) as reply:
                body: bytes = reply.read(_LONGEST_REPLY)
        except HTTPError as error:
            error.close()
            raise DeviceError(f"Bridgewebs is not working just now (error {error.code}). {_LATER}") from None
        except (OSError, HTTPException) as error:
            if isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError):
                raise DeviceError(f"{_UNPROVEN} {_LATER}") from None
            raise DeviceError(f"Bridgewebs did not answer. Check the internet connection. {_LATER}") from None
        return body.decode(errors="replace")

    def _require_success(self, reply: str) -> None:
        message = _value(reply, "message")
        if not message:
            raise DeviceError(
                f"The answer was not from Bridgewebs. The Wi-Fi may need signing in to. {_LATER}"
            )
        if not _SUCCESS.search(message):
            said = message.replace(self.password, "(the password)")[:200].rstrip(".")
            raise BridgewebsError(
                f"Bridgewebs refused, saying “{said}”. Check the club code and the password."
            )


def _value(reply: str, key: str) -> str:
    found = re.search(rf"^[ \t]*{key}[ \t]*=(.*)$", reply, re.MULTILINE)
    return found[1].strip() if found else ""
