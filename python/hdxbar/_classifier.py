"""A scikit-learn estimator."""

import pathlib
import tempfile
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from . import _core
from ._request import Overrides, Path, Request
from ._samples import Records, is_texts, masked_places, records_of, unmasked, words_of


def _refuse_masked(y: Any) -> None:
    """scikit-learn would use the label that lies under the mask."""
    if len(places := masked_places(y)) > 0:
        raise _core.InputError(f"y, row {places[0] + 1}: the label is masked; leave that row out")


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A hyperdimensional classifier that answers in software, or on a simulated chip.

    `configs` and `settings` are as for `hdxbar.run`. `dimensions`, `trainer`, `cascade` and
    `random_state` override hdc.dimensions, hdc.trainer, hdc.cascade and run.seed unless they are
    None. `chip` is the number of the chip that answers, from 0, or None for the software.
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
        random_state: int | None = None,
    ) -> None:
        self.dimensions = dimensions
        self.trainer = trainer
        self.cascade = cascade
        self.chip = chip
        self.configs = configs
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learns from a matrix, a data frame or a list of texts."""
        _refuse_masked(y)
        y = column_or_1d(validate_data(self, y=y), warn=True)
        check_classification_targets(y)
        records = self._records(X, y, reset=True)
        classes = np.unique(y)
        if len(classes) < 2 or "" in records.labels:
            raise _core.InputError("y has only one class, or an empty label")
        self._fitted = _core.Fitted(self._settings(), records)
        self._layout = records.layout()
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self, "classes_")
        records = self._records(X, None, reset=False)
        # scikit-learn has compared the names, and allows their absence.
        records.names = self._layout[2]
        if records.layout() != self._layout:
            raise _core.InputError("X does not have the kinds of column that fit() saw")
        if self.chip is not None and self.chip < 0:
            raise _core.InputError("chip must be None, or a number from 0")
        answers = np.array(self._fitted.predict(self._settings(), records, self.chip))
        if (answers < 0).any():
            raise RuntimeError("upsets left a query without an answer; hdxbar.run() counts those")
        places = pd.Index(words_of(self.classes_)).get_indexer(pd.Index(self._fitted.classes()))
        return np.asarray(self.classes_[places[answers]])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on labelled samples."""
        _refuse_masked(y)
        return float(super().score(X, y, sample_weight))

    def save(self, file: Path) -> None:
        """Writes the model file that hdc.model and `hdxbar predict` read."""
        check_is_fitted(self, "classes_")
        self._fitted.save(file)

    def _settings(self) -> _core.Settings:
        named = {
            "hdc.dimensions": self.dimensions,
            "hdc.trainer": self.trainer,
            "hdc.cascade": self.cascade,
            "run.seed": self.random_state,
        }
        given = {key: value for key, value in named.items() if value is not None}
        return Request(tuple(self.configs), {**(self.settings or {}), **given}).settings()

    def _records(self, X: Any, y: Any, reset: bool) -> Records:
        if not is_texts(X):
            X = validate_data(
                self,
                unmasked(X),
                reset=reset,
                skip_check_array=isinstance(X, pd.DataFrame),
                ensure_all_finite="allow-nan",
            )
        return records_of(X, y, "X")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_fitted" in state:
            with tempfile.TemporaryDirectory() as folder:
                file = pathlib.Path(folder, "model.npz")
                self._fitted.save(file)
                values, shape, *rest = self._fitted.calibration()
                features = np.array(values, np.float32).reshape(shape)
                state["_fitted"] = (file.read_bytes(), features, *rest)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_fitted" in state:
            model, *calibration = state["_fitted"]
            with tempfile.TemporaryDirectory() as folder:
                file = pathlib.Path(folder, "model.npz")
                file.write_bytes(model)
                self._fitted = _core.Fitted(file, *calibration)
