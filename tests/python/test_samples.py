"""Arrays and data frames as users hold them."""

import pickle

import numpy as np
import pandas as pd
import pytest

import hdxbar

LABELS = np.arange(120) % 3


@pytest.fixture
def rows():
    """Whole numbers. The classes lie 3 apart, and spread by 1 at most."""
    return 3 * np.eye(3, dtype=np.int64)[LABELS] + np.random.default_rng(1).integers(0, 2, (120, 3))


@pytest.fixture
def reads():
    """Protein sequences, without spaces, whose classes use different letters."""
    random = np.random.default_rng(1)
    texts = ["".join(random.choice(list(["ACD", "EFG", "HIK"][k]), 40)) for k in LABELS]
    return pd.DataFrame({"read": texts, "depth": random.normal(size=120), "label": LABELS})


@pytest.mark.parametrize("form", [np.int64, np.float64, pd.DataFrame, np.ndarray.tolist])
def test_a_large_offset_costs_nothing(form, rows, quick, command, tmp_path):
    samples = form(rows + 10**12)
    train, test = (samples[:90], LABELS[:90]), (samples[90:], LABELS[90:])
    assert hdxbar.run(settings=quick, train=train, test=test).reference.accuracy == 1

    fitted = pickle.loads(pickle.dumps(hdxbar.Classifier(settings=quick).fit(*train)))
    assert [fitted.predict(samples[i : i + 1])[0] for i in (90, 91, 92)] == [0, 1, 2]
    assert fitted.set_params(chip=0).score(*test) > 0.9

    fitted.save(tmp_path / "model.npz")
    model = np.load(tmp_path / "model.npz")
    x = (rows + 10**12 - model["origin"] - model["centre"]) * model["scale"]
    query = np.sign(np.cos(2 * np.pi * (model["gain"] * x @ model["base"] + model["phase"])))
    assert list((query @ model["weights"].T).argmax(axis=1)) == list(LABELS)
    np.save(tmp_path / "new.npy", rows[:3] + 10**12)
    printed = command(
        "predict", tmp_path / "new.npy", "--model", tmp_path / "model.npz", settings={}
    )
    assert printed.split()[1:] == ["0,0", "1,1", "2,2"]


@pytest.mark.parametrize("form", [np.ma.asarray, list])
def test_a_masked_cell_is_a_missing_value(form, rows, quick):
    mask = np.random.default_rng(2).random(rows.shape) < 0.3
    masked = form(np.ma.array(np.where(mask, 3 - rows, rows), mask=mask))
    gaps = np.where(mask, np.nan, rows)
    result = hdxbar.run(settings=quick, train=(masked, LABELS))
    assert result.data.missing_filled == mask.sum()
    assert result.hardware == hdxbar.run(settings=quick, train=(gaps, LABELS)).hardware
    answers = [hdxbar.Classifier(300).fit(x, LABELS).predict(x) for x in (masked, gaps)]
    assert list(answers[0]) == list(answers[1])


@pytest.mark.parametrize("form", [np.ma.asarray, list])
def test_a_masked_label_is_a_missing_label(form, rows, quick):
    labels = form(np.ma.array(LABELS, mask=np.arange(120) == 4))
    with pytest.raises(hdxbar.InputError, match="row 5: the label is missing"):
        hdxbar.run(settings=quick, train=(rows, labels))
    dropping = quick | {"data.unknown_labels": "drop"}
    result = hdxbar.run(settings=dropping, train=(rows, labels))
    assert any("1 row(s) with a missing" in note for note in result.notes)
    fitted = hdxbar.Classifier(300).fit(rows, LABELS)
    for method in (fitted.fit, fitted.score):
        with pytest.raises(hdxbar.InputError, match="row 5: the label is masked"):
            method(rows, labels)


def test_a_frames_column_of_texts_is_never_taken_for_categories(reads, quick):
    with pytest.raises(hdxbar.InputError, match=r"'read'.*data\.text"):
        hdxbar.run(settings=quick, train=(reads, "label"))
    for settings in ({"data.text": "read"}, {"hdc.encoder": "ngram"}, {"data.ignore": "depth"}):
        result = hdxbar.run(
            settings=quick | settings | {"hdc.dimensions": 4000}, train=(reads, "label")
        )
        assert result.reference.accuracy == 1
        assert not any("no effect" in note for note in result.notes)
        samples = reads.drop(columns="label")
        fitted = hdxbar.Classifier(4000, settings=settings).fit(samples[:90], LABELS[:90])
        assert fitted.score(samples[90:], LABELS[90:]) == 1


def test_a_frame_gets_a_files_notes_and_classes(rows, quick):
    frame = pd.DataFrame(rows + np.random.default_rng(3).random(rows.shape), columns=list("abc"))
    frame.loc[6, "a"] = -9999
    frame = frame.assign(state=LABELS // 2, label=np.array(["bat", "bAt", "bot"])[LABELS])
    result = hdxbar.run(settings=quick, train=(frame, "label"))
    assert set(result.predictions().label) == {"bat", "bAt", "bot"}
    notes = " ".join(result.notes)
    assert "row 7: values lie far" in notes
    assert "'state', which is a likely leak" in notes


def test_row_numbers_that_came_from_a_file_do_not_give_sorted_labels_away(quick, tmp_path):
    noise = np.random.default_rng(4).normal(size=(300, 2))
    pd.DataFrame(noise, columns=["a", "b"]).assign(label=np.arange(300) // 100).to_csv(
        tmp_path / "sorted.csv"
    )
    result = hdxbar.run(settings=quick, train=(pd.read_csv(tmp_path / "sorted.csv"), "label"))
    assert result.reference.accuracy < 0.55  # Chance is 1/3, with an error of 0.06 on 60 samples.
    assert any("'Unnamed: 0') only tells the rows apart" in note for note in result.notes)
