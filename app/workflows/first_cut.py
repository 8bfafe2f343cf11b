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
from app.base.errors import CutawayError, MediaError
from app.base.progress import OnProgress, Progress, ignore_progress
from app.base.time import standard_rate, total_duration
from app.edit.curves import STEP_SECONDS, Curves, Score, Term
from app.edit.keeps.choose import reel_length
from app.edit.limits import past_a_limit
from app.edit.moments import ReelTaste
from app.edit.project import Project, SoundSource, Timeline
from app.edit.propose import propose
from app.edit.refit import with_setup
from app.edit.take import Camera, Clip, MediaFile, Role
from app.workflows.analysis import sound
from app.workflows.analysis.existing_cuts import cuts_and_keyframes
from app.workflows.analysis.features import ByCamera, Features, in_take_time, picture_features
from app.workflows.analysis.file_facts import shown_size
from app.workflows.analysis.narration import narration
from app.workflows.analysis.sources import refuse_changed, taking_digests
from app.workflows.brief import Brief
from app.workflows.importing.cards import first_video
from app.workflows.importing.takes import require_picture
from app.workflows.runtime.preloading import import_models_beside
from app.workflows.scoring.highlight_curves import highlight_curves
from app.workflows.scoring.highlight_model import HighlightModel
from app.workflows.scoring.roles import are_first_person
from app.workflows.scoring.steps import Steps, step_count
from app.workflows.scoring.styles import load_style
from app.workflows.scoring.view_curves import view_curves

_DRAFT_EVERY_SECONDS = 2
_FAULT_PENALTY = 2


def first_cut(
    cameras: Sequence[Camera],
    brief: Brief,
    *,
    on_progress: OnProgress,
    on_draft: Callable[[Project], None] | None = None,
) -> Project:
    """`on_draft` gets the whole take, playable at once, and again as its curves fill in."""
    require_picture(cameras)
    _require_models(brief)
    _require_within_limits(cameras)
    with taking_digests(
        (clip.media for camera in cameras for clip in camera.clips), on_progress
    ) as with_digests:
        return with_digests(_first_cut(cameras, brief, on_progress, on_draft))


def _first_cut(
    cameras: Sequence[Camera],
    brief: Brief,
    on_progress: OnProgress,
    on_draft: Callable[[Project], None] | None,
) -> Project:
    project, main = _unscored(cameras, brief), _main_camera(cameras).name
    if brief.transcript:  # Before the slow work, since the file may be at fault.
        project = replace(project, words=narration(project, brief.transcript, on_progress=on_progress))
    sources, features = _watched_and_heard(project, brief.sound, on_progress, on_draft)
    seen = in_take_time(cameras, features)
    cameras = _with_roles(cameras, seen)
    project = replace(project, cameras=tuple(cameras), sound=sources)
    if _main_camera(cameras).name != main:
        project = replace(_unscored(cameras, brief), sound=sources, words=project.words)
    several_cameras = len(project.picture_cameras) > 1
    if not brief.transcript and (several_cameras or brief.reel_taste.tighten):
        project = replace(project, words=narration(project, None, on_progress=on_progress))
    length = brief.length
    if length is None and not several_cameras and not brief.reel_taste.tighten:
        length = reel_length(total_duration(project.footage))
    return _proposed(replace(_scored(project, seen, on_progress), length=length), features, on_progress)


def first_glance(paths: Sequence[Path], *, on_draft: Callable[[Project], None]) -> None:
    """Drafts of one video, while the rest are read and synced. The first cut goes on from its work."""
    with suppress(CutawayError):  # That is for the first cut to report.
        if media := first_video(paths):
            silent = Clip(replace(media, tracks=()))  # The sync is decoding its sound already.
            _watched_and_heard(
                _unscored([Camera(media.path.stem, (silent,))], Brief()), None, ignore_progress, on_draft
            )


def import_models_if_new(paths: Sequence[Path]) -> None:
    """While the footage is listed and synced. Footage that was cut before may need no model."""
    with suppress(CutawayError):  # That is for the listing to report.
        if (media := first_video(paths)) and not was_read_whole(media.identity):
            import_models_beside()


def cut_again(project: Project, *, on_progress: OnProgress) -> Project:
    """Score the take afresh, as a change of role, sync or sound needs, and propose around what is locked."""
    refuse_changed(project, on_progress)
    with taking_digests(project.media, on_progress) as with_digests:
        features = picture_features(project.videos, on_progress)
        scored = _scored(project, in_take_time(project.cameras, features), on_progress)
        return with_digests(_proposed(scored, features, on_progress))


def set_up_again(
    project: Project,
    cameras: Sequence[Camera],
    timeline: Timeline,
    master: SoundSource | None,
    *,
    on_progress: OnProgress,
) -> Project:
    """With the cameras' roles or places, the timeline or the master sound changed."""
    changed = with_setup(project, cameras, timeline)
    sources = sound.choose_sound(changed.cameras, on_progress, master)
    return cut_again(replace(changed, sound=sources), on_progress=on_progress)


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
    project = _unscored(cameras, Brief(reel_taste=taste))
    with taking_digests(files, on_progress):
        sources, features = _watched_and_heard(project, None, on_progress)
    seen = in_take_time(cameras, features)
    score = _scored(replace(project, sound=sources), seen, on_progress).curves.highlight
    return np.split(score.total() - _FAULT_PENALTY * score.fault_counts(), steps[1:-1])


def _watched_and_heard(
    project: Project,
    master: SoundSource | None,
    on_progress: OnProgress,
    on_draft: Callable[[Project], None] | None = None,
) -> tuple[tuple[SoundSource, ...], Features]:
    """Both at once, so that the first curves do not wait for hours of sound."""
    any_sound = tuple(SoundSource(camera.name) for camera in project.cameras if camera.track_count)
    next_draft = 0.0

    def send_draft(so_far: Callable[[], Features]) -> None:
        nonlocal next_draft
        sources = heard.result() if heard.done() else ()  # This is also where its error is raised.
        if on_draft and (began := time.monotonic()) >= next_draft:
            seen = in_take_time(project.cameras, so_far())
            draft = _scored(replace(project, sound=sources), seen, ignore_progress, draft=True)
            on_draft(replace(draft, sound=sources or any_sound))
            next_draft = time.monotonic() + max(_DRAFT_EVERY_SECONDS, 20 * (time.monotonic() - began))

    if on_draft:
        on_draft(replace(project, sound=any_sound))
    with ThreadPoolExecutor(1, "listening") as pool:
        heard = pool.submit(sound.choose_sound, project.cameras, ignore_progress, master)
        several_tripods = len(project.picture_cameras) > 2  # Of two, one is usually worn.
        features = picture_features(project.videos, on_progress, send_draft, for_tripods=several_tripods)
        if not heard.done():
            on_progress(Progress("Listening", 0))
    return heard.result(), features


def _require_models(brief: Brief) -> None:
    """So that a mistyped name fails before the slow work."""
    if brief.reel_taste.model:
        HighlightModel.named(brief.reel_taste.model)
    if brief.view_taste.style:
        load_style(brief.view_taste.style)


def _require_within_limits(cameras: Sequence[Camera]) -> None:
    if passed := past_a_limit(cameras):
        raise MediaError(f"{passed}.")


def _unscored(cameras: Sequence[Camera], brief: Brief) -> Project:
    """The whole take, with flat curves."""
    _require_within_limits(cameras)
    flat = Score((Term("", (0.0,) * step_count(max(c.clips[-1].span.end for c in cameras if c.picture))),))
    curves = Curves(flat, frozendict({camera.name: flat for camera in cameras if camera.picture}))
    project = Project(
        timeline=_timeline(cameras, brief),
        cameras=tuple(cameras),
        view_taste=brief.view_taste,
        reel_taste=brief.reel_taste,
        curves=curves,
    )
    if not project.footage:
        raise MediaError(
            f"{project.videos[0].path} is shorter than a frame of the timeline. Choose a higher rate."
        )
    return propose(project)


def _main_camera(cameras: Sequence[Camera]) -> Camera:
    """The largest exo, else the largest."""

    def rank(camera: Camera) -> tuple[bool, int]:
        assert camera.picture is not None
        return camera.role is Role.EXO, camera.picture.width * camera.picture.height

    return max((camera for camera in cameras if camera.picture), key=rank)


def _timeline(cameras: Sequence[Camera], brief: Brief) -> Timeline:
    """The main camera's. Of its files, the shape that lasts longest."""
    files = [clip.media for clip in _main_camera(cameras).clips]
    longest = sorted(files, key=lambda media: -media.duration)[:8]
    sizes = {media: shown_size(media) for media in longest}
    main = max(longest, key=lambda one: sum(m.duration for m in longest if sizes[m] == sizes[one]))
    assert main.picture is not None
    width, height = (side + side % 2 for side in brief.size or sizes[main])  # H.264 needs even sides.
    return Timeline(brief.rate or standard_rate(main.picture.rate), width, height, brief.fill)


def _with_roles(cameras: Sequence[Camera], seen: ByCamera) -> list[Camera]:
    if all(camera.role for camera in cameras if camera.picture):
        return list(cameras)
    is_ego = dict(zip(seen, are_first_person(list(seen.values())), strict=True))
    return [
        replace(c, role=c.role or (Role.EGO if is_ego[c.name] else Role.EXO)) if c.name in seen else c
        for c in cameras
    ]


def _scored(project: Project, seen: ByCamera, on_progress: OnProgress, *, draft: bool = False) -> Project:
    """Cameras that have no features yet keep the curves that they have."""
    count = step_count(max(camera.clips[-1].span.end for camera in project.picture_cameras))
    cameras = [
        Steps(camera, seen[camera.name], count)
        for camera in _with_roles(project.cameras, seen)
        if camera.name in seen
    ]
    levels = sound.take_levels(project, count * STEP_SECONDS)
    views, switching = view_curves(project, cameras, on_progress, draft=draft)
    highlight, moments = highlight_curves(project, cameras, levels, on_progress, draft=draft)
    curves = Curves(highlight, project.curves.views | views, sound.pauses(levels[:, 0]), switching, moments)
    return replace(project, curves=curves)


def _proposed(project: Project, features: Features, on_progress: OnProgress) -> Project:
    """The cameras of a multi-camera take are unedited, and their keeps are not placed by any one of them."""
    if len(cameras := project.picture_cameras) == 1:
        cuts, keyframes = cuts_and_keyframes(cameras[0], features, project.timeline.rate, on_progress)
        moments = replace(project.curves.moments, cuts=cuts, keyframes=keyframes)
        project = replace(project, curves=replace(project.curves, moments=moments))
    on_progress(Progress("Choosing the cut", 0))
    project = propose(project)
    on_progress(Progress("Choosing the cut", 1))
    return project
