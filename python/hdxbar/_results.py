"""Results as objects. Their fields are those of the JSON, in SI units."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _core
from ._request import Path

if TYPE_CHECKING:
    import pandas as pd

Native = TypeVar("Native", _core.Result, _core.DesignSearch, _core.Reliability)


class Fields(dict[str, Any]):
    """A dictionary whose entries are also attributes: `result.hardware.accuracy.mean`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"no field {name!r}; there are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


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


class Result(_Outcome[_core.Result]):
    """Of `run`."""

    def predictions(self) -> pd.DataFrame:
        """A row for each query, with the columns of predictions.csv."""
        import pandas as pd

        classes, samples, *answers, chips_correct = self._native.predictions()
        frame = pd.DataFrame({"sample": samples})
        for name, codes in zip(("label", "reference", "first_chip"), answers, strict=True):
            frame[name] = pd.Categorical.from_codes(codes, pd.Index(classes))
        return frame.assign(chips_correct=chips_correct)

    def energy(self) -> pd.DataFrame:
        """The energy of a query line by line, with the provenance of each price."""
        return _frame(self.hardware.energy_j.lines)


class Search(_Outcome[_core.DesignSearch]):
    """Of `search`."""

    def designs(self) -> pd.DataFrame:
        """A row for each design that was screened."""
        return _frame(self.trials)


class Reliability(_Outcome[_core.Reliability]):
    """Of `inject`."""

    def ranked(self) -> pd.DataFrame:
        """A row for each target, the most harmful first."""
        return _frame([{"target": name, **self.targets[name]} for name in self.ranking])
