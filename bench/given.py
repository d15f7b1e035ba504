"""Sets chips beside Torchhd on its own real-valued vectors, as docs/own-vectors.md does."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch
import torchhd

from program import hdxbar

DIMENSIONS = 4000


def isolet(name: str) -> tuple[torch.Tensor, torch.Tensor]:
    table = np.loadtxt(Path(os.environ["HDXBAR_DATA"]) / "isolet" / name, delimiter=",", dtype="f4")
    return torch.from_numpy(table[:, :-1]), torch.from_numpy(table[:, -1]).long() - 1


def main() -> None:
    torch.manual_seed(1)
    (train, labels), (test, truth) = isolet("isolet1+2+3+4.data.gz"), isolet("isolet5.data.gz")
    train, test = (torch.nn.functional.normalize(part) for part in (train, test))
    peer = torchhd.classifiers.OnlineHD(train.shape[1], DIMENSIONS, 26, epochs=3)
    peer.fit(torch.utils.data.DataLoader(list(zip(train, labels, strict=True)), 32, shuffle=True))
    with torch.no_grad(), tempfile.TemporaryDirectory() as folder:
        answers = peer.predict(test)
        print(f"Torchhd's accuracy: {100 * float((answers == truth).float().mean()):.2f}%")
        np.savez(f"{folder}/arrays.npz", weights=torch.nn.functional.normalize(peer.model.weight))
        subprocess.run(
            ["hdxbar", "import", "arrays.npz", "--model", "model.npz"], cwd=folder, check=True
        )
        # With Torchhd's answers as the labels, an accuracy is the agreement with it.
        np.savez(
            f"{folder}/vectors.npz",
            X_train=peer.encoder(train[::6]),
            y_train=labels[::6],
            X_test=peer.encoder(test),
            y_test=answers,
        )
        given = (f"data.train={folder}/vectors.npz", f"hdc.model={folder}/model.npz")
        print("| Query bits | Ideal chip | Default chip | Energy |")
        for bits in (1, 2, 4, 8):
            words = (*given, f"chip.query_bits={bits}", "baseline.simulate=false")
            ideal, usual = (hdxbar("run", *chip, *words)["hardware"] for chip in (["ideal"], []))
            print(
                f"| {bits} | {100 * ideal['accuracy']['mean']:.2f} "
                f"| {100 * usual['accuracy']['mean']:.2f} "
                f"| {1e9 * usual['energy_j']['total']:.0f} nJ |"
            )


if __name__ == "__main__":
    main()
