"""What Control Software holds, how it answers each request, and what players can do at its tables.

Every message is held to the maker's own validators. Where the guide is silent, it takes the course that is
harder on the station: after a restart it knows no session until it has been told to continue.
"""

import json
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import bridgemate_dataconnector as maker
from bridgemate_dataconnector import dto
from bridgemate_dataconnector.dto import DataConnectorResponseData as Data
from bridgemate_dataconnector.dto import ErrorType
from bridgemate_dataconnector.dto import ScoringProgramDataConnectorCommands as Command

Section = dto.SectionDTO | dto.SectionUpdateDTO
_Reply = tuple[Data, object, int]
_OK: _Reply = (Data.OK, "", 0)

_SINGLE: dict[Command, tuple[Any, Callable[[Any], bool]]] = {
    Command.InitializeEvent: (dto.InitDTO, maker.validate_init_dto),
    Command.ContinueEvent: (dto.ContinueDTO, maker.validate_continue_dto),
    Command.UpdateMovement: (dto.SectionUpdateDTO, maker.validate_section_update_dto),
}
_LISTS: dict[Command, tuple[Any, Callable[[Any], bool]]] = {
    Command.PutResults: (dto.ResultDTO, maker.validate_result_dto),
    Command.PutPlayerData: (dto.PlayerDataDTO, maker.validate_player_data_dto),
    Command.PutParticipations: (dto.ParticipationDTO, maker.validate_participation_dto),
    Command.PutHandrecords: (dto.HandrecordDTO, maker.validate_handrecord_dto),
    Command.PutBridgemate2Settings: (dto.Bridgemate2SettingsDTO, maker.validate_bridgemate2_settings_dto),
    Command.PutBridgemate3Settings: (dto.Bridgemate3SettingsDTO, maker.validate_bridgemate3_settings_dto),
}
_POLLS = {
    Command.PollQueueForNewResults: Data.Results,
    Command.PollQueueForAllResults: Data.Results,
    Command.PollQueueForNewParticipations: Data.Participations,
}
_ACCEPTS = {
    Command.AcceptResultQueueItems: Data.Results,
    Command.AcceptParticipantQueueItems: Data.Participations,
}


class TableBoard(NamedTuple):
    """Where a Bridgemate keeps one result."""

    section: str
    table: int
    round: int
    board: int


class _RefusalError(Exception):
    def __init__(self, kind: ErrorType, why: object) -> None:
        super().__init__(f"{kind.name}: {why}")
        self.kind = kind


@dataclass
class _Queue:
    items: list[dict[str, Any]] = field(default_factory=list)
    accepted: int = 0
    accepted_before: int = 0


class ControlSoftware:
    """Safe to share between threads. Hold `lock` to read several of its parts as one."""

    def __init__(self, credentials: tuple[str, str] | None = None) -> None:
        self.lock = threading.RLock()
        self.credentials = credentials
        """The club id and licence key that it requires, if any."""
        self.is_open, self.can_open = False, True
        self.echoes = False
        """Whether results that it is sent, or that a change of movement deletes, come back in the queue."""
        self.resets = 0
        self.invalid: list[str] = []
        """Why each request that broke the maker's rules was refused."""
        self._continued = False
        self._wipe("")

    def _wipe(self, guid: str) -> None:
        self.guid = guid
        self.sections: dict[str, Section] = {}
        self.methods: dict[int, int] = {}
        self.results: dict[TableBoard, dto.ResultDTO] = {}
        self.players: dict[str, dto.PlayerDataDTO] = {}
        self.seats: dict[tuple[str, int, int], dto.ParticipationDTO] = {}
        self.hands: dict[tuple[int, int], dto.HandrecordDTO] = {}
        self.settings_2: dict[str, dto.Bridgemate2SettingsDTO] = {}
        self.settings_3: dict[str, dto.Bridgemate3SettingsDTO] = {}
        self._queues = {Data.Results: _Queue(), Data.Participations: _Queue()}

    # At the tables

    def boards(self) -> dict[TableBoard, dto.RoundDTO]:
        """Return every board that a table is to play, by round, with that table's round."""
        with self.lock:
            rounds = (each for section in self.sections.values() for each in _rounds(section))
            return {
                TableBoard(at.section_letters or "", at.table_number, at.round_number, board): at
                for at in sorted(rounds, key=lambda at: at.round_number)
                for board in range(at.low_board_number or 1, at.high_board_number + 1)
            }

    def round_at(self, place: TableBoard) -> dto.RoundDTO | None:
        """Return the round in which a table plays a board, if it does."""
        tables = self.sections[place.section].tables if place.section in self.sections else None
        rounds = (
            at for table in tables or () if table.table_number == place.table for at in table.rounds or ()
        )
        found = next((at for at in rounds if at.round_number == place.round), None)
        return (
            found if found and 0 < found.low_board_number <= place.board <= found.high_board_number else None
        )

    def enter(self, place: TableBoard, *, switched: bool = False, **result: int) -> None:
        """Enter or replace a result, given as fields of the maker's class. Raises `KeyError` for no board."""
        with self.lock:
            if not (at := self.round_at(place)):
                raise KeyError(place)
            by_ns = (result.get("declarer_direction", 1) in (1, 3)) != switched
            entered = self._result(place, at.pair_ns, at.pair_ew)
            vars(entered).update(result, declaring_pair=at.pair_ns if by_ns else at.pair_ew)
            if not maker.validate_result_dto(entered):
                raise ValueError(entered.validation_messages)
            self.results[place] = entered
            self.queue(entered)

    def erase(self, place: TableBoard) -> None:
        with self.lock:
            del self.results[place]
            self.queue(replace(self._result(place, 0, 0), is_deleted=True))

    def sit(self, section: str, table: int, direction: int, number: str = "", name: str = "") -> None:
        """Give a player's number or name at a table. With neither, the seat is emptied."""
        first, _, last = name.rpartition(" ")
        seat = dto.ParticipationDTO(
            session_guid=self.guid,
            section_letters=section,
            table_number=table,
            direction=dto.TableDirection(direction),
            player_number=number,
            first_name=first,
            last_name=last,
            is_removal=not (number or name),
        )
        with self.lock:
            self.seats[section, table, direction] = seat
            self.queue(seat)

    def queue(self, item: dto.ResultDTO | dto.ParticipationDTO) -> None:
        """Offer the station an item as it is, whether or not it makes sense."""
        kind = Data.Results if isinstance(item, dto.ResultDTO) else Data.Participations
        with self.lock:
            self._queues[kind].items.append(item.to_dict())

    def _result(self, place: TableBoard, ns: int, ew: int) -> dto.ResultDTO:
        return dto.ResultDTO(
            self.guid, *place, dto.ResultDTO.ScoringDirection_NSEW, pair_north_south=ns, pair_east_west=ew
        )

    # Mishaps

    @property
    def unacknowledged(self) -> int:
        return sum(len(queue.items) - queue.accepted for queue in self._queues.values())

    def forget_acknowledgement(self) -> None:
        """Offer the last items that were acknowledged again."""
        with self.lock:
            for queue in self._queues.values():
                queue.accepted = queue.accepted_before

    def restart(self) -> None:
        """Come back as after a power cut: closed, with its data, and without its last acknowledgement."""
        with self.lock:
            self.is_open = self._continued = False
            self.forget_acknowledgement()

    # On the wire

    def answer(self, line: str) -> str:
        """Return the reply to one request."""
        reply = dto.ScoringProgramResponse()
        with self.lock:
            try:
                request = dto.ScoringProgramRequest.from_dict(json.loads(line))
                reply.request_command, reply.session_guid = request.command, request.session_guid
                reply.data_type, data, reply.last_queue_item_id = self._obey(request)
            except (_RefusalError, AttributeError, TypeError, ValueError) as error:
                reply.data_type, data = Data.Error, str(error)
                reply.error_type = error.kind if isinstance(error, _RefusalError) else ErrorType.Exception
                if reply.error_type not in (ErrorType.EntryUnknown, ErrorType.NoUpdates):
                    self.invalid.append(str(error))
        reply.serialized_data = json.dumps(data)
        return json.dumps(reply.to_dict())

    def _obey(self, request: dto.ScoringProgramRequest) -> _Reply:
        if self.credentials not in (None, (request.club_id, request.licence_key)):
            raise _RefusalError(ErrorType.Validation, "wrong club id or licence key")
        command, data = request.command, _validated(request)
        match command:
            case Command.Ping:
                return Data.OK, data, 0
            case Command.ManageBCS if data == {"Command": 6}:
                return Data.EventInfo, {"IsRunning": self.is_open, "EventGuid": self.guid * self.is_open}, 0
            case Command.InitializeEvent:
                return self._initialize(data)
            case Command.ContinueEvent if data.event_guid == self.guid:
                self._continued, self.is_open = (
                    True,
                    self.can_open and bool(data.commands & dto.InitDTO.StartBCS),
                )
                return _OK
        if request.session_guid != self.guid or not self._continued:
            raise _RefusalError(ErrorType.EntryUnknown, "no such session")
        return self._in_session(command, data)

    def _in_session(self, command: Command, data: Any) -> _Reply:
        if command in _POLLS:
            queue = self._queues[_POLLS[command]]
            first = 0 if command is Command.PollQueueForAllResults else queue.accepted
            return _POLLS[command], queue.items[first:], len(queue.items)
        if command in _ACCEPTS:
            queue = self._queues[_ACCEPTS[command]]
            queue.accepted_before, queue.accepted = queue.accepted, min(int(data), len(queue.items))
        elif command is Command.UpdateMovement:
            self._change_movement(data)
        elif command in _LISTS:
            self._put(data)
        else:
            raise _RefusalError(ErrorType.NotImplemented, command.name)
        return _OK

    def _initialize(self, event: dto.InitDTO) -> _Reply:
        (session,) = event.sessions or []
        self._wipe(session.session_guid or "")
        self.resets += 1
        self.is_open = self._continued = True
        for group in session.scoring_groups or ():
            self.methods[group.scoring_group_number] = group.scoring_method
            self.sections |= {section.letters or "": section for section in group.sections or ()}
        parts = (event.player_data, event.participations, event.handrecords)
        for part in (*parts, event.bridgemate2_settings, event.bridgemate3_settings):
            self._put(part or [])
        return _OK

    def _change_movement(self, section: dto.SectionUpdateDTO) -> None:
        letters, method = section.letters or "", section.scoring_group_scoring_method
        if self.methods.setdefault(section.scoring_group_number, method) != method:
            raise _RefusalError(ErrorType.Validation, "the method is not the scoring group's")
        old = _plan(self.sections[letters]) if letters in self.sections else set()
        changed = {(table, round) for table, round, *_ in old ^ _plan(section)}
        self.sections[letters] = section
        for place in [place for place in self.results if place.section == letters]:
            if any(table == place.table and round <= place.round for table, round in changed):
                gone = self.results.pop(place)
                if self.echoes:
                    self.queue(replace(gone, is_deleted=True))

    def _put(self, items: list[Any]) -> None:
        for item in items:
            self._check(item)
        for item in items:
            match item:
                case dto.ResultDTO():
                    self._keep(item)
                case dto.PlayerDataDTO():
                    self.players[item.player_number or ""] = item
                case dto.ParticipationDTO():
                    self.seats[item.section_letters or "", item.table_number, item.direction] = item
                case dto.HandrecordDTO():
                    self.hands[item.scoring_group_number, item.board_number] = item
                case dto.Bridgemate2SettingsDTO():
                    self.settings_2[item.section_letters or ""] = item
                case dto.Bridgemate3SettingsDTO():
                    self.settings_3[item.section_letters or ""] = item

    def _check(self, item: Any) -> None:
        if getattr(item, "section_letters", None) not in (None, *self.sections):
            raise _RefusalError(ErrorType.Movement, f"no section {item.section_letters}")
        if isinstance(item, dto.ResultDTO):
            at, pairs = self.round_at(_place(item)), (item.pair_north_south, item.pair_east_west)
            if at is None or not (item.is_deleted or pairs == (at.pair_ns, at.pair_ew)):
                raise _RefusalError(ErrorType.Movement, _place(item))
        if isinstance(item, dto.ParticipationDTO) and item.player_number not in (None, "", *self.players):
            raise _RefusalError(ErrorType.Validation, f"no player {item.player_number}")

    def _keep(self, result: dto.ResultDTO) -> None:
        self.results[_place(result)] = result
        if result.is_deleted:
            del self.results[_place(result)]
        if self.echoes:
            self.queue(result)


def _validated(request: dto.ScoringProgramRequest) -> Any:
    """Return a request's data, as the maker's classes where it has them."""
    data, single = json.loads(request.serialized_data or "null"), request.command in _SINGLE
    if not single and request.command not in _LISTS:
        return data
    kind, validate = (_SINGLE | _LISTS)[request.command]
    items = [kind.from_dict(item) for item in ([data] if single else data)]
    if not items:
        raise _RefusalError(ErrorType.NoData, request.command.name)
    for item in items:
        if not validate(item):
            raise _RefusalError(ErrorType.Validation, item.validation_messages)
        if (getattr(item, "session_guid", "") or "") != (request.session_guid or ""):
            raise _RefusalError(ErrorType.Validation, "the request and its data name different sessions")
    return items[0] if single else items


def _place(result: dto.ResultDTO) -> TableBoard:
    return TableBoard(
        result.section_letters or "", result.table_number, result.round_number, result.board_number
    )


def _rounds(section: Section) -> Iterator[dto.RoundDTO]:
    return (each for table in section.tables or () for each in table.rounds or ())


def _plan(section: Section) -> set[tuple[int, ...]]:
    return {
        (at.table_number, at.round_number, at.pair_ns, at.pair_ew, at.low_board_number, at.high_board_number)
        for at in _rounds(section)
    }
