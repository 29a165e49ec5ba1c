"""Fills released/ from a built checkout of the release. Run it only to hold a new release:

PYTHONPATH=CHECKOUT/analysis:CHECKOUT/tests:tests python -m compatibility.record
"""

import json
import shutil
from contextlib import chdir
from pathlib import Path

from compatibility import surface
from cowsim import paths
from cowsim.results import load
from project.manual import PAGES, blocks_of
from support import cowsim, cowsim_json

RELEASED = Path(__file__).resolve().with_name("released")
SWEEP = """\
[General]
network = cowsim.networks.Cluster
*.topology = "lab.wiring"
*.monitor.messages = 40
*.monitor.warmupFactor = 2
*.monitor.latency.result-recording-modes = +vector
*.monitor.*.param-recording = true
**.param-recording = false
*.*[*].**.scalar-recording = false
**.source.load = ${load=%s}
"""
JSON_COMMANDS = (
    "simulate lab.wiring --messages 200",
    "compare lab.wiring --routing UD --messages 200 --seeds 2",
    "routes lab.wiring --lp",
    "replay lab.wiring trace.csv",
    "topology info lab.wiring",
    "netpipe myrinet --largest 4",
    "pgping --largest 4",
    "calibrate np.out",
    "fnn --nodes 6 --nics 2 --ports 4",
    "run sweep.ini --out scratch",
)


def save(name, value):
    (RELEASED / name).write_text(json.dumps(value, indent=1) + "\n")


def copy_projects():
    others = shutil.ignore_patterns("*.md", "*.anf", "*.csv", "results", "out")
    for folder in ("examples", "simulations"):
        shutil.copytree(paths.ROOT / folder, RELEASED / folder, ignore=others)


def manual():
    def is_used(block):
        return "file" in block.notes or (
            block.language in ("sh", "python") and "tested by" not in block.notes
        )

    pages = {page: [block._asdict() for block in blocks_of(page) if is_used(block)] for page in PAGES}
    return {page: blocks for page, blocks in pages.items() if blocks}


def write_files():
    """Gives what the release made of them."""
    cowsim("topology", "export", "ring:5", "lab.wiring", "--hosts-per-switch", 2)
    cowsim("topology", "export", "lab.wiring", "Lab.ned")
    cowsim("routes", "lab.wiring", "--routing", "UD_ITB", "--out", "routes.csv")
    cowsim("simulate", "lab.wiring", "--load", 0.03, "--messages", 40, "--record", "trace.csv",
           "--set", "*.monitor.warmupFactor=2")  # fmt: skip
    for loads in ("0.01, 0.03", "0.01, 0.02"):  # the second sweep outdates a run of the first
        Path("sweep.ini").write_text(SWEEP % loads)
        cowsim("run", "sweep.ini", "--out", "campaign")
    results = load("campaign")
    sizes = [2**power for power in range(19)]
    times = [(5e-6 if size < 4096 else 12e-6) + size / 1.1e9 for size in sizes]
    Path("np.out").write_text(
        "".join(f"{n} {8 * n / t / 2**20:f} {t:.8f}\n" for n, t in zip(sizes, times, strict=True))
    )
    cowsim("calibrate", "np.out", "--out", "profile.ini")
    values = {command: cowsim_json(*command.split()) for command in JSON_COMMANDS}
    answers = {
        "topology": cowsim_json("topology", "info", "lab.wiring"),
        "routes": cowsim_json("routes", "lab.wiring", "--routes", "routes.csv"),
        "replay": cowsim("replay", "lab.wiring", "trace.csv").stdout,
        "profile": " ".join(
            f"{row['bytes']}:{row['seconds']!r}" for row in cowsim_json("netpipe", "profile.ini")
        ),
        "campaign": {
            "rows": {
                name: len(getattr(results, name)) for name in ("runs", "scalars", "parameters", "vectors")
            },
            "latency": results.wide("monitor")["latency"].tolist(),
        },
        "keys": {
            command: " ".join(value[0] if isinstance(value, list) else value)
            for command, value in values.items()
        },
    }
    shutil.rmtree("scratch")
    shutil.rmtree("campaign/.cache")
    for picture in Path().glob("*.png"):
        picture.unlink()
    return answers


def main():
    shutil.rmtree(RELEASED, ignore_errors=True)
    (RELEASED / "written").mkdir(parents=True)
    copy_projects()
    save("manual.json", manual())
    parts = (surface.python_names, surface.exported, surface.flags, surface.ned_types)
    save("surface.json", {part.__name__: part() for part in parts})
    with chdir(RELEASED / "written"):
        save("answers.json", write_files())


if __name__ == "__main__":
    main()
