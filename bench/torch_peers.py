"""Jobs that no other simulator has, as a careful user would write them in PyTorch."""

import math

import torch
from torch import Tensor

from peers import CosineProblem, Job


def learned_base(problem: CosineProblem, epochs: int, input_noise: float) -> dict[str, Job]:
    """Trains a random base and the class vectors together, by the steps that hdxbar takes.

    It adds the noise on the features and flips 4% of the bits. It leaves out the chip's errors, and
    takes its random numbers from a pool, both of which only make it faster.
    """
    (count, features), (classes, dimensions) = problem.train.shape, problem.weights.shape
    batches = math.ceil(count / 128)

    def train() -> Tensor:
        base = (problem.base.T / 2).contiguous().requires_grad_()
        phase = problem.phase.clone().requires_grad_()
        vectors = torch.zeros(dimensions, classes, requires_grad=True)
        turn = 2 * math.pi * 0.07
        rates = {base: turn / features**0.5, phase: turn / 8, vectors: 0.03 / dimensions**0.5}
        groups = [{"params": [part], "lr": rate} for part, rate in rates.items()]
        adam = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
        steps = epochs * batches
        cycle = torch.optim.lr_scheduler.LambdaLR(
            adam, lambda step: min((step + 0.5) / steps / 0.1, (1 - step / steps) / 0.9)
        )
        noise = torch.randn(1024, features) * input_noise / features**0.5
        flips = torch.where(torch.rand(1024, dimensions) < 0.04, -1.0, 1.0)
        margins = torch.nn.functional.one_hot(problem.train_labels, classes).float()
        for _ in range(epochs):
            for rows in torch.randperm(count).tensor_split(batches):
                lots = torch.randint(1024, (len(rows),))
                smooth = torch.addmm(phase, problem.train[rows] + noise[lots], base).cos()
                bits = (smooth + (smooth.sign() - smooth).detach()) * flips[lots]
                logits = bits @ vectors - margins[rows]
                adam.zero_grad()
                torch.nn.functional.cross_entropy(logits, problem.train_labels[rows]).backward()
                adam.step()
                cycle.step()
        return (torch.addmm(phase, problem.test, base).cos().sign() @ vectors).argmax(1)

    return {"PyTorch": torch.enable_grad()(train)}


def factorize(problems: int) -> tuple[float, int]:
    """The network of langenegger-2023 under its devices' noise, on all open problems at once.

    The read noise of a column's devices is one normal draw. Returns the share of the factors that
    were found, and the iterations of all problems together.
    """
    size, factors, most_iterations = 256, 3, 21845
    threshold, convergence, programming_sd, read_sd = 0.136, 0.625, 0.23, 2.05 / 23.2
    codebook = torch.randn(size, size).sign()
    books = [codebook.roll(factor, 1) for factor in range(factors)]
    forward, backward = (codebook * (1 + programming_sd * torch.randn(size, size)) for _ in "fb")
    forwards = [forward.roll(factor, 1).T.contiguous() / size for factor in range(factors)]
    backwards = [backward.roll(factor, 1) for factor in range(factors)]
    truth = torch.randint(size, (problems, factors))
    # The product with every estimate unbound, so that a step takes two multiplications.
    estimates = [(book.sum(0) + 0.5).sign().expand(problems, size) for book in books]
    rest = torch.stack([books[f][truth[:, f]] * estimates[f] for f in range(factors)]).prod(0)
    found = iterations = 0
    for iteration in range(1, most_iterations + 1):
        peaks, answers = [], []
        for f in range(factors):
            rest = rest * estimates[f]
            similar = torch.addmm(
                torch.randn_like(rest), rest, forwards[f], beta=read_sd / size**0.5
            )
            peak, answer = similar.max(1)
            peaks.append(peak)
            answers.append(answer)
            active = torch.nn.functional.threshold_(similar, threshold, 0)
            spread = read_sd * active.norm(dim=1, keepdim=True) + 1e-9
            estimates[f] = torch.randn_like(rest).mul_(spread).addmm_(active, backwards[f]).sign_()
            rest = rest.mul_(estimates[f])
        iterations += len(rest)
        done = (torch.stack(peaks).amax(0) > convergence) | (iteration == most_iterations)
        if done.any():
            found += int((torch.stack(answers, 1) == truth)[done].sum())
            rest, truth, estimates = rest[~done], truth[~done], [own[~done] for own in estimates]
            if not len(rest):
                break
    return found / (problems * factors), iterations
