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
