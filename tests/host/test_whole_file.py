import errno
import os

import pytest

from slaptarget.whole_file import check_writable, replacing, write_whole


def fill_the_disk(path):
    with replacing(path) as draft:
        draft.write_bytes(b"stu")
        raise OSError(errno.ENOSPC, "No space left on device")


def test_a_failed_write_leaves_the_good_file_and_names_it(tmp_path):
    path = tmp_path / "plot.svg"
    path.write_bytes(b"good")
    with pytest.raises(OSError, match="No space") as raised:
        fill_the_disk(path)
    assert raised.value.filename == str(path)
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, b"good")]


def test_a_link_and_its_files_mode_are_kept(tmp_path):
    path, link = tmp_path / "plot.svg", tmp_path / "link.svg"
    path.write_bytes(b"old")
    path.chmod(0o640)
    link.symlink_to(path)
    write_whole(link, b"new")
    assert (link.is_symlink(), path.read_bytes()) == (True, b"new")
    assert path.stat().st_mode & 0o777 == 0o640


def test_checking_a_link_to_a_file_yet_to_be_written_changes_nothing(tmp_path):
    link = tmp_path / "latest.csv"
    link.symlink_to(tmp_path / "today.csv")
    check_writable(link)
    assert list(tmp_path.iterdir()) == [link]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"report")
        assert reader.read() == b"report"


@pytest.mark.parametrize("was_there", [False, True])
def test_only_its_owner_reads_a_private_file(tmp_path, was_there):
    path = tmp_path / "token"
    if was_there:
        path.touch(0o644)
    write_whole(path, b"secret", private=True)
    assert path.stat().st_mode & 0o777 == 0o600
