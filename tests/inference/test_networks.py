"""The networks that are written out here, against transformers' own."""

import pytest
import torch
from safetensors.torch import save_file

from inference.backbones.bert_network import BertNetwork
from inference.backbones.device import Device
from inference.backbones.dinov2 import Dinov2
from inference.backbones.dinov2_network import Dinov2Network
from inference.backbones.hub import DINOV2, SIGLIP2, ModelUnavailableError
from inference.backbones.sentences import SENTENCES
from inference.backbones.siglip_network import PictureNetwork, TextNetwork
from inference.backbones.weights import published
from tests.inference.models import folder_of

IN_FLOATS = Device("cuda", "", torch.float32, 8)  # Only asked whether to use bytes.


@pytest.fixture(scope="module")
def siglip():
    return folder_of(SIGLIP2)


def likeness(one, other):
    return torch.cosine_similarity(one.float(), other, dim=-1).min()


@torch.inference_mode()
def test_dinov2():
    from transformers import Dinov2Model

    folder, pixels = DINOV2.fetch(lambda _: None), torch.randn(2, 3, 112, 196, generator=torch.manual_seed(0))
    theirs = Dinov2Model.from_pretrained(folder)(pixels).last_hidden_state
    assert torch.allclose(Dinov2Network(folder, IN_FLOATS)(pixels), theirs, atol=1e-3)
    rounded = Dinov2Network(folder, IN_FLOATS).bfloat16()(pixels.bfloat16())
    assert likeness(rounded.mean(1), theirs.mean(1)) > 0.99


@torch.inference_mode()
def test_siglips_pictures(siglip):
    from transformers import SiglipVisionConfig, SiglipVisionModel

    weights, pixels = (
        published(siglip, "vision_model."),
        torch.randn(1, 3, 224, 224, generator=torch.manual_seed(0)),
    )
    theirs = SiglipVisionModel.from_pretrained(None, config=SiglipVisionConfig(), state_dict=weights)
    assert likeness(PictureNetwork(siglip, IN_FLOATS)(pixels), theirs(pixels).pooler_output) > 0.9999


@torch.inference_mode()
def test_siglips_text(siglip):
    from transformers import SiglipTextConfig, SiglipTextModel

    weights, tokens = (
        published(siglip, "text_model."),
        torch.randint(256000, (2, 64), generator=torch.manual_seed(0)),
    )
    theirs = SiglipTextModel.from_pretrained(
        None, config=SiglipTextConfig(vocab_size=256000), state_dict=weights
    )
    assert likeness(TextNetwork(siglip, IN_FLOATS)(tokens), theirs(tokens).pooler_output) > 0.9999


@torch.inference_mode()
def test_the_sentence_encoder():
    from transformers import AutoModel

    folder, tokens = folder_of(SENTENCES), torch.randint(250000, (2, 9), generator=torch.manual_seed(0))
    mask = (torch.arange(9) < torch.tensor([[9], [4]])).long()
    theirs = AutoModel.from_pretrained(folder)(tokens, mask).last_hidden_state
    assert torch.allclose(BertNetwork(folder, IN_FLOATS)(tokens, mask)[0], theirs, atol=1e-3)


def test_another_networks_weights_are_reported_as_damage(tmp_path):
    (tmp_path / "config.json").write_bytes((DINOV2.fetch(lambda _: None) / "config.json").read_bytes())
    save_file({"weight": torch.zeros(3)}, tmp_path / "model.safetensors")
    with pytest.raises(ModelUnavailableError, match="is damaged"):
        Dinov2(tmp_path)
