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
from inference.view_switch.subject import Movement
from inference.view_switch.windows import Narration
from tests.app.edit.angles.hand_made import RATE, cut_by, in_takes, shots, talking

SECONDS = 40
TIMES = np.arange(SECONDS) + 0.5
TALK, WORK = -6, 6  # Scores of the `work` head.
BACK, FACE = -2, 5  # Scores of the `facing` head.


def halves(first, second):
    return np.where(TIMES < SECONDS / 2, first, second)


def filmed(name, head_score=0, takes=(0, SECONDS), **measures):
    """A camera with a good picture of its own, but for the measures given."""
    good = Measures(brightness=0.7, contrast=0.2, sharpness=1, blown=0, camera_motion=0, subject_motion=0)
    columns = [np.broadcast_to(values, SECONDS) for values in good._replace(**measures)]
    thumbnail = np.random.default_rng(zlib.crc32(name.encode())).integers(0, 255, (18, 32), np.uint8)
    # The second number makes the two halves unlike, and so keeps their looks apart.
    embeddings = np.column_stack([np.broadcast_to(head_score, SECONDS), halves(-1.0, 1.0)])
    rows = (takes[0] < TIMES) & (takes[-1] > TIMES)
    arrays = TIMES, embeddings, np.column_stack(columns), np.tile(thumbnail, (SECONDS, 1, 1))
    return Steps(in_takes(name, *takes), Pictures(*(values[rows] for values in arrays)), SECONDS)


def presenter(area=0.1, facing=None, *, inset=1, person=3, size=(64, 36)):
    def each(value):
        return np.broadcast_to(value, SECONDS)

    movement = Movement(np.tile([0.4, 0.1, 0.6, 0.9], (SECONDS, 1)), each(inset), each(area))
    if facing is None:
        return Subject(movement, size)
    return Subject(movement, size, np.arange(SECONDS), each(facing), each(person))


def during(subject, steps):
    """What a camera sees of the subject in one take."""
    rows = np.searchsorted(TIMES, steps.pictures.times)
    movement = Movement(*(values[rows] for values in subject.movement))
    return subject if len(rows) == SECONDS else Subject(movement, subject.size)


@pytest.fixture(autouse=True)
def plain_heads(monkeypatch):
    """An embedding is one number, and every head gives that number as its score."""
    for module in (view_measures, roles):
        monkeypatch.setattr(module, "head_scores", lambda _, embeddings: embeddings[:, 0])


@pytest.fixture
def cut(monkeypatch):
    def cut(*cameras, sentences=(), subjects=None, style_log_odds=None, style_weight=1, words=()):
        """`sentences` has a score for each half. `subjects` are by camera name."""
        times = np.array([[0, 19.9], [20.1, 40]])[: len(sentences)]
        narration = Narration(times, np.array(sentences, float).reshape(-1, 1))

        def find_subjects(tripods, _, *, draft):
            return {s: during((subjects or {}).get(s.camera.name, presenter()), s) for s in tripods}

        style = Style({}, {}, 0 if style_log_odds is None else style_weight)
        monkeypatch.setattr(view_curves, "embed_narration", lambda *_: narration)
        monkeypatch.setattr(view_curves, "find_subjects", find_subjects)
        monkeypatch.setattr(view_curves, "load_style", lambda _: style)
        monkeypatch.setattr(view_curves, "log_odds_after_each_kind", lambda *_: style_log_odds)

        devices = tuple(steps.camera for steps in cameras)
        project = Project(timeline=Timeline(RATE, 64, 36), cameras=devices, curves=None)
        views, switching = view_curves.view_curves(project, cameras, ignore_progress, draft=False)
        curves = Curves(views[devices[0].name], frozendict(views), switching=switching)
        return cut_by(devices, curves, words=words)

    return cut


def assert_halves(project, first, second):
    """Each half is one shot, given as its camera and a part of its reason."""
    assert shots(project) == [(first[0], 20), (second[0], 40)]
    for angle, (_, reason) in zip(project.angles, (first, second), strict=True):
        assert reason in angle.reason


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
    ("kind", "reason"), [("head", "Sees the hands best."), ("hand-held", "clearest picture.")]
)
@pytest.mark.parametrize("shaky", [0, 1])
def test_a_camera_is_left_while_it_shakes_too_little_for_a_fault(cut, kind, reason, shaky):
    shaking = np.where((TIMES > 15) & (TIMES < 25), 0.55, 0.02)
    project = cut(*(filmed(f"{kind} {n}", camera_motion=shaking if n == shaky else 0.02) for n in (0, 1)))
    assert {project.angle_at(second).camera for second in range(16, 24)} == {f"{kind} {1 - shaky}"}
    assert reason in project.angle_at(20).reason


def test_a_head_camera_that_never_shows_hands_is_never_shown_for_them(cut):
    assert shots(cut(filmed("front"), filmed("head", halves(-1.8, -1.2)))) == [("front", 40)]


@pytest.mark.parametrize("name", ["a", "head"])
@pytest.mark.parametrize(
    ("measures", "state"), [({"sharpness": 0.32}, "out of focus"), ({"brightness": 0.075}, "too dark")]
)
def test_a_camera_that_is_poor_throughout_is_never_shown_beside_a_good_one(cut, name, measures, state):
    subjects = {"a": presenter(0.2, FACE), "front": presenter(0.01, BACK)}
    cameras = filmed(name, 2, **measures), filmed("front")
    (angle,) = cut(*cameras, subjects=subjects, sentences=(WORK, WORK), words=talking(SECONDS)).angles
    assert angle.camera == "front" and f"{name} is {state}." in angle.reason


def test_cameras_that_are_all_soft_have_no_fault(cut):
    project = cut(filmed("front", sharpness=0.25), filmed("side", sharpness=0.28))
    assert not any(score.faults for score in project.curves.views.values())


@pytest.mark.parametrize("measures", [{"sharpness": 0.35}, {"brightness": 0.12}, {"blown": 0.5}])
def test_a_less_clear_tripod_loses_to_a_clear_one(cut, measures):
    (angle,) = cut(filmed("a", **measures), filmed("b"), words=talking(SECONDS)).angles
    assert angle.camera == "b" and "Has the clearest picture." in angle.reason


def test_a_tripod_that_cuts_the_presenter_off_loses(cut):
    (angle,) = cut(filmed("a"), filmed("b"), subjects={"a": presenter(inset=0.4)}).angles
    assert angle.camera == "b" and "well inside the frame." in angle.reason


def test_an_upright_picture_counts_for_the_part_of_the_frame_that_it_fills(cut):
    subjects = {"a": presenter(0.04, size=(20, 36)), "b": presenter(0.03)}
    assert shots(cut(filmed("a"), filmed("b"), subjects=subjects)) == [("b", 40)]
    subjects["a"] = presenter(0.11, size=(20, 36))
    (angle,) = cut(filmed("a"), filmed("b"), subjects=subjects).angles
    assert angle.camera == "b" and "Fills more of the frame." in angle.reason


def test_movement_that_is_no_person_earns_nothing_and_an_empty_room_is_calm(cut):
    traffic, nobody = presenter(0.3, FACE, person=-2), presenter(0, BACK, person=-2)
    project = cut(filmed("a"), filmed("b"), subjects={"a": traffic, "b": presenter(0.02, BACK)})
    assert shots(project) == [("b", 40)]
    (angle,) = cut(filmed("a"), filmed("b"), subjects={"a": traffic, "b": nobody}, words=talking(40)).angles
    assert angle.reason == "Opens on a wide shot. Nobody is in view, so the cut is calm."


def test_a_camera_is_judged_by_its_usual_state_in_each_take(cut):
    moved = filmed("front", takes=(0, 20, 40), sharpness=halves(1, 0.5), contrast=halves(0.3, 0.05))
    assert not cut(moved, filmed("head", takes=(0, 20, 40))).curves.views["front"].faults


def test_a_camera_that_is_soft_in_one_take_is_shown_in_the_other(cut):
    takes = 0, 20, 40
    project = cut(
        filmed("a", takes=takes, sharpness=halves(1, 0.2)), filmed("b", takes=takes, sharpness=halves(0.2, 1))
    )
    assert_halves(project, ("a", "b is out of focus."), ("b", "a is out of focus."))


def test_a_take_without_the_head_camera_gives_no_reason_about_it(cut):
    subjects = {"side": presenter(0.01)}
    tripods = (filmed(name, takes=(0, 20, 40)) for name in ("front", "side"))
    project = cut(*tripods, filmed("head", -2, takes=(0, 20)), subjects=subjects)
    assert_halves(project, ("front", "No close work to show"), ("front", "Sees the presenter larger"))
    assert not any(any(term.values[20:]) for term in project.curves.views["front"].cues)


def test_the_tripod_that_the_presenter_faces_is_chosen(cut):
    subjects = {"left": presenter(facing=halves(FACE, BACK)), "right": presenter(facing=halves(BACK, FACE))}
    project = cut(filmed("left"), filmed("right"), subjects=subjects)
    assert_halves(project, ("left", "from the front."), ("right", "from the front."))


def test_of_two_tripods_behind_the_presenter_the_nearer_is_chosen(cut):
    subjects = {"left": presenter(halves(0.1, 0.01), BACK), "right": presenter(halves(0.01, 0.1), BACK)}
    project = cut(filmed("left"), filmed("right"), subjects=subjects)
    assert_halves(project, ("left", "larger and less hidden."), ("right", "larger and less hidden."))


def test_a_near_back_is_preferred_to_a_tiny_face(cut):
    subjects = {"far": presenter(0.001, FACE), "near": presenter(0.1, BACK)}
    assert cut(filmed("far"), filmed("near"), subjects=subjects).angles[0].camera == "near"


def test_a_better_tripod_does_not_draw_the_cut_away_from_the_head_camera(cut):
    subjects = {"front": presenter(facing=FACE), "back": presenter(0.01, BACK)}
    project = cut(filmed("front"), filmed("back"), filmed("head", halves(-2, 2)), subjects=subjects)
    assert shots(project) == [("front", 20), ("head", 40)]


def test_a_proven_style_outvotes_the_other_cues_and_an_unproven_one_does_not(cut):
    cameras, log_odds = (filmed("front"), filmed("head", halves(2, -2))), (halves(-5, 5),) * 2
    project = cut(*cameras, style_log_odds=log_odds, style_weight=0.7)
    assert_halves(project, ("front", "The style goes wide here."), ("head", "The style goes close here."))
    assert cut(*cameras, style_log_odds=log_odds, style_weight=0.05).angle_at(30).camera == "front"


def test_cuts_fall_where_a_style_expects_a_switch(cut):
    after_exo = np.where(np.isin(np.arange(SECONDS), [5, 13, 18, 26, 35]), 3.0, -1.0)
    project = cut(filmed("front"), filmed("head"), style_log_odds=(after_exo, -after_exo), words=talking(40))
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
    assert angle.camera == "left" and "The best lit." in angle.reason


def test_a_camera_is_first_person_by_its_picture_its_motion_and_the_others():
    def found(*cameras):
        return roles.are_first_person([filmed("", score, camera_motion=m).pictures for score, m in cameras])

    assert found((1.5, 0)) == found((0, 0.1)) == [True]
    assert found((0, 0)) == found((-1.5, 0.1)) == [False]
    assert found((1.2, 0), (4, 0)) == [False, True]
