"""Putting published weights into a network that is written out here."""

from collections.abc import Mapping
from pathlib import Path

from safetensors import safe_open
from torch import Tensor, nn


def published(folder: Path, prefix: str = "", renamed: Mapping[str, str] | None = None) -> dict[str, Tensor]:
    """Those whose names start with `prefix`, without it. Each is read from the disk as it is used."""
    with safe_open(folder / "model.safetensors", "pt") as file:
        names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118
        weights = {name.removeprefix(prefix): file.get_tensor(name) for name in names}
    for old, new in (renamed or {}).items():
        weights = {name.replace(old, new): values for name, values in weights.items()}
    return weights


def fill(network: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """For a network made on torch's `meta` device, where no time goes into random weights."""
    try:
        network.load_state_dict(weights, assign=True)
    except RuntimeError as error:  # Which would pass for a failure of the GPU.
        raise ValueError("The weights are another network's.") from error
