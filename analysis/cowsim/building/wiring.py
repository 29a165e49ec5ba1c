"""The tables behind wiringCount() and wiringField(), which the kernel makes from a topology."""

import json
import re
import subprocess
from functools import lru_cache
from pathlib import Path

from cowsim.errors import CowsimError, InputError
from cowsim.ned.faults import Fault, Place, nearest
from cowsim.ned.stamps import Stamp, stamp
from cowsim.ned.values import Number, Value, as_int, as_string
from cowsim.paths import kernel_executable

_DOUBLES = ("metres", "nanoseconds", "gbps")


class WiringTables:
    def __init__(self, tables: dict[str, dict[str, list[Number]]]) -> None:
        self._tables = tables
        self._columns: dict[tuple[Value, Value], list[Number]] = {}
        for table, columns in tables.items():
            for name, column in columns.items():
                self._columns[table, name] = [float(x) for x in column] if name in _DOUBLES else column

    def count(self, table: str) -> int:
        if table not in self._tables:
            raise Fault(f"there is no wiring table '{table}'{nearest(table, self._tables)}")
        return len(next(iter(self._tables[table].values()), ()))

    def column(self, table: Value, name: Value) -> list[Number]:
        """Raises a `KeyError`."""
        return self._columns[table, name]

    def field(self, table: Value, row: Value, column: Value) -> Number:
        values = self._columns.get((table, column))
        if values is not None and type(row) is int and 0 <= row < len(values):
            return values[row]
        table, column = as_string(table), as_string(column)
        if not 0 <= as_int(row) < self.count(table):
            raise Fault(f"the wiring table '{table}' has no row {row}")
        raise Fault(
            f"the wiring table '{table}' has no column '{column}'{nearest(column, self._tables[table])}"
        )


@lru_cache(maxsize=64)
def _ask_kernel(
    kernel: Path, topology: str, hosts_per_switch: int | None, _: tuple[Stamp, Stamp]
) -> WiringTables:
    hosts = [] if hosts_per_switch is None else ["--hosts-per-switch", str(hosts_per_switch)]
    done = subprocess.run(
        [kernel, "wiring", topology, *hosts],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    reason = re.sub(r"^cowsim(-kernel)?: ", "", done.stderr.strip())
    if done.returncode == InputError.exit_status:
        raise Fault(reason)
    if done.returncode != 0:
        raise CowsimError(f"the kernel failed on the topology {topology}: {reason}")
    return WiringTables(json.loads(done.stdout))


def load_wiring(topology: str, hosts_per_switch: int | None, place: Place) -> WiringTables:
    kernel = kernel_executable()
    try:
        return _ask_kernel(kernel, topology, hosts_per_switch, (stamp(kernel), stamp(topology)))
    except Fault as fault:
        raise place.blame(fault) from None


Wiring = WiringTables  # its released name
