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


@pytest.mark.parametrize(
    "results",
    [
        b'[ScoreTable "PairId_NS;PairId_EW;Score_NS"]\r\n1 2 420\r\n',
        b'[Contract "4S"]\r\n',
        b'[Auction "N"]\r\n1S Pass\r\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_with_results_is_never_written_over(cli, source, results, encoding):
    night = source.with_name("night.pbn")
    data = (write_deals(boards(1), "pbn").rstrip() + b"\r\n" + results).decode().encode(encoding)
    night.write_bytes(data)
    for given in (night, source):
        run = cli("convert", given, night)
        assert (run.status, night.read_bytes()) == (2, data)
        assert "it holds results" in run.err


@pytest.mark.parametrize("format", ["pbn", "lin", "dup", "dge"])
def test_a_file_of_deals_alone_may_be_rewritten(cli, tmp_path, format):
    path = tmp_path / f"set.{format}"
    path.write_bytes(write_deals(boards(1, 2), format))
    assert cli("convert", path, path, "--first-board", 1).status == 0
    assert read_deals(path.read_bytes(), "").boards == boards(1, 2)


def test_the_play_in_a_lin_file_is_not_lost(cli, tmp_path):
    path = tmp_path / "match.lin"
    path.write_bytes(write_deals(boards(1), "lin") + b"mb|1S|mb|p|pc|HA|")
    assert cli("convert", path, path).status == 2


def test_a_file_is_not_rewritten_without_its_damaged_deal(cli, tmp_path):
    whole = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"
    text = f'[Board "1"]\n[Deal "{whole}"]\n\n[Board "2"]\n[Deal "{whole.replace("K", "A", 1)}"]\n'
    (file := tmp_path / "deals.pbn").write_text(text, encoding="utf-8")
    run = cli("convert", file, file)
    assert (run.status, "would lose a deal" in run.err, file.read_text("utf-8")) == (2, True, text)
    assert cli("convert", file, tmp_path / "other.pbn").status == 0
