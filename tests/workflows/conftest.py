import pytest

from station.workflows.state.club import Club


@pytest.fixture
def club(tmp_path):
    with Club.open(tmp_path / "club") as opened:
        yield opened
