"""Which table each message takes, read off a recorded run."""

import pandas as pd
import pytest
from scipy import stats

from cowsim.routing import analyse_routes
from routing.route_support import run

NETWORK = "random:8:1"


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    file = tmp_path_factory.mktemp("tables") / "routes.csv"
    columns = {}
    for name in ("UD", "UD_MITB", "UD_ITB"):
        analyse_routes(NETWORK, name, out=file)
        columns[name] = pd.read_csv(file, dtype={"route": str}, index_col=["source", "destination"])["route"]
    return pd.DataFrame(columns)


def record(folder, tables, routing, *lines):
    """The results, and each message with its route, its cycles and the routes that the tables offer."""
    files = ['*.monitor.recordFile = "sent.csv"', '*.monitor.deliveryFile = "times.csv"']
    traffic = ["**.source.stopTime = 500us", '*.monitor.typename = "DrainMonitor"']
    results = run(folder, NETWORK, f'**.routing = "{routing}"', *lines, *files, *traffic)
    sent = pd.read_csv(folder / "sent.csv", dtype={"route": str}).join(pd.read_csv(folder / "times.csv"))
    return results, sent.join(tables, on=["source", "destination"])


def test_ud_itb_ml_changes_table_at_64_bytes(tmp_path, tables):
    lengths = ["**.source.bytes = 63B", "**.source.longBytes = 64B", "**.source.longShare = 0.5"]
    _, sent = record(tmp_path, tables, "UD_ITB_ML", *lengths)
    assert set(sent[sent["UD_MITB"] != sent["UD_ITB"]]["bytes"]) == {63, 64}
    assert sent["route"].equals(sent["UD_MITB"].where(sent["bytes"] < 64, sent["UD_ITB"]))


@pytest.mark.parametrize("maxlo", [0, 30, 100])
def test_ud_itb_50_draws_for_each_message(tmp_path, tables, maxlo):
    _, sent = record(tmp_path, tables, "UD_ITB_50", f"**.selector.maxlo = {maxlo}", "**.source.load = 0.015")
    assert (sent["route"].eq(sent["UD"]) | sent["route"].eq(sent["UD_ITB"])).all()
    telling = sent[sent["UD"] != sent["UD_ITB"]]
    assert len(telling) > 500
    buffered = int(telling["route"].eq(telling["UD_ITB"]).sum())
    assert stats.binomtest(buffered, len(telling), maxlo / 100).pvalue > 0.001


def test_ud_itb_5x_waits_380_cycles_in_place_of_76(tmp_path):
    lines = ['**.routing = ${"UD_ITB", "UD_ITB_5x"}', "**.source.load = 1e-6", "*.monitor.messages = 300"]
    points = run(tmp_path, NETWORK, *lines).wide("monitor")
    assert list(points["itbTime"] / points["itbsPerMessage"] / 6.25) == pytest.approx([8 + 76, 8 + 380])


@pytest.mark.parametrize("start", ["injected", "cycle"])
def test_the_detector_follows_the_papers_formula_and_picks_the_table(tmp_path, tables, start):
    lines = ["**.source.load = 0.017", "**.detector.coefficient.result-recording-modes = +vector"]
    lines.append(f"**.nic.delayFromCreation = {str(start == 'cycle').lower()}")
    results, sent = record(tmp_path, tables, "UD_ITB_DET", *lines)
    changes = set()
    for host, packets in sent.sort_values("injected").groupby("source"):
        vector = results.vectors[results.vectors["module"].str.contains(f"host[{host}].", regex=False)]
        coefficient, on = 1, False
        for packet, after_tail, recorded in zip(
            packets.itertuples(), vector["time"] / 6.25e-9, vector["value"], strict=True
        ):
            assert packet.route == (packet.UD_ITB if on else packet.UD)
            delay = round(after_tail) - getattr(packet, start)
            sample = delay / (len(packet.route.split()) + 3 + packet.bytes)
            assert sample >= 1
            weight = 0.7 if sample > coefficient else 0.95
            coefficient = weight * coefficient + (1 - weight) * sample
            assert recorded == pytest.approx(coefficient)
            was_on, on = on, coefficient >= 1.1 if on else coefficient > 1.5
            changes.add((was_on, on))
    assert len(changes) == 4
