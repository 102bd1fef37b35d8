"""The Bridgemate Data Connector, through the maker's own client.

That client hides failure: it repeats a request five times, even the one that resets the Bridgemates, and
then reports an empty queue. So only its `send_request` is used, over a transport that raises straight
through it. Each request is sent once, and either succeeds or raises `DeviceError`.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from typing import Any, Generic, Protocol, TypeVar

from bridgemate_dataconnector import DataConnectorClient, HttpTransport, TransportException, UrllibTransport
from bridgemate_dataconnector.dto import (
    ContinueDTO,
    ErrorType,
    InitDTO,
    ParticipationDTO,
    ResultDTO,
    ScoringProgramRequest,
    ScoringProgramResponse,
    SectionUpdateDTO,
)
from bridgemate_dataconnector.dto import DataConnectorResponseData as Data
from bridgemate_dataconnector.dto import ScoringProgramDataConnectorCommands as Command

from drivers.bridgemate.pipe import Pipe
from drivers.errors import DeviceError

_T = TypeVar("_T")

SECONDS = 10.0
DEFAULT_PORT = DataConnectorClient.DEFAULT_PORT
LOCAL_HTTP = "http"
"""Stands for this computer's Data Connector, on whichever port it has published."""
_OPEN_AND_READ = InitDTO.StartBCS | InitDTO.Command_StartReading
_WHAT_IS_RUNNING = {"Command": 6}
"""The maker's own example of this query. The client has no class for it."""
_http = cache(UrllibTransport)
"""Making one loads the system's certificates, which is too slow for every request."""
_GARBLED = (AttributeError, KeyError, TypeError, ValueError)
_TO_TRY_AGAIN = (ErrorType.Busy, ErrorType.EmptyResponse, ErrorType.NoConnection, ErrorType.TimeOut)
_CAUSES = {
    ErrorType.Movement: "that does not fit the movement that it has",
    ErrorType.Validation: "it finds the request invalid",
    ErrorType.NotImplemented: "this version cannot do that",
}
"""The Connector's own explanations may name cards, so they are never shown."""


class DeclinedError(DeviceError):
    """The Data Connector heard a request, and would not do it."""


class UnknownSessionError(DeclinedError):
    """It was never given the session, or has yet to be told to continue with it."""


class Message(Protocol):
    """Any of the maker's classes."""

    def to_dict(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Batch(Generic[_T]):
    """What a queue held. It is offered again until it has been acknowledged."""

    items: list[_T]
    number: int
    """That of the last item. The others' are not told."""
    acknowledge: Callable[[], object]


class _Wire(HttpTransport):
    def __init__(self, address: str, seconds: float) -> None:
        self.pipe = None if "://" in address else Pipe(address)
        self.place = "on this computer" if self.pipe else f"at {address}"
        self.seconds = seconds

    def get(self, url: str) -> str:
        raise NotImplementedError("A pipe has no address to get: greet with the command Ping.")

    def post(self, url: str, json_body: str) -> str:
        try:
            if self.pipe:
                answer = self.pipe.exchange(json_body, self.seconds)
            else:
                answer = _http(self.seconds).post(url, json_body)
            json.loads(answer)  # The client would send the request again if this failed there.
        except (TransportException, HTTPException, OSError, EOFError, ValueError):
            raise DeviceError(f"the Bridgemate Data Connector {self.place} does not answer") from None
        return answer


class Connector:
    """One thread at a time may use it. `address` is a web address, or else the name of a pipe."""

    def __init__(self, address: str, club_id: str = "", key: str = "", *, seconds: float = SECONDS) -> None:
        address = DataConnectorClient.discover_local_base_address() if address == LOCAL_HTTP else address
        self._wire, self._club_id, self.seconds = _Wire(address, seconds), club_id, seconds
        base = "http://pipe.invalid" if self._wire.pipe else address
        self._client = DataConnectorClient(club_id, key, base, self._wire)

    def close(self) -> None:
        """Let go of the pipe. The next request opens it again."""
        if self._wire.pipe:
            self._wire.pipe.close()

    def greet(self) -> None:
        """Check that it answers, and accepts the club's id and key. This changes nothing."""
        try:
            self._send(Command.Ping, "", "station")
        except DeclinedError:
            raise DeclinedError(
                f"the Bridgemate Data Connector {self._wire.place} refuses the club id and licence key"
            ) from None

    def running_event(self) -> str | None:
        """Return the guid of Control Software's event: None if it is closed, empty if it does not say."""
        with suppress(DeclinedError, *_GARBLED):
            told = json.loads(self._send(Command.ManageBCS, "", _WHAT_IS_RUNNING).serialized_data or "")
            return None if told["IsRunning"] is False else str(told["EventGuid"] or "").upper()
        return ""

    def start(self, event: InitDTO) -> None:
        """Open Control Software and give it a new event. This wipes whatever the Bridgemates hold."""
        event.commands = _OPEN_AND_READ | InitDTO.Command_Reset | InitDTO.Command_ClearData
        self._send(Command.InitializeEvent, "", self._spelt(event), patience=6)

    def carry_on(self, guid: str) -> None:
        """Open Control Software if need be, and go on with an event. Nothing is wiped."""
        again = ContinueDTO(event_guid=guid, commands=_OPEN_AND_READ)
        self._send(Command.ContinueEvent, "", self._spelt(again), patience=6)

    def change_movement(self, section: SectionUpdateDTO) -> None:
        """Replace a section's movement. Each table loses its results from its first round that differs."""
        self._send(Command.UpdateMovement, section.session_guid or "", self._spelt(section))

    def put(self, command: Command, guid: str, messages: Sequence[Message]) -> None:
        """Add or replace results, players, seats, hands or settings."""
        self._send(command, guid, [self._spelt(message) for message in messages])

    def results(self, guid: str) -> Batch[ResultDTO]:
        poll, accept = Command.PollQueueForNewResults, Command.AcceptResultQueueItems
        return self._poll(guid, poll, accept, Data.Results, ResultDTO.from_dict)

    def every_result(self, guid: str) -> Batch[ResultDTO]:
        """Return all that the tables have sent, whether or not it has been acknowledged."""
        poll, accept = Command.PollQueueForAllResults, Command.AcceptResultQueueItems
        return self._poll(guid, poll, accept, Data.Results, ResultDTO.from_dict)

    def seats(self, guid: str) -> Batch[ParticipationDTO]:
        poll, accept = Command.PollQueueForNewParticipations, Command.AcceptParticipantQueueItems
        return self._poll(guid, poll, accept, Data.Participations, ParticipationDTO.from_dict)

    def _poll(
        self, guid: str, poll: Command, accept: Command, kind: Data, read: Callable[[dict[str, Any]], _T]
    ) -> Batch[_T]:
        reply = self._send(poll, guid)
        try:
            listed = (
                json.loads((reply.serialized_data or "").strip() or "[]") if reply.data_type is kind else []
            )
            items = [read(item) for item in listed]
        except _GARBLED:
            raise self._garbled() from None
        if reply.data_type not in (kind, Data.OK, Data.Error):
            raise self._garbled()
        number = reply.last_queue_item_id
        return Batch(items, number, lambda: items and self._send(accept, guid, number))

    def _spelt(self, message: Message) -> dict[str, Any]:
        """Return a message as it is sent, with the club's id in every part that has a place for it."""

        def signed(part: Any) -> Any:
            if isinstance(part, dict):
                return {key: self._club_id if key == "ClubId" else signed(its) for key, its in part.items()}
            return list(map(signed, part)) if isinstance(part, list) else part

        return dict(signed(message.to_dict()))

    def _send(
        self, command: Command, guid: str, data: object = None, *, patience: int = 1
    ) -> ScoringProgramResponse:
        self._wire.seconds = patience * self.seconds
        text = "" if data is None else json.dumps(data, separators=(",", ":"))
        try:
            reply = self._client.send_request(
                ScoringProgramRequest(command=command, session_guid=guid, serialized_data=text)
            )
        except _GARBLED:
            raise self._garbled() from None
        # "No data" and "no updates" are errors to the Connector, and to us mean that all is as it should be.
        if reply.data_type is Data.Error and reply.error_type not in (ErrorType.NoData, ErrorType.NoUpdates):
            if reply.error_type in _TO_TRY_AGAIN:
                raise DeviceError(f"the Bridgemate Data Connector {self._wire.place} is busy")
            if reply.error_type is ErrorType.EntryUnknown:
                raise UnknownSessionError("the Bridgemate Data Connector does not have this session")
            cause = _CAUSES.get(reply.error_type, "something went wrong, as its file DataConnector.log tells")
            raise DeclinedError(f"the Bridgemate Data Connector refuses, since {cause}")
        if reply.request_command is not command:
            raise self._garbled()
        return reply

    def _garbled(self) -> DeviceError:
        self.close()
        return DeviceError(f"what answers {self._wire.place} does not speak as a Bridgemate Data Connector")
