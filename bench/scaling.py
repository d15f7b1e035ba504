"""Times every feature on small and large inputs, and at ten times each size."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

BASE = "synthetic data.synthetic.classes=20 data.synthetic.samples_per_class=100"
FLAT = f"{BASE} hdc.cascade=none"
SAMPLES, FEATURES = 50_000, 100
FILES = ("table.csv", "table.csv.gz", "table.svm", "table.npz", "table.mat", "table.choir_dat")
# So little training that the time is that of reading.
TRIVIAL = (
    "hdc.dimensions=64 hdc.trainer=single-pass hdc.cascade=none hdc.bandwidth=1 "
    "hdc.scaling=shared --model model.npz"
)
ONE_TILE = (
    "hdc.trainer=single-pass hdc.cascade=none chip.encoder=software run.chips=1 "
    "baseline.simulate=false array.row_resistance=4 array.column_resistance=4 "
    "array.wire_model=exact"
)
JOBS = {
    "base: 2,000 samples, 20 classes, D = 10,000, 8 chips": f"run {FLAT}",
    "10 times the samples": f"run {FLAT} data.synthetic.samples_per_class=1000",
    "10 times the dimensions": f"run {FLAT} hdc.dimensions=100000",
    "10 times the classes, on as many samples": (
        f"run {FLAT} data.synthetic.classes=200 data.synthetic.samples_per_class=10"
    ),
    "10 times the chips": f"run {FLAT} run.chips=80",
    "100 times the chips": f"run {FLAT} run.chips=800",
    "one query on one chip": f"run {FLAT} run.queries=1 run.chips=1",
    "D = 257": f"run {FLAT} hdc.dimensions=257",
    "2 classes": f"run {FLAT} data.synthetic.classes=2 data.synthetic.samples_per_class=1000",
    "balanced cascade": f"run {BASE}",
    "waterfall": f"run {BASE} hdc.cascade=waterfall",
    "retrain": f"run {FLAT} hdc.trainer=retrain",
    "margin": f"run {FLAT} hdc.trainer=margin",
    "binary cells": f"run {FLAT} chip.weights=binary",
    "bit-sliced cells": f"run {FLAT} chip.weights=bit-sliced",
    "ID-level encoder": f"run {FLAT} hdc.encoder=id-level",
    "ID-level encoder, per-read noise": (
        f"run {FLAT} hdc.encoder=id-level device.read_noise=per-read"
    ),
    "per-read noise": f"run {FLAT} device.read_noise=per-read",
    "converter errors": f"run {FLAT} adc.noise=1 adc.offset=1 adc.gain_error=1%",
    "stuck cells": f"run {FLAT} device.stuck_high=1%",
    "spatial variation": f"run {FLAT} array.column_gradient=5%",
    "ideal wires": f"run {FLAT} array.row_resistance=0 array.column_resistance=0",
    "10 upsets a query": f"run {FLAT} faults.upsets_per_query=10",
    "ideal": f"run {FLAT} ideal",
    "cycle level": f"run {FLAT} run.timing=cycle",
    "--explain": f"run {FLAT} --explain",
    "inject, 20,000": f"inject {FLAT} --injections 20000",
    "with its report": f"run {FLAT} --out report",
    "sweep, 10 ages": f"sweep {FLAT} --over=device.age=1s:10y:10:log --out ages",
    "a learned base, D = 256": f"run {FLAT} hdc.base=learned hdc.dimensions=256",
    "a learned base, D = 2,560": f"run {FLAT} hdc.base=learned hdc.dimensions=2560",
    "progressive search": f"run {BASE} hdc.cascade=progressive",
    "given vectors of 8 bits, D = 10,000": (
        f"run {FLAT} data.synthetic.features=10000 hdc.encoder=given chip.query_bits=8"
    ),
    "the digital chip": f"run {FLAT} chip.design=digital",
    "learn, 1,600 samples": f"learn {FLAT}",
    "learn, 16,000 samples on one chip": f"learn {FLAT} learn.samples=16000 run.chips=1",
    "factorize": "factorize",
    "factorize, 10 times the problems": "factorize run.queries=1000",
    "compare": f"compare {FLAT} --against=adc.bits=4",
    "5 repeats": f"run {FLAT} run.repeats=5",
    "inspect": f"inspect {FLAT} --out inside.npz",
    **{
        f"one tile of {size} x {size} cells at 4 ohm, solved exactly": (
            f"run synthetic data.synthetic.classes={size} data.synthetic.samples_per_class=5 "
            f"hdc.dimensions={size} array.rows={size} array.columns={size} {ONE_TILE}"
        )
        for size in (256, 512, 1024)
    },
    "search": f"search {BASE} --max-loss 1",
    **{
        f"{SAMPLES} x {FEATURES} from {name}": f"train data.train={name} {TRIVIAL}"
        for name in FILES
    },
    "fit, 400,000 readings": "fit readings.csv --unit uS",
    "1,000 classes, 25,000 samples, training": "train synthetic --model model.npz",
    "1,000 classes, 25,000 samples": "run synthetic",
    "emg": "run emg",
    "news": "run news",
    "news on the binary chip, per-read noise, one chip": (
        "run news karunaratne-2020 device.read_noise=per-read run.chips=1"
    ),
    "languages": "run languages",
    "Fashion-MNIST": "run fashion-mnist",
}


def write_files(folder: Path) -> None:
    import numpy as np
    from scipy.io import savemat
    from sklearn.datasets import dump_svmlight_file

    random = np.random.default_rng(1)
    labels = np.arange(SAMPLES, dtype=np.int32) % 10
    features = (random.normal(size=(SAMPLES, FEATURES)) + labels[:, None]).astype(np.float32)
    for name in ("table.csv", "table.csv.gz"):
        np.savetxt(folder / name, np.column_stack([features, labels]), fmt="%.5g", delimiter=",")
    dump_svmlight_file(features, labels, str(folder / "table.svm"), zero_based=False)
    np.savez(folder / "table.npz", X=features, y=labels)
    savemat(folder / "table.mat", {"X": features, "y": labels})
    header = np.array([FEATURES, 10], np.int32)
    rows = np.column_stack([features.view(np.int32), labels])
    (folder / "table.choir_dat").write_bytes(header.tobytes() + rows.tobytes())

    device, age = (axis.ravel() for axis in np.meshgrid(np.arange(50_000), np.arange(8)))
    target = 5.0 + device % 5 * 5
    conductance = target * 10 ** (-0.05 * age) * random.normal(1, 0.05, len(age))
    readings = np.column_stack([target, 10.0**age, conductance, device])
    np.savetxt(folder / "readings.csv", readings, fmt="%.6g", delimiter=",")


def measure(job: str, folder: Path) -> tuple[float, float] | None:
    """The seconds and the peak megabytes of a whole command, or nothing if it fails."""
    words = [f"--set={word}" if re.match(r"[a-z._]+=", word) else word for word in job.split()]
    start = time.perf_counter()
    with subprocess.Popen(["hdxbar", *words], cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return (time.perf_counter() - start, usage.ru_maxrss / 1000) if status == 0 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the names of the jobs to run")
    only = parser.parse_args().only
    print("| Job | Seconds | MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as other:
            other.submit(write_files, Path(folder)).result()
        for name, job in JOBS.items():
            if re.search(only, name):
                found = measure(job, Path(folder))
                cells = f"{found[0]:.2f} | {found[1]:.0f}" if found else "failed |"
                print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
