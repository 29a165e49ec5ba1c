import os
import shutil

import pytest
from hypothesis import settings

from support import CORPUS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

HAS_OMNETPP = shutil.which("opp_run") is not None
NEEDS = {
    "omnetpp": (HAS_OMNETPP, "OMNeT++ is not on the PATH"),
    "inet": (HAS_OMNETPP and "INET_ROOT" in os.environ, "needs OMNeT++ on the PATH and INET_ROOT"),
    "corpus": (CORPUS.is_dir(), "../shared/corpus is absent"),
}


def pytest_runtest_setup(item):
    for marker, (present, reason) in NEEDS.items():
        if not present and item.get_closest_marker(marker):
            pytest.skip(f"{item.nodeid}: {reason}")


def pytest_collection_modifyitems(items):
    # The longest by far starts first, and the other workers take the rest meanwhile.
    items.sort(key=lambda item: item.path.name != "test_installing.py")
