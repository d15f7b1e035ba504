"""Times every feature on small and large inputs, and at ten times each size."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

BASE = "synthetic data.synthetic.classes=20 data.synthetic.samples_per_class=100"
FLAT = f"{BASE} hdc.cascade=none"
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
    "wires of 1 ohm": f"run {FLAT} array.row_resistance=1 array.column_resistance=1",
    "10 upsets a query": f"run {FLAT} faults.upsets_per_query=10",
    "ideal": f"run {FLAT} ideal",
    "cycle level": f"run {FLAT} run.timing=cycle",
    "--explain": f"run {FLAT} --explain",
    "inject, 20,000": f"inject {FLAT} --injections 20000",
    "1,000 classes, 25,000 samples": "run synthetic",
    "emg": "run emg",
    "news": "run news",
    "news on the binary chip, per-read noise, one chip": (
        "run news karunaratne-2020 device.read_noise=per-read run.chips=1"
    ),
    "languages": "run languages",
    "Fashion-MNIST": "run fashion-mnist",
}


def measure(job: str, folder: Path) -> tuple[float, float] | None:
    """The seconds and the peak megabytes of a whole command, or nothing if it fails."""
    words = [f"--set={word}" if "=" in word else word for word in job.split()]
    start = time.perf_counter()
    with subprocess.Popen(["hdxbar", *words], cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return (time.perf_counter() - start, usage.ru_maxrss / 1000) if status == 0 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a part of the names of the jobs to run")
    only = parser.parse_args().only
    print("| Job | Seconds | MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, job in JOBS.items():
            if only in name:
                found = measure(job, Path(folder))
                cells = f"{found[0]:.2f} | {found[1]:.0f}" if found else "failed |"
                print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
