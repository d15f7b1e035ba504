"""Writes the user's own files that the examples in the docs name, into the given folder."""

import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
random = np.random.default_rng(1)


def save(name, table, header=""):
    np.savetxt(folder / name, table, fmt="%g", delimiter=",", header=header, comments="")


labels = np.arange(300) % 3
features = random.normal(size=(300, 4)) + 3 * np.eye(4)[labels]
save("my.csv", np.column_stack([features, labels]), "a,b,c,d,label")
np.savez(folder / "a.npz", X=features[:200], y=labels[:200])
np.savez(folder / "b.npz", X=features[200:], y=labels[200:])
np.savez(folder / "recordings.npz", X=features[:, None] * np.linspace(1, 2, 12)[:, None], y=labels)
vectors = random.normal(size=(3, 500))[labels] + 5 * random.normal(size=(300, 500))
np.savez(folder / "vectors.npz", X=vectors, y=labels)
save("new.csv", random.uniform(-1, 1, size=(5, 617)))

device, time = (axis.ravel() for axis in np.meshgrid(np.arange(250), 20 * 10.0 ** np.arange(4)))
target = device % 5 * 5.0
programmed = np.maximum(0, target + random.normal(0, 0.7, 250)[device])
drift = (time / 20) ** -random.normal(0.05, 0.01, 250)[device]
conductance = programmed * drift * random.normal(1, 0.03, len(time))
header = "target (uS),time (s),conductance (uS),device"
save("measurements.csv", np.column_stack([target, time, conductance, device]), header)
