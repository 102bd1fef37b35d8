import pytest

from drivers.bridgemate.simulator import ConnectorStandIn
from tests.support.bridgemates import Bridgemates
from tests.support.hall import MITCHELL, Hall


@pytest.fixture
def stand_in():
    with ConnectorStandIn() as running:
        yield running


@pytest.fixture
def hall(club):
    """Five tables. In round 1, table 1 has pairs 1 and 6 and boards 1-2."""
    return Hall(club, MITCHELL)


@pytest.fixture
def mates(hall, stand_in):
    return Bridgemates(hall, stand_in).start()
