"""Each cost of an edge or of a repeat decides between two cuts of the same length."""

from fractions import Fraction

import numpy as np
import pytest

from app.edit.keeps.choose import choose_keeps
from app.edit.project import Word
from tests.app.edit.keeps.reels import hills, kept, scored_project


def reel(length, *raised, **evidence):
    return kept(choose_keeps(scored_project(hills(400, *raised, noise=0), **evidence), Fraction(length)))


def start_of_action(length=8, *, pauses=(), words=(), cut=None):
    """By its score alone, the keep would start at 99 s. Its end has pauses to spare, to meet the length."""
    ((start, _),) = reel(
        length,
        (100, 106, 2),
        pauses=[*pauses, *np.arange(104.5, 110, 0.1)],
        words=tuple(Word(start, end, " word") for start, end in words),
        moments=cut and {"changes": ((cut, cut),), "cuts": (cut,)},
    )
    return pytest.approx(start, abs=0.02)


def test_an_edge_moves_to_a_pause_that_is_near_and_stays_if_there_is_none():
    assert start_of_action(pauses=[98]) == 98
    assert start_of_action() == 99


def test_of_two_pauses_the_one_that_leaves_the_action_whole_wins_though_a_little_further():
    assert start_of_action(9, pauses=[98, 99.9]) == 98


def test_a_cut_in_the_footage_beats_a_nearer_pause():
    assert start_of_action(pauses=[99], cut=98.6) == 98.6


def test_a_pause_in_the_same_shot_beats_a_nearer_one_in_the_shot_before():
    assert start_of_action(words=[(97.75, 100.25)], cut=99.0) == 100.5


def test_a_quiet_moment_within_a_word_is_no_place_to_cut():
    assert start_of_action(pauses=[99], words=[(98.45, 99.9)]) == 98.2


def test_a_pause_between_words_beats_a_nearer_gap_that_is_barely_there():
    assert start_of_action(words=[(96, 98.15), (98.65, 98.98), (99.02, 102)]) == 98.4


def test_a_gap_that_is_barely_there_beats_a_pause_that_is_far():
    assert start_of_action(words=[(97.5, 98.98), (99.02, 102)]) == 99


def test_two_actions_a_second_apart_become_one_keep():
    assert len(reel(16, (100, 106, 2), (108, 120, 1.9))) == 1


def test_an_edge_stops_short_of_a_sliver_of_the_next_shot():
    assert reel(8, (100, 106, 2), moments={"cuts": (106.5,)})[0][1] == 106.5


def shown(count, *actions):
    """Which of these actions, each a (score, view), are in a reel with time for `count` of them."""
    raised = [(20 + 60 * index, 26 + 60 * index, score) for index, (score, _) in enumerate(actions)]
    looks = np.zeros(400, int)
    for (start, end, _), (_, view) in zip(raised, actions, strict=True):
        looks[start:end] = view
    return [
        int(start // 60) for start, _ in reel(8 * count, *raised, moments={"looks": tuple(looks.tolist())})
    ]


def test_a_new_view_half_as_good_beats_a_repeat_of_the_best():
    assert shown(2, (3, 1), (2.9, 1), (1.5, 2)) == [0, 2]


def test_a_repeat_of_the_best_beats_a_new_view_that_is_mediocre():
    assert shown(2, (3, 1), (2.9, 1), (1.1, 2)) == [0, 1]


def test_a_view_that_was_shown_twice_gives_way_to_that_mediocre_one():
    assert shown(3, (3, 1), (2.9, 1), (2.8, 1), (1.1, 2)) == [0, 1, 3]


def test_among_mediocre_actions_a_new_view_beats_a_repeat_that_is_barely_better():
    assert shown(3, (3, 1), (0.9, 2), (0.85, 2), (0.8, 3)) == [0, 1, 3]
