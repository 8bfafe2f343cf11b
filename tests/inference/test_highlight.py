import numpy as np
import pytest
import torch

from benchmarks.highlights_ablation import made_up
from inference.highlight.networks import Projection, RankerNetwork, as_ranker
from inference.highlight.ranker import rank
from inference.highlight.training import RankedSegments, Weighting, fit, hinges, latent_loss, sampled_pairs
from inference.learning.metrics import pair_accuracy


def test_the_loss_is_equation_3():
    scores = torch.tensor([2.0, 0.5, 0.0])
    hinge = hinges(scores, torch.tensor([[0, 2], [1, 2], [2, 0], [2, 2]] * 4))
    assert hinge[:4].tolist() == [0, 0.5, 3, 1]
    judged = torch.zeros(16)
    judged[2] = np.log(3)  # Three tenths of the first group, and each other pair a tenth.
    assert latent_loss(hinge, judged).item() == pytest.approx(((9 + 2 * 3) / 10 + 9 / 8) / 2)


def test_every_segment_is_in_some_pair():
    pairs = sampled_pairs(np.arange(300), np.arange(300, 2348), 2048, np.random.default_rng(0))
    assert set(pairs[:, 0]) == set(range(300))
    assert set(pairs[:, 1]) == set(range(300, 2348))


def test_the_stored_ranker_scores_as_the_network_does():
    features = np.random.default_rng(0).normal(3, 2, (200, 40)).astype(np.float32)
    torch.manual_seed(0)
    projection, network = Projection.fitted(features, 16), RankerNetwork(16)
    expected = network(projection(features)).detach().numpy()
    found = rank(as_ranker(network, projection, features), features)
    assert found == pytest.approx((expected - expected.mean()) / expected.std(), abs=1e-3)


def test_latent_weights_beat_plain_ranking_when_half_of_the_pairs_are_invalid():
    library = made_up(0.7, 0.3, random := np.random.default_rng(7))
    plain, latent = (
        fit([RankedSegments(library.short, library.long, w)]) for w in (Weighting.PLAIN, Weighting.LATENT)
    )
    assert library.measure(latent.ranker) > max(library.measure(plain.ranker) + 0.05, 0.9)
    higher, lower = (random.integers(len(side), size=2000) for side in (library.short, library.long))
    valid = library.short_is_highlight[higher] & ~library.long_is_highlight[lower]
    validity = latent.validity(library.short[higher], library.long[lower])
    assert pair_accuracy(validity[valid], validity[~valid]) > 0.8
