"""Prints the tables of docs/designs.md. Every figure is a mean over seeds, on day-old chips."""

import argparse
import functools
import os
import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from accuracy import Row, print_table, write_folds
from program import hdxbar

SETS = ["isolet", "letter", "plant"]
CHIPS = ("device.age=1d", "run.chips=2", "baseline.simulate=false")
FLAT = "hdc.cascade=none"
HERMES = ("hermes-2", "hermes-noise")
SEARCHED_TABLES = [
    "abalone",
    "bank",
    "cardiotocography-10clases",
    "contrac",
    "ozone",
    "spambase",
    "statlog-image",
    "steel-plates",
    "twonorm",
    "waveform-noise",
]


def learned(dimensions: int) -> tuple[str, ...]:
    return ("hdc.base=learned", f"hdc.dimensions={dimensions}", FLAT)


@functools.cache
def chips(*words: str) -> Any:
    return hdxbar("run", *CHIPS, *words)["hardware"]


@dataclass(frozen=True)
class Design:
    runs: Sequence[Any]

    def mean(self, figure: Callable[[Any], float]) -> float:
        return statistics.mean(map(figure, self.runs))

    @property
    def accuracy(self) -> float:
        return 100 * self.mean(lambda run: run["accuracy"]["mean"])

    @property
    def energy_nj(self) -> float:
        return 1e9 * self.mean(lambda run: run["energy_j"]["total"])

    @property
    def latency_us(self) -> float:
        return 1e6 * self.mean(lambda run: run["latency_s"]["mean"])

    def __str__(self) -> str:
        return f"{self.accuracy:.2f} at {self.energy_nj:,.0f} nJ"

    def beside(self, other: "Design") -> str:
        return f"{self.accuracy:.2f}, {other.energy_nj / self.energy_nj:.1f} times less"


@dataclass(frozen=True)
class Bench:
    seeds: int
    words: tuple[str, ...]

    def design(self, *words: str) -> Design:
        seeds = range(1, self.seeds + 1)
        return Design([chips(*words, *self.words, f"run.seed={seed}") for seed in seeds])


def learned_bases(bench: Bench, sizes: Sequence[int], chip: Sequence[str] = ()) -> Iterator[Row]:
    yield ["Design", *SETS]
    usual = {name: bench.design(name, *chip) for name in SETS}
    yield ["Default", *map(str, usual.values())]
    for size in sizes:
        found = (bench.design(name, *chip, *learned(size)).beside(usual[name]) for name in SETS)
        yield [f"Learned, D = {size}", *found]


def fashion(bench: Bench) -> Iterator[Row]:
    yield ["Design", "fashion-mnist"]
    yield ["Learned, D = 512", str(bench.design("fashion-mnist", *learned(512)))]


def flipped_bits(bench: Bench) -> Iterator[Row]:
    """Seed 1 only. Each model is trained once, without knowing of the flips."""
    rates = [f"{rate}%" for rate in (0, 5, 10, 20, 30, 40)]
    yield ["Flipped bits", *rates]
    for name, words in [
        ("Random, D = 10,000", (FLAT,)),
        ("Random, D = 512", (FLAT, "hdc.dimensions=512")),
        ("Learned, D = 512", learned(512)),
        ("Learned, D = 64", learned(64)),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            model = f"{folder}/model.npz"
            hdxbar("train", "isolet", *CHIPS, *words, *bench.words, "--model", model)
            saved = ("isolet", f"hdc.model={model}", *bench.words)
            runs = [chips(*saved, f"faults.query_error_rate={rate}") for rate in rates]
        yield [name, *(f"{Design([run]).accuracy:.1f}" for run in runs)]


def progressive(bench: Bench, sets: Sequence[str], *words: str) -> Iterator[Row]:
    yield ["Set", "Flat", "Progressive", "Dimensions", "Mean latency"]
    for name in sets:
        flat = bench.design(name, *words, FLAT)
        staged = bench.design(name, *words, "hdc.cascade=progressive")
        dimensions = staged.mean(lambda run: run["dimensions_per_query"])
        latency = f"{staged.latency_us:.2f} us against {flat.latency_us:.2f}"
        yield [name, str(flat), staged.beside(flat), f"{dimensions:,.0f}", latency]


def searches(bench: Bench) -> Iterator[Row]:
    """Seed 1, on the first official fold of each table."""
    yield ["Table", "Gain", "Points lost on the test data"]
    losses = []
    with tempfile.TemporaryDirectory() as folder:
        for name in SEARCHED_TABLES:
            table = Path(os.environ["HDXBAR_DATA"]) / "uci" / f"{name}.npz"
            data = f"data.train={write_folds(table, Path(folder))[0]}"
            search = hdxbar("search", data, *CHIPS, *bench.words, "--max-loss", "1")
            losses.append(100 * search["test_loss"]["mean"])
            yield [name, f"{search['gain']:.0f}", f"{losses[-1]:.2f}"]
    yield ["Mean", "", f"{statistics.mean(losses):.2f}"]


TABLES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "learned": lambda bench: learned_bases(bench, [64, 96, 256, 512]),
    "fashion": fashion,
    "hermes": lambda bench: learned_bases(bench, [256], HERMES),
    "flips": flipped_bits,
    "progressive": lambda bench: progressive(bench, SETS),
    "progressive-margin": lambda bench: progressive(bench, SETS, "hdc.trainer=margin"),
    "languages": lambda bench: progressive(bench, ["languages"], "run.queries=4000"),
    "searches": searches,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", action="append", choices=TABLES, help="all, if none is named")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--set", action="append", default=[], help="KEY=VALUE, for every run")
    arguments = parser.parse_args()
    bench = Bench(arguments.seeds, tuple(arguments.set))
    for name in arguments.table or TABLES:
        print_table(name, TABLES[name](bench))


if __name__ == "__main__":
    main()
