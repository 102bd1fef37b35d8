import asyncio
import json
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from bridgemate_dataconnector import DataConnectorClient, dto

from drivers.bridgemate.connector import Connector, DeclinedError, UnknownSessionError
from drivers.bridgemate.simulator import ConnectorStandIn, LinkFaults, TableBoard
from drivers.errors import DeviceError

GUID = "A" * 32
FIRST = TableBoard("A", 1, 1, 1)


def event(**round):
    only = dto.RoundDTO(
        GUID, "A", 1, 1, **{"low_board_number": 1, "high_board_number": 2, "pair_ns": 1, "pair_ew": 2} | round
    )
    section = dto.SectionDTO(
        GUID, 1, "A", winners=1, game_type=10, tables=[dto.TableDTO(GUID, "A", 1, rounds=[only])]
    )
    group = dto.ScoringGroupDTO(GUID, sections=[section], scoring_group_number=1, scoring_method=10)
    return dto.InitDTO(sessions=[dto.SessionDTO([group], None, GUID, "Pairs", 2026, 3, 6)])


@pytest.fixture(params=["http", "pipe"])
def stand_in(request, tmp_path_factory):
    name = uuid.uuid4().hex[:8]
    pipe = (
        rf"\\.\pipe\station-{name}" if sys.platform == "win32" else str(tmp_path_factory.getbasetemp() / name)
    )
    with ConnectorStandIn(pipe=pipe if request.param == "pipe" else "") as running:
        yield running


@pytest.fixture
def connector(stand_in):
    with closing(Connector(stand_in.address)) as opened:
        opened.start(event())
        yield opened


def test_a_result_is_offered_until_it_is_acknowledged(stand_in, connector):
    stand_in.software.enter(FIRST, level=0)
    assert len(connector.results(GUID).items) == 1
    batch = connector.results(GUID)
    stand_in.software.enter(FIRST._replace(board=2), level=0)
    batch.acknowledge()
    assert [item.board_number for item in connector.results(GUID).items] == [2]
    assert len(connector.every_result(GUID).items) == 2


@pytest.mark.parametrize("fault", ["lose_request", "lose_reply", "restart"])
def test_a_failure_is_never_an_empty_queue_and_no_request_is_sent_twice(stand_in, connector, fault):
    stand_in.faults = LinkFaults(**{fault: 1})
    with pytest.raises(DeviceError, match="does not answer"):
        connector.results(GUID)
    assert stand_in.suffered[fault] == 1


def test_a_late_answer_is_not_taken_for_the_next_requests(stand_in, connector):
    connector.close()
    stand_in.faults = LinkFaults(slow=1, slow_seconds=0.3)
    with closing(Connector(stand_in.address, seconds=0.1)) as hasty:
        with pytest.raises(DeviceError, match="does not answer"):
            hasty.results(GUID)
        stand_in.faults, hasty.seconds = LinkFaults(), 10
        assert hasty.running_event() == GUID


def test_after_a_restart_it_continues_with_what_it_had(stand_in, connector):
    stand_in.software.enter(FIRST, level=0)
    stand_in.software.restart()
    assert connector.running_event() is None
    with pytest.raises(UnknownSessionError):
        connector.results(GUID)
    connector.carry_on(GUID)
    assert (len(connector.results(GUID).items), stand_in.software.resets) == (1, 1)


def test_the_stand_in_holds_messages_to_the_makers_validators(stand_in, connector):
    with pytest.raises(DeclinedError, match="invalid"):
        connector.start(event(pair_ew=0))
    assert "No boards may be specified for a sit-out" in stand_in.software.invalid[0]


def test_it_can_be_used_from_a_thread_that_has_an_event_loop(connector):
    async def asked():
        return connector.running_event()

    assert ThreadPoolExecutor(1).submit(asyncio.run, asked()).result() == GUID


def test_the_club_id_and_key_are_sent(stand_in):
    stand_in.software.credentials = ("12", "key")
    with (
        closing(Connector(stand_in.address, "12", "wrong")) as wrong,
        pytest.raises(DeclinedError, match="licence key"),
    ):
        wrong.greet()
    with closing(Connector(stand_in.address, "12", "key")) as right:
        right.greet()


@pytest.mark.parametrize(
    "answer",
    ["<html>", "[]", '{"RequestCommand": 4, "DataType": 1}', '{"RequestCommand": 19, "DataType": 13}']
    + [
        json.dumps({"RequestCommand": 19, "DataType": 12, "SerializedData": data})
        for data in ("{", "[1]", "7")
    ],
)
def test_an_answer_that_makes_no_sense_is_a_failure(stand_in, connector, answer):
    stand_in.software.answer = lambda _line: answer
    with pytest.raises(DeviceError):
        connector.results(GUID)


def test_the_makers_own_client_can_use_the_stand_in():
    with ConnectorStandIn() as stand_in:
        client = DataConnectorClient("", "", stand_in.address)
        assert (
            client.connect().data_type
            == client.initialize(event()).data_type
            == dto.DataConnectorResponseData.OK
        )
        stand_in.software.enter(FIRST, level=0)
        assert [result.board_number for result in client.poll_for_results(GUID)] == [1]
