"""Prints the tables of docs/on-chip-learning.md. Each figure is a mean over seeds and chips."""

import argparse
from typing import Any

from program import hdxbar

NEW_CLASSES = ("device.age=1y", "learn.new_classes=6", "learn.shots=20")
UNCOMPENSATED = ("device.age=10y", "array.drift_compensation=none")


def row(name: str, seeds: int, *words: str) -> None:
    result: Any = hdxbar(
        "learn", "isolet", "run.chips=2", "baseline.simulate=false", f"run.repeats={seeds}", *words
    )
    learning = result["hardware"]["learning"]
    software, chips = result["reference"]["learning"]["curve"], learning["curve"]
    ends = [
        f"{100 * own[0]['accuracy']:.1f} to {100 * own[-1]['accuracy']:.1f}"
        for own in (software, chips)
    ]
    print(
        f"| {name} | {' | '.join(ends)} | {learning['column_writes']:,.0f} "
        f"| {1e3 * learning['energy_j']['total']:.2g} mJ |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = parser.parse_args().seeds
    print("| Stream | Software | Chips | Column writes | Energy |")
    row("6 new classes", seeds, *NEW_CLASSES)
    row("The same under one gain", seeds, *NEW_CLASSES, "array.drift_compensation=global")
    row("The same on binary cells", seeds, *NEW_CLASSES, "chip.weights=binary")
    row("Ten years of drift", seeds, *UNCOMPENSATED)
    row("The same, writing every 256 samples", seeds, *UNCOMPENSATED, "learn.write_every=256")


if __name__ == "__main__":
    main()
