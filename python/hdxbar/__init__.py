"""Hyperdimensional computing on simulated phase-change-memory crossbars."""

from typing import TYPE_CHECKING

from ._core import InputError
from ._core import version as __version__
from ._fields import Fields
from ._plot import plot
from ._results import Comparison, DeviceFit, Reliability, Result, Search
from ._scores import scores
from ._studies import compare, factorize, fit, inject, learn, run, search
from ._sweep import sweep

if TYPE_CHECKING:
    from ._classifier import Classifier
else:

    def __getattr__(name: str) -> type:
        # Importing scikit-learn takes longer than many a run.
        if name != "Classifier":
            raise AttributeError(f"module 'hdxbar' has no attribute {name!r}")
        from ._classifier import Classifier

        return Classifier


__all__ = [
    "Classifier",
    "Comparison",
    "DeviceFit",
    "Fields",
    "InputError",
    "Reliability",
    "Result",
    "Search",
    "__version__",
    "compare",
    "factorize",
    "fit",
    "inject",
    "learn",
    "plot",
    "run",
    "scores",
    "search",
    "sweep",
]
