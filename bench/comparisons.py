"""How often `hdxbar compare` calls two designs different, as docs/comparisons.md gives it.

Usage: bench/run comparisons [SEEDS]. The real differences use a fifth of the seeds.
"""

import math
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from scipy import stats

from program import hdxbar

CHIPS = (2, 4, 8, 16)
DIFFERENT = ("adc.bits=4", "faults.query_error_rate=4%")


def compare(model: Path, seed: int, chips: int, *against: str) -> Any:
    first = (f"hdc.model={model}", f"run.seed={seed}", f"run.chips={chips}", "device.age=1d")
    return hdxbar("compare", "isolet", *first, *(f"--against={change}" for change in against))


def verdicts(result: Any) -> dict[str, bool]:
    """Whether each test finds a difference. `first` and `second` are what two runs would give."""
    paired = result["difference"]["accuracy"]
    first, second = (result[design]["hardware"] for design in ("first", "second"))
    better, worse = sorted((first["loss"], second["loss"]), key=lambda loss: loss["mean"])
    reach = math.hypot(better["high"] - better["mean"], worse["mean"] - worse["low"])
    chips = (first["accuracy"]["chips"], second["accuracy"]["chips"])
    return {
        "compare": paired["differs"],
        "two runs, by their losses": worse["mean"] - better["mean"] > reach,
        "compare, on these queries": not (
            paired["on_these_queries"]["low"] <= 0 <= paired["on_these_queries"]["high"]
        ),
        "two runs, by Welch's test": stats.ttest_ind(*chips, equal_var=False).pvalue < 0.05,
    }


def main(seeds: int, folder: Path) -> None:
    def train(seed: int) -> Path:
        model = folder / f"{seed % 2}.npz"
        hdxbar("train", "isolet", "hdc.dimensions=2000", f"run.seed={seed}", f"--model={model}")
        return model

    alarms: dict[str, int] = defaultdict(int)
    found: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0] * len(CHIPS))
    differences: dict[str, list[float]] = defaultdict(list)
    before = train(0)
    for seed in range(1, seeds + 1):
        model = train(seed)
        equal = {
            # At two days, these devices were written a day ago, with fresh programming errors.
            "The same devices, programmed again": ["device.age=2d", "array.refresh_interval=1d"],
            "Another seed's model and chips": [f"hdc.model={before}", f"run.seed={seeds + seed}"],
        }
        for name, against in equal.items():
            alarms[name] += compare(model, seed, 4, *against)["difference"]["accuracy"]["differs"]
        for change in DIFFERENT if seed <= seeds // 5 else ():
            for place, chips in enumerate(CHIPS):
                result = compare(model, seed, chips, change)
                for test, differs in verdicts(result).items():
                    found[change, test][place] += differs
            differences[change].append(result["difference"]["accuracy"]["mean"])
        before = model

    for name, count in alarms.items():
        print(f"| {name} | {count} of {seeds} |")
    print(f"\nFound, of {seeds // 5}, with {CHIPS} chips:")
    for (change, test), counts in found.items():
        size = f"{100 * mean(differences[change]):.2f}"
        print(f"| `{change}` | {size} | {test} | {' | '.join(map(str, counts))} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 200, Path(scratch))
