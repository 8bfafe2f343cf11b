from dataclasses import replace

import numpy as np
import pytest

from inference.view_switch.network import without_sentence_layer
from inference.view_switch.scoring import figures
from inference.view_switch.simple_model import SIMPLE_INPUTS, fit_simple, has_wording, simple_log_odds
from inference.view_switch.windows import Narration, Track, Views, windows

NOTHING = np.zeros(len(SIMPLE_INPUTS), np.float32)
SILENT = Narration(np.zeros((0, 2)), np.zeros((0, 0)))


def edit(seed, rule, sentences=40, spoken=True):
    """A sentence every 4 s, each unlike the rest. One number of its vector gives the view away, by `rule`."""
    random = np.random.default_rng(seed)
    starts, is_ego = 4.0 * np.arange(sentences), random.random(sentences) < 0.5
    vectors = random.standard_normal((sentences, 64))
    vectors[:, 0] += rule * np.where(is_ego, 1, -1)
    narration = Narration(starts[:, None] + [0, 3.9], vectors / np.linalg.norm(vectors, axis=1)[:, None])
    track = Track(
        np.arange(4 * sentences) + 0.5, np.zeros((1, 4 * sentences, 1)), narration if spoken else SILENT
    )
    moments = np.arange(2.0, 4 * sentences, 2)
    return windows(track, Views(starts, is_ego), moments, 0 * moments)


@pytest.fixture(scope="module")
def worded():
    return fit_simple(edit(0, rule=3), NOTHING)


def test_a_rule_about_words_holds_for_new_sentences(worded):
    new = edit(1, rule=3)
    assert figures(simple_log_odds(worded, new), new).accuracy > 0.9


def test_words_that_say_nothing_of_the_view_are_seldom_taken_up():
    taken_up = [
        has_wording(fit_simple(edit(seed, 0, count), NOTHING)) for count in (12, 40) for seed in range(20)
    ]
    assert np.mean(taken_up) <= 0.1


def test_a_rule_about_words_replaces_the_topic_that_teaching_started_from():
    topic = SIMPLE_INPUTS.index("topic")
    examples = edit(0, rule=3)
    start = np.eye(len(SIMPLE_INPUTS), dtype=np.float32)[topic]
    assert fit_simple(examples, start)[topic] == 0
    assert fit_simple(replace(examples, sentences=np.zeros((0, 0))), start)[topic] == pytest.approx(1)


def test_silent_examples_leave_the_wording_as_it_was(worded):
    after = fit_simple(edit(2, rule=3, spoken=False), worded)
    assert after[len(SIMPLE_INPUTS) :] == pytest.approx(worded[len(SIMPLE_INPUTS) :])


def test_the_wording_is_dropped_with_its_encoder(worded):
    assert has_wording(worded) and not has_wording(without_sentence_layer({"simple": worded})["simple"])
