"""The way into the figures, which does not load matplotlib until one is asked for."""

from __future__ import annotations

import json
import os
import pathlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from . import _core
from ._request import Path

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _read_folder(folder: pathlib.Path) -> Any:
    import pandas as pd

    found = [file for name in ("results.csv", "result.json") if (file := folder / name).exists()]
    if not found:
        raise _core.InputError(f"{folder} has neither results.csv nor result.json")
    latest = max(found, key=os.path.getmtime)
    return pd.read_csv(latest) if latest.suffix == ".csv" else json.loads(latest.read_bytes())


def plot(
    result: Mapping[str, Any] | pd.DataFrame | Path,
    what: str | None = None,
    *,
    x: str | None = None,
    by: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """A figure at a column's width, of a result, a sweep's table, or a folder that holds either.

    For a sweep, `what` is a column, such as "hardware.loss"; `x` is the axis along x, and `by` the
    one that makes the series. For other results, `what` names a chart. With `ax`, it draws there.
    """
    from ._plots import canvas, draw_result, draw_sweep

    found = _read_folder(pathlib.Path(result)) if isinstance(result, str | os.PathLike) else result
    ax = canvas(ax)
    if not isinstance(found, Mapping):
        draw_sweep(ax, found, what or "hardware.accuracy", x, by)
    elif x is None and by is None:
        draw_result(ax, found, what)
    else:
        raise _core.InputError("only a sweep has axes for x and by")
    return cast("Figure", ax.figure)
