import cv2
import numpy as np
import pytest

from app.workflows.scoring.faults import blocked, severe_faults, visible_faults
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.view_measures import picture_similarity
from inference.measures import Pictures, describe, measure
from inference.view_switch.subject import find_movement, subject_crop
from tests.app.edit.angles.hand_made import camera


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
    return describe(np.arange(len(images), dtype=float), images, measures, contents)


def contents(images):
    """A stand-in for the model, which knows what is in a picture and not where."""
    return np.array([np.sqrt(np.bincount(image.ravel() // 32, minlength=8) / image.size) for image in images])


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


def test_a_lasting_swing_is_a_fault_but_a_few_turns_of_the_head_are_not():
    shifts = [1, 11, 1, 11, 1, 1, 1, 1, 1, 11, 11, 3, 11, 11, 11, 1, 1, 1, 1, 1]
    swinging = visible_faults(analysed([room(0)] * len(shifts), shifts))["swinging"]
    assert np.flatnonzero(swinging).tolist() == list(range(9, 15))


def test_a_brief_obstruction_is_a_fault_but_a_change_of_light_is_not():
    images = [room(0) if second < 30 else cv2.add(room(0), 40) for second in range(40)]
    for image in images[:2]:
        image[:, :110] = 10
    assert np.flatnonzero(blocked(analysed(images))).tolist() == [0, 1]


def test_a_near_presenter_who_walks_off_at_the_end_blocks_nothing():
    images = [room(0) for _ in range(20)]
    for second, image in enumerate(images):
        image[:, 20 if second < 18 else 200 :][:, :60] = 10
    assert not blocked(analysed(images)).any()


def test_the_subject_is_found_and_a_nearer_one_is_larger():
    def walking(height):
        images = [room(0) for _ in range(10)]
        for second, image in enumerate(images):
            image[150 - height : 150, 40 + 24 * second :][:, :30] = 0
        return analysed(images)

    near, far = (find_movement(walking(height).thumbnails) for height in (120, 40))
    assert near.boxes[5] * (320, 180, 320, 180) == pytest.approx([160, 30, 190, 150], abs=12)
    assert np.all(near.area > 2 * far.area)
    assert find_movement(walking(150).thumbnails).inset.max() < near.inset.min() / 2
    assert not any(values.any() for values in find_movement(walking(120).thumbnails[:1]))


def test_a_mirrored_picture_gives_the_same_crop_and_every_other_crop_is_turned():
    image, box, mirrored_box = room(0), np.array([0.25, 0.2, 0.5, 0.7]), np.array([0.5, 0.2, 0.75, 0.7])
    crop = subject_crop(image, box, turned=False).astype(int)
    assert np.abs(crop - subject_crop(image[:, ::-1], mirrored_box, turned=False)).mean() < 1
    assert np.array_equal(crop[:, ::-1], subject_crop(image, box, turned=True))


def test_an_average_is_over_time_however_the_samples_crowd():
    def averaged(times):
        steps = Steps(camera("front", 10), Pictures(times, times, times, times), 10)
        return steps.averaged(1.0 * (np.abs(times - 5) < 1), 1)

    even = np.arange(0.1, 10, 0.2)
    assert averaged(np.union1d(even, np.linspace(4.5, 5.5, 50))) == pytest.approx(averaged(even))
    assert averaged(even)[[0, 4, 5]] == pytest.approx([0, 0.62, 0.62], abs=0.02)


def test_a_camera_beside_another_is_alike_and_one_elsewhere_is_not():
    one = analysed([room(0)] * 3)
    beside = analysed([cv2.resize(room(0)[10:170, 25:310], (320, 180))] * 3)
    assert picture_similarity(one, beside) > 0.8 and picture_similarity(one, analysed([room(1)] * 3)) == 0
    assert picture_similarity(one, Pictures(beside.times + 50, *list(vars(beside).values())[1:])) == 0
