"""Results are repeated from their folders, and averaged over seeds."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import hdxbar


@pytest.fixture
def frame():
    """With a category, a missing number, an offset, and labels that look like numbers."""
    random = np.random.default_rng(1)
    labels = np.arange(240) % 3
    table = pd.DataFrame(random.normal(size=(240, 3)) + 1.5 * np.eye(3)[labels], columns=[*"abc"])
    table.loc[7, "b"] = np.nan
    colour = pd.Categorical(random.choice(["1", "NA", "r,\n"], 240))
    return table.assign(c=table.c + 1e9, colour=colour, label=np.array(["01", "1", "x"])[labels])


def figures(value):
    """A result without its settings, the computer, and the folders of files."""
    if isinstance(value, dict):
        return {key: figures(own) for key, own in value.items() if key not in ("host", "settings")}
    if isinstance(value, list):
        return list(map(figures, value))
    return re.sub(r"\S*/", "", value) if isinstance(value, str) else value


def outcome(folder):
    if (folder / "results.csv").exists():
        return (folder / "results.csv").read_text()
    return figures(json.loads((folder / "result.json").read_text()))


@pytest.fixture
def repeat(command, tmp_path, monkeypatch):
    """Moves a folder, and runs the line in its settings.toml from elsewhere."""

    def run(folder):
        (tmp_path / "elsewhere").mkdir(exist_ok=True)
        moved = folder if folder.name == "moved" else folder.rename(tmp_path / "moved")
        monkeypatch.chdir(tmp_path / "elsewhere")
        line = re.search("To repeat: hdxbar (.*)", (moved / "settings.toml").read_text())[1]
        words = [moved / word if word.endswith(".toml") else word for word in shlex.split(line)]
        return moved, command(*words, "--out", "again", settings={})

    return run


@pytest.mark.parametrize(
    "arguments",
    [
        "run lab.toml --explain --set run.repeats=2",
        "sweep --over config=pcm,lab.toml,hermes-1 --over adc.bits=3,5 --set device.g_min=2uS",
        "compare lab.toml --against hermes-1 adc.bits=3",
        "search --max-loss 20 --set search.trials=6 --set search.keep=hdc.base",
        "inject hardening --injections 200 --goal 1",
    ],
)
def test_each_command_is_repeated_and_says_if_the_data_has_changed(
    arguments, frame, quick, command, repeat, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    frame.drop(columns="colour").replace({"01": "y"}).to_csv("my.csv", index=False)
    Path("lab.toml").write_text(
        'include = "hermes-2"\ndevice.g_max = "31uS"\nadc.gain_error = 0.03333333333333333\n'
    )
    settings = quick | {"data.train": "my.csv", "hdc.dimensions": 100}
    command(*arguments.split(), "--out", "out", settings=settings)
    Path("lab.toml").unlink()
    moved, printed = repeat(tmp_path / "out")
    assert outcome(Path("again")) == outcome(moved)
    assert "data_digest" not in printed

    changed = pd.read_csv(tmp_path / "my.csv")
    changed.loc[5, "a"] += 0.01
    changed.to_csv(tmp_path / "my.csv", index=False)
    assert "The data has changed" in repeat(moved)[1]


@pytest.mark.parametrize("kind", ["frame", "pair", "texts"])
def test_a_result_from_memory_is_repeated(kind, frame, quick, repeat, tmp_path):
    texts = [f"{label} ünd\t{label * (row % 5)}\n" for row, label in enumerate(frame.label)]
    data = {
        "frame": {"train": (frame, "label")},
        "pair": {"train": (frame[:180], "label"), "test": (frame[180:], "label")},
        "texts": {"train": (texts, frame.label)},
    }[kind]
    result = hdxbar.run(settings=quick, **data)
    result.save(tmp_path / "out")
    result.save(tmp_path / "out")
    repeat(tmp_path / "out")
    again = json.loads(Path("again/result.json").read_text())
    assert figures(again) == figures(result)
    assert again["notes"] == result.notes


def test_a_result_finds_its_data_after_a_change_of_folder(frame, quick, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame[["a", "b", "label"]].replace({"01": "y"}).to_csv("my.csv", index=False)
    result, later = (hdxbar.run(settings=quick | {"data.train": "my.csv"}) for _ in range(2))
    monkeypatch.chdir(tmp_path.parent)
    result.save(tmp_path / "out")
    assert hdxbar.run(tmp_path / "out/settings.toml").hardware == result.hardware
    assert len(result.scores().margins) == 48
    other_seed = hdxbar.run(tmp_path / "out/settings.toml", settings={"run.seed": 2})
    assert "cannot tell whether" in other_seed.notes[0]
    pd.read_csv(tmp_path / "my.csv")[1:].to_csv(tmp_path / "my.csv", index=False)
    with pytest.raises(hdxbar.InputError, match="data has changed"):
        later.scores()


def test_repeats_give_the_means_of_single_runs(frame, quick):
    given = {"train": (frame, "label")}
    settings = quick | {"adc.bits": 3}
    singles = [hdxbar.run(settings=settings | {"run.seed": seed}, **given) for seed in (4, 5, 6)]
    settings |= {"run.seed": 4, "run.repeats": 3}
    mean = hdxbar.run(settings=settings, **given)
    each = pd.json_normalize(singles)
    found = pd.json_normalize([mean]).iloc[0]
    for field in [
        *("reference.accuracy", "reference.f1", "cmos.accuracy", "cmos.energy_j.total"),
        *("hardware.loss.mean", "hardware.balanced_accuracy", "hardware.recall.x"),
        *("hardware.yield.mean", "hardware.energy_j.total", "hardware.area_m2"),
        *("hardware.latency_s.mean", "hardware.agreement", "hardware.throughput_hz"),
    ]:
        assert found[field] == pytest.approx(each[field].mean(), rel=1e-9, abs=0), field
    student = stats.ttest_1samp(each["hardware.accuracy.mean"], 0).confidence_interval()
    assert mean.hardware.accuracy.low == pytest.approx(student.low)
    assert [seed.seed for seed in mean.repeats] == [4, 5, 6]

    table = hdxbar.sweep(settings=settings, over={"adc.bits": [3, 8]}, **given)
    assert table["hardware.loss.high"][0] == mean.hardware.loss.high
