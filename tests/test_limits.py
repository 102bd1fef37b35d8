"""Past each stated limit the refusal is one clear line, from a process whose memory is capped."""

import sys

import pytest

from benchmarks.limits import EXCESSES, refusal_of, server_refusals

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="memory is capped in Linux's way")


@pytest.mark.parametrize(
    "name",
    [
        "a 2 GB results file",
        "a picture just past the pixels",
        "one deal too many",
        "a thousand million tables",
        "a line of 30 million characters",
    ],
)
def test_a_command_names_the_limit(tmp_path, name):
    refusal = refusal_of(EXCESSES[name], tmp_path)
    assert refusal.clear, refusal.message
    assert not (tmp_path / "out.dup").exists()


def test_the_server_names_each_limit_and_carries_on(tmp_path):
    refusals = server_refusals(tmp_path)
    assert {name: refusal.message for name, refusal in refusals.items() if not refusal.clear} == {}
    assert len(refusals) >= 9
