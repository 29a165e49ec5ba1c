"""One Python target under atheris. It takes libFuzzer's arguments, and COWSIM_FUZZ_TARGET."""

import logging
import os
import sys
from pathlib import Path

import atheris

if __name__ == "__main__":
    logging.disable()
    with atheris.instrument_imports(include=["cowsim"]):
        from fuzz.targets import TARGETS, read_or_refuse

        name = os.environ["COWSIM_FUZZ_TARGET"]
        # Readers import their modules when first used.
        for seed in TARGETS[name].seeds:
            read_or_refuse(name, seed, Path.cwd())
    atheris.Setup(sys.argv, lambda data: read_or_refuse(name, data, Path.cwd()))
    atheris.Fuzz()
