"""The pages as headless Chromium lays them out."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path

import pytest

from tests.report.samples import SAMPLES, report, sample

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--allow-file-access-from-files",  # lets the host page measure its frames
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
PHONE, DESKTOP = 360, 1100
#: A phone is the harder case, so a desktop gets only the pages that set pictures side by side.
LAYOUTS = [(name, PHONE) for name in SAMPLES]
LAYOUTS += [(name, DESKTOP) for name in ("figure-2", "within-rank", "square", "sawtooth")]
#: Elements of a notebook that the fragment's styles would reach if they leaked.
HOST = (
    '<!DOCTYPE html><p class="host claim">a</p><code class="host badge checked">b</code>'
    '<table class="host"><tr><td class="host part">c</td></tr></table><h2 class="host">d</h2>'
    '<svg class="host"><path class="host" d="M0 0h9"/></svg>'
)


def measure(folder, pages, *flags):
    """Open each (name, width): html from a file, in a frame of that width."""
    if CHROMIUM is None:
        pytest.skip("chromium is not on PATH")
    frames = []
    for (name, width), html in pages.items():
        (folder / f"{name}.html").write_text(html)
        frames.append(f'<iframe name="{name} {width}" src="{name}.html" width="{width}"></iframe>')
    script = Path(__file__).with_name("measure.js").read_text()
    (folder / "host.html").write_text(f"<script>{script}</script><body>{''.join(frames)}")
    command = [CHROMIUM, *FLAGS, *flags, f"--user-data-dir={folder / 'profile'}", "--dump-dom"]
    done = subprocess.run(
        [*command, (folder / "host.html").as_uri()], capture_output=True, text=True, timeout=180
    )
    body = re.search("<body>({.*})</body>", done.stdout)
    assert body, done.stderr
    return json.loads(unescape(body[1]))


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    pages = {(name, w): report(name, "html") for name, w in LAYOUTS}
    pages["alone", DESKTOP] = HOST
    pages["notebook", DESKTOP] = HOST + sample("square")._repr_html_()
    return measure(tmp_path_factory.mktemp("pages"), pages, "--hide-scrollbars")


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


def test_every_page_is_laid_out_whole(seen):
    for name, width in LAYOUTS:
        page, where = seen[f"{name} {width}"], f"{name} at {width}px"
        assert (page["requests"], page["clipped"]) == ([], []), where
        assert (page["overflow"], page["broken"], page["headline"]) == (0, 0, [True]), where
        assert min(page["formulas"]) > 10, where
        assert all(page["raised"] + page["stacked"]), where
        is_pair = name in ("distance", "total-variation", "infinite")  # it has only its lemmas
        assert len(page["pictures"]) >= (1 if is_pair else 2), where
        assert min(page["pictures"]) > 20, where
    assert seen[f"realistic {PHONE}"]["raised"]
    assert seen[f"cube {PHONE}"]["stacked"]


def test_the_fragment_leaves_its_host_alone(seen):
    alone, notebook = seen[f"alone {DESKTOP}"], seen[f"notebook {DESKTOP}"]
    assert (notebook["host"], notebook["colours"]) == (alone["host"], alone["colours"])
    assert notebook["headline"] == [True]
    assert min(notebook["pictures"][1:]) > 20


def test_dark_mode(seen, tmp_path):
    pages = {("bridge", PHONE): report("bridge", "html")}
    dark = measure(tmp_path, pages, "--blink-settings=preferredColorScheme=0")
    for pages, sign in (seen, 1), (dark, -1):
        text, ground = map(brightness, pages[f"bridge {PHONE}"]["colours"])
        assert sign * (ground - text) > 180


@pytest.mark.parametrize("name", SAMPLES)
def test_a_page_refers_to_nothing_outside(name):
    assert not re.search(
        r'<script|<link|src=|url\(|@import|href="(?!#|data:image/png;)', report(name, "html")
    )


@pytest.mark.parametrize("name", ["figure-2", "curve", "square", "sawtooth"])
def test_a_fragment_has_no_id_and_no_style_but_its_own(name):
    fragment = sample(name)._repr_html_()
    assert not re.search(r' id=|href="#|url\(', fragment)
    (style,) = re.findall("<style.*?</style>", fragment, re.DOTALL)
    selectors = ",".join(re.findall(r"^ *([^@/\n{}]+?) *{", style, re.MULTILINE)).split(",")
    assert len(selectors) > 20
    assert all(selector.strip().startswith(".cacsym-report") for selector in selectors)
