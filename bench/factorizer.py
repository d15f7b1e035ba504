"""Sets the factorizer beside IBM's chip and its authors' simulation, as docs/factorizer.md does."""

import argparse
import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from program import hdxbar

NO_WIRES = ("array.row_resistance=0", "array.column_resistance=0")
OWN_GAINS = ("array.drift_compensation=per-column", "array.calibration_reads=256")
# The authors scale all their spreads together in tenths, and plot the chip's own at this noise.
CHIP_NOISE_US = 0.982


def factorize(problems: int, *words: str) -> Any:
    return hdxbar("factorize", "langenegger-2023", *words, f"run.queries={problems}")


def row(name: str, runs: list[Any]) -> None:
    found = ", ".join(f"{100 * run['accuracy']['mean']:.1f}" for run in runs)
    iterations = np.mean([run["iterations"]["mean"] for run in runs])
    energy_uj = 1e6 * np.mean([run["energy_j"]["total"] for run in runs])
    print(f"| {name} | {found} | {iterations:,.0f} | {energy_uj:.3g} uJ |", flush=True)


def chips(problems: int, seeds: int) -> None:
    def runs(*words: str) -> list[Any]:
        return [factorize(problems, *words, f"run.seed={seed + 1}") for seed in range(seeds)]

    print("| Chip | Factors found (%), by seed | Iterations | Energy |")
    results = runs()
    row("The preset", [result["hardware"] for result in results])
    digital = [result["cmos"] for result in results]
    row("The digital chip", [{**run, "accuracy": {"mean": run["accuracy"]}} for run in digital])
    for name, words in [("Without wires", NO_WIRES), ("A gain for each column", OWN_GAINS)]:
        row(name, [result["hardware"] for result in runs(*words, "baseline.simulate=false")])
    row("Without noise", [factorize(problems, "ideal", "baseline.simulate=false")["hardware"]])


def noise(problems: int) -> None:
    """Only the devices' errors, as in the authors' simulation."""
    file = Path(os.environ["HDXBAR_DATA"]) / "factorizer" / "noise_sweeps_from_svg.csv"
    published = pd.read_csv(file)

    def theirs(figure: str, multiple: float) -> float:
        curve = published[published.figure == figure]
        return float(np.interp(CHIP_NOISE_US * multiple, curve.noise_as_plotted, curve.value))

    print("| Noise over the chip's | Found (%) | Theirs | Iterations | Theirs |")
    for multiple in (0, 0.1, 0.3, 0.6, 1, 1.3, 1.6, 1.9):
        run = factorize(
            problems,
            "ideal",
            "baseline.simulate=false",
            "device.programming_noise=true",
            "device.read_noise=per-read",
            f"device.programming_sd={{ poly = [0, {0.23 * multiple}] }}",
            f"device.read_sd={{ poly = [0, {2.05 / 23.2 * multiple}] }}",
        )["hardware"]
        print(
            f"| {multiple} | {100 * run['accuracy']['mean']:.1f} "
            f"| {100 * theirs('total_noise_acc', multiple):.1f} | {run['iterations']['mean']:,.0f} "
            f"| {theirs('total_noise_niter', multiple):,.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", choices=["chips", "noise"], help="both, if none is named")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.table != "noise":
        chips(1000, arguments.seeds)
    if arguments.table != "chips":
        noise(300)


if __name__ == "__main__":
    main()
