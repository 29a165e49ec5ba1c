"""The jobs on which the kernels are compared."""

from cowsim import config
from cowsim.cluster.settings import timing_lines
from omnetpp_support.kernels import Job
from support import REPLAY, ROOT

PARITY_INI = ROOT / "tests" / "omnetpp" / "parity.ini"
CYCLE_PS = 6250


def _replay(case):
    options_file = case / "options.txt"
    words = options_file.read_text().split() if options_file.exists() else []
    options = {name[2:].replace("-", "_"): value for name, value in zip(words[::2], words[1::2], strict=True)}
    return Job(PARITY_INI, "Replay").with_lines(
        f"*.topology={config.ned_string(str(case / 'links.txt'))}",
        f"**.source.file={config.ned_string(str(case / 'packets.csv'))}",
        *(line.replace(" = ", "=") for line in timing_lines(options, CYCLE_PS)),
    )


SYNTHETIC = {
    name: Job(PARITY_INI, name)
    for name in config.config_names(PARITY_INI)
    if name not in ("General", "Replay")
}
REPLAYS = {file.parent.name: _replay(file.parent) for file in sorted(REPLAY.glob("*/packets.csv"))}
CASES = SYNTHETIC | REPLAYS
