"""The classifier as scikit-learn's users expect it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import hdxbar

QUICK = {"hdc.epochs": 5}


@pytest.fixture
def blobs():
    """Three classes that overlap, with labels whose order as words is not that of the numbers."""
    random = np.random.default_rng(1)
    places = np.arange(450) % 3
    return random.normal(size=(450, 3)) + 1.5 * np.eye(3)[places], np.array([10, 9, 200])[places]


@pytest.mark.parametrize("chip", [None, 0])
def test_its_scores_rank_two_classes_nearly_as_the_best_rule_does(chip):
    random = np.random.default_rng(2)
    labels = np.array(["yes", "no"])[np.arange(600) % 2]
    samples = random.normal(size=(600, 2)) + 1.5 * np.outer(labels == "yes", [1, 0])
    classifier = hdxbar.Classifier(1000, chip=chip, settings=QUICK)
    area = cross_val_score(classifier, samples, labels, cv=3, scoring="roc_auc").mean()
    assert area == pytest.approx(roc_auc_score(labels, samples[:, 0]), abs=0.06)


def test_it_can_be_calibrated(blobs):
    X, y = blobs
    calibrated = CalibratedClassifierCV(hdxbar.Classifier(500, settings=QUICK), cv=3)
    chances = calibrated.fit(X[:300], y[:300]).predict_proba(X[300:])
    # Equal chances would score 2/3.
    assert brier_score_loss(y[300:], chances, labels=calibrated.classes_) < 0.45


def test_a_progressive_search_gives_scores_that_compare_across_queries():
    X, y = load_digits(return_X_y=True)
    fitted = hdxbar.Classifier(2000, cascade="progressive", settings=QUICK).fit(X[:900], y[:900])
    scores = fitted.decision_function(X[900:])
    assert np.mean([roc_auc_score(y[900:] == k, scores[:, k]) for k in range(10)]) > 0.98


def test_it_follows_a_vectoriser_and_sparse_samples_equal_dense_ones():
    random = np.random.default_rng(3)
    topics = [["goal", "match", "team"], ["bank", "rate", "loan"]]
    common = [f"word{number}" for number in range(40)]
    labels = np.arange(160) % 2
    texts = [" ".join([*random.choice(topics[k], 3), *random.choice(common, 5)]) for k in labels]
    pipeline = make_pipeline(TfidfVectorizer(), hdxbar.Classifier(1000, settings=QUICK))
    assert pipeline.fit(texts[:120], labels[:120]).score(texts[120:], labels[120:]) > 0.9
    matrix = pipeline[0].transform(texts)
    dense = hdxbar.Classifier(1000, settings=QUICK).fit(matrix[:120].toarray(), labels[:120])
    assert np.array_equal(dense.decision_function(matrix), pipeline.decision_function(texts))
    with pytest.raises(hdxbar.InputError, match="1000000"):
        hdxbar.run(train=(sparse.eye_array(900_000, format="csr"), np.arange(900_000) % 2))


def test_its_scores_are_its_hypervectors_times_its_weights(blobs, tmp_path):
    X, y = blobs
    fitted = hdxbar.Classifier(400, cascade="none", settings=QUICK).fit(X, y)
    fitted.save(tmp_path / "model.npz")
    model = np.load(tmp_path / "model.npz")
    x = (X - model["centre"]) * model["scale"]
    expected = np.sign(np.cos(2 * np.pi * (model["gain"] * x @ model["base"] + model["phase"])))
    assert (fitted.transform(X) == expected).mean() > 0.999
    products = fitted.transform(X) @ model["weights"].T
    np.testing.assert_allclose(fitted.decision_function(X), products, atol=1e-3 * products.max())

    flipped = (fitted.set_params(chip=0).transform(X) != expected).mean()
    assert 0.001 < flipped < 0.2
    after = make_pipeline(hdxbar.Classifier(400, settings=QUICK), RidgeClassifier(1000))
    assert after.fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.65


@pytest.mark.parametrize("generator", [np.random.RandomState, np.random.default_rng])
def test_a_generator_gives_each_fit_a_seed_that_then_stays(generator, blobs):
    X, y = blobs
    first, second = (hdxbar.Classifier(200, chip=0, random_state=generator(5)) for _ in range(2))
    scores = first.fit(X, y).decision_function(X)
    assert np.array_equal(scores, second.fit(X, y).decision_function(X))
    assert np.array_equal(scores, first.decision_function(X))
    assert not np.array_equal(scores, first.fit(X, y).decision_function(X))


def test_a_saved_model_answers_arrays_and_frames_as_it_did(blobs, tmp_path):
    X, y = blobs
    frame = pd.DataFrame(X, columns=list("abc"))
    fitted = hdxbar.Classifier(300, settings=QUICK).fit(frame, y)
    file = tmp_path / "model.npz"
    fitted.save(file)
    fitted.export_arrays(tmp_path / "arrays")
    expected = fitted.predict(frame)
    loaded = hdxbar.Classifier.load(file)
    for same in (
        loaded,
        pickle.loads(pickle.dumps(loaded)),
        hdxbar.Classifier.import_arrays(tmp_path / "arrays"),
    ):
        assert np.array_equal(same.predict(X), expected)
        assert np.array_equal(same.predict(frame[["c", "a", "b"]]), expected)
    result = hdxbar.run(settings={"hdc.model": file}, train=(frame, y), test=(frame, y))
    assert list(result.predictions().reference) == list(expected)

    with pytest.raises(hdxbar.InputError, match="has 2 columns"):
        loaded.predict(X[:, :2])
    with pytest.raises(hdxbar.InputError, match="calibration="):
        loaded.set_params(chip=1).predict(X)
    with pytest.raises(hdxbar.InputError, match="label '11'"):
        hdxbar.Classifier.load(file, calibration=(X, y + 1))
    on_chip = hdxbar.Classifier.load(file, calibration=(X, y), chip=1)
    scores = fitted.set_params(chip=1).decision_function(frame)
    assert np.array_equal(on_chip.decision_function(X), scores)


def test_edited_arrays_become_a_model(blobs, tmp_path):
    X, y = blobs
    fitted = hdxbar.Classifier(300, cascade="none", settings=QUICK).fit(X, y)
    fitted.export_arrays(tmp_path)
    arrays = {file.stem: np.load(file) for file in tmp_path.glob("*.npy")}
    arrays["weights"] = -arrays["weights"]
    opposite = hdxbar.Classifier.import_arrays(arrays)
    np.testing.assert_allclose(opposite.scores(X).scores, -fitted.scores(X).scores, atol=1e-6)
