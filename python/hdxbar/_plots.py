"""Figures for a paper, in matplotlib. The titles and units of their axes come from the C++ side."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from . import _core

COLUMN_INCHES = 3.5
POINTS = 8
# Okabe and Ito's colours. A series also has a marker and a line of its own, for print in grey.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"]
MARKERS = "os^Dv<>PX"
LINES: list[Any] = ["-", "--", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2))]


class PaperFigure(Figure):
    def savefig(self, *arguments: Any, **options: Any) -> None:
        # Publishers refuse the Type 3 fonts that matplotlib embeds by default.
        with rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """For a notebook, which otherwise shows only the figures of pyplot."""
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


def _plain(text: object) -> str:
    """A user's words are never read as mathematics."""
    return str(text).replace("$", r"\$")


def _style(series: int) -> dict[str, Any]:
    return {
        "color": COLOURS[series % len(COLOURS)],
        "marker": MARKERS[series % len(MARKERS)],
        "linestyle": LINES[series % len(LINES)],
        "markersize": 3.5,
        "linewidth": 1,
    }


def canvas(ax: Axes | None) -> Axes:
    """The caller's axes, or new ones at a column's width that pyplot knows nothing of."""
    if ax is None:
        ax = PaperFigure(figsize=(COLUMN_INCHES, 2.5), dpi=150, layout="constrained").add_subplot()
    ax.tick_params(labelsize=POINTS)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _finish(ax: Axes, x: str, y: str = "", legend: str | None = None) -> None:
    ax.set_xlabel(_plain(x), fontsize=POINTS)
    ax.set_ylabel(_plain(y), fontsize=POINTS)
    if legend is not None:
        ax.legend(
            title=_plain(legend),
            fontsize=POINTS - 1,
            title_fontsize=POINTS - 1,
            frameon=False,
            handlelength=3,
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=3 if max(map(len, ax.get_legend_handles_labels()[1])) <= 10 else 2,
            columnspacing=1,
            borderaxespad=0,
        )


def _scaled(key: str, values: ArrayLike) -> tuple[str, float]:
    title, size, _ = _core.caption(key, np.ravel(values).astype(float).tolist())
    return title, size


def _is_numeric(values: "pd.Series[Any]") -> bool:
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)


def _is_wide(values: Any) -> bool:
    positive = values[values > 0]
    return len(positive) > 1 and bool(positive.max() >= 30 * positive.min())


def _captioned(values: "pd.Series[Any]") -> tuple[str, dict[Any, str]]:
    """The title of an axis of a sweep, and the label of each of its values."""
    distinct = values.drop_duplicates()
    numbers = distinct.astype(float).tolist() if _is_numeric(values) else []
    title, _, labels = _core.caption(str(values.name), numbers)
    return title, dict(zip(distinct, labels or map(_plain, distinct), strict=True))


def _lay_out_x(ax: Axes, values: "pd.Series[Any]") -> tuple[str, dict[Any, float]]:
    """Sets the scale and the ticks. Returns the title, and the place of each value."""
    title, labels = _captioned(values)
    if not _is_numeric(values):
        ax.set_xticks(range(len(labels)), list(labels.values()))
        ax.set_xlim(-0.5, len(labels) - 0.5)
        return title, {value: place for place, value in enumerate(labels)}
    numbers = np.sort(list(labels))
    if len(numbers) > 2 and _is_wide(numbers):
        if numbers[0] > 0:
            ax.set_xscale("log")
        else:
            ax.set_xscale("symlog", linthresh=numbers[numbers > 0][0])
    # Only ticks whose labels have room.
    along = ax.xaxis.get_transform().transform(numbers)
    ticks, last = [], -np.inf
    for number, place in zip(numbers, along, strict=True):
        if place - last >= np.ptp(along) * (len(labels[number]) + 1) / 48:
            ticks.append(number)
            last = place
    ax.set_xticks(ticks, [labels[tick] for tick in ticks])
    ax.xaxis.set_minor_locator(NullLocator())
    return title, {value: value for value in labels}


def _choose_axes(table: pd.DataFrame, x: str | None, by: str | None) -> tuple[str, str | None]:
    keys = list(table.columns[: list(table.columns).index("data.train_samples")])
    varying = [key for key in keys if table[key].nunique() > 1 and key not in (x, by)]
    x = x or next((key for key in varying if _is_numeric(table[key])), [*varying, *keys][0])
    others = [key for key in varying if key != x]
    by = by or next(iter(others), None)
    if table.duplicated([x, by] if by else [x]).any():
        left = ", ".join(key for key in others if key != by) or "other columns"
        raise _core.InputError(
            f"several points would fall on one place, because they also differ in {left}; "
            "select the rows to draw, as in table[table[key] == value]"
        )
    return x, by


def draw_sweep(ax: Axes, table: pd.DataFrame, y: str, x: str | None, by: str | None) -> None:
    name = y.removesuffix(".mean").removesuffix(".total")
    column = next((own for own in (y, f"{y}.mean", f"{y}.total") if own in table), y)
    for wanted in ("data.train_samples", column, x, by):
        if wanted is not None and wanted not in table:
            raise _core.InputError(f"the table has no column {wanted!r}; is it a sweep's?")
    x, by = _choose_axes(table, x, by)
    x_title, places = _lay_out_x(ax, table[x])
    y_title, size = _scaled(column, table[column])
    legend, labels = _captioned(table[by]) if by else (None, {None: "Chip"})
    software = name.replace("hardware.", "reference.", 1)
    has_software = software != name and software in table
    shared = has_software and table.groupby(x)[software].nunique().max() == 1
    has_interval = f"{name}.low" in table and column.endswith(".mean")
    # More than two bands could not be told apart, so they become bars that stand side by side.
    has_bands = _is_numeric(table[x]) and len(labels) <= 2
    for series, (value, label) in enumerate(labels.items()):
        rows = table[table[by] == value] if by else table
        rows = rows.iloc[np.argsort([places[own] for own in rows[x]])]
        at = np.array([places[own] for own in rows[x]], float)
        style = _style(series)
        aside = (series + 0.5) / len(labels) - 0.5
        if not _is_numeric(table[x]):
            at += 0.4 * aside
            style["linestyle"] = "none"
        elif has_interval and not has_bands:
            scale = ax.xaxis.get_transform()
            span = np.ptp(scale.transform(list(places.values())))
            at = scale.inverted().transform(scale.transform(at) + 0.05 * span * aside)
        # A label that starts with an underscore would be hidden.
        ax.plot(at, rows[column] / size, label=f" {label}", **style)
        if has_interval:
            ends = rows[f"{name}.low"] / size, rows[f"{name}.high"] / size
            if has_bands:
                ax.fill_between(at, *ends, color=style["color"], alpha=0.15, linewidth=0)
            else:
                ax.vlines(at, *ends, color=style["color"], linewidth=1)
        if has_software and (not shared or series == len(labels) - 1):
            colour = "0.3" if shared else style["color"]
            label = " Software" if series == len(labels) - 1 else "_hidden"
            ax.plot(at, rows[software] / size, ":", color=colour, linewidth=1, label=label)
    if (
        table[column].min() > 0
        and _is_wide(table[column])
        and not y_title.endswith(("%)", "points)"))
    ):
        ax.set_yscale("log")
    _finish(ax, x_title, y_title, legend if by or not has_software else "")


def _draw_intervals(ax: Axes, intervals: Mapping[str, Any], title: str, size: float = 0.01) -> None:
    mean, low, high = (
        np.array([own[end] for own in intervals.values()]) / size for end in ("mean", "low", "high")
    )
    rows = np.arange(len(intervals))
    ax.hlines(rows, low, high, color=COLOURS[0], linewidth=1)
    ax.plot(mean, rows, "o", color=COLOURS[0], markersize=4)
    ax.locator_params(axis="x", nbins=4)
    ax.axvline(0, color="0.3", linewidth=0.8, linestyle=":")
    _name_rows(ax, list(intervals))
    _finish(ax, title)


def _name_rows(ax: Axes, names: Sequence[str]) -> None:
    ax.set_yticks(range(len(names)), [_plain(name[:30]) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)


def _draw_recalls(ax: Axes, sides: Sequence[tuple[str, Any]]) -> None:
    """Of the 12 classes that are recalled worst."""
    asked = [name for name, recall in sides[0][1]["recall"].items() if recall is not None]
    names = sorted(asked, key=lambda name: sum(side["recall"][name] for _, side in sides))[:12]
    for series, (label, side) in enumerate(sides):
        style: dict[str, Any] = _style(series) | {"linestyle": "none", "markersize": 5}
        recalls = [100 * side["recall"][name] for name in names]
        ax.plot(recalls, range(len(names)), label=f" {_plain(label)}", fillstyle="none", **style)
    _name_rows(ax, names)
    _finish(ax, "Recall (%)", "Class", "")


def _draw_bill(ax: Axes, bill: Any, key: str) -> None:
    parts = sorted(bill["parts"].items(), key=lambda part: -part[1])
    if len(parts) > 9:
        parts[8:] = [("the rest", sum(amount for _, amount in parts[8:]))]
    title, size = _scaled(key, [amount for _, amount in parts])
    ax.barh(range(len(parts)), [amount / size for _, amount in parts], color=COLOURS[0])
    _name_rows(ax, [name.replace("_", " ").capitalize() for name, _ in parts])
    _finish(ax, title)


def _draw_chips(ax: Axes, result: Any) -> None:
    chips = 100 * np.sort(result["hardware"]["accuracy"]["chips"])
    reaching = 100 * np.arange(len(chips), 0, -1) / len(chips)
    ax.step([*chips, chips[-1]], [*reaching, 0], color=COLOURS[0], linewidth=1, label="Chips")
    software = 100 * result["reference"]["accuracy"]
    ax.axvline(software, color="0.3", linewidth=1, linestyle=":", label="Software")
    _finish(ax, "Accuracy (%)", "Chips that reach it (%)", "")


def _draw_causes(ax: Axes, result: Any) -> None:
    if "explanation" not in result:
        raise _core.InputError("the loss by cause needs a run with explain=True")
    effects = result["explanation"]["effects"]
    losses = {"Mapping": result["explanation"]["mapping"]}
    losses |= {name.capitalize(): effect["alone"] for name, effect in effects.items()}
    _draw_intervals(ax, losses, "Accuracy lost (points)")


def _draw_differences(ax: Axes, result: Any) -> None:
    fields = {"Accuracy": "accuracy", "Balanced accuracy": "balanced_accuracy", "Macro F1": "f1"}
    intervals = {name: result["difference"][field] for name, field in fields.items()}
    _draw_intervals(ax, intervals, "{1} less {0} (points)".format(*result["names"]))


def _draw_front(ax: Axes, search: Any) -> None:
    key = {"energy": "energy_j", "latency": "latency_s", "area": "area_m2"}[search["objective"]]
    trials = search["trials"]
    metric = search.get("metric", "accuracy")
    floor = trials[0][metric] - search["max_loss"]
    near = [own for own in trials if own[metric] >= floor - max(0.04, 2 * search["max_loss"])]
    title, size = _scaled(f"hardware.{key}", [trials[0][key]])
    groups = {
        "Tried": [own for own in near if not own["on_own_front"]],
        "PCM front": [own for own in near if own["on_own_front"] and own["chip"] == "pcm"],
        "Digital front": [own for own in near if own["on_own_front"] and own["chip"] != "pcm"],
        "Baseline": trials[:1],
        "Best": [search["winner"]],
    }
    looks = [
        (".", "0.7", 3),
        ("o", COLOURS[0], 4),
        ("^", COLOURS[2], 4),
        ("s", "k", 7),
        ("*", COLOURS[1], 10),
    ]
    for (label, some), (marker, colour, points) in zip(groups.items(), looks, strict=True):
        if some:
            costs, merits = [own[key] / size for own in some], [100 * own[metric] for own in some]
            ax.plot(
                costs,
                merits,
                marker,
                color=colour,
                markersize=points,
                fillstyle="none",
                label=label,
            )
    ax.axhline(100 * floor, color="0.3", linewidth=0.8, linestyle=":")
    ax.set_xscale("log")
    ax.tick_params(which="minor", labelsize=POINTS)
    _finish(ax, title, _scaled(f"hardware.{metric}", [1])[0].replace(" (", " in validation ("), "")


def _draw_targets(ax: Axes, study: Any) -> None:
    losses = {
        name: study["targets"][name]["harm"]["accuracy_loss"] for name in study["ranking"][:10]
    }
    _draw_intervals(ax, losses, "Accuracy lost (points)")
    ax.xaxis.get_offset_text().set_fontsize(POINTS)


# By a field that only that kind of result has. The first chart of each is its default.
CHARTS: dict[str, dict[str, Any]] = {
    "difference": {
        "difference": _draw_differences,
        "recall": lambda ax, own: _draw_recalls(
            ax,
            list(
                zip(
                    own["names"], (own["first"]["hardware"], own["second"]["hardware"]), strict=True
                )
            ),
        ),
    },
    "trials": {"front": _draw_front},
    "ranking": {"targets": _draw_targets},
    "hardware": {
        "chips": _draw_chips,
        "recall": lambda ax, own: _draw_recalls(
            ax, [("Software", own["reference"]), ("Chip", own["hardware"])]
        ),
        "causes": _draw_causes,
        "energy": lambda ax, own: _draw_bill(ax, own["hardware"]["energy_j"], "hardware.energy_j"),
        "area": lambda ax, own: _draw_bill(
            ax, own["hardware"]["area_breakdown_m2"], "hardware.area_m2"
        ),
    },
}


def draw_result(ax: Axes, result: Mapping[str, Any], what: str | None) -> None:
    charts = next((own for field, own in CHARTS.items() if field in result), None)
    if charts is None:
        raise _core.InputError("this is not the result of run, compare, search or inject")
    if what is not None and what not in charts:
        raise _core.InputError(
            f"there is no chart {what!r} of this result; it has {', '.join(charts)}"
        )
    charts[what or next(iter(charts))](ax, result)
