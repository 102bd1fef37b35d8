import pytest

from station.formats.deal_files import read_deals, write_deals
from tests.support.sample_files import boards


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "set.txt"
    path.write_bytes(write_deals(boards(11, 12), "bri"))
    return path


def test_the_extension_picks_the_format(cli, source):
    target = source.with_suffix(".DLM")
    run = cli("convert", source, target, "--first-board", 11, "--blind")
    assert (run.status, run.err) == (0, "")
    assert "2 boards, 11 to 12" in run.out
    assert b"Status=Sealed" in target.read_bytes()
    assert read_deals(target.read_bytes(), "set").boards == boards(11, 12)


def test_what_the_format_cannot_hold_is_told(cli, source):
    run = cli("convert", source, source.with_suffix(".ber"), "--first-board", 11)
    assert run.status == 0
    assert "start at board 11" in run.err


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("out.doc", (), "out.doc: the extension picks the format"),
        ("out.pbn", ("--blind",), "out.pbn: PBN has no blind form"),
        ("out.dlm", ("--first-board", 99), "out.dlm: DLM holds boards up to 99"),
        ("out.pbn", ("--first-board", 0), "the first board is 1 to 9999"),
    ],
)
def test_a_failure_is_one_line_and_leaves_no_output(cli, source, name, options, cause):
    run = cli("convert", source, source.with_name(name), *options)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err
    assert list(source.parent.iterdir()) == [source]
