"""The peers' side of each job. Where a peer can be set up in several ways, each is offered."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
import torchhd
from aihwkit.inference import GlobalDriftCompensation, PCMLikeNoiseModel
from aihwkit.nn import AnalogLinear
from aihwkit.simulator.configs import InferenceRPUConfig, TorchInferenceRPUConfig
from aihwkit.simulator.parameters import BoundManagementType, WeightNoiseType
from torch import Tensor

# A job returns the labels that it predicts for the test samples.
Job = Callable[[], Tensor]
AGE_S = 86400.0
BATCH = 256
FLOATS = {"float32": torch.float32, "bfloat16": torch.bfloat16}


@dataclass
class CosineProblem:
    """One of hdxbar's models, with samples that are already standardised."""

    base: Tensor  # Dimensions by features, in radians.
    phase: Tensor
    weights: Tensor
    train: Tensor
    train_labels: Tensor
    test: Tensor

    def encode(self, samples: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
        base, phase = self.base.to(dtype), self.phase.to(dtype)
        queries = torch.empty(len(samples), len(base), dtype=dtype)
        for part, out in zip(samples.to(dtype).split(BATCH), queries.split(BATCH), strict=True):
            torch.addmm(phase, part, base.T, out=out).cos_().sign_()
        return queries


def analog_layer(weights: Tensor, config_type: Any, per_read: bool, wires: bool) -> Any:
    """Tiles of 256 rows with 8-bit inputs and outputs, and global drift compensation."""
    config = config_type()
    config.noise_model = PCMLikeNoiseModel(g_max=25.0, read_noise_scale=0.0 if per_read else 1.0)
    config.drift_compensation = GlobalDriftCompensation()
    config.mapping.max_input_size = 256
    config.mapping.max_output_size = 0  # Cutting the columns too would only slow it down.
    config.mapping.weight_scaling_omega = 1.0
    config.forward.inp_res = config.forward.out_res = 254
    config.forward.out_noise = 0.0
    config.forward.out_bound = 40.0
    config.forward.bound_management = BoundManagementType.NONE
    config.forward.ir_drop = float(wires)
    if per_read:
        config.forward.w_noise_type = WeightNoiseType.PCM_READ
        config.forward.w_noise = 0.0175
    layer = AnalogLinear(weights.shape[1], weights.shape[0], bias=False, rpu_config=config)
    layer.set_weights(weights)
    return layer.eval()


def aihwkit_chips(
    problem: CosineProblem, encoder: bool, per_read: bool, wires: bool
) -> dict[str, Job]:
    """A chip is programmed, aged by a day, and read with every test sample."""
    limit = 3 * float(problem.weights.square().mean().sqrt())
    encoded = problem.encode(problem.test)

    def chip(config_type: Any) -> Job:
        search = analog_layer(problem.weights.clamp(-limit, limit), config_type, per_read, wires)
        items = analog_layer(problem.base, config_type, per_read, wires) if encoder else None

        def run() -> Tensor:
            for layer in filter(None, (items, search)):
                layer.program_analog_weights()
                layer.drift_analog_weights(AGE_S)
            queries = (items(problem.test) + problem.phase).cos_().sign_() if items else encoded
            return search(queries).argmax(1)

        return run

    # Only the C++ tile has PCM read noise on each read, and a quick model of IR drop.
    jobs = {"aihwkit, C++ tile": chip(InferenceRPUConfig)}
    if not per_read and not wires:
        jobs["aihwkit, torch tile"] = chip(TorchInferenceRPUConfig)
    return jobs


def training(problem: CosineProblem, epochs: int) -> dict[str, Job]:
    """Encodes the training samples and trains on batches of 32."""
    classes, dimensions = problem.weights.shape
    labels = problem.train_labels
    test = problem.encode(problem.test)

    def batches() -> list[Tensor]:
        return [part for _ in range(epochs) for part in torch.randperm(len(labels)).split(32)]

    def mass(dtype: torch.dtype) -> Tensor:
        queries = problem.encode(problem.train, dtype).float()
        targets = torch.nn.functional.one_hot(labels, classes).float()
        model = targets.T @ queries
        for batch in batches():
            part = queries[batch]
            scores = (part @ model.T / model.norm(dim=1)).relu_()
            low, high = scores.aminmax(dim=1, keepdim=True)
            error = targets[batch] - (scores - low) / (high - low).clamp_min(1e-9)
            model.addmm_(error.T, part, alpha=3)
        return (test @ model.T / model.norm(dim=1)).argmax(1)

    def online_hd() -> Tensor:
        queries = problem.encode(problem.train, torch.bfloat16).float()
        model = torchhd.models.Centroid(dimensions, classes)
        model.add(queries, labels)
        for batch in batches():
            model.add_online(queries[batch], labels[batch], lr=3)
        return model(test).argmax(1)

    return {
        "PyTorch MASS, float32": lambda: mass(torch.float32),
        "PyTorch MASS, bfloat16 encoding": lambda: mass(torch.bfloat16),
        "Torchhd OnlineHD": online_hd,
    }


def inference(problem: CosineProblem) -> dict[str, Job]:
    """From features to labels."""

    def job(dtype: torch.dtype) -> Job:
        classes, dimensions = problem.weights.shape
        projection = torchhd.embeddings.Projection(problem.base.shape[1], dimensions, dtype=dtype)
        projection.weight.copy_(problem.base)
        model = torchhd.models.Centroid(dimensions, classes, dtype=dtype)
        model.weight.copy_(problem.weights)
        phase = problem.phase.to(dtype)

        def label(part: Tensor) -> Tensor:
            return model(projection(part.to(dtype)).add_(phase).cos_().sign_(), dot=True).argmax(1)

        return lambda: torch.cat([label(part) for part in problem.test.split(BATCH)])

    return {f"Torchhd, {name}": job(dtype) for name, dtype in FLOATS.items()}


def ngrams(items: Tensor, weights: Tensor, sentences: list[Tensor], n: int) -> dict[str, Job]:
    """`items` has bits, and each sentence the rows of its symbols."""

    def job(dtype: torch.dtype) -> Job:
        # A clear bit is +1, so that a product is an XOR; the query's sign is then turned round.
        table = torchhd.MAPTensor(1 - 2 * items.to(dtype))

        def label(rows: Tensor) -> Tensor:
            return (weights @ -torchhd.ngrams(table[rows], n).sign().float()).argmax()

        return lambda: torch.stack([label(rows) for rows in sentences])

    return {f"Torchhd, {name}": job(t) for name, t in {**FLOATS, "int16": torch.int16}.items()}


def radians(turns: Tensor) -> Tensor:
    return turns.float() * 2 * math.pi
