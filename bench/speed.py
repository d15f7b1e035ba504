"""Times hdxbar beside aihwkit, PyTorch and Torchhd on the same work, and prints the ratios."""

import argparse
import functools
import json
import os
import tarfile
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

import peers
import torch_peers
from program import hdxbar

DATA = Path(os.environ.get("HDXBAR_DATA", "."))
FLAT = "hdc.cascade=none"
ALONE = "baseline.simulate=false"
NO_WIRES = ("array.row_resistance=0", "array.column_resistance=0")
# No peer has noise in its circuits.
QUIET_CIRCUITS = ("array.thermal_noise=false", "adc.lost_bits=0")
EPOCHS = 30
# Beyond this difference in accuracy, two programs are not doing the same job.
TOLERANCE = 0.015


@dataclass
class Timing:
    name: str
    seconds: float
    accuracy: float


@dataclass
class Bench:
    threads: int
    repeats: int
    folder: Path

    def ours(self, seconds: Callable[[Any], float], command: str, *words: str) -> Timing:
        """The best of several runs. `seconds` also finds the whole command's time in `wall_s`."""
        best = float("inf")
        for _ in range(self.repeats):
            start = time.perf_counter()
            result = hdxbar(command, *words, f"run.threads={self.threads}")
            result["host"]["wall_s"] = time.perf_counter() - start
            best = min(best, seconds(result["host"]))
        hardware = result.get("hardware")
        accuracy = hardware["accuracy"]["mean"] if hardware else result["reference"]["accuracy"]
        return Timing("hdxbar", best, accuracy)

    def fastest(self, jobs: dict[str, peers.Job], labels: Tensor) -> Timing:
        timings = []
        for name, job in jobs.items():
            for _ in range(self.repeats):
                start = time.perf_counter()
                predicted = job()
                seconds = time.perf_counter() - start
                timings.append(Timing(name, seconds, float((predicted == labels).float().mean())))
        return min(timings, key=lambda timing: timing.seconds)

    def train(self, workload: str, *words: str) -> tuple[Any, str]:
        path = str(self.folder / f"{workload}.npz")
        hdxbar("train", workload, FLAT, *words, "--model", path)
        return np.load(path), f"hdc.model={path}"


def report(job: str, ours: Timing, peer: Timing, same_job: bool = True) -> None:
    print(
        f"| {job} | {ours.seconds * 1e3:.4g} ms, {ours.accuracy:.1%} | {peer.name} | "
        f"{peer.seconds * 1e3:.4g} ms, {peer.accuracy:.1%} | {peer.seconds / ours.seconds:.3g}x |",
        flush=True,
    )
    if same_job and abs(ours.accuracy - peer.accuracy) > TOLERANCE:
        raise SystemExit(f"{job}: the accuracies differ, so the times cannot be compared")


def cosine_problem(model: Any, train: Any, test: Any) -> tuple[peers.CosineProblem, Tensor]:
    """The tables have the label, counted from 0, in their last column."""

    def standard(table: Any) -> Tensor:
        return torch.tensor((table[:, :-1] - model["centre"]) * model["scale"]).float()

    problem = peers.CosineProblem(
        base=peers.radians(torch.tensor(model["base"].T * model["gain"])).contiguous(),
        phase=peers.radians(torch.tensor(model["phase"])),
        weights=torch.tensor(model["weights"]),
        train=standard(train),
        train_labels=torch.tensor(train[:, -1]).long(),
        test=standard(test),
    )
    return problem, torch.tensor(test[:, -1]).long()


def tuned_settings(model: Any) -> list[str]:
    """What training chose, so that it need not choose again."""
    chosen = json.loads(model["manifest.json"])["training"]
    chosen["regularisation"] = chosen["recipe"].get("regularisation", 0)
    return [
        f"hdc.{key}={chosen[key]}" for key in ("bandwidth", "scaling", "density", "regularisation")
    ]


@functools.cache
def isolet_tables() -> tuple[Any, Any]:
    train, test = (
        np.loadtxt(DATA / f"isolet/isolet{part}.data.gz", delimiter=",") for part in ("1+2+3+4", 5)
    )
    train[:, -1] -= 1
    test[:, -1] -= 1
    return train, test


def chips(bench: Bench) -> None:
    model, saved = bench.train("isolet")
    problem, labels = cosine_problem(model, *isolet_tables())
    noises = ("frozen", "per-read")
    cases = [(encoder, noise, False) for encoder in (True, False) for noise in noises]
    for encoder, noise, wires in [*cases, (True, "frozen", True)]:
        count = 10 if encoder else 100
        ours = bench.ours(
            lambda host: host["chips_s"],
            *("run", "isolet", saved, "device.age=1d", f"run.chips={count}", ALONE),
            f"device.read_noise={noise}",
            *(() if wires else NO_WIRES),
            *QUIET_CIRCUITS,
            f"chip.encoder={'crossbar' if encoder else 'software'}",
        )
        ours.seconds /= count
        jobs = peers.aihwkit_chips(problem, encoder, noise == "per-read", wires)
        name = f"A chip, {'encoder and ' * encoder}search in PCM, {noise} noise{', wires' * wires}"
        report(name, ours, bench.fastest(jobs, labels))


def isolet(bench: Bench) -> None:
    model, saved = bench.train("isolet")
    train, test = isolet_tables()
    problem, labels = cosine_problem(model, train, test)

    # The peers are given the encoder's scale, so hdxbar is given it too.
    given = tuned_settings(model)
    scratch = ("--model", str(bench.folder / "scratch.npz"))
    trainer = bench.fastest(peers.training(problem, EPOCHS), labels)
    ours = bench.ours(
        lambda host: host["train_s"],
        "train",
        "isolet",
        FLAT,
        *given,
        f"hdc.epochs={EPOCHS}",
        *scratch,
    )
    report(f"Encoding and {EPOCHS} MASS epochs", ours, trainer)
    ours = bench.ours(
        lambda host: host["reference_query_s"] * len(test), "train", "isolet", saved, *scratch
    )
    for name, job in peers.inference(problem).items():
        report("Software inference", ours, bench.fastest({name: job}, labels))
    whole = bench.ours(lambda host: host["wall_s"], "run", "isolet")
    report("All of `hdxbar run isolet`, against training alone", whole, trainer)


def learned(bench: Bench) -> None:
    for dimensions in (96, 512):
        size = f"hdc.dimensions={dimensions}"
        start, _ = bench.train("isolet", size, "hdc.density=1")
        problem, labels = cosine_problem(start, *isolet_tables())
        ours = bench.ours(
            lambda host: host["train_s"],
            *("train", "isolet", FLAT, size, "hdc.base=learned", *tuned_settings(start)),
            *("hdc.epochs=60", "hdc.input_noise=0.5", "--model", str(bench.folder / "scratch.npz")),
        )
        peer = bench.fastest(torch_peers.learned_base(problem, 60, 0.5), labels)
        report(f"A learned base at D = {dimensions}, 60 epochs", ours, peer)


def factorizer(bench: Bench) -> None:
    """Times are scaled to a million iterations, since their number is a matter of luck."""
    problems = 500
    result = hdxbar(
        *("factorize", "langenegger-2023", "ideal", ALONE, f"run.queries={problems}"),
        *("device.programming_noise=true", "device.read_noise=per-read"),
        f"run.threads={bench.threads}",
    )
    chip = result["hardware"]
    seconds = result["host"]["chips_s"] * 1e6 / (problems * chip["iterations"]["mean"])
    start = time.perf_counter()
    found, iterations = torch_peers.factorize(problems)
    peer = Timing("PyTorch", (time.perf_counter() - start) * 1e6 / iterations, found)
    ours = Timing("hdxbar", seconds, chip["accuracy"]["mean"])
    report("A million iterations of the factorizer", ours, peer)


def letter(bench: Bench) -> None:
    model, _ = bench.train("letter")
    source = Path(__file__).parent.parent / "workloads/sets/letter.csv.gz"
    cells = np.loadtxt(source, dtype=str, delimiter=",", skiprows=1)
    classes = np.unique(cells[:, 0], return_inverse=True)[1]
    table = np.column_stack([cells[:, 1:].astype(float), classes])
    problem, labels = cosine_problem(model, table[:16000], table[16000:])
    trainer = bench.fastest(peers.training(problem, EPOCHS), labels)
    whole = bench.ours(lambda host: host["wall_s"], "run")
    report("All of `hdxbar run` on Letter, against training alone", whole, trainer, same_job=False)


def languages(bench: Bench) -> None:
    model, saved = bench.train("languages", "hdc.trainer=single-pass")
    with tarfile.open(DATA / "languages/testing_texts.tar.gz") as archive:
        files = (archive.extractfile(entry) for entry in archive if entry.name.endswith(".txt"))
        texts = [" ".join(file.read().decode().split()) for file in files if file]
    rows = {chr(code): row for row, code in enumerate(model["alphabet"])}
    some = texts[:: len(texts) // 400]
    sentences = [torch.tensor([rows.get(letter, 0) for letter in text]) for text in some]

    # The peer gets a sample of the sentences, and is scored by its agreement with hdxbar.
    listing = bench.folder / "sentences.txt"
    listing.write_text("\n".join(some))
    answers = hdxbar("predict", str(listing), "--model", saved.partition("=")[2])["predictions"]
    classes = json.loads(model["manifest.json"])["schema"]["classes"]
    jobs = peers.ngrams(torch.tensor(model["items"]), torch.tensor(model["weights"]), sentences, 4)
    peer = bench.fastest(jobs, torch.tensor([classes.index(answer) for answer in answers]))
    peer.seconds *= sum(map(len, texts)) / sum(map(len, some))

    def software(*words: str) -> Timing:
        scratch = ("--model", str(bench.folder / "scratch.npz"))
        return bench.ours(
            lambda host: host["reference_query_s"] * len(texts), "train", *words, *scratch
        )

    ours = software("languages", saved)
    report("Languages, 4-grams (agreement)", Timing(ours.name, ours.seconds, 1), peer, False)
    if peer.accuracy < 0.98:
        raise SystemExit("4-grams: the answers differ, so the times cannot be compared")

    binary = ("languages", "karunaratne-2020", bench.train("languages", "karunaratne-2020")[1])
    reference = software(*binary)
    reference.name = "hdxbar's software"
    chip = bench.ours(lambda host: host["chips_s"] / 4, "run", *binary, "run.chips=4")
    report("Languages on the noisy binary chip", chip, reference, same_job=False)


def main() -> None:
    groups = {
        group.__name__: group for group in (chips, isolet, learned, factorizer, letter, languages)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=groups)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    warnings.simplefilter("ignore")
    print("| Job | hdxbar | Fastest peer | Its time | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        for name, group in groups.items():
            if name in (arguments.only or groups):
                group(Bench(arguments.threads, arguments.repeats, Path(folder)))


if __name__ == "__main__":
    main()
