import cv2
import numpy as np
import pytest

from app.workflows.scoring.faults import blocked, severe_faults, visible_faults
from app.workflows.scoring.view_measures import picture_similarity, subject_size
from inference.measures import Pictures, describe, measure
from inference.view_switch.subject import subject_boxes


def room(seed):
    random = np.random.default_rng(seed)
    coarse = cv2.resize(
        random.integers(60, 200, (9, 16, 3), np.uint8), (320, 180), interpolation=cv2.INTER_CUBIC
    )
    return cv2.add(coarse, cv2.resize(random.integers(0, 40, (90, 160, 3), np.uint8), (320, 180)))


def analysed(images, shifts=None):
    """`shifts` are how far the picture moves in a thirtieth of a second, in pixels."""
    pairs = zip(images, shifts or [0] * len(images), strict=True)
    measures = np.array([measure(image, np.roll(image, shift, 1), 1 / 30) for image, shift in pairs])
    return describe(
        np.arange(len(images), dtype=float), images, measures, lambda batch: np.ones((len(batch), 4))
    )


@pytest.mark.parametrize(
    ("state", "spoil"),
    [
        ("black", lambda image: image // 20),
        ("covered", lambda image: np.full_like(image, 70)),
        ("blurred", lambda image: cv2.GaussianBlur(image, (0, 0), 3)),
        ("blown out", lambda image: cv2.convertScaleAbs(image, alpha=2.5)),
    ],
)
@pytest.mark.parametrize("judge", [severe_faults, visible_faults])
def test_a_faulty_stretch_is_found_and_nothing_else(state, spoil, judge):
    found = judge(analysed([spoil(room(0)) if 4 <= second < 7 else room(0) for second in range(12)]))
    assert np.flatnonzero(found[state]).tolist() == [4, 5, 6]
    assert np.flatnonzero(np.any(list(found.values()), axis=0)).tolist() == [4, 5, 6]


def test_a_lasting_swing_is_a_fault_but_one_turn_of_the_head_is_not():
    shifts = [1, 9, 1, 1, 1, 1, 9, 8, 1, 9, 1, 1, 1, 1]
    assert np.flatnonzero(visible_faults(analysed([room(0)] * 14, shifts))["swinging"]).tolist() == [
        6,
        7,
        8,
        9,
    ]


def test_a_brief_obstruction_is_a_fault_but_a_change_of_light_is_not():
    images = [room(0) if second < 30 else cv2.add(room(0), 40) for second in range(40)]
    for image in images[:2]:
        image[:, :110] = 10
    assert np.flatnonzero(blocked(analysed(images))).tolist() == [0, 1]


def test_the_subject_is_found_and_a_nearer_one_is_larger():
    def walking(height):
        images = [room(0) for _ in range(10)]
        for second, image in enumerate(images):
            image[150 - height : 150, 40 + 24 * second :][:, :30] = 0
        return analysed(images)

    near, far = walking(120), walking(40)
    boxes = subject_boxes(near.thumbnails)
    assert boxes[5] * (320, 180, 320, 180) == pytest.approx([160, 30, 190, 150], abs=12)
    assert subject_size(near, boxes).min() > 2 * subject_size(far, subject_boxes(far.thumbnails)).max()
    assert not subject_boxes(near.thumbnails[:1]).any()


def test_a_camera_beside_another_is_alike_and_one_elsewhere_is_not():
    one = analysed([room(0)] * 3)
    beside = analysed([cv2.resize(room(0)[10:170, 25:310], (320, 180))] * 3)
    assert picture_similarity(one, beside) > 0.8 and picture_similarity(one, analysed([room(1)] * 3)) == 0
    assert picture_similarity(one, Pictures(beside.times + 50, *list(vars(beside).values())[1:])) == 0
