"""Metrics against scikit-learn, and scores and conductances against what follows from them."""

import numpy as np
import pytest
from sklearn import metrics

import hdxbar


@pytest.fixture
def uneven():
    """Classes of 400, 120, 60 and 20 samples."""
    random = np.random.default_rng(1)
    labels = np.repeat(np.arange(4), [400, 120, 60, 20])
    return random.normal(size=(600, 4)) + 2 * np.eye(4)[labels], labels


def figures(labels, answers):
    each = {"labels": range(4), "average": None, "zero_division": 0}
    return [
        metrics.balanced_accuracy_score(labels, answers),
        metrics.f1_score(labels, answers, average="macro"),
        *metrics.recall_score(labels, answers, **each),
        *metrics.precision_score(labels, answers, **each),
    ]


def test_each_metric_equals_scikit_learns(uneven, quick):
    settings = quick | {"adc.bits": 3, "run.chips": 5, "yield.metric": "f1", "yield.loss": "8%"}
    result = hdxbar.run(settings=settings, train=uneven)
    labels = result.scores().labels
    software = figures(labels, result.scores().answers)
    chips = np.array([figures(labels, result.scores(chip).answers) for chip in range(5)])
    for side, expected in [(result.reference, software), (result.hardware, chips.mean(axis=0))]:
        found = [side.balanced_accuracy, side.f1, *side.recall.values(), *side.precision.values()]
        assert found == pytest.approx(list(expected), abs=1e-12)
    assert result.hardware.balanced_loss.mean == pytest.approx(software[0] - chips[:, 0].mean())
    assert result.hardware["yield"].least_accuracy == pytest.approx(software[1] - 0.08)
    assert result.hardware["yield"].mean == np.mean(chips[:, 1] >= software[1] - 0.08)
    assert list(result.classes().queries) == [80, 24, 12, 4]
    assert "recall of '3' (4 queries)" in repr(result)


def test_a_search_judges_by_the_metric_that_it_is_given(uneven, quick):
    settings = quick | {"search.trials": 25, "search.metric": "balanced-accuracy", "adc.bits": 5}
    search = hdxbar.search(settings=settings, train=uneven, max_loss_points=30)
    baseline, best = search.baseline.hardware, search.best.hardware
    lost = baseline.balanced_accuracy - best.balanced_accuracy
    assert search.test_loss.mean == pytest.approx(lost)
    assert lost != pytest.approx(baseline.accuracy.mean - best.accuracy.mean)
    designs = search.designs().sort_values(
        ["energy_j", "balanced_accuracy"], ascending=[True, False]
    )

    def front(merits):
        return set(designs.energy_j[merits > merits.cummax().shift(fill_value=-1)])

    assert set(designs.energy_j[designs.on_front]) == front(designs.balanced_accuracy)
    assert front(designs.balanced_accuracy) != front(designs.accuracy)


def test_even_classes_keep_the_screen_short(small):
    assert "recall" not in repr(hdxbar.run(settings=small))


TREE = {"hdc.cascade": "waterfall", "hdc.threshold": "20%"}
BINARY = {"chip.weights": "binary"}


@pytest.mark.parametrize(
    "design",
    [
        {"hdc.cascade": "none"},
        TREE,
        {"hdc.cascade": "progressive", "hdc.dimensions": 1024},
        BINARY,
        BINARY | {"chip.differential": False},
        {"chip.weights": "bit-sliced", "hdc.encoder": "id-level"},
        {"chip.search": "software"},
        {"run.timing": "cycle"},
    ],
)
def test_a_flawless_chip_has_the_softwares_scores(design, small):
    result = hdxbar.run("ideal", settings=small | {"baseline.simulate": False} | design)
    software, chip = result.scores(), result.scores(0)
    assert np.array_equal(software.scores.argmax(axis=1), software.answers)
    best = np.sort(software.scores, axis=1)
    np.testing.assert_allclose(software.margins, best[:, -1] - best[:, -2])
    close = np.isclose(chip.scores, software.scores, atol=0.02 * software.scores.std(), rtol=0)
    assert close.mean() > 0.97


@pytest.mark.parametrize(
    "design", [TREE, {"hdc.train_on_chip": True}, {"chip.design": "digital"}, {"adc.bits": 3}]
)
def test_the_scores_are_those_of_the_chips_of_the_run(design, small):
    result = hdxbar.run(settings=small | design)
    for chip, accuracy in enumerate(result.hardware.accuracy.chips):
        found = result.scores(chip)
        assert np.mean(found.answers == found.labels) == accuracy
        answered = np.take_along_axis(found.scores, found.answers[:, None], axis=1)[:, 0]
        assert np.array_equal(answered, found.scores.max(axis=1))


def test_the_conductances_give_the_chips_scores_by_ohms_law(uneven):
    only_devices = {"device.programming_noise": True, "device.stuck_high": "2%"}
    fitted = hdxbar.Classifier(300, cascade="none", chip=3, configs=["ideal"])
    fitted.set_params(settings=only_devices | {"array.drift_compensation": "none"}).fit(*uneven)
    memory = fitted.conductances().associative_memory
    assert memory.target_s.shape == (300, 4, 2)
    assert memory.target_s.max() == pytest.approx(25e-6)
    scores = fitted.decision_function(uneven[0]).ravel()

    def misfit(devices):
        currents = fitted.transform(uneven[0]) @ (devices[..., 0] - devices[..., 1])
        return 1 - np.corrcoef(currents.ravel(), scores)[0, 1]

    assert misfit(memory.conductance_s) < 1e-6 < 1e-3 < misfit(memory.target_s)


def test_the_command_saves_the_same_arrays(small, command, tmp_path):
    settings = small | {"hdc.encoder": "id-level", "device.stuck_high": "10%"}
    command("inspect", "--chip", "1", "--out", tmp_path / "inside.npz", settings=settings)
    saved = np.load(tmp_path / "inside.npz")
    result = hdxbar.run(settings=settings)
    assert np.array_equal(saved["software.margins"], result.scores().margins)
    assert np.array_equal(saved["chip1.scores"], result.scores(1).scores)
    devices = saved["chip1.item_memory.cells.conductance_s"]
    assert np.array_equal(devices, result.conductances(1).item_memory.conductance_s)
    arrays = [array for chip in (0, 1) for array in result.conductances(chip).values()]
    stuck = sum(np.sum(array.conductance_s == np.float32(25e-6)) for array in arrays)
    assert stuck == result.hardware.counts.stuck_high
