"""A scikit-learn estimator."""

import copy
import pathlib
import tempfile
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from . import _core
from ._fields import Fields
from ._inside import by_array, checked_chip
from ._request import Labelled, Overrides, Path, Request, labelled_records
from ._samples import (
    Records,
    is_texts,
    masked_places,
    records_of,
    typed_classes,
    unmasked,
    words_of,
)


class _History(NamedTuple):
    """What a pickle needs to repeat the calls of partial_fit."""

    start: _core.Fitted
    calls: list[tuple[Records | None, list[str]]]


def _refuse_masked(y: Any) -> None:
    """scikit-learn would use the label that lies under the mask."""
    if len(places := masked_places(y)) > 0:
        raise _core.InputError(f"y, row {places[0] + 1}: the label is masked; leave that row out")


def _answered(answers: NDArray[np.int32]) -> NDArray[np.int32]:
    if (answers < 0).any():
        raise RuntimeError("upsets left a query without an answer; hdxbar.run() counts those")
    return answers


class Classifier(
    ClassNamePrefixFeaturesOutMixin,  # type: ignore[misc]
    ClassifierMixin,  # type: ignore[misc]
    TransformerMixin,  # type: ignore[misc]
    BaseEstimator,  # type: ignore[misc]
):
    """A hyperdimensional classifier that answers in software, or on a simulated chip.

    `configs` and `settings` are as for `hdxbar.run`. `dimensions`, `trainer`, `cascade` and
    `random_state` override hdc.dimensions, hdc.trainer, hdc.cascade and run.seed unless they are
    None. `chip` is the number of the chip that answers, from 0, or None for the software. If
    `random_state` is a NumPy generator, each fit draws its `seed_` from it.
    """

    def __init__(
        self,
        dimensions: int | None = None,
        *,
        trainer: str | None = None,
        cascade: str | None = None,
        chip: int | None = None,
        configs: Sequence[Path] = (),
        settings: Overrides | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = None,
    ) -> None:
        self.dimensions = dimensions
        self.trainer = trainer
        self.cascade = cascade
        self.chip = chip
        self.configs = configs
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learns from a dense or sparse matrix, a data frame, recordings or a list of texts."""
        _refuse_masked(y)
        y = column_or_1d(validate_data(self, y=y), warn=True)
        check_classification_targets(y)
        records = self._records(X, y, reset=True)
        classes = np.unique(y)
        if len(classes) < 2 or "" in records.labels:
            raise _core.InputError("y has only one class, or an empty label")
        self._draw_seed()
        self._fitted = _core.Fitted(self._settings(), records)
        self._layout: tuple[bool, int, list[str], list[int]] | None = records.layout()
        self.classes_ = classes
        self._history: _History | None = None
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Streams labelled samples through the software and the chip, as `hdxbar learn` does.

        Without a model yet, it is `fit`. A label may be new at any time, so `classes` is needed
        only to have `classes_` complete from the start. The last sample of a call ends in a write.
        """
        records = None
        if not hasattr(self, "classes_"):
            self.fit(X, y)
        else:
            _refuse_masked(y)
            y = column_or_1d(y, warn=True)
            check_classification_targets(y)
            records = self._laid_out(X, y)
        named = unique_labels(self.classes_, y, self.classes_ if classes is None else classes)
        if "" in words_of(named):
            raise _core.InputError("y has an empty label")
        if records is not None or len(named) > len(self.classes_):
            history = self._history or _History(self._fitted.copy(), [])
            self._fitted.learn(self._settings(), records, words_of(named))
            history.calls.append((copy.deepcopy(records), words_of(named)))
            self._history, self.classes_ = history, named
        return self

    @classmethod
    def load(cls, file: Path, calibration: Labelled | None = None, **parameters: Any) -> Self:
        """A fitted classifier from a model file, as `save` or `hdxbar train` wrote it.

        A chip needs `calibration`: training samples and their labels, on which it sets the range
        of its ADCs. `parameters` are those of the constructor.
        """
        return cls(**parameters)._adopt(_core.Fitted.load, file, calibration)

    @classmethod
    def import_arrays(
        cls,
        arrays: Path | Mapping[str, Any],
        calibration: Labelled | None = None,
        **parameters: Any,
    ) -> Self:
        """As `load`, from a dictionary of arrays, or from what `hdxbar import` reads."""
        if not isinstance(arrays, Mapping):
            return cls(**parameters)._adopt(_core.Fitted.import_arrays, arrays, calibration)
        with tempfile.TemporaryDirectory() as folder:
            for name, array in arrays.items():
                np.save(pathlib.Path(folder, f"{pathlib.Path(name).name}.npy"), array)
            return cls.import_arrays(folder, calibration, **parameters)

    def predict(self, X: Any) -> NDArray[Any]:
        question = self._question(X)
        answers = _answered(self._fitted.predict(*question))
        return np.asarray(self.classes_[self._places()[answers]])

    def scores(self, X: Any) -> Fields:
        """Each sample's `scores`, `margins` and `answers`. The last index `classes_`, or are -1."""
        question = self._question(X)
        found = Fields(self._fitted.scores(*question))
        places = self._places()
        found["scores"] = found.scores[:, np.argsort(places)]
        found["answers"] = np.where(found.answers < 0, -1, places[found.answers])
        return found

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The score of each class. For two classes, that of the second less that of the first."""
        found = self.scores(X)
        scores: NDArray[np.float64] = found.scores
        # scikit-learn takes the greatest for the answer, so that must win every tie.
        winners = np.arange(len(scores)), _answered(found.answers)
        scores[winners] = np.nextafter(scores.max(axis=1), np.inf)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def transform(self, X: Any) -> NDArray[np.float32]:
        """The hypervector of each sample, as a row of 1 and -1."""
        question = self._question(X)
        return self._fitted.encode(*question)

    def conductances(self) -> Fields:
        """For each array of the chip, its devices' `target_s` and `conductance_s`."""
        check_is_fitted(self, "classes_")
        if (chip := checked_chip(self.chip)) is None:
            raise _core.InputError("the software has no conductances; set chip to a number from 0")
        return by_array(self._fitted.conductances(self._settings(), chip))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on labelled samples."""
        _refuse_masked(y)
        return float(super().score(X, y, sample_weight))

    def save(self, file: Path) -> None:
        """Writes the model file that hdc.model and `hdxbar predict` read."""
        check_is_fitted(self, "classes_")
        self._fitted.save(file)

    def export_arrays(self, folder: Path) -> None:
        """Writes the model as .npy files, as `hdxbar export` does."""
        check_is_fitted(self, "classes_")
        self._fitted.export_arrays(folder)

    @property
    def _n_features_out(self) -> int:
        return self._fitted.dimensions()

    def _has_generator(self) -> bool:
        return isinstance(self.random_state, np.random.RandomState | np.random.Generator)

    def _draw_seed(self) -> None:
        if isinstance(self.random_state, np.random.RandomState | np.random.Generator):
            self.seed_ = int.from_bytes(self.random_state.bytes(4))

    def _adopt(
        self, read: Callable[..., _core.Fitted], path: Path, calibration: Labelled | None
    ) -> Self:
        self._draw_seed()
        records = labelled_records(calibration, "calibration")
        self._fitted = read(path, self._settings(), records)
        self._layout = self._history = None
        names = self._fitted.classes()
        known = records is not None and set(names) <= set(records.values)
        self.classes_ = np.unique(
            typed_classes(names, records.values if records and known else None)
        )
        if columns := self._fitted.columns():
            self.n_features_in_ = columns
        return self

    def _places(self) -> NDArray[np.intp]:
        """Where each class of the model is in `classes_`."""
        return pd.Index(words_of(self.classes_)).get_indexer(pd.Index(self._fitted.classes()))

    def _laid_out(self, X: Any, y: Any) -> Records:
        if self._layout is None:
            # A saved model finds its own columns, as it does in a file.
            return records_of(X, y, "X")
        records = self._records(X, y, reset=False)
        # scikit-learn has compared the names, and allows their absence.
        records.names = self._layout[2]
        if records.layout() != self._layout:
            raise _core.InputError("X does not have the kinds of column that fit() saw")
        return records

    def _question(self, X: Any) -> tuple[_core.Settings, Records, int | None]:
        check_is_fitted(self, "classes_")
        return self._settings(), self._laid_out(X, None), checked_chip(self.chip)

    def _settings(self) -> _core.Settings:
        named = {
            "hdc.dimensions": self.dimensions,
            "hdc.trainer": self.trainer,
            "hdc.cascade": self.cascade,
            "run.seed": self.seed_ if self._has_generator() else self.random_state,
        }
        given = {key: value for key, value in named.items() if value is not None}
        return Request(tuple(self.configs), {**(self.settings or {}), **given}).settings()

    def _records(self, X: Any, y: Any, reset: bool) -> Records:
        if not is_texts(X):
            X = validate_data(
                self,
                unmasked(X),
                reset=reset,
                allow_nd=True,
                accept_sparse=["csr", "csc"],
                skip_check_array=isinstance(X, pd.DataFrame),
                ensure_all_finite="allow-nan",
            )
        return records_of(X, y, "X")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_fitted" in state:
            with tempfile.TemporaryDirectory() as folder:
                file = pathlib.Path(folder, "model.npz")
                (self._history.start if self._history else self._fitted).save(file)
                state["_fitted"] = (file.read_bytes(), *self._fitted.calibration())
            state["_history"] = self._history.calls if self._history else None
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_fitted" in state:
            model, *calibration = state["_fitted"]
            with tempfile.TemporaryDirectory() as folder:
                file = pathlib.Path(folder, "model.npz")
                file.write_bytes(model)
                self._fitted = _core.Fitted(file, *calibration)
            calls = state.get("_history")
            self._history = _History(self._fitted.copy(), list(calls)) if calls else None
            for records, classes in calls or []:
                self._fitted.learn(self._settings(), records, classes)
