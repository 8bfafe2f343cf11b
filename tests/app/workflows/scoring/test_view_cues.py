"""Each cue decides one of these cuts, so a wrong sign or a missing cue fails. No model or video is used.

Every take lasts 40 s, and its evidence changes halfway.
"""

import zlib

import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.edit.curves import Curves
from app.edit.project import Project, Timeline
from app.edit.weights import BY_HAND, Weight
from app.edit.weights import views as weights
from app.workflows.scoring import roles, view_cues, view_curves, view_measures
from app.workflows.scoring.cue import Cue
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.styles import Style
from app.workflows.scoring.tripods import Subject
from inference.measures import Measures, Pictures
from inference.view_switch.windows import Narration
from tests.app.edit.angles.hand_made import RATE, camera, cut_by, shots

SECONDS = 40
TIMES = np.arange(SECONDS) + 0.5
TALK, WORK = -6, 6  # Scores of the `work` head.
BACK, FACE = -2, 5  # Scores of the `facing` head.


def halves(first, second):
    return np.where(TIMES < SECONDS / 2, first, second)


def filmed(name, head_score=0, **measures):
    """A camera with a good picture of its own, but for the measures given."""
    good = Measures(brightness=0.7, contrast=0.2, sharpness=1, blown=0, camera_motion=0, subject_motion=0)
    columns = [np.broadcast_to(values, SECONDS) for values in good._replace(**measures)]
    thumbnail = np.random.default_rng(zlib.crc32(name.encode())).integers(0, 255, (18, 32), np.uint8)
    embeddings = np.broadcast_to(head_score, SECONDS)[:, None].astype(float)
    pictures = Pictures(TIMES, embeddings, np.column_stack(columns), np.tile(thumbnail, (SECONDS, 1, 1)))
    return Steps(camera(name, SECONDS), pictures, SECONDS)


def presenter(height=0.6, facing=None):
    boxes = np.tile([0.4, 0.1, 0.6, 0.1], (SECONDS, 1))
    boxes[:, 3] += height
    if facing is None:
        return Subject(boxes, np.zeros(0), np.zeros(0))
    return Subject(boxes, TIMES, np.broadcast_to(facing, SECONDS))


@pytest.fixture(autouse=True)
def plain_heads(monkeypatch):
    """An embedding is one number, and every head gives that number as its score."""
    for module in (view_measures, roles):
        monkeypatch.setattr(module, "head_scores", lambda _, embeddings: embeddings[:, 0])


@pytest.fixture
def cut(monkeypatch):
    def cut(*cameras, sentences=(), subjects=None, style_log_odds=None, style_weight=1):
        """`sentences` has a score for each half. `subjects` are by camera name."""
        times = np.array([[0, 19.9], [20.1, 40]])[: len(sentences)]
        narration = Narration(times, np.array(sentences, float).reshape(-1, 1))
        found = {steps: (subjects or {}).get(steps.camera.name, presenter()) for steps in cameras}
        style = Style({}, {}, 0 if style_log_odds is None else style_weight)
        monkeypatch.setattr(view_curves, "embed_narration", lambda *_: narration)
        monkeypatch.setattr(view_curves, "find_subjects", lambda *_, draft: found)
        monkeypatch.setattr(view_curves, "load_style", lambda _: style)
        monkeypatch.setattr(view_curves, "log_odds_after_each_kind", lambda *_: style_log_odds)

        devices = tuple(steps.camera for steps in cameras)
        project = Project(timeline=Timeline(RATE, 64, 36), cameras=devices, curves=None)
        views, switching = view_curves.view_curves(project, cameras, ignore_progress, draft=False)
        return cut_by(devices, Curves(views[devices[0].name], frozendict(views), switching=switching))

    return cut


def assert_halves(project, first, second):
    """Each half is one shot, given as its camera and how its reason ends."""
    assert shots(project) == [(first[0], 20), (second[0], 40)]
    for angle, (_, reason) in zip(project.angles, (first, second), strict=True):
        assert angle.reason.endswith(reason)


def test_every_cue_has_its_own_id_and_a_weight_and_every_weight_a_cue():
    lists = view_cues.FOR_EGO, view_cues.FOR_EXO, view_cues.AMONG_EGOS, view_cues.AMONG_EXOS
    cues = [view_cues.STYLE_FOR_EGO, view_cues.STYLE_FOR_EXO, *(cue for listed in lists for cue in listed)]
    assert sorted(cue.id for cue in cues) == sorted(weights.CUE_WEIGHTS)


def test_the_head_camera_is_shown_while_the_hands_work(cut):
    project = cut(filmed("front"), filmed("head", halves(-2, 2)))
    assert_halves(project, ("front", "so the wider view."), ("head", "The hands are at work."))


def test_the_narration_decides_where_the_pictures_do_not(cut):
    project = cut(filmed("front"), filmed("head"), sentences=(TALK, WORK))
    assert_halves(project, ("front", "talking to the viewer."), ("head", "about the work in hand."))


def test_a_clear_sentence_overrules_the_pictures(cut):
    project = cut(filmed("front"), filmed("head", halves(2, -2)), sentences=(TALK, WORK))
    assert_halves(project, ("front", "talking to the viewer."), ("head", "about the work in hand."))


def test_an_ambiguous_sentence_leaves_the_choice_to_the_pictures(cut):
    project = cut(filmed("front"), filmed("head", halves(-2, 2)), sentences=(0.4, -0.4))
    assert_halves(project, ("front", "so the wider view."), ("head", "The hands are at work."))


def test_the_head_camera_that_sees_the_hands_is_chosen(cut):
    project = cut(filmed("head 1", halves(2, -2)), filmed("head 2", halves(-2, 2)))
    assert_halves(project, ("head 1", "Sees the hands best."), ("head 2", "Sees the hands best."))


@pytest.mark.parametrize(
    ("kind", "reason"), [("head", "Sees the hands best."), ("hand-held", "steadiest view.")]
)
@pytest.mark.parametrize("shaky", [0, 1])
def test_a_camera_is_left_while_it_shakes_too_little_for_a_fault(cut, kind, reason, shaky):
    shaking = np.where((TIMES > 15) & (TIMES < 25), 0.55, 0.02)
    project = cut(*(filmed(f"{kind} {n}", camera_motion=shaking if n == shaky else 0.02) for n in (0, 1)))
    assert {project.angle_at(second).camera for second in range(16, 24)} == {f"{kind} {1 - shaky}"}
    assert project.angle_at(20).reason.endswith(reason)


def test_the_tripod_that_the_presenter_faces_is_chosen(cut):
    subjects = {"left": presenter(facing=halves(FACE, BACK)), "right": presenter(facing=halves(BACK, FACE))}
    project = cut(filmed("left"), filmed("right"), subjects=subjects)
    assert_halves(project, ("left", "from the front."), ("right", "from the front."))


def test_of_two_tripods_behind_the_presenter_the_nearer_is_chosen(cut):
    subjects = {"left": presenter(halves(0.6, 0.1), BACK), "right": presenter(halves(0.1, 0.6), BACK)}
    project = cut(filmed("left"), filmed("right"), subjects=subjects)
    assert_halves(project, ("left", "larger and less hidden."), ("right", "larger and less hidden."))


def test_a_near_back_is_preferred_to_a_tiny_face(cut):
    subjects = {"far": presenter(0.02, FACE), "near": presenter(0.6, BACK)}
    assert cut(filmed("far"), filmed("near"), subjects=subjects).angles[0].camera == "near"


def test_a_better_tripod_does_not_draw_the_cut_away_from_the_head_camera(cut):
    subjects = {"front": presenter(facing=FACE), "back": presenter(0.1, BACK)}
    project = cut(filmed("front"), filmed("back"), filmed("head", halves(-2, 2)), subjects=subjects)
    assert shots(project) == [("front", 20), ("head", 40)]


def test_a_proven_style_outvotes_the_other_cues_and_an_unproven_one_does_not(cut):
    cameras, log_odds = (filmed("front"), filmed("head", halves(2, -2))), (halves(-5, 5),) * 2
    project = cut(*cameras, style_log_odds=log_odds, style_weight=0.7)
    assert_halves(project, ("front", "The style goes wide here."), ("head", "The style goes close here."))
    assert cut(*cameras, style_log_odds=log_odds, style_weight=0.05).angle_at(30).camera == "front"


def test_cuts_fall_where_a_style_expects_a_switch(cut):
    after_exo = np.where(np.isin(np.arange(SECONDS), [5, 13, 18, 26, 35]), 3.0, -1.0)
    project = cut(filmed("front"), filmed("head"), style_log_odds=(after_exo, -after_exo))
    assert [end for _, end in shots(project)] == [5, 13, 18, 26, 35, 40]


@pytest.mark.parametrize(
    ("measure", "good", "bad", "state"),
    [
        ("brightness", 0.7, 0.03, "black"),
        ("contrast", 0.2, 0.03, "covered"),
        ("sharpness", 1, 0.7, "blurred"),
        ("blown", 0, 0.4, "blown out"),
        ("camera_motion", 0, 0.1, "swinging"),
    ],
)
def test_the_better_camera_is_left_while_it_has_a_fault(cut, measure, good, bad, state):
    faulty = filmed("front", **{measure: np.where((TIMES > 10) & (TIMES < 16), bad, good)})
    project = cut(faulty, filmed("head"), sentences=(TALK, TALK))
    assert [name for name, _ in shots(project)] == ["front", "head", "front"]
    assert project.angle_at(13).reason == f"front is {state}."


def test_a_new_cue_needs_only_its_record_and_its_weight(cut, monkeypatch):
    def brightness(evidence):
        steps = evidence.steps  # A cue may have no say about some cameras.
        return steps.resample(steps.pictures.measure("brightness")) if steps.camera.name == "left" else None

    cues = (*view_cues.AMONG_EXOS, Cue("bright", "The best lit.", brightness))
    monkeypatch.setattr(view_cues, "AMONG_EXOS", cues)
    monkeypatch.setattr(weights, "CUE_WEIGHTS", weights.CUE_WEIGHTS | {"bright": Weight(1, BY_HAND)})
    (angle,) = cut(filmed("right"), filmed("left")).angles
    assert angle.camera == "left" and angle.reason.endswith("The best lit.")


def test_a_camera_is_first_person_by_its_picture_its_motion_and_the_others():
    def found(*cameras):
        return roles.are_first_person([filmed("", score, camera_motion=m).pictures for score, m in cameras])

    assert found((1.5, 0)) == found((0, 0.1)) == [True]
    assert found((0, 0)) == found((-1.5, 0.1)) == [False]
    assert found((1.2, 0), (4, 0)) == [False, True]
