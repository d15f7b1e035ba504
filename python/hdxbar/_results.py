"""Results as objects. Their fields are those of the JSON, in SI units."""

from __future__ import annotations

import json
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _core
from ._fields import Fields
from ._inside import by_array, checked_chip
from ._plot import plot
from ._request import Path

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Native = TypeVar("Native", _core.Result, _core.Comparison, _core.DesignSearch, _core.Reliability)


def _frame(rows: list[Any]) -> pd.DataFrame:
    import pandas as pd

    return pd.json_normalize(rows)


class _Outcome(Fields, Generic[Native]):
    def __init__(self, native: Native) -> None:
        super().__init__(json.loads(native.json(), object_hook=Fields))
        self._native: Native = native

    def __repr__(self) -> str:
        return self._native.text()

    def __reduce__(self) -> tuple[type[Fields], tuple[dict[str, Any]]]:
        """Only the fields travel to another process."""
        return Fields, (dict(self),)

    def save(self, folder: Path) -> None:
        """Writes what `--out` does, with report.html."""
        self._native.save(folder)

    def plot(self, what: str | None = None, *, ax: Axes | None = None) -> Figure:
        """A figure at a column's width. See `hdxbar.plot`."""
        return plot(self, what, ax=ax)

    def latex(self) -> str:
        """The main figures as a LaTeX table, as in table.tex."""
        return self._native.latex()


class Result(_Outcome[_core.Result]):
    """Of `run`."""

    def __init__(self, native: _core.Result, labels: dict[str, Any] | None = None) -> None:
        super().__init__(native)
        self._labels = labels

    @cached_property
    def _classes(self) -> pd.Index[Any]:
        import pandas as pd

        from ._samples import typed_classes

        classes: pd.Index[Any] = pd.Index(
            typed_classes(list(self.data.queries_by_class), self._labels)
        )
        return classes

    @cached_property
    def _inspection(self) -> _core.Inspection:
        return _core.Inspection(self._native)

    def predictions(self) -> pd.DataFrame:
        """A row for each query, with the columns of predictions.csv."""
        import pandas as pd

        samples, *answers, chips_correct = self._native.predictions()
        frame = pd.DataFrame({"sample": samples})
        for name, codes in zip(("label", "reference", "first_chip"), answers, strict=True):
            frame[name] = pd.Categorical.from_codes(codes, self._classes)
        return frame.assign(chips_correct=chips_correct)

    def classes(self) -> pd.DataFrame:
        """A row for each class: its queries, and its recall and precision."""
        import pandas as pd

        frame = pd.DataFrame({"queries": self.data.queries_by_class})
        for side in ("reference", "hardware"):
            for figure in ("recall", "precision"):
                frame[f"{side}.{figure}"] = pd.Series(self[side][figure], dtype=float)
        return frame.set_axis(self._classes.rename("class"))

    def scores(self, chip: int | None = None) -> Fields:
        """Each query's `scores`, `margins` and `answers`, in software or on one chip.

        The columns of `scores` are the `classes`, which `answers` and `labels` index. The first
        call trains the model again.
        """
        arrays = self._inspection.queries() | self._inspection.scores(checked_chip(chip))
        return Fields(arrays, classes=self._classes.to_numpy())

    def conductances(self, chip: int = 0) -> Fields:
        """For each array of one chip, its devices' `target_s` and `conductance_s`."""
        return by_array(self._inspection.conductances(checked_chip(chip) or 0))

    def energy(self) -> pd.DataFrame:
        """The energy of a query line by line, with the provenance of each price."""
        return _frame(self.hardware.energy_j.lines)


class Comparison(_Outcome[_core.Comparison]):
    """Of `compare`."""

    def differences(self) -> pd.DataFrame:
        """A row for each figure: both designs', and their difference with its interval."""
        import pandas as pd

        figures = {name: own for name, own in self.difference.items() if name != "interval_over"}
        columns = ["first", "second", "mean", "low", "high", "differs"]
        frame = pd.DataFrame.from_dict(figures, orient="index")[columns]
        return frame.rename(columns={"mean": "difference"})


class DeviceFit(Fields):
    """Of `fit`. Its `device_file` is the text of the config."""

    def __init__(self, native: _core.Fit) -> None:
        super().__init__(json.loads(native.json(), object_hook=Fields))
        self._text = native.text()

    def __repr__(self) -> str:
        return self._text


class Search(_Outcome[_core.DesignSearch]):
    """Of `search`."""

    def designs(self) -> pd.DataFrame:
        """A row for each design that was screened."""
        import pandas as pd

        frame = _frame(self.trials)
        for name in frame.filter(like="design.").columns:
            numbers = pd.to_numeric(frame[name], errors="coerce")
            if numbers.notna().all():
                frame[name] = numbers
        return frame


class Reliability(_Outcome[_core.Reliability]):
    """Of `inject`."""

    def ranked(self) -> pd.DataFrame:
        """A row for each target, the most harmful first."""
        return _frame([{"target": name, **self.targets[name]} for name in self.ranking])
