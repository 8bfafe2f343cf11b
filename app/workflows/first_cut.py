"""From cameras on one clock to a suggested cut."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from app.base.arrays import FloatArray
from app.base.contents import was_read_whole
from app.base.errors import CutawayError
from app.base.progress import OnProgress, Progress, ignore_progress
from app.base.time import total_duration
from app.edit.curves import STEP_SECONDS
from app.edit.keeps.choose import reel_length
from app.edit.moments import ReelTaste
from app.edit.project import Project, SoundSource, Timeline
from app.edit.propose import propose
from app.edit.refit import with_setup
from app.edit.take import Camera, Clip, MediaFile
from app.edit.weights import highlights as weights
from app.edit.words import with_speakers
from app.workflows.analysis.existing_cuts import cuts_and_keyframes
from app.workflows.analysis.features import Features, in_take_time, picture_features
from app.workflows.analysis.narration import narration, with_words_if_possible, with_words_of_new_mix
from app.workflows.analysis.sources import refuse_changed, taking_digests
from app.workflows.analysis.subjects import with_new_framing
from app.workflows.cleaning.retiming import with_words_for_cleaning
from app.workflows.importing.brief import Brief
from app.workflows.importing.cards import first_video
from app.workflows.importing.new_project import main_camera, new_project
from app.workflows.importing.takes import require_picture
from app.workflows.mixing.mix import report_mix, with_mix, with_sound_again
from app.workflows.mixing.unheard import with_unheard_words
from app.workflows.runtime.preloading import import_models_beside
from app.workflows.scoring.highlight_model import HighlightModel
from app.workflows.scoring.kept_styles import with_style
from app.workflows.scoring.steps import step_count
from app.workflows.scoring.styles import load_style
from app.workflows.scoring.take_curves import with_curves, with_roles
from app.workflows.speakers.conversations import report_speakers, with_conversations

_DRAFT_EVERY_SECONDS = 2
_DRAFT_TIME_SHARE = 0.05  # Of the analysis, at most, goes into drafts.


def first_cut(
    cameras: Sequence[Camera],
    brief: Brief,
    *,
    on_progress: OnProgress,
    on_draft: Callable[[Project], None] | None = None,
) -> Project:
    """`on_draft` gets the whole take, playable at once, and again as its curves fill in."""
    require_picture(cameras)
    brief = replace(brief, view_taste=with_style(brief.view_taste, brief.view_taste.style))
    _require_models(brief)
    project = new_project(cameras, brief)
    with taking_digests(project.recordings, on_progress) as with_digests:
        project = with_digests(with_new_framing(_first_cut(project, brief, on_progress, on_draft)))
    report_speakers(project, on_progress)
    return project


def _first_cut(
    project: Project,
    brief: Brief,
    on_progress: OnProgress,
    on_draft: Callable[[Project], None] | None,
) -> Project:
    main = main_camera(project.cameras).name
    if brief.transcript:  # Before the slow work, since the file may be at fault.
        project = replace(project, words=narration(project, brief.transcript, on_progress=on_progress))
    project, features = _analysed(project, brief.sound, on_progress, on_draft)
    report_mix(project, on_progress)
    samples = in_take_time(project.cameras, features)
    cameras = with_roles(project.cameras, samples)
    project = replace(project, cameras=tuple(cameras))
    if main_camera(cameras).name != main:  # The roles decide which camera shapes the timeline.
        reshaped = replace(new_project(cameras, brief), words=project.words)
        is_alike = reshaped.takes == project.takes  # Another frame rate moves the takes' ends a little.
        mixed = project if is_alike else with_mix(reshaped, on_progress, brief.sound)
        project = replace(reshaped, sound=mixed.sound, mix=mixed.mix)
    several_cameras = len(project.picture_cameras) > 1
    keeps_whole = several_cameras or brief.reel_taste.tighten or brief.reel_taste.clean
    if brief.transcript:
        project = replace(project, words=with_speakers(project.words, project.mix))
    elif keeps_whole:
        project = with_words_if_possible(project, on_progress)
    length = brief.length
    if length is None and not keeps_whole:
        length = reel_length(total_duration(project.footage))
    return _proposed(
        replace(with_curves(project, samples, on_progress), length=length), features, on_progress
    )


def draft_first_video(paths: Sequence[Path], *, on_draft: Callable[[Project], None]) -> None:
    """Drafts of one video, while the rest are read and synced. The first cut reuses their analysis."""
    with suppress(CutawayError):  # That is for the first cut to report.
        if media := first_video(paths):
            silent = Clip(replace(media, tracks=()))  # The sync is already decoding its sound.
            _analysed(
                new_project([Camera(media.path.stem, (silent,))], Brief()), None, ignore_progress, on_draft
            )


def import_models_if_new(paths: Sequence[Path]) -> None:
    """Starts on torch and transformers while the footage is synced, unless it was analysed before."""
    with suppress(CutawayError):  # That is for the listing to report.
        if (media := first_video(paths)) and not was_read_whole(media.identity):
            import_models_beside()


def cut_again(project: Project, *, on_progress: OnProgress) -> Project:
    """Score the footage afresh for the open cut, and propose around what is locked."""
    refuse_changed(project, on_progress)
    with taking_digests(project.recordings, on_progress) as with_digests:
        features = picture_features(project.videos, on_progress)
        scored = with_curves(project, in_take_time(project.cameras, features), on_progress)
        cut = with_digests(_proposed(scored, features, on_progress))
    report_speakers(cut, on_progress, since=project)
    return cut


def cut_all_again(project: Project, *, on_progress: OnProgress) -> Project:
    """Every named cut, as a change of the footage needs. Those with the same taste share their curves."""
    scored: dict[tuple[str, ReelTaste], Project] = {}

    def again(one: Project) -> Project:
        if alike := scored.get(key := (one.view_taste.style, one.reel_taste)):
            return propose(replace(one, cameras=alike.cameras, words=alike.words, curves=alike.curves))
        scored[key] = cut_again(one, on_progress=on_progress)
        return scored[key]

    return project.with_each_cut(again)


def set_up_again(
    project: Project,
    cameras: Sequence[Camera],
    timeline: Timeline,
    master: SoundSource | None,
    *,
    on_progress: OnProgress,
) -> Project:
    """With the cameras' roles or places, the timeline or the one source to hear changed."""
    changed = with_setup(project, cameras, timeline)
    mixed = with_sound_again(changed, on_progress, master)
    report_mix(mixed, on_progress, since=project)
    return cut_all_again(with_words_of_new_mix(mixed, project, on_progress), on_progress=on_progress)


def mix_again(project: Project, *, on_progress: OnProgress) -> Project:
    """With every microphone, for a project of format 1 or one that heard a single source."""
    refuse_changed(project, on_progress)
    mixed = with_mix(project, on_progress)
    report_mix(mixed, on_progress)
    worded = with_words_of_new_mix(mixed, project, on_progress)
    if not project.mix:
        worded = with_unheard_words(worded, on_progress)
    return cut_all_again(worded, on_progress=on_progress)


def with_narration(project: Project, transcript: Path | None, *, on_progress: OnProgress) -> Project:
    words = narration(project, transcript, on_progress=on_progress)
    return cut_again(replace(project, words=words), on_progress=on_progress)


def file_scores(files: Sequence[MediaFile], taste: ReelTaste, *, on_progress: OnProgress) -> list[FloatArray]:
    """A score for each step of each file. The files are judged together, so that their scores compare."""
    _require_models(Brief(reel_taste=taste))
    clips, steps = [], [0]
    for media in files:
        require_picture([Camera("", (Clip(media),))])
        clips.append(Clip(media, Fraction(steps[-1] * STEP_SECONDS)))
        steps.append(steps[-1] + step_count(media.duration))
    cameras = [Camera("footage", tuple(clips))]
    project = new_project(cameras, Brief(reel_taste=taste))
    with taking_digests(files, on_progress):
        project, features = _analysed(project, None, on_progress)
    samples = in_take_time(cameras, features)
    score = with_curves(project, samples, on_progress).curves.highlight
    return np.split(score.total() - weights.FAULT_PENALTY * score.fault_counts(), steps[1:-1])


def _analysed(
    project: Project,
    master: SoundSource | None,
    on_progress: OnProgress,
    on_draft: Callable[[Project], None] | None = None,
) -> tuple[Project, Features]:
    """The project with its mix, and the pictures' features. Side by side, so that drafts need not wait."""
    any_sound = tuple(SoundSource(camera.name) for camera in project.cameras if camera.track_count)
    next_draft = 0.0

    def send_draft(so_far: Callable[[], Features]) -> None:
        nonlocal next_draft
        mixed = mixing.result() if mixing.done() else project  # This is also where its error is raised.
        if on_draft and (began := time.monotonic()) >= next_draft:
            samples = in_take_time(project.cameras, so_far())
            draft = with_curves(mixed, samples, ignore_progress, draft=True)
            on_draft(replace(draft, sound=mixed.sound or any_sound))
            next_draft = time.monotonic() + max(
                _DRAFT_EVERY_SECONDS, (time.monotonic() - began) / _DRAFT_TIME_SHARE
            )

    if on_draft:
        on_draft(replace(project, sound=any_sound))
    with ThreadPoolExecutor(1, "listening") as pool:
        mixing = pool.submit(with_mix, project, ignore_progress, master)
        several_tripods = len(project.picture_cameras) > 2  # Of two cameras, one is usually a head camera.
        features = picture_features(project.videos, on_progress, send_draft, for_tripods=several_tripods)
        if not mixing.done():
            on_progress(Progress("Listening", 0))
    return mixing.result(), features


def _require_models(brief: Brief) -> None:
    """So that a mistyped name fails before the slow work."""
    if brief.reel_taste.model:
        HighlightModel.named(brief.reel_taste.model)
    if brief.view_taste.style:
        load_style(brief.view_taste.style)


def _proposed(project: Project, features: Features, on_progress: OnProgress) -> Project:
    """With one camera, its own cuts and keyframes are gathered first. With several, the speakers are."""
    if len(cameras := project.picture_cameras) == 1:
        cuts, keyframes = cuts_and_keyframes(cameras[0], features, project.timeline.rate, on_progress)
        moments = replace(project.curves.moments, cuts=cuts, keyframes=keyframes)
        project = replace(project, curves=replace(project.curves, moments=moments))
    else:
        project = with_conversations(project, in_take_time(project.cameras, features))
    project = with_words_for_cleaning(project, on_progress)
    on_progress(Progress("Choosing the cut", 0))
    project = propose(project)
    on_progress(Progress("Choosing the cut", 1))
    return project
