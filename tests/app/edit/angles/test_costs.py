"""Each cost and bonus of the search decides one of these cuts, so a wrong sign or a missing one fails."""

import numpy as np
import pytest

from app.edit.curves import Fault
from app.edit.project import Word
from app.edit.switching import Switching, ViewTaste
from tests.app.edit.angles.hand_made import cut, cuts, shots, span, talking


def head_from(second, lead=0.3):
    """Scores for 12 s, in which the head camera takes over from the front one."""
    head = np.where(np.arange(12) < second, -lead, lead)
    return {"front": np.zeros(12), "head": head}


def speech(*gaps, full_stop_at=None):
    """12 s of words that follow one another at once, except across the gaps."""
    edges = [0, *(edge for gap in gaps for edge in gap), 12]
    return tuple(
        Word(start, end, " word." if end == full_stop_at else " word")
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    )


def test_a_slightly_worse_camera_is_shown_for_a_change():
    assert shots(cut({"front": 0.6, "head": 0.5}, 12, words=talking(12))) == [("front", 7), ("head", 12)]


def test_a_much_better_camera_is_held():
    assert shots(cut({"front": 0.9, "head": 0.1}, 30)) == [("front", 30)]


def test_equal_cameras_change_at_the_pace():
    assert cuts(cut({"front": 0.5, "head": 0.5}, 12, view_taste=ViewTaste(4))) == [4, 8]


def test_a_cut_goes_to_the_other_kind_rather_than_to_a_slightly_better_tripod():
    later = np.arange(12) >= 6
    scores = {"front": 1.0 * ~later, "side": 0.55 * later, "head": 0.5 * later}
    assert shots(cut(scores, 12, words=talking(12))) == [("front", 6), ("head", 12)]


def test_a_cut_avoids_a_better_camera_with_the_same_picture():
    later = np.arange(12) >= 6
    scores = {"front": 1.0 * ~later, "twin": 0.8 * later, "side": 0.6 * later}
    assert shots(cut(scores, 12))[-1][0] == "twin"
    twins = Switching(alike=frozendict(front=frozendict(twin=1)))
    assert shots(cut(scores, 12, switching=twins)) == [("front", 6), ("side", 12)]


def test_the_film_opens_wide_though_the_head_camera_is_better():
    assert [camera for camera, _ in shots(cut({"front": 0.4, "head": 0.6}, 6))] == ["front"]


@pytest.mark.parametrize(("amount", "shown"), [(1, "side"), (0, "front")])
def test_a_share_outweighs_a_better_score(amount, shown):
    taste = ViewTaste(shares=frozendict(side=amount))
    assert shots(cut({"front": 0.7, "side": 0.3}, 6, view_taste=taste)) == [(shown, 6)]


@pytest.mark.parametrize("state", ["blurred", "covered"])
def test_the_best_camera_is_left_for_as_long_as_it_has_a_fault(state):
    project = cut({"front": 2, "head": 0}, 16, {"front": [Fault(span(6, 10), state)]})
    assert shots(project) == [("front", 6), ("head", 10), ("front", 16)]


def test_only_a_missing_picture_justifies_a_shot_below_the_minimum():
    def chosen(state):
        faults = {
            "front": [Fault(span(6, 7), state)],
            "head": [Fault(s, "black") for s in (span(0, 6), span(7, 12))],
        }
        return shots(cut({"front": 0.5, "head": 0.5}, 12, faults))

    assert chosen("blurred") == [("front", 12)]
    assert chosen("covered") == [("front", 6), ("head", 7), ("front", 12)]


def test_a_covered_camera_is_shown_rather_than_one_that_is_not_rolling():
    project = cut({"front": 0, "head": 1}, 12, {"front": [Fault(span(0, 12), "covered")]}, starts={"head": 5})
    assert shots(project) == [("front", 5), ("head", 12)]


def test_a_cut_moves_to_a_pause_in_the_sound():
    assert cuts(cut(head_from(6), 12)) == [6]
    assert cuts(cut(head_from(6), 12, pauses=(6.8,))) == [6.8]


def test_a_cut_moves_from_a_pause_between_words_to_the_end_of_a_sentence():
    gaps = (5.72, 5.96), (6.52, 6.76)
    assert cuts(cut(head_from(6), 12, words=speech(*gaps))) == [5.84]
    assert cuts(cut(head_from(6), 12, words=speech(*gaps, full_stop_at=6.52))) == [6.64]


def test_a_dip_in_the_sound_attracts_a_cut_only_between_words():
    assert cuts(cut(head_from(6), 12, words=speech((6.56, 6.64)), pauses=(6.0, 6.6))) == [6.6]


def test_a_cut_moves_from_inside_a_phrase_to_a_pause():
    assert cuts(cut(head_from(6, lead=0.4), 12, words=speech((6, 6), (7.68, 7.92)))) == [7.8]


def test_a_cut_moves_from_inside_a_word_to_its_end():
    assert cuts(cut(head_from(6), 12, words=speech((7.2, 7.2)))) == [7.2]


def test_the_edge_of_a_fault_is_a_worse_place_to_cut_than_an_ordinary_point():
    faults = {"front": [Fault(span(8.52, 12), "blurred")]}  # It offers a cut one shortest shot earlier.
    assert cuts(cut({"front": 0.5, "head": 0.5}, 13, faults)) in ([6], [7])


def test_in_speech_a_cut_comes_early_at_a_pause_rather_than_at_the_edge_of_a_fault():
    faults = {"front": [Fault(span(8, 12), "blurred")]}
    words = speech(*((second + 0.4, second + 0.64) for second in range(12)))
    scores = {"front": 3.0 * (np.arange(12) < 8), "head": 0}
    assert cuts(cut(scores, 12, faults, words=words)) == [7.52]


def test_a_style_moves_a_cut_to_where_it_favours_one():
    reluctance = tuple(-1.0 if step == 7 else 0.0 for step in range(12))
    assert cuts(cut(head_from(6), 12, switching=Switching(reluctance=reluctance))) == [7]
