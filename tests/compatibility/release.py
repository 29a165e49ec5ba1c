"""What record.py kept of the release."""

import json
from pathlib import Path

RELEASED = Path(__file__).with_name("released")


def recorded(name):
    return json.loads((RELEASED / f"{name}.json").read_text())
