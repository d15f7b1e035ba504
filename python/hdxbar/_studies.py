"""The commands that give one result."""

import os
from collections.abc import Mapping, Sequence

from . import _core
from ._request import Labelled, Overrides, Path, Request
from ._results import Comparison, DeviceFit, Reliability, Result, Search


def run(
    *configs: Path,
    settings: Overrides | None = None,
    train: Labelled | None = None,
    test: Labelled | None = None,
    explain: bool = False,
) -> Result:
    """Trains a model and runs it on simulated chips, beside the software.

    `configs` are presets or TOML files, and `settings` overrides them as `--set` does. `train` and
    `test` replace the data with (samples, labels), or with (data frame, name of its label column).
    """
    request = Request(configs, settings, train, test)
    return Result(_core.run(request.settings(), explain), request.labels())


def learn(
    *configs: Path,
    settings: Overrides | None = None,
    train: Labelled | None = None,
    test: Labelled | None = None,
) -> Result:
    """Streams labelled samples through chips that write their own memory. See `run`."""
    return run(*configs, settings={**(settings or {}), "run.task": "learn"}, train=train, test=test)


def factorize(*configs: Path, settings: Overrides | None = None) -> Result:
    """Takes products of hypervectors apart on a resonator chip. See `run`."""
    return run(*configs, settings={**(settings or {}), "run.task": "factorize"})


def compare(
    *configs: Path,
    against: Path | Overrides | Sequence[Path | Overrides],
    settings: Overrides | None = None,
    train: Labelled | None = None,
    test: Labelled | None = None,
) -> Comparison:
    """Runs two designs on the same queries and chips, and gives their paired differences.

    `against` turns the first design into the second: a config, a dictionary of settings, or a list
    of either. For the other arguments, see `run`.
    """
    changes = [against] if isinstance(against, str | os.PathLike | Mapping) else against
    second = Request(
        tuple(change for change in changes if not isinstance(change, Mapping)),
        {k: v for change in changes if isinstance(change, Mapping) for k, v in change.items()},
    )
    first = Request(configs, settings, train, test).settings()
    return Comparison(_core.compare(first, second.configs, second.assignments))


def fit(
    table: Path,
    *configs: Path,
    settings: Overrides | None = None,
    columns: Mapping[str, str] | None = None,
    unit: str = "",
    law: str | None = None,
    out: Path | None = None,
) -> DeviceFit:
    """Fits a device to a file of measurements, as `hdxbar fit` does, and saves its config as `out`.

    `columns` gives the name of the column for each role, such as {"conductance": "G"}.
    """
    roles = [f"{role}={name}" for role, name in (columns or {}).items()]
    given = Request(configs, settings).settings()
    return DeviceFit(_core.fit(given, os.fspath(table), unit, roles, law, out))


def search(
    *configs: Path,
    settings: Overrides | None = None,
    train: Labelled | None = None,
    test: Labelled | None = None,
    max_loss_points: float | None = None,
) -> Search:
    """Finds the cheapest design that is nearly as accurate as the given one. See `run`."""
    if max_loss_points is not None:
        settings = {**(settings or {}), "search.max_loss": f"{max_loss_points}%"}
    return Search(_core.search(Request(configs, settings, train, test).settings()))


def inject(
    *configs: Path,
    injections: int,
    settings: Overrides | None = None,
    train: Labelled | None = None,
    test: Labelled | None = None,
    goal: float | None = None,
) -> Reliability:
    """Strikes a chip with upsets, and plans the hardening that the mission's limits need.

    With `goal`, it plans for so many times less harm instead. See `run`.
    """
    request = Request(configs, settings, train, test)
    return Reliability(_core.inject(request.settings(), injections, goal))
