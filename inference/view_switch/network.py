"""Switch-a-View's network. As the detector it sees the past; as the selector, both candidates too.

The transformer corrects the simple model, and only as far as that helps on examples that it did not train on.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from inference.arrays import FloatArray
from inference.learning.loop import one_thread, train, weights
from inference.view_switch.scoring import log_losses, sure_gain
from inference.view_switch.simple_model import SIMPLE_INPUTS, fit_simple, simple_log_odds
from inference.view_switch.windows import INPUT_OF_TOKEN, INPUTS, PICTURE_TOKENS, TIME_BINS, Windows

Tensors = Mapping[str, FloatArray]

_WIDTH, _HEADS, _LAYERS = 32, 2, 8
_PICTURE_FEATURES, _USUAL_SENTENCE_FEATURES = 768, 384
_BATCH_ROWS, _EPOCH_BATCHES = 32, 20
_LEAST_EPOCHS, _MOST_EPOCHS, _ROWS_PER_EXTRA_EPOCH = 6, 300, 60
_INPUT_DROPOUT = 0.2  # Of a whole input at a time, so that the network also learns to do without narration.
_LABEL_SMOOTHING = 0.05
_SCORING_ROWS = 512
_HELD_BACK_ONE_IN = 4
_TRUSTS = (0, 0.125, 0.25, 0.5, 1)
_SENTENCE_LAYER = "sentence.1.weight"


class SwitchNetwork(nn.Module):
    def __init__(self, sentence_features: int) -> None:
        super().__init__()
        # With few videos, the network could memorise their pictures. So those get the most dropout.
        self.picture = nn.Sequential(nn.Dropout(0.5), nn.Linear(_PICTURE_FEATURES, _WIDTH))
        self.sentence = nn.Sequential(nn.Dropout(0.2), nn.Linear(sentence_features, _WIDTH))
        self.view = nn.Embedding(3, _WIDTH)
        self.time = nn.Embedding(TIME_BINS, _WIDTH)
        self.modality = nn.Embedding(len(INPUTS), _WIDTH)
        nn.init.normal_(self.time.weight, std=0.2)
        self.cls = nn.Parameter(torch.zeros(1, 1, _WIDTH))
        self.encoder = nn.ModuleList(
            nn.TransformerEncoderLayer(_WIDTH, _HEADS, 2 * _WIDTH, 0.0, batch_first=True, norm_first=True)
            for _ in range(_LAYERS)
        )
        self.head = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 2)
        )

    def forward(self, batch: Windows) -> torch.Tensor:
        """For each row, what it adds to the log-odds of ego."""
        pictures, sentences = np.split(batch.sources, [PICTURE_TOKENS], axis=1)
        content = torch.zeros(*batch.sources.shape, _WIDTH)
        content[:, :PICTURE_TOKENS] = self.picture(_normalised(batch.frames[pictures]) / 2)
        if len(batch.sentences):
            content[:, PICTURE_TOKENS:] = self.sentence(_normalised(batch.sentences[sentences]))
        tokens = (
            content
            + self.view(torch.from_numpy(batch.views))
            + self.time(torch.from_numpy(batch.time_bins))
            + self.modality(torch.from_numpy(INPUT_OF_TOKEN))
        )
        used = batch.present.any(axis=0)
        tokens = torch.cat([self.cls.expand(len(batch), 1, -1), tokens[:, used]], dim=1)
        missing = torch.from_numpy(np.pad(~batch.present[:, used], ((0, 0), (1, 0))))
        for layer in self.encoder:
            tokens = layer(tokens, src_key_padding_mask=missing)
        logits: torch.Tensor = self.head(tokens[:, 0])
        return logits[:, 1] - logits[:, 0]


def train_network(
    examples: Windows,
    start: Tensors | None,
    *,
    seed: int = 0,
    checkpoint: Path | None = None,
    on_fraction: Callable[[float], None] = lambda _: None,
) -> dict[str, FloatArray]:
    """Trained from `start`, or from nothing. If it has never been trained on narration, it will ignore it.

    Beside the transformer's tensors, the result has the `simple` model's weights, and the `trust` by which
    the transformer's correction is multiplied. The last quarter of the examples decides that trust.
    """
    simple = fit_simple(examples, start["simple"] if start else np.zeros(len(SIMPLE_INPUTS)))
    count = len(examples) - max(len(examples) // _HELD_BACK_ONE_IN, 1)
    training, held_back = examples.rows(slice(count)), examples.rows(slice(count, None))
    trained = _train_transformer(training, simple, start or {}, seed, checkpoint, on_fraction)
    if start and _SENTENCE_LAYER not in start and not start["trust"].any():
        start = (
            None  # Its transformer has no say, and only the trained one can read this encoder's sentences.
        )
    unchanged = dict(start or trained | {"trust": np.zeros(1, np.float32)}) | {"simple": simple}
    candidates = (trained | {"trust": np.array([trust], np.float32), "simple": simple} for trust in _TRUSTS)

    def losses(candidate: Tensors) -> FloatArray:
        return log_losses(ego_log_odds(candidate, held_back), held_back)

    before = losses(unchanged)
    return max([unchanged, *candidates], key=lambda candidate: sure_gain(before - losses(candidate)))


def _train_transformer(
    examples: Windows,
    simple: FloatArray,
    start: Tensors,
    seed: int,
    checkpoint: Path | None,
    on_fraction: Callable[[float], None],
) -> dict[str, FloatArray]:
    torch.manual_seed(seed)
    network = SwitchNetwork(examples.sentences.shape[1] or _sentence_features(start))
    network.load_state_dict(_to_torch(start), strict=False)
    optimiser = torch.optim.AdamW(network.parameters(), 1e-3, weight_decay=0.1, fused=True)
    chances = examples.importance / len(examples)

    def losses(random: np.random.Generator) -> Iterator[torch.Tensor]:
        for rows in random.choice(len(examples), (_EPOCH_BATCHES, _BATCH_ROWS), p=chances):
            batch = examples.rows(rows)
            dropped = random.random((_BATCH_ROWS, len(INPUTS))) < _INPUT_DROPOUT
            batch.present[dropped[:, INPUT_OF_TOKEN]] = False
            log_odds = network(batch) + torch.from_numpy(simple_log_odds(simple, batch)).float()
            targets = np.where(batch.is_ego, 1 - _LABEL_SMOOTHING, _LABEL_SMOOTHING)
            yield nn.functional.binary_cross_entropy_with_logits(log_odds, torch.from_numpy(targets).float())

    epochs = min(_LEAST_EPOCHS + len(examples) // _ROWS_PER_EXTRA_EPOCH, _MOST_EPOCHS)
    train(
        network, optimiser, losses, epochs=epochs, seed=seed, checkpoint=checkpoint, on_fraction=on_fraction
    )
    knows_sentences = len(examples.sentences) or _SENTENCE_LAYER in start
    return weights(network) if knows_sentences else without_sentence_layer(weights(network))


def without_sentence_layer(trained: Tensors) -> dict[str, FloatArray]:
    """Without the weights that read sentences, which fit only the encoder that they were trained on."""
    return {
        name: values[: len(SIMPLE_INPUTS)] if name == "simple" else values
        for name, values in trained.items()
        if not name.startswith("sentence.")
    }


def ego_log_odds(trained: Tensors, moments: Windows) -> FloatArray:
    return simple_log_odds(trained["simple"], moments) + _correction(trained, moments)


@one_thread()
@torch.inference_mode()
def _correction(trained: Tensors, moments: Windows) -> FloatArray:
    network = SwitchNetwork(_sentence_features(trained)).eval()
    network.load_state_dict(_to_torch(trained), strict=_SENTENCE_LAYER in trained)
    if _SENTENCE_LAYER not in trained:
        moments = replace(moments.only(["frames", "candidates"]), sentences=np.zeros((0, 0)))
    firsts = range(0, len(moments), _SCORING_ROWS)
    added = torch.cat([network(moments.rows(slice(first, first + _SCORING_ROWS))) for first in firsts])
    return np.asarray(trained["trust"] * added.numpy())


def _sentence_features(trained: Tensors) -> int:
    return trained[_SENTENCE_LAYER].shape[1] if _SENTENCE_LAYER in trained else _USUAL_SENTENCE_FEATURES


def _to_torch(trained: Tensors) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(values) for name, values in trained.items() if name not in ("simple", "trust")}


def _normalised(features: FloatArray) -> torch.Tensor:
    return nn.functional.layer_norm(torch.from_numpy(features).float(), features.shape[-1:])
