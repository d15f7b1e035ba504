"""Regenerates tests/models/aihwkit_devices.csv from aihwkit's per-conductance functions."""

from importlib.metadata import version
from pathlib import Path

import torch
from aihwkit.inference.noise.hermes import HermesNoiseModel
from aihwkit.inference.noise.pcm import PCMLikeNoiseModel

TABLE = Path(__file__).parent.parent / "tests/models/aihwkit_devices.csv"
DEVICES = 2_000_000
AGES_S = (0.0, 86400.0, 365.25 * 86400)
# On both sides of every knee in the models' curves.
SHARES_OF_G_MAX = (0.0, 0.05, 0.125, 0.2, 0.5, 1.0)


def main() -> None:
    torch.manual_seed(1)
    models = {
        "pcm": PCMLikeNoiseModel(),
        "hermes-1": HermesNoiseModel(num_devices=1),
        "hermes-2": HermesNoiseModel(num_devices=2),
    }
    lines = [
        f"# {DEVICES} devices a row through aihwkit {version('aihwkit')}, by bench/run devices",
        "preset,target_us,age_s,mean_us,sd_us",
    ]
    for preset, model in models.items():
        for share in SHARES_OF_G_MAX:
            target = torch.full((DEVICES,), share * model.g_max)
            programmed = model.apply_programming_noise_to_conductance(target)
            exponents = model.generate_drift_coefficients(target)
            for age_s in AGES_S:
                read = model.apply_drift_noise_to_conductance(programmed, exponents, age_s).double()
                lines.append(
                    f"{preset},{share * model.g_max:.6g},{age_s:.0f},"
                    f"{read.mean():.5f},{read.std():.5f}"
                )
    TABLE.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
