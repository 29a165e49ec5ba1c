"""A fabric emulated by ibsim, with OpenSM and the diagnostic tools run against it alone."""

import os
import shutil
import subprocess
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

PROGRAMS = ("ibsim", "ibsim-run", "opensm", "ibnetdiscover", "dump_fts")
_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
MISSING = [program for program in PROGRAMS if not shutil.which(program, path=_PATH)]


def net_file(topology):
    """ibsim's input. The first node is where the tools run."""
    ends = {identifier: [] for _, identifier, _ in topology.nodes()}
    for a, b, link in topology.cables():
        ends[a].append(f'[{link.a_port + 1}] "{b}"[{link.b_port + 1}]')
        ends[b].append(f'[{link.b_port + 1}] "{a}"[{link.a_port + 1}]')
    nodes = sorted(topology.nodes(), key=lambda node: node[0])
    return "\n".join(
        "\n".join([f'{"Hca" if kind == "host" else "Switch"} {node.ports} "{name}"', *ends[name], ""])
        for kind, name, node in nodes
    )


@contextmanager
def emulated(folder: Path, net: str):
    """Yields a function that runs a tool on the fabric, and returns what it prints."""
    name = f"cowsim-{uuid.uuid4().hex}"
    environment = {
        "PATH": _PATH,
        "IBSIM_SOCKNAME": name,
        "OSM_TMP_DIR": str(folder),
        "OSM_CACHE_DIR": str(folder),
    }
    (folder / "fabric.net").write_text(net)
    (folder / "opensm.conf").write_text("")
    options = {"cwd": folder, "env": environment, "text": True}

    def run(program, *arguments):
        if program == "opensm":
            arguments = ("-F", "opensm.conf", "-f", str(folder / "opensm.log"), "--once", *arguments)
        done = subprocess.run(["ibsim-run", program, *arguments], capture_output=True, timeout=60, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    with (folder / "ibsim.log").open("w") as log:
        simulator = subprocess.Popen(["ibsim", "-s", "-n", "fabric.net"], stdout=log, stderr=log, **options)
    try:
        deadline = time.monotonic() + 30
        while f"{name}:ctl" not in Path("/proc/net/unix").read_text(errors="replace"):
            assert simulator.poll() is None and time.monotonic() < deadline, (
                folder / "ibsim.log"
            ).read_text()
            time.sleep(0.02)
        yield run
    finally:
        simulator.kill()
        simulator.wait()
