"""Both pages, used in Chromium as a reader would."""

import json
import os
import re
import shutil
from contextlib import contextmanager

import numpy as np
import pytest

from audit.audit_support import EXAMPLE, RING

CHROMIUM = shutil.which("chromium")
NAME = "</script><img src=x onerror=alert(1)><b>&amp;"


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("test_pages.py needs chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        # Chromium's sandbox cannot start as root.
        yield driver.chromium.launch(executable_path=CHROMIUM, chromium_sandbox=os.geteuid() != 0)


@contextmanager
def opened(browser, file):
    """Afterwards there must have been no error and no request. A screenshot is left beside the file."""
    page, trouble = browser.new_page(viewport={"width": 1440, "height": 900}, offline=True), []
    page.set_default_timeout(120_000)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url != file.as_uri() and trouble.append(request.url))
    page.goto(file.as_uri())
    page.wait_for_selector("body[data-ready]")
    yield page
    page.screenshot(path=file.with_suffix(".png"))
    page.close()
    assert not trouble


def width_in_view(page):
    return page.evaluate("(([left, right]) => right - left)(byId('map').layout.xaxis.range)")


def test_the_audits_page(cli, browser, tmp_path):
    (tmp_path / "fabric.txt").write_text((EXAMPLE / "fabric.txt").read_text().replace("leaf3", NAME))
    cli("audit fabric.txt --failures 1 --out . --tables", EXAMPLE / "tables.txt")
    with opened(browser, tmp_path / "report.html") as page:
        assert "Slower or narrower" in page.locator(".finding").first.inner_text()
        assert page.evaluate("data.fabric.nodes.y.slice(0, 6).sort()") == [0, 0, 0, 0, 1, 1]
        whole = width_in_view(page)

        page.locator(".finding .line", has_text="node14").click()
        assert page.inner_text("#status") == f"node14 HCA-1 <-> {NAME} port 2 is 1xEDR, not 4xEDR"
        assert width_in_view(page) < whole / 2
        assert NAME in page.locator("#map .textpoint").all_text_contents()

        page.fill("#search", "SPINE2")
        page.locator("#matches button").click()
        assert page.locator("#ports tr").count() == 1 + 8
        assert page.locator("#ports tr", has_text=NAME).inner_text().split("\t")[2:4] == ["4xEDR", "264%"]
        assert page.locator("img").count() == 0

        page.click("#whole")
        page.select_option("#layer", "Slowness")
        assert width_in_view(page) == whole
        page.locator("#map").hover()
        page.mouse.wheel(0, -200)
        page.wait_for_function(f"(([left, right]) => right - left)(byId('map').layout.xaxis.range) < {whole}")


@pytest.mark.parametrize("kernel", ["embedded", pytest.param("omnetpp", marks=pytest.mark.omnetpp)])
def test_a_congestion_tree_and_its_victim_on_the_runs_page(cli, browser, tmp_path, kernel):
    # Three flows fill host 8's link. The flow to host 9 shares only the cable into that switch.
    (tmp_path / "net.txt").write_text("a b\nb c\n")
    flows = "source,destination,rate,size\n0,8,6,4096\n10,8,6,4096\n11,8,6,4096\n4,9,5,4096\n"
    (tmp_path / "flows.csv").write_text(flows)
    cli(f"simulate net.txt --fabric infiniband --flows flows.csv --messages 2000 --out . --kernel {kernel}")
    with opened(browser, tmp_path / "report.html") as page:
        slider = page.locator("#time")
        slider.fill("0")
        assert page.inner_text("#now").startswith("0 µs") and page.locator("#victim td").count() == 0
        early = page.evaluate("byId('map').layout.shapes.length")

        slider.fill(str(int(slider.get_attribute("max")) // 2))
        assert page.evaluate("byId('map').layout.shapes.length") > early
        assert page.locator("#roots td").all_inner_texts() == ["c port 0 → h8", "100%"]
        assert page.locator("#victim td:first-child").all_inner_texts() == ["h4 → h9"]
        assert sorted(page.locator("#cause td:first-child").all_inner_texts()) == [
            "h0 → h8",
            "h10 → h8",
            "h11 → h8",
        ]

        page.fill("#search", "h8")
        page.keyboard.press("Enter")
        assert page.inner_text("#status") == "h8"
        page.locator("#victim td").first.click()
        assert page.inner_text("#status") == "h4 → h9"


@pytest.mark.parametrize(
    ("options", "status", "text"),
    [
        (
            "clos:2:2:2 --fabric infiniband --load 50% --fail 0-2@50us",
            0,
            "s0 port 2 &lt;-&gt; s2 port 0 fails",
        ),
        ("clos:2:2:2 --fabric ethernet --load 50%", 0, "ECMP on 4 hosts"),
        ("ring:5 --routing UD_ITB --load 0.01", 0, "UD_ITB on 20 hosts"),
        ("RING --tables MINHOP --load 100% --port-buffer 16KiB", 3, "s3 port 4 -&gt; s2 port 3"),
    ],
)
def test_any_run_has_a_page(cli, tmp_path, options, status, text):
    files = {"RING": RING / "ibnetdiscover.txt", "MINHOP": RING / "minhop" / "opensm-lfts.dump"}
    cli(
        "simulate --messages 2000 --out .",
        *(files.get(word, word) for word in options.split()),
        status=status,
    )
    page = (tmp_path / "report.html").read_text()
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    assert text in page and 30 <= len(data["endsNs"]) <= 100
    use, to_hosts = np.array(data["use"]), len(data["fabric"]["cables"]["a"]) - 4
    assert use.max() <= 100 and use[:, -1].any()
    if "50%" in options:
        assert use[:, 2 * to_hosts :: 2].mean() == pytest.approx(50, abs=4)
    for outage in data["outages"]:
        (cable,) = outage["cables"]
        assert use[0, 2 * cable] > 0 and not use[-5:, 2 * cable].any()
