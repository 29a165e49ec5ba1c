"""What a user says about a topology file to settle how it is read."""

from typing import NamedTuple


class Choices(NamedTuple):
    format: str | None = None
    columns: str | None = None
    network: str | None = None

    def given(self) -> list[str]:
        """As the command's options."""
        return [f"--{name}" for name, value in self._asdict().items() if value is not None]


class ChosenSource(str):
    """A TOPOLOGY argument that takes its choices along, through whatever hands it to `load_topology`."""

    choices = Choices()
