"""The one training loop: seeded, with progress, and able to go on after its process was killed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch

from inference.arrays import FloatArray

Losses = Callable[[np.random.Generator], Iterable[torch.Tensor]]  # An epoch: one loss for each batch.


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads spin while they wait for each other, which costs networks this small more than they gain."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@one_thread()
def train(
    network: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    losses: Losses,
    *,
    epochs: int,
    seed: int = 0,
    checkpoint: Path | None = None,
    on_fraction: Callable[[float], None] = lambda _: None,
) -> None:
    """Train in place, and leave the network in evaluation mode.

    `losses` is a generator: the weights are stepped after each loss that it yields. Each epoch has a seed
    of its own, so a resumed run ends with the same weights as an unbroken one. The name of `checkpoint`
    must depend on the examples and the settings. It stays when training ends, so that a job of several
    trainings resumes too: the caller removes it once the result is safe.
    """
    network.train()
    done = _resume(network, optimiser, checkpoint) if checkpoint else 0
    on_fraction(done / epochs)
    for epoch in range(done, epochs):
        random = np.random.default_rng([seed, epoch])
        torch.manual_seed(int(random.integers(2**31)))
        for loss in losses(random):
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        if checkpoint:
            _save_checkpoint(network, optimiser, epoch + 1, checkpoint)
        on_fraction((epoch + 1) / epochs)
    network.eval()


def weights(network: torch.nn.Module) -> dict[str, FloatArray]:
    return {name: tensor.numpy().copy() for name, tensor in network.state_dict().items()}


def _save_checkpoint(
    network: torch.nn.Module, optimiser: torch.optim.Optimizer, epochs: int, path: Path
) -> None:
    arrays: dict[str, Any] = {f"network/{name}": values for name, values in weights(network).items()}
    for index, state in optimiser.state_dict()["state"].items():
        arrays |= {f"{index}/{name}": tensor.numpy() for name, tensor in state.items()}
    with suppress(OSError):  # A full disk costs only the chance to resume.
        path.parent.mkdir(parents=True, exist_ok=True)
        with (partial := path.with_suffix(".partial")).open("wb") as file:
            np.savez(file, epochs=epochs, count=len(arrays), **arrays)
        partial.replace(path)


def _resume(network: torch.nn.Module, optimiser: torch.optim.Optimizer, path: Path) -> int:
    """How many epochs are done. A checkpoint that is missing or damaged counts for none."""
    parts: defaultdict[str, dict[str, torch.Tensor]] = defaultdict(dict)
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = dict(stored)
        epochs, count = int(arrays.pop("epochs")), int(arrays.pop("count"))
    except Exception:  # For a damaged file, zipfile and NumPy raise many errors with no common base.
        return 0
    if count != len(arrays):
        return 0
    for key, values in arrays.items():
        part, _, name = key.partition("/")
        parts[part][name] = torch.from_numpy(values)
    network.load_state_dict(parts.pop("network"))
    states = {int(index): state for index, state in parts.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": states})
    return epochs
