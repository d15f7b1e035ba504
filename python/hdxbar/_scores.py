"""The products of the caller's own vectors, on a chip."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inside import checked_chip
from ._request import Overrides, Path, Request
from ._samples import records_of


def _vectors(given: Any, name: str) -> NDArray[np.float32]:
    vectors = np.ascontiguousarray(records_of(given, None, name).numbers, np.float32)
    if vectors.ndim != 2 or vectors.size == 0 or not np.isfinite(vectors).all():
        raise _core.InputError(f"{name} must be a matrix of finite numbers")
    if ((vectors == 0) | (vectors == 1)).all():
        return np.where(vectors == 1, np.float32(1), np.float32(-1))
    return vectors


def scores(
    prototypes: Any,
    queries: Any,
    *configs: Path,
    settings: Overrides | None = None,
    chip: int | None = 0,
) -> NDArray[np.float64]:
    """`queries @ prototypes.T`, as chip number `chip` works it out, or with None the software.

    Each has a vector in each row. A matrix of only 0 and 1 holds bits, which count as -1 and 1.
    `configs` and `settings` are as for `hdxbar.run`; chip.query_bits keeps more than the signs of
    the queries.
    """
    found, note = _core.scores(
        _vectors(prototypes, "prototypes"),
        _vectors(queries, "queries"),
        Request(configs, settings).settings(),
        checked_chip(chip),
    )
    if note is not None:
        warnings.warn(note, stacklevel=2)
    return found
