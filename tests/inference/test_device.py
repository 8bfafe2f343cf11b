"""What can be checked of the GPU path without a GPU. Torch's `meta` device takes work and returns nothing."""

import numpy as np
import pytest
import torch

from inference.backbones import dinov2, siglip, whisper
from inference.backbones.device import Device
from inference.backbones.hub import DINOV2, SIGLIP2
from inference.backbones.whisper import WHISPER, Whisper, Window
from tests.inference.models import folder_of

IMAGES = [
    np.random.default_rng(0)
    .integers(0, 255, (*cells, 3), np.uint8)
    .repeat(90 // cells[0], 0)
    .repeat(160 // cells[1], 1)
    for cells in ((1, 4), (9, 1), (3, 5), (9, 16), (1, 40), (45, 80))
]


@pytest.fixture(scope="module")
def expected():
    return dinov2.Dinov2(DINOV2.fetch(lambda _: None)).embed(IMAGES)


def alike(one, other):
    """Row for row, with room for 8-bit layers."""
    return np.array_equal(np.corrcoef(one, other)[: len(one), len(one) :] > 0.95, np.eye(len(other)))


def test_a_device_that_fails_hands_over_to_the_cpu_and_says_so_once(expected, monkeypatch):
    said = []
    device = Device("meta", "The card", torch.float16, 2, on_fallback=said.append)
    monkeypatch.setattr(dinov2, "best_device", lambda: device)
    model = dinov2.Dinov2(DINOV2.local_folder())
    results = device.run(model.embed, [IMAGES[:2], IMAGES[2:4], IMAGES[4:]])
    assert alike(np.concatenate([rows for _, rows in results]), expected)
    assert device.kind == "cpu" and len(said) == 1 and said[0].startswith("The card failed")


@pytest.mark.parametrize(
    ("source", "kind", "method", "batch"),
    [
        (SIGLIP2, siglip.SiglipPictures, "embed", IMAGES[:1]),
        (SIGLIP2, siglip.SiglipText, "embed", ["a dog"]),
        (WHISPER, Whisper, "transcribe", [Window([np.zeros(16000, np.float32)], "en")]),
    ],
    ids=["pictures", "text", "speech"],
)
def test_a_network_leaves_no_tensor_behind_on_the_cpu(source, kind, method, batch, monkeypatch):
    """Mixing two devices is an error on `meta` too, so the first must be that no answer can be read."""
    said, card = [], Device("meta", "The card", torch.float16, 2)
    card.on_fallback = said.append
    for module in (siglip, whisper):
        monkeypatch.setattr(module, "best_device", lambda: card)
    ((_, answers),) = card.run(getattr(kind(folder_of(source)), method), [batch])
    assert len(answers) == len(said) == 1 and "Cannot copy out of meta tensor" in said[0]


@pytest.mark.parametrize(
    "error",
    [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory (MPS allocated: 9.00 GB)")],
    ids=["CUDA", "Apple"],
)
def test_running_out_of_memory_halves_the_batch_from_then_on(expected, error):
    model, sizes = dinov2.Dinov2(DINOV2.local_folder()), []

    def little_memory(_, inputs):
        sizes.append(len(inputs[0]))
        if sizes[-1] > 3:
            raise error

    model._model.register_forward_pre_hook(little_memory)
    assert alike(model.embed(IMAGES), expected) and alike(model.embed(IMAGES), expected)
    assert sizes == [6, 3, 3, 3, 3]
