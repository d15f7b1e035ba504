"""Sweeps, in this process or on an executor."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, as_completed
from typing import TYPE_CHECKING

from . import _core
from ._request import Labelled, Overrides, Path, Request, text_of

if TYPE_CHECKING:
    import pandas as pd


def _axis_text(key: str, values: object) -> str:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return f"{key}={values}"
    texts = map(text_of, values)
    return f"{key}=" + ",".join(f"'{text}'" if '"' in text else f'"{text}"' for text in texts)


def _run_points(request: Request, axes: list[str], points: list[int]) -> dict[int, str]:
    return _core.Sweep(request.settings(), axes).run(points)


def _share_out(
    request: Request,
    axes: list[str],
    parts: list[list[int]],
    folder: _core.SweepFolder,
    executor: Executor,
) -> None:
    folder.begin()
    futures = [executor.submit(_run_points, request, axes, part) for part in parts]
    try:
        for future in as_completed(futures):
            for point, text in future.result().items():
                folder.save(point, text)
    finally:
        for future in futures:
            future.cancel()


def _table_frame(table: _core.SweepTable) -> pd.DataFrame:
    import pandas as pd

    rows = [[math.nan if cell is None else cell for cell in row] for row in table.rows]
    frame = pd.DataFrame(rows, columns=table.columns)
    frame.attrs.update(notes=table.notes, latex=table.latex())
    return frame


def sweep(
    *configs: Path,
    over: Mapping[str, object] | None = None,
    settings: Overrides | None = None,
    train: Labelled | None = None,
    test: Labelled | None = None,
    out: Path | None = None,
    executor: Executor | None = None,
    tasks: int = 16,
) -> pd.DataFrame:
    """Runs every combination of the values in `over`, and returns the table of results.csv.

    Each axis is a sequence, or a string as `--over` takes it; the key "config" takes presets and
    TOML files. With `out`, points are saved there,
    and a later call goes on from them. An `executor` gets the points in up to `tasks` parts, each
    of which trains the models that it needs. For the other arguments, see `run`.
    """
    if tasks < 1:
        raise _core.InputError("tasks must be at least 1")
    request = Request(configs, settings, train, test)
    axes = [_axis_text(key, values) for key, values in (over or {}).items()]
    plan = _core.Sweep(request.settings(), axes)
    with tempfile.TemporaryDirectory() as scratch:
        folder = _core.SweepFolder(plan, scratch if out is None else out)
        if executor is None:
            plan.complete(plan.schedule(), folder)
        elif points := folder.missing(plan.schedule()):
            size = -(-len(points) // tasks)
            parts = [points[start : start + size] for start in range(0, len(points), size)]
            _share_out(request, axes, parts, folder, executor)
        return _table_frame(folder.finish())
