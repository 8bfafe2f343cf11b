import numpy as np
import pytest
import torch

from inference.backbones.device import Device
from inference.backbones.whisper import WHISPER
from inference.backbones.whisper_network import Dictation, WhisperNetwork, spectrum
from resources import SAMPLE_TAKE
from tests.footage import decode_sound

OPENING = [50258, 50259, 50359, 50363]  # English, written down, with no timestamps.
HEADS = [(3, 1), (5, 6)]

pytestmark = pytest.mark.xdist_group("whisper")


@pytest.fixture(scope="module")
def theirs():
    """A sound, and what transformers makes of it: its spectrum, some words, their scores and attention."""
    from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

    sound = decode_sound(SAMPLE_TAKE[0], 16000)[: 8 * 16000, 0].copy()
    heard = WhisperFeatureExtractor()(sound, sampling_rate=16000, return_tensors="pt").input_features
    model = WhisperForConditionalGeneration.from_pretrained(
        WHISPER.fetch(lambda _: None), attn_implementation="eager"
    )
    tokens = list(OPENING)
    with torch.inference_mode():
        encoded = model.model.encoder(heard)
        for _ in range(6):
            ids = torch.tensor([tokens])
            found = model(encoder_outputs=encoded, decoder_input_ids=ids, output_attentions=True)
            tokens.append(int(found.logits[0, -1].argmax()))
    attention = torch.stack([found.cross_attentions[layer][0, head] for layer, head in HEADS])
    return sound, heard[0], tokens[:-1], found.logits[0], attention


def test_the_spectrum_is_whispers_own(theirs):
    assert (spectrum(theirs[0], 80) - theirs[1]).abs().max() < 1e-3


@pytest.mark.parametrize(("kind", "most_error"), [("cuda", 1e-3), ("cpu", 0.2)], ids=["floats", "bytes"])
def test_the_network_scores_and_listens_as_transformers_does(theirs, kind, most_error):
    sound, _, tokens, scores, attention = theirs
    network = WhisperNetwork(WHISPER.fetch(lambda _: None), Device(kind, "", torch.float32, 8))
    with torch.inference_mode():
        dictation = Dictation(network, [sound], HEADS)
        ours = torch.cat([dictation.step(torch.tensor([token])) for token in tokens])
    listened = torch.tensor(dictation.attention(0, 0, len(tokens))).softmax(-1)
    assert (ours.softmax(-1) - scores.softmax(-1)).abs().max() < most_error
    assert np.median((listened - attention).abs().sum(-1)) < most_error
