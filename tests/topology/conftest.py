import pytest

from cowsim.topology import load_topology


@pytest.fixture
def read(tmp_path):
    """Loads a text from a file whose name says nothing of its format."""

    def read(text, **options):
        path = tmp_path / "network"
        path.write_bytes(text.encode())
        return load_topology(path, **options)

    return read
