"""Comparisons, and the tables and figures that go into a paper."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import hdxbar


def test_a_comparison_pairs_the_chips_of_two_runs(small):
    settings = small | {"run.chips": 5, "adc.bits": 2}
    first = hdxbar.run(settings=settings)
    second = hdxbar.run("hermes-1", settings=settings | {"adc.bits": 6})
    found = hdxbar.compare(settings=settings, against=["hermes-1", {"adc.bits": 6}])
    assert (found.first.hardware, found.second.hardware) == (first.hardware, second.hardware)
    before, after = first.hardware.accuracy, second.hardware.accuracy
    difference = found.difference.accuracy
    assert difference.mean == pytest.approx(after.mean - before.mean)
    student = stats.ttest_rel(after.chips, before.chips).confidence_interval()
    assert difference.on_these_queries.low == pytest.approx(student.low)
    assert 0 < difference.low < difference.mean < difference.high and difference.differs
    energy = second.hardware.energy_j.total - first.hardware.energy_j.total
    assert found.differences().difference["energy_j"] == pytest.approx(energy, abs=0)
    assert "second design has the higher accuracy" in repr(found)
    assert found.plot().axes[0].get_xlabel() == "Second less First (points)"


def test_designs_that_cannot_be_paired_are_refused(small):
    for against, cause in [
        ({"run.chips": 3}, "run.chips is 2 in the first design and 3"),
        ({"run.seed": 2}, "different queries"),
        ({"data.synthetic.classes": 5}, "different queries"),
        ("hermes", "neither a preset nor a file"),
    ]:
        with pytest.raises(hdxbar.InputError, match=cause):
            hdxbar.compare(settings=small, against=against)


def test_a_config_is_an_axis_and_assignments_override_it(small, tmp_path):
    (tmp_path / "lab.toml").write_text('run.label = "Ours"\nadc.bits = 3\nrun.chips = 50\n')
    configs = ["pcm", "hermes-1", tmp_path / "lab.toml"]
    table = hdxbar.sweep(settings=small, over={"config": configs})
    assert list(table.config) == ["pcm", "hermes-1", "Ours"]
    singles = [hdxbar.run(config, settings=small).hardware for config in configs]
    assert list(table["hardware.loss.low"]) == [single.loss.low for single in singles]
    assert table["hardware.energy_j.total"].nunique() == 3


def test_numbers_keep_their_types_and_an_absent_figure_is_not_zero(small):
    table = hdxbar.sweep(settings=small, over={"baseline.simulate": [False, True], "adc.bits": [8]})
    assert list(table["cmos.accuracy"].isna()) == [True, False]
    kinds = table.dtypes.map(lambda dtype: dtype.kind)
    named = ["baseline.simulate", "adc.bits", "data.queries", "hardware.yield.low"]
    assert "".join(kinds[named]) == "biif"
    assert set(kinds) == set("bif")
    designs = hdxbar.search(settings=small | {"search.trials": 4}).designs()
    assert designs["design.hdc.dimensions"].max() == 300
    samples, labels = np.random.default_rng(1).normal(size=(90, 2)), np.arange(90) % 3 * 5
    result = hdxbar.run(settings={"hdc.dimensions": 64}, train=(samples, labels))
    assert set(result.predictions().label) == {0, 5, 10}


def test_a_note_is_given_once_with_its_points(small):
    over = {"device.age": ["1s", "1y", "10y"], "adc.headroom": ["-90%", "-80%", "-70%", "100%"]}
    notes = hdxbar.sweep(settings=small | {"baseline.simulate": False}, over=over).attrs["notes"]
    (aged,) = (note for note in notes if "extrapolated" in note)
    assert aged.startswith("At device.age = 1 y or 10 y: The device's")
    (clipped,) = (note for note in notes if "clipped" in note)
    assert re.fullmatch(
        r"At .*adc.headroom = -90%, -80% or -70%.*: [\d.]+ to [\d.]+% of the .*", clipped
    )


def test_a_users_words_stay_text_in_latex_and_in_a_figure(small):
    words = [r"\input{x} & 5% #_$^~", "[a] $b$"]
    table = hdxbar.sweep(settings=small, over={"adc.bits": [4, 8], "environment.source": words})
    latex = table.attrs["latex"]
    escaped = r"\textbackslash{}input\{x\} \& 5\% \#\_\$\textasciicircum{}\textasciitilde{}"
    assert f"\n4 & {escaped} & " in latex
    assert f" & {100 * table['hardware.accuracy.mean'][3]:.2f} & " in latex.splitlines()[-3]
    figure = hdxbar.plot(table)
    figure.draw_without_rendering()
    assert r" [a] \$b\$" in figure.axes[0].get_legend_handles_labels()[1]


def test_a_sweeps_figure_has_units_and_series_that_differ_in_grey(small, tmp_path):
    over = {"array.read_voltage": [0.2, 0.1], "adc.bits": [4, 6, 8], "run.seed": [1, 2]}
    table = hdxbar.sweep(settings=small | {"baseline.simulate": False}, over=over, out=tmp_path)
    with pytest.raises(hdxbar.InputError, match=r"also differ in run\.seed"):
        hdxbar.plot(tmp_path)
    table = pd.read_csv(tmp_path / "results.csv").query("`run.seed` == 1")
    figure = hdxbar.plot(table, "hardware.energy_j")
    (axes,) = figure.axes
    assert figure.get_figwidth() == 3.5
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Read voltage (mV)", "Energy per query (nJ)")
    assert [label.get_text() for label in axes.get_xticklabels()] == ["100", "200"]
    assert len({line.get_marker() for line in axes.lines}) == 3
    assert len({line.get_linestyle() for line in axes.lines}) == 3
    nanojoules = 1e9 * table["hardware.energy_j.total"][table["adc.bits"] == 4]
    assert list(axes.lines[0].get_ydata()) == pytest.approx(list(nanojoules)[::-1])


def test_each_result_has_its_figures_and_its_table(small):
    result = hdxbar.run(settings=small | {"run.label": "Ours"}, explain=True)
    titles = {
        "chips": "Accuracy (%)",
        "recall": "Recall (%)",
        "causes": "Accuracy lost (points)",
        "energy": "Energy per query (nJ)",
        "area": "Area (mm²)",
    }
    assert {what: result.plot(what).axes[0].get_xlabel() for what in titles} == titles
    bars = sum(bar.get_width() for bar in result.plot("energy").axes[0].patches)
    assert bars == pytest.approx(1e9 * result.hardware.energy_j.total)
    accuracies = result.reference.accuracy, result.hardware.accuracy.mean, result.cmos.accuracy
    row = " & ".join(f"{100 * accuracy:.2f}" for accuracy in accuracies)
    assert "Software & Ours & Digital chip" in result.latex()
    assert f"Accuracy (\\%) & {row} \\\\" in result.latex()

    search = hdxbar.search(settings=small | {"search.trials": 4})
    assert "Best" in search.plot().axes[0].get_legend_handles_labels()[1]
    study = hdxbar.inject(settings=small, injections=200, goal=1)
    assert study.plot().axes[0].get_yticklabels()[0].get_text() == study.ranking[0]
