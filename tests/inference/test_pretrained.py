"""Loading published weights: whole or not at all, and to the same effect in 8 bits."""

import pytest
import torch
from safetensors.torch import load_file, save_file

from inference.backbones import dinov2
from inference.backbones.device import Device
from inference.backbones.hub import DINOV2, ModelUnavailableError
from tests.inference.test_device import IMAGES


@pytest.mark.parametrize("fault", ["a layer is missing", "a layer has another shape", "it is cut short"])
def test_random_weights_never_stand_in_for_damaged_ones(tmp_path, fault):
    folder, damaged = DINOV2.fetch(lambda _: None), tmp_path / "model.safetensors"
    (tmp_path / "config.json").write_bytes((folder / "config.json").read_bytes())
    weights = load_file(folder / "model.safetensors")
    if fault == "a layer is missing":
        del weights["encoder.layer.5.mlp.fc1.weight"]
    elif fault == "a layer has another shape":
        weights["encoder.layer.5.mlp.fc1.weight"] = torch.zeros(3)
    save_file(weights, damaged)
    if fault == "it is cut short":
        damaged.write_bytes(damaged.read_bytes()[:-1000])
    with pytest.raises(ModelUnavailableError, match="is damaged"):
        dinov2.Dinov2(tmp_path)


def test_no_kernel_is_fetched_from_the_hub():
    assert not dinov2.Dinov2(DINOV2.fetch(lambda _: None))._model.use_kernels


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16], ids=["8 bits", "bfloat16"])
def test_the_processors_shortcuts_keep_the_vectors(monkeypatch, precision):
    def embedded(device):
        monkeypatch.setattr(dinov2, "best_device", lambda: device)
        return torch.from_numpy(dinov2.Dinov2(DINOV2.fetch(lambda _: None)).embed(IMAGES[2:4]))

    quick = embedded(Device("cpu", "", precision, 8))
    monkeypatch.setattr(dinov2, "quantise", lambda *_: None)
    assert torch.cosine_similarity(quick, embedded(Device("cpu", "", torch.float32, 8))).min() > 0.95
