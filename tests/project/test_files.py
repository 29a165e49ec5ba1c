import os

import pytest

from cowsim.files import replacing, write_text


def test_a_failed_write_names_the_users_path_and_leaves_nothing(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(IsADirectoryError) as failure:
        write_text(tmp_path / "taken", "text")
    assert failure.value.filename == str(tmp_path / "taken")
    assert [file.name for file in tmp_path.iterdir()] == ["taken"]


def test_an_interrupted_write_keeps_the_earlier_file(tmp_path):
    write_text(tmp_path / "result", "earlier")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "result") as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_link_stays_and_its_file_is_replaced(tmp_path):
    write_text(tmp_path / "kept" / "result", "earlier")
    (tmp_path / "link").symlink_to("kept/result")
    write_text(tmp_path / "link", "later")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "kept" / "result").read_text() == "later"


def test_a_pipe_stays_and_gets_the_text(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_text(tmp_path / "pipe", "text")
        assert reader.read() == "text"
    assert (tmp_path / "pipe").is_fifo()


def test_the_longest_file_name_can_be_written(tmp_path):
    file = tmp_path / ("n" * os.pathconf(tmp_path, "PC_NAME_MAX"))
    write_text(file, "text")
    assert file.read_text() == "text"


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    write_text(tmp_path / "file", "text")
    with pytest.raises(NotADirectoryError) as failure:
        write_text(tmp_path / "file" / "result", "text")
    assert failure.value.filename == str(tmp_path / "file")
