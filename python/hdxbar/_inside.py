"""Scores and conductances, as the C++ side names their arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._fields import Fields

if TYPE_CHECKING:
    from numpy.typing import NDArray


def checked_chip(chip: int | None) -> int | None:
    if chip is not None and chip < 0:
        raise _core.InputError("chip must be None, or a number from 0")
    return chip


def by_array(arrays: dict[str, NDArray[Any]]) -> Fields:
    """An entry for each array of devices, with its `target_s` and its `conductance_s`."""
    nested = Fields()
    for key, values in arrays.items():
        name, _, kind = key.rpartition(".")
        nested.setdefault(name.removesuffix(".cells"), Fields())[kind] = values
    return nested
