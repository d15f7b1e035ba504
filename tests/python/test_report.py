"""report.html as a browser without a network draws it."""

import html
import json
import re
import shutil
import subprocess
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import hdxbar

HOSTILE = ["<script>", "</script><img src=x>", "<!--", "=1+1", "{kind}", "__proto__", "a&b"]


class Page:
    def __init__(self, folder):
        if shutil.which("chromium") is None:
            pytest.skip("Chromium is not installed")
        options = ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"]
        options += [f"--user-data-dir={folder}/profile", "--virtual-time-budget=5000"]
        dom = subprocess.run(
            ["chromium", *options, "--dump-dom", (folder / "report.html").as_uri()],
            capture_output=True,
            check=True,
            text=True,
            timeout=120,
        ).stdout
        self.main = dom[dom.index("<main>") : dom.index("</main>")]
        links = re.findall(r'href="data:image/svg[^,]*,([^"]*)" download="(.*?)\.svg"', self.main)
        self.charts = {name: ElementTree.fromstring(unquote(svg)) for svg, name in links}
        assert f'data-drawn="{self.main.count("<figure")}"' in dom
        assert not re.search(r"NaN|undefined", re.sub(r'href="[^"]*"', "", self.main))

    def labels(self, chart):
        return [element.text for element in self.charts[chart].findall(".//{*}text")]

    def marks(self, chart, kind):
        groups = self.charts[chart].findall(".//{*}g")
        wanted = f"mark-{kind} role-mark"
        return [mark for group in groups if wanted in group.get("class", "") for mark in group]


def test_a_run_shows_its_figures_and_class_names_stay_text(quick, tmp_path):
    names = [*HOSTILE, *(f"class {number}" for number in range(17))]
    labels = np.arange(960) % len(names)
    random = np.random.default_rng(1)
    samples = random.normal(size=(len(names), 8))[labels] + random.normal(size=(960, 8)) / 2
    settings = quick | {"hdc.cascade": "waterfall", "hdc.threshold": "20%"}
    result = hdxbar.run(settings=settings, train=(samples, np.array(names)[labels]), explain=True)
    result.save(tmp_path)

    page = Page(tmp_path)
    assert f"{result.hardware.accuracy.mean:.2%}" in page.main
    loss = result.hardware.loss
    assert f"{100 * loss.high:.2f} (95%, over {loss.interval_over})" in page.main
    assert page.main.index("Points lost") < page.main.index("Software")
    assert set(page.charts) == {
        *("accuracy-of-the-chips", "loss-by-cause", "conductances", "confusions", "cascade"),
        *("energy-of-a-query", "area", "mean-power", "latency", "the-chip", "recall-by-class"),
    }
    assert set(names) <= set(page.labels("cascade"))
    assert {"<script>", "=1+1"} <= set(page.labels("confusions"))
    assert "<img" not in page.main and "<script" not in page.main
    energy = result.hardware.energy_j
    assert f"{max(energy.parts.values()) / energy.total:.1%}" in page.labels("energy-of-a-query")
    assert "'=1+1" in set(pd.read_csv(tmp_path / "predictions.csv").label)


def test_a_sweep_draws_each_point_and_a_band_for_each_series(small, tmp_path):
    over = {"device.age": "0s,1s,1d,1y", "environment.source": HOSTILE[:2]}
    hdxbar.sweep(over=over, settings=small, out=tmp_path)
    page = Page(tmp_path)
    assert len(page.marks("accuracy", "symbol")) == 8
    assert len(page.marks("accuracy", "area")) == len(page.marks("loss", "area")) == 2
    assert page.charts["accuracy"].get("width") == "88mm"
    assert len({mark.get("d") for mark in page.marks("accuracy", "symbol")}) == 2
    assert {"Device age", "1 d", "1 y", *HOSTILE[:2]} <= set(page.labels("accuracy"))


def test_a_comparison_draws_its_differences_and_both_chips(small, tmp_path):
    against = {"chip.design": "digital", "run.label": HOSTILE[1]}
    found = hdxbar.compare(settings=small, against=against)
    found.save(tmp_path)
    page = Page(tmp_path)
    assert f"{100 * found.difference.accuracy.mean:.2f}" in page.labels("paired-differences")
    load = found.first.hardware.utilisation.associative_memory
    assert f"{load:.1%}" in page.labels("the-chip-first")
    assert "<img" not in re.sub(r'"[^"]*"', "", page.main)


def test_a_search_draws_its_front(small, tmp_path):
    search = hdxbar.search(settings=small | {"search.trials": 20}, max_loss_points=40)
    search.save(tmp_path)
    assert len(Page(tmp_path).marks("pareto-front", "symbol")) == 20 + 2
    assert len(pd.read_csv(tmp_path / "front.csv")) == search.designs().on_front.sum()


def test_a_campaign_ranks_its_targets(small, command, tmp_path):
    command("inject", "hardening", "--injections=2000", "--out", tmp_path, settings=small)
    ranking = json.loads((tmp_path / "result.json").read_text())["ranking"]
    page = Page(tmp_path)
    labels = [label.rstrip("*") for label in page.labels("accuracy-lost-by-target")]
    assert [label for label in labels if label in ranking] == ranking
    assert "Plans for at most" in html.unescape(page.main)
    assert "PCM against digital" in page.main


def test_a_fit_draws_the_readings_beside_the_model(command, tmp_path):
    random = np.random.default_rng(2)
    cell, time = (axis.ravel() for axis in np.meshgrid(np.arange(300), [1, 100, 10000]))
    target = 2 + cell % 3 * 9
    reading = target + np.log10(10 * time) * random.exponential(0.3, len(cell))
    table = tmp_path / "<img src=x>.csv"
    columns = {"cell": cell, "target (uS)": target, "time (s)": time, "g (uS)": reading}
    pd.DataFrame(columns).to_csv(table, index=False)
    command("fit", table, "--law=pcm", "--report", tmp_path / "report.html", settings={})
    page = Page(tmp_path)
    assert len(page.charts) == 2 + 3
    assert len(page.marks("spread", "symbol")) == 9
    assert len(page.marks("spread", "line")) == 3
    assert "The fit is poor in its mean" in page.main
    assert "<img" not in re.sub(r'"[^"]*"', "", page.main)
