from dataclasses import replace

import numpy as np
import pytest

from inference.view_switch.network import ego_log_odds, train_network
from inference.view_switch.scoring import baselines, figures
from inference.view_switch.simple_model import SIMPLE_INPUTS, fit_simple, simple_log_odds
from inference.view_switch.windows import (
    EGO_VIEW,
    EXO_VIEW,
    INPUT_OF_TOKEN,
    INPUTS,
    PICTURE_TOKENS,
    UNKNOWN_VIEW,
    Narration,
    Track,
    Views,
    joined,
    rhythm,
    windows,
)

VIEWS = Views(np.array([0.0, 46]), np.array([False, True]))
SILENT = Narration(np.zeros((0, 2)), np.zeros((0, 0)))


def numbered(kinds, narration=SILENT):
    """Each frame holds its second, plus 100 if it is from the ego camera."""
    numbers = np.arange(60) + 100 * np.arange(kinds)[:, None]
    return Track(np.arange(60) + 0.5, numbers[..., None].repeat(768, axis=2), narration)


def tokens(found, name, row=0):
    """The content and the view of each."""
    columns = np.flatnonzero((list(INPUTS).index(name) == INPUT_OF_TOKEN) & found.present[row])
    tables = [found.frames if column < PICTURE_TOKENS else found.sentences for column in columns]
    return [(t[found.sources[row, c], 0], found.views[row, c]) for t, c in zip(tables, columns, strict=True)]


def test_a_window_holds_the_past_as_shown_the_next_sentence_and_both_candidates():
    times = np.array([[1.0, 5], [20, 24], [46.5, 49], [50.2, 53], [54, 56]])
    found = windows(
        numbered(2, Narration(times, np.arange(5)[:, None])), VIEWS, np.array([50.0]), np.zeros(1)
    )
    assert tokens(found, "frames") == [(s, EXO_VIEW) for s in range(42, 46)] + [
        (s, EGO_VIEW) for s in range(146, 150)
    ]
    assert tokens(found, "narration") == [(1, EXO_VIEW), (2, EGO_VIEW)]
    assert tokens(found, "next narration") == [(3, UNKNOWN_VIEW)]
    assert tokens(found, "candidates") == [(50, EXO_VIEW), (51, EXO_VIEW), (150, EGO_VIEW), (151, EGO_VIEW)]


def test_no_token_gives_the_answer_away():
    track = numbered(1, Narration(np.array([[44.0, 55]]), np.ones((1, 1)), np.ones(1)))
    switch, hold = (
        windows(track, views, np.array([46.0]), np.zeros(1))
        for views in (VIEWS, Views(np.zeros(1), np.array([False])))
    )
    assert switch.switches[0] and not hold.switches[0] and not tokens(switch, "candidates")
    for name in INPUTS:
        assert tokens(switch, name) == tokens(hold, name)
    weight = np.arange(1.0, len(SIMPLE_INPUTS) + 1)
    assert simple_log_odds(weight, switch) == simple_log_odds(weight, hold)


def test_a_frame_that_may_be_part_of_a_dissolve_is_not_seen():
    found = windows(numbered(1), VIEWS, np.array([45.8]), np.zeros(1))
    assert tokens(found, "frames")[-1] == (44, EXO_VIEW)


def test_the_time_in_a_view_does_not_betray_a_cut_between_two_windows():
    held = np.exp(rhythm(VIEWS, 46 + np.array([0.4, 2, 3.1, 4, 4.9]))[:, 0])
    assert held / held[0] == pytest.approx([1, 1, 2, 2, 2])


def test_the_rhythm_counts_changes_of_view_since_the_take_began_and_no_other_cuts():
    busy = Views(np.array([0.0, 2, 4, 6, 20, 26, 30]), np.array([0, 1, 0, 1, 0, 1, 1], bool))
    calm = Views(np.array([0.0, 6]), np.array([False, True]))
    assert rhythm(busy.since(20), np.array([36.0])) == pytest.approx(rhythm(calm, np.array([16.0])))
    assert rhythm(busy, np.array([36.0]))[0, 1] > rhythm(calm, np.array([16.0]))[0, 1]


def test_a_transformer_that_only_memorises_leaves_the_simple_model_in_charge():
    random = np.random.default_rng(0)
    views = Views(np.arange(0.0, 110, 2), random.random(55) < 0.5)
    track = Track(np.arange(110) + 0.5, random.standard_normal((1, 110, 768)), SILENT)
    examples = windows(track, views, views.starts[1:], np.zeros(54))
    examples = replace(examples, topic=examples.is_ego - 0.5 + random.normal(0, 0.5, 54))
    simple = simple_log_odds(fit_simple(examples, np.zeros(len(SIMPLE_INPUTS))), examples)
    assert ego_log_odds(train_network(examples, None), examples) == pytest.approx(simple)
    assert figures(simple, examples).auc > 0.8


def test_joined_windows_keep_their_own_content():
    spoken = Narration(np.array([[9.0, 12]]), np.array([[7]]))
    parts = [
        windows(track, VIEWS, np.array([10.0]), np.zeros(1)) for track in (numbered(2), numbered(1, spoken))
    ]
    for row, part in enumerate(parts):
        assert all(tokens(joined(parts), name, row) == tokens(part, name) for name in INPUTS)


def test_holding_the_view_and_guessing_score_a_half():
    views = Views(np.arange(0.0, 60, 6), np.arange(10) % 2 == 1)
    examples = windows(numbered(1), views, np.arange(2.0, 58, 2), np.zeros(28))
    for found in baselines(examples).values():
        assert found.auc == pytest.approx(0.5, abs=0.05) and found.accuracy == pytest.approx(0.5, abs=0.05)
    assert set(vars(figures(examples.is_ego - 0.5, examples)).values()) == {1}


def test_the_selector_learns_from_the_candidates_and_ignores_narration_that_it_never_met():
    def take(seed, narration=SILENT):
        random = np.random.default_rng(seed)
        busy = random.random(60) < 0.5
        frames = random.standard_normal((2, 120, 768))
        frames[1, :, :200] += 2 * np.repeat(busy, 2)[:, None]
        track, starts = Track(np.arange(120) + 0.5, frames, narration), np.arange(0.0, 120, 2)
        return windows(track, Views(starts, busy), starts[1:], np.zeros(59))

    trained = train_network(take(0), None)
    log_odds = ego_log_odds(trained, take(1))
    assert figures(log_odds, take(1)).auc > 0.9
    narrated = take(1, Narration(np.array([[3.0, 50]]), np.ones((1, 5))))
    assert np.array_equal(ego_log_odds(trained, narrated), log_odds)
