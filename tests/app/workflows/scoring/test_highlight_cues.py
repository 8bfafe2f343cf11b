"""Each cue decides between two moments of a made-up take. Without the cue, the decoy would win."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from app.edit.moments import ReelTaste
from app.edit.project import Word
from app.edit.propose import propose
from app.edit.weights import highlights as weights
from app.media.audio.levels import LEVELS_A_SECOND
from app.workflows.cleaning.evidence import SpeechEvidence
from app.workflows.scoring.highlight_cues import CUES
from app.workflows.scoring.highlight_curves import highlight_score, moments_of
from app.workflows.scoring.highlight_evidence import CameraScores, HighlightEvidence
from app.workflows.scoring.steps import Steps
from inference.measures import Measures, Pictures
from tests.app.edit.keeps.reels import kept, scored_project

SECONDS = 120
DECOY, TARGET, INSTANT = slice(20, 26), slice(80, 86), slice(83, 84)
ORDINARY = Measures(brightness=0.8, contrast=0.2, sharpness=1, blown=0, camera_motion=0, subject_motion=0)


def during(where, value, otherwise=0.0):
    values = np.full(SECONDS, float(otherwise))
    values[where] = value
    return values


def cut(
    ranker,
    *,
    views=None,
    grey=0,
    power_db=-50,
    crest_db=10,
    taught=None,
    taste=None,
    length=8,
    measures=None,
    **evidence,
):
    """Arrays have a value a second. Samples with one number in `views` look alike; by default, none do."""
    project = scored_project(np.zeros(SECONDS), reel_taste=taste or ReelTaste())
    embeddings = np.random.default_rng(0).standard_normal((SECONDS, 768))
    pictures = Pictures(
        times=np.arange(SECONDS) + 0.5,
        embeddings=embeddings if views is None else embeddings[views.astype(int)],
        measures=np.column_stack(
            [np.broadcast_to(values, SECONDS) for values in ORDINARY._replace(**measures or {})]
        ),
        thumbnails=(np.full((SECONDS, 18, 32), 100) + grey).astype(np.uint8),
    )
    power_db, crest_db = (np.resize(db, (LEVELS_A_SECOND, SECONDS)).T for db in (power_db, crest_db))
    camera = CameraScores(Steps(project.cameras[0], pictures, SECONDS), ranker, taught)
    found = HighlightEvidence(cameras=(camera,), power_db=power_db, peak_db=power_db + crest_db, **evidence)
    curves = replace(
        project.curves,
        highlight=highlight_score(found, project.reel_taste),
        moments=moments_of(found, project.reel_taste, SpeechEvidence()),
    )
    return propose(replace(project, curves=curves, length=length and Fraction(length)))


def reason_for(project, where):
    """Why the middle of that moment is in the reel, or None if it is not."""
    middle = (where.start + where.stop) / 2
    return next((keep.reason for keep in project.keeps if keep.span.start < middle < keep.span.end), None)


def flicker(where, grey_levels):
    """A change in the whole thumbnail from each sample to the next."""
    return (during(where, grey_levels) * (np.arange(SECONDS) % 2))[:, None, None]


def test_every_cue_has_a_weight_and_every_weight_a_cue():
    assert sorted(cue.id for cue in CUES) == sorted(weights.CUE_WEIGHTS)


def test_what_the_ranker_likes_beats_mere_motion():
    project = cut(during(TARGET, 2), measures={"subject_motion": during(DECOY, 0.05)})
    assert reason_for(project, TARGET) == "Looks like a highlight."


def test_a_high_score_in_a_dull_view_is_trusted_less_than_one_in_a_good_view():
    views = during(slice(60, None), 1)
    assert reason_for(cut(0.6 * views + during(DECOY, 1.5) + during(TARGET, 0.7), views=views), TARGET)


def test_a_moving_subject_beats_a_slightly_better_picture():
    project = cut(during(DECOY, 0.3), measures={"subject_motion": during(TARGET, 0.05)})
    assert reason_for(project, TARGET) == "Lively action."


def test_a_brief_view_beats_a_slightly_better_moment_of_a_long_one():
    project = cut(during(DECOY, 0.4), views=during(TARGET, 1))
    assert reason_for(project, TARGET) == "Unlike the rest of the footage."


def test_a_steady_camera_beats_a_slightly_better_picture_from_a_swung_one():
    ranker, swing = during(DECOY, 1.3) + during(TARGET, 1), {"camera_motion": during(DECOY, 1.5)}
    assert reason_for(cut(ranker, measures=swing, grey=flicker(DECOY, 3)), TARGET)


def test_a_cheer_beats_a_slightly_better_picture_and_a_gust_does_not():
    ranker, loud = during(DECOY, 0.3), during(TARGET, -25, -50)
    assert reason_for(cut(ranker, power_db=loud), TARGET) == "A burst of sound."
    assert reason_for(cut(ranker, power_db=loud, crest_db=during(TARGET, 30, 10)), DECOY)


@pytest.mark.parametrize(
    "event",
    [{"power_db": during(INSTANT, -20, -50)}, {"measures": {"subject_motion": during(INSTANT, 0.1)}}],
    ids=["bang", "movement"],
)
def test_a_lone_second_beats_a_longer_moment_that_is_fairly_good(event):
    assert reason_for(cut(during(DECOY, 0.55), length=5, **event), INSTANT) == "Something sudden happens."


def test_motion_and_noise_in_a_pocket_count_for_nothing():
    busy = {"power_db": during(DECOY, -25, -50), "measures": {"subject_motion": during(DECOY, 0.05)}}
    assert reason_for(cut(during(TARGET, -2.7, -3), **busy), TARGET)


def test_a_highlight_model_overrules_the_ranker_as_far_as_it_is_trusted():
    evidence = {"ranker": during(DECOY, 2.2), "taught": during(TARGET, 1), "taste": ReelTaste(model="{mine}")}
    assert reason_for(cut(**evidence, taught_weight=0.5), TARGET) == 'Like what you taught "{mine}".'
    assert reason_for(cut(**evidence, taught_weight=0.2), DECOY)


@pytest.mark.parametrize("query", ["a dog", "a {dog} in {0} {", "{model}"])
def test_a_match_beats_the_best_picture_and_its_reason_quotes_the_query_as_typed(query):
    project = cut(during(DECOY, 7), matches=during(TARGET, 1), taste=ReelTaste(query))
    assert reason_for(project, TARGET) == f'Matches "{query}".'


def test_a_hilight_decides_between_two_matches():
    matches = during(DECOY, 0.2) + during(TARGET, 0.15)
    project = cut(np.zeros(SECONDS), matches=matches, hilights=(83.0,), taste=ReelTaste("a dog"))
    assert reason_for(project, TARGET) == "You pressed HiLight here."


def test_a_blurred_picture_is_a_fault_only_if_the_ranker_dislikes_it_too():
    blurred = {"sharpness": during(TARGET, 0.2, 1)}
    assert reason_for(cut(during(TARGET, 2), measures=blurred), TARGET)
    assert not reason_for(cut(during(TARGET, -1, -2), measures=blurred), TARGET)


def tightened(**evidence):
    return kept(cut(np.zeros(SECONDS), taste=ReelTaste(tighten=True), length=None, **evidence))


def test_tightening_keeps_words_with_a_handle_and_a_short_pause_between_them():
    words = Word(10, 12, " one"), Word(14, 16, " two"), Word(19, 21, " three")
    assert tightened(words=words) == [(9.6, 16.4), (18.6, 21.4)]


def test_soft_sound_is_dead_air_only_where_there_are_words_to_go_by():
    power_db = during(DECOY, -35, -70) + during(TARGET, 50)
    assert tightened(power_db=power_db) == [(19.6, 26.4), (79.6, 86.4)]
    assert tightened(power_db=power_db, words=(Word(81, 82, " one"),)) == [(79.6, 86.4)]


def test_work_in_a_corner_of_the_picture_is_not_dead_air_and_a_change_of_light_is():
    corner = np.zeros((18, 32))
    corner[:2, :2] = 1
    assert tightened(grey=flicker(DECOY, 40) + corner * flicker(TARGET, 40)) == [(79.6, 87.4)]


def test_typing_on_a_screen_is_not_dead_air_and_a_blinking_cursor_is():
    grey = np.zeros((SECONDS, 18, 32))
    grey[::2, 2, 2] = 5
    for second in range(80, 86):
        grey[second:, 9, second - 80] = 4
    assert tightened(grey=grey) == [(78.6, 86.4)]


def test_work_in_a_dark_picture_is_not_dead_air():
    corner, noise = np.zeros((18, 32)), np.random.default_rng(0).integers(0, 2, (SECONDS, 18, 32))
    corner[:2, :2] = 1
    assert tightened(grey=noise - 80 + corner * flicker(TARGET, 7)) == [(79.6, 87.4)]
