"""The program, and a problem that trains in milliseconds."""

import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parents[2] / "build/bin/hdxbar"


@pytest.fixture
def quick():
    return {"hdc.dimensions": 300, "hdc.epochs": 5, "run.chips": 2, "device.age": "1d"}


@pytest.fixture
def small(quick):
    sizes = {"classes": 12, "features": 21, "samples_per_class": 40}
    return {"data.set": "synthetic", **quick} | {f"data.synthetic.{k}": v for k, v in sizes.items()}


@pytest.fixture
def command():
    """Runs the program with arguments and settings, and returns its output."""

    def run(*arguments, settings):
        assignments = [f"--set={key}={value}" for key, value in settings.items()]
        return subprocess.check_output([PROGRAM, *arguments, *assignments], text=True)

    return run
