"""What a study was asked to do, in a form that can be sent to another process."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    from ._samples import Records

Path = str | os.PathLike[str]
Overrides = Mapping[str, object]
Labelled = tuple[Any, Any]


def text_of(value: object) -> str:
    """The value as it would be typed after `--set KEY=`."""
    if isinstance(value, list | tuple):
        return ", ".join(map(text_of, value))
    return str(value)


def labelled_records(pair: Labelled | None, source: str) -> Records | None:
    if pair is None:
        return None
    # A study of files need not wait for NumPy and pandas to load.
    from ._samples import records_of

    if not isinstance(pair, tuple) or len(pair) != 2 or pair[1] is None:
        raise _core.InputError(f"{source} must be a pair: (samples, labels) or (frame, column)")
    return records_of(*pair, source)


class Request:
    def __init__(
        self,
        configs: tuple[Path, ...],
        settings: Overrides | None,
        train: Labelled | None = None,
        test: Labelled | None = None,
    ) -> None:
        self.configs = [os.fspath(config) for config in configs]
        self.assignments = [(key, text_of(value)) for key, value in (settings or {}).items()]
        self.train = labelled_records(train, "train")
        self.test = labelled_records(test, "test")
        if self.test and (not self.train or self.train.layout() != self.test.layout()):
            raise _core.InputError("test needs train beside it, with the same columns in order")

    def labels(self) -> dict[str, Any] | None:
        """The caller's own value for the name of each class."""
        return self.train.values if self.train else None

    def settings(self) -> _core.Settings:
        return _core.Settings(self.configs, self.assignments, self.train, self.test)
