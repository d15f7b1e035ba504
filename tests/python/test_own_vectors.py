import pickle

import numpy as np
import pytest

import hdxbar

random = np.random.default_rng(5)
FINE = {"chip.query_bits": 12}


def clouds(classes, each):
    centres = np.random.default_rng(1).normal(size=(8, 20))
    y = random.permutation(np.repeat(classes, each))
    return centres[y] + 0.6 * random.normal(size=(len(y), 20)), y


@pytest.mark.parametrize("chip", [None, 0])
def test_an_ideal_chip_gives_numpys_products(chip):
    prototypes, queries = 3 * random.normal(size=(5, 300)), random.laplace(size=(40, 300)) / 7
    found = hdxbar.scores(prototypes, queries, "ideal", settings=FINE, chip=chip)
    exact = queries @ prototypes.T
    assert np.abs(found - exact).max() < 0.01 * exact.std()


def test_bits_count_as_signs_and_devices_add_their_errors():
    prototypes, queries = random.random((6, 500)) < 0.5, random.integers(0, 2, (30, 500))
    exact = (2 * queries - 1) @ (2.0 * prototypes - 1).T
    assert np.allclose(hdxbar.scores(prototypes, queries, "ideal"), exact)
    errors = hdxbar.scores(prototypes, queries, settings={"chip.weights": "binary"}) - exact
    assert 0.03 < errors.std() / np.sqrt(500) < 0.15  # A device errs by about 6%.


def test_coarse_cells_keep_the_units_and_signs_alone_draw_a_warning():
    prototypes, queries = 5 * random.normal(size=(5, 400)), random.normal(size=(60, 400))
    exact = (queries @ prototypes.T).ravel()
    found = hdxbar.scores(prototypes, queries, settings={"chip.weights": "few-level", **FINE})
    assert np.polyfit(exact, found.ravel(), 1)[0] == pytest.approx(1, abs=0.1)
    with pytest.warns(UserWarning, match="only the signs"):
        hdxbar.scores(prototypes, queries)
    with pytest.raises(hdxbar.InputError, match="400 components, but the queries have 3"):
        hdxbar.scores(prototypes, queries[:, :3], settings=FINE)


@pytest.mark.parametrize("chip", [None, 1])
def test_partial_fit_adds_classes_and_survives_a_pickle(chip):
    model = hdxbar.Classifier(1000, chip=chip, settings={"device.age": "1y"})
    model.partial_fit(*clouds([2, 3, 4, 5, 6, 7], 30))
    X, y = clouds(range(8), 25)
    assert model.score(X, y) <= 0.75
    model.partial_fit(*clouds([1], 10))
    model.predict(X)
    model.partial_fit(*clouds([0], 10))
    assert list(model.classes_) == list(range(8))
    assert model.score(X, y) > 0.95
    assert (pickle.loads(pickle.dumps(model)).predict(X) == model.predict(X)).all()
    assert (model.classes_[model.decision_function(X).argmax(axis=1)] == model.predict(X)).all()


def test_a_class_that_is_only_announced_is_never_the_answer(tmp_path):
    model = hdxbar.Classifier(500).partial_fit(*clouds([0, 1], 30), classes=[0, 1, 2, 3])
    model.partial_fit(*clouds([3], 10))
    X, _ = clouds(range(4), 10)
    assert list(model.classes_) == [0, 1, 2, 3]
    assert set(model.predict(X)) == set(model.set_params(chip=0).predict(X)) == {0, 1, 3}
    model.set_params(chip=None).save(tmp_path / "model.npz")
    assert (hdxbar.Classifier.load(tmp_path / "model.npz").predict(X) == model.predict(X)).all()


def test_learn_and_factorize_give_results_like_runs():
    small = {"hdc.dimensions": 500, "run.chips": 2}
    learnt = hdxbar.learn(train=clouds(range(8), 30), settings={**small, "learn.new_classes": 2})
    curve = learnt.hardware.learning.curve
    assert curve[0]["new_classes"] == 0 and curve[-1]["new_classes"] > 0.9
    found = hdxbar.factorize(settings={**small, "factorizer.codebook": 12, "run.queries": 10})
    assert found.hardware.accuracy.mean > 0.8 and found.hardware.iterations.mean >= 1


def test_recordings_reach_the_spatio_temporal_encoder(tmp_path):
    # The classes differ only in the order of their steps.
    y = np.arange(120) % 2
    ramp = np.linspace(-1, 1, 12)[:, None] * [1, -1, 2]
    X = np.where(y[:, None, None] == 0, ramp, ramp[::-1]) + 0.1 * random.normal(size=(120, 12, 3))
    settings = {"hdc.dimensions": 1000, "run.chips": 1}
    result = hdxbar.run(train=(X, y), settings=settings)
    assert result.reference.encoder == "spatio-temporal" and result.hardware.accuracy.mean > 0.95
    result.save(tmp_path)
    assert hdxbar.run(tmp_path / "settings.toml").hardware == result.hardware
    model = hdxbar.Classifier(1000, chip=0).fit(X[:80], y[:80]).partial_fit(X[80:90], y[80:90])
    assert model.score(X[90:], y[90:]) > 0.95
    model.save(tmp_path / "model.npz")
    assert hdxbar.Classifier.load(tmp_path / "model.npz").score(X, y) > 0.95
