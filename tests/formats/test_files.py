import pytest

from station.errors import InputError
from station.formats.files import read_file, write_file
from station.limits import MAX_FILE_BYTES


def test_a_file_is_replaced_and_nothing_is_left_beside_it(tmp_path):
    write_file(tmp_path / "set.pbn", b"old")
    write_file(tmp_path / "set.pbn", b"new")
    assert read_file(tmp_path / "set.pbn") == b"new"
    assert [path.name for path in tmp_path.iterdir()] == ["set.pbn"]


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "set.pbn").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match=r"set\.pbn: cannot be written: no space left"):
        write_file(tmp_path / "set.pbn", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such file"), (".", "is a folder")])
def test_what_cannot_be_read_says_why(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_file(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "cause"), [("absent/set.pbn", "folder does not exist"), (".", "is a folder")]
)
def test_what_cannot_be_written_says_why(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_file(tmp_path / name, b"")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="huge: the file is larger than the limit of 32 MB"):
        read_file(tmp_path / "huge")
