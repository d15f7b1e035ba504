"""Arrays, data frames and lists of texts, in the form in which the C++ readers take them."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from ._core import InputError, check_shape


@dataclass
class Records:
    source: str
    numbers: NDArray[np.floating[Any]]
    names: list[str] = field(default_factory=list)
    words: dict[int, list[str]] = field(default_factory=dict)
    categorical: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    values: dict[str, Any] = field(
        default_factory=dict
    )  # What each label was before it was a word.

    def layout(self) -> tuple[bool, int, list[str], list[int]]:
        """What must be the same in all samples for one model."""
        return bool(self.texts), self.numbers.shape[1], self.names, list(self.words)


def unmasked(samples: Any) -> Any:
    """A masked array, or a list of masked rows, with NaN for what is masked. Others as they are."""
    rows = samples if isinstance(samples, list | tuple) else [samples]
    if not any(np.ma.is_masked(row) for row in rows):
        return samples
    masked: Any = np.ma.asarray(samples)
    return np.where(np.ma.getmaskarray(masked), np.nan, masked.data.astype(_float_type(masked)))


def masked_places(labels: Any) -> NDArray[np.intp]:
    """Where a masked array of labels, or a list that was made from one, is masked."""
    if isinstance(labels, list | tuple):
        return np.flatnonzero([np.ma.is_masked(label) for label in labels])
    return np.flatnonzero(np.ma.getmask(labels))


def _float_type(array: NDArray[Any]) -> type[np.floating[Any]]:
    """Double precision, unless single loses nothing: a large offset has yet to be taken off."""
    return np.float32 if np.can_cast(array.dtype, np.float32) else np.float64


def words_of(values: Any) -> list[str]:
    """Each value as a label or a category: 1.0 is 1, and a missing one is empty."""

    def word(value: object) -> str:
        whole = isinstance(value, float) and value.is_integer()
        return f"{value + 0:.0f}" if isinstance(value, float) and whole else str(value)

    cells = np.array(values, dtype=object)
    cells[masked_places(values)] = None
    return ["" if gap else word(cell) for cell, gap in zip(cells, pd.isna(cells), strict=True)]


def typed_classes(names: list[str], values: dict[str, Any] | None = None) -> list[Any]:
    """The classes as the caller gave them. Those of a file are integers if they all look so."""
    if values is not None:
        return [values.get(name, name) for name in names]
    if set(names) == {"False", "True"}:
        return [name == "True" for name in names]
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
        return [int(name) for name in names]
    return list(names)


def _dense(matrix: Any, source: str) -> NDArray[Any]:
    check_shape(matrix.shape[0], matrix.shape[1], source)
    # Only a column without zeros can have an offset that needs double precision.
    full = np.diff(matrix.tocsc().indptr).max(initial=0) >= matrix.shape[0]
    return np.asarray(matrix.astype(_float_type(matrix) if full else np.float32).toarray())


def is_texts(samples: Any) -> bool:
    listed = isinstance(samples, list | tuple) or getattr(samples, "ndim", 0) == 1
    return (
        listed
        and not issparse(samples)
        and len(samples) > 0
        and all(isinstance(sample, str) for sample in samples)
    )


def _from_frame(frame: pd.DataFrame, source: str) -> Records:
    records = Records(source, np.zeros(frame.shape))
    if all(isinstance(name, str) for name in frame.columns):
        records.names = list(frame.columns)
    for place, (name, column) in enumerate(frame.items()):
        if isinstance(column.dtype, pd.CategoricalDtype):
            records.categorical.append(place)
            records.words[place] = words_of(column)
        elif pd.api.types.is_numeric_dtype(column):
            records.numbers[:, place] = column.to_numpy(np.float64, na_value=np.nan)
        elif pd.api.types.infer_dtype(column) == "string":
            records.words[place] = words_of(column)
        else:
            raise InputError(
                f"{source}: column {name!r} holds neither only numbers nor only strings; "
                "convert it with pandas.to_numeric() or astype('category')"
            )
    return records


def _from_array(samples: Any, source: str) -> Records:
    try:
        given = np.asarray(unmasked(samples))
        numbers = np.ascontiguousarray(given, _float_type(given))
    except (TypeError, ValueError) as error:
        raise InputError(f"{source} is not a matrix of numbers: {error}") from error
    if numbers.ndim not in (2, 3):
        raise InputError(
            f"{source} has the shape {numbers.shape}; give a row for each sample, "
            "or recordings by steps by channels"
        )
    return Records(source, numbers)


def records_of(samples: Any, labels: Any, source: str) -> Records:
    """`labels` has one for each sample, names a column of a data frame, or is None."""
    if isinstance(labels, str):
        if labels not in getattr(samples, "columns", ()):
            raise InputError(f"{source} has no column {labels!r}")
        samples, labels = samples.drop(columns=labels), samples[labels]
    if issparse(samples) and samples.ndim == 2:
        samples = _dense(samples, source)
    if isinstance(samples, pd.DataFrame):
        records = _from_frame(samples, source)
    elif is_texts(samples):
        records = Records(source, np.zeros((0, 0), np.float32), texts=list(samples))
    else:
        records = _from_array(samples, source)
    if not records.texts and records.numbers.size == 0:
        raise InputError(f"{source} is empty")
    if labels is not None:
        if (shape := np.asarray(labels, dtype=object).shape) != (len(samples),):
            raise InputError(
                f"{source} has {len(samples)} samples, but labels of the shape {shape}"
            )
        records.labels = words_of(labels)
        records.values = dict(zip(records.labels, np.array(labels, dtype=object), strict=True))
    return records
