"""Adding footage to a project, and removing it. Every decision stays on its moment."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from app.base.contents import holds
from app.base.errors import EditError
from app.base.progress import Notice, OnProgress, Progress
from app.base.time import Span, merged
from app.edit.layout import renumbered
from app.edit.mixing import heard_alone
from app.edit.project import Project, SoundSource, Word
from app.edit.refit import with_setup
from app.edit.shoot import bring_back
from app.edit.take import Camera, MediaFile
from app.workflows.analysis.features import in_take_time, picture_features
from app.workflows.analysis.narration import narration, with_words_if_possible
from app.workflows.analysis.sound import choose_sound
from app.workflows.analysis.sources import refuse_changed
from app.workflows.first_cut import cut_all_again
from app.workflows.importing.added import Added, notes_on
from app.workflows.importing.adding import Plan, plan_for
from app.workflows.importing.cards import find_footage, without_copies_and_exports
from app.workflows.importing.chapters import join_chapters
from app.workflows.importing.grouping import Order
from app.workflows.mixing.mix import report_mix, with_mix
from app.workflows.scoring.take_curves import with_roles

# A camera that only started a little earlier than the others is not worth transcribing for that.
_LEAST_SECONDS_TO_TRANSCRIBE = 10


def add_footage(
    project: Project,
    paths: Sequence[Path],
    *,
    order: Order = Order.FIND_OUT,
    offsets: Mapping[str, Fraction] | None = None,
    on_progress: OnProgress,
) -> Added:
    """`paths` are files, folders or cards. An offset counts from the start of the project's first file."""
    files, notes = _new_files(
        project, paths, on_progress, is_meant=order is not Order.FIND_OUT or bool(offsets)
    )
    if not files:
        return Added(project, tuple(notes))
    refuse_changed(project, on_progress)
    new = join_chapters(files)
    plan = plan_for(project, new, order, offsets or {}, on_progress)
    changed = project
    if len(plan.refused) < len(new):
        changed = _analysed(_with_plan(project, plan), project, on_progress)
    return Added(changed, (*notes, *notes_on(new, plan, project, changed)))


def remove_footage(project: Project, paths: Sequence[Path], *, on_progress: OnProgress) -> Project:
    """`paths` are those of the project's clips. The files stay on the disk.

    A take that loses its last video is gone, with its decisions and any sound that was recorded only for it.
    """
    if unknown := set(paths) - {media.path for media in project.recordings}:
        raise EditError(f"{min(unknown)} is not in the project. Name one of its files.")
    left = _with_only(project.cameras, {media.path for media in project.recordings} - set(paths))
    filmed = {number for camera in left if camera.picture for number in camera.take_extents}
    cameras = [
        replace(camera, clips=clips)
        for camera in left
        if (
            clips := tuple(
                replace(clip, takes=takes)
                for clip in camera.clips
                if (takes := tuple(number for number in clip.takes if number in filmed))
            )
        )
    ]
    changed = with_setup(project, cameras, project.timeline)
    if changed.mix:
        changed = with_mix(changed, on_progress, heard_alone(changed))
    elif changed.sound[:1] != project.sound[:1]:  # The others' gains were matched to the master.
        changed = replace(changed, sound=choose_sound(changed.cameras, on_progress))
    return cut_all_again(changed, on_progress=on_progress)


def _new_files(
    project: Project, paths: Sequence[Path], on_progress: OnProgress, *, is_meant: bool
) -> tuple[list[MediaFile], list[str]]:
    """The files that the project lacks, and what there is to say of the others."""
    notes = []

    def report(event: Progress | Notice) -> None:
        if isinstance(event, Notice):
            notes.append(event.message)
        else:
            on_progress(event)

    old = {media.identity: media for media in project.recordings}
    old_paths, new = [media.path for media in project.recordings], []
    for media in find_footage(paths, report):
        same = old.get(media.identity)
        if media.path in old_paths:
            notes.append(f"{media.path} is in the project already.")
        elif same and holds(media.path, same.identity, same.digest):
            notes.append(f"{media.path} is in the project already, as {same.path}.")
        else:
            new.append(media)
    meant = [*old_paths, *(paths if is_meant else ())]
    kept = set(without_copies_and_exports([*project.recordings, *new], meant, report))
    return [media for media in new if media in kept], notes


def _with_plan(project: Project, plan: Plan) -> Project:
    if not plan.joined:
        return with_setup(project, plan.cameras, project.timeline, order=plan.order)

    def with_all_of_it(one: Project) -> Project:
        for number in [number for number in one.left_out if number in plan.joined]:
            one = bring_back(one, number)
        return one

    # Decisions move with their takes, so the takes are spaced out first and made one afterwards. Meanwhile
    # the new clips hold them in place, as a recorder's would.
    old = {media.path for media in project.recordings}
    new = [clip for camera in plan.cameras for clip in camera.clips if clip.media.path not in old]
    holder = Camera("", tuple(replace(clip, media=replace(clip.media, picture=None)) for clip in new))
    cameras = [*_with_only(plan.cameras, old), holder]
    spaced = with_setup(project.with_each_cut(with_all_of_it), cameras, project.timeline, order=plan.order)
    offsets = {clip.media.path: clip.offset for camera in spaced.cameras for clip in camera.clips}
    cameras = [
        replace(camera, clips=tuple(replace(clip, offset=offsets[clip.media.path]) for clip in camera.clips))
        for camera in renumbered(plan.cameras, plan.joined)
    ]
    joined = replace(spaced, cameras=tuple(_with_only(cameras, old)))
    return with_setup(joined, cameras, project.timeline, order=plan.order)


def _with_only(cameras: Sequence[Camera], paths: Collection[Path]) -> list[Camera]:
    return [
        replace(camera, clips=clips)
        for camera in cameras
        if (clips := tuple(clip for clip in camera.clips if clip.media.path in paths))
    ]


def _analysed(project: Project, before: Project, on_progress: OnProgress) -> Project:
    """With the new footage's roles, sound, words and scores. Those of the old files come from the cache."""
    features = picture_features(project.videos, on_progress, for_tripods=len(project.picture_cameras) > 2)
    cameras = with_roles(project.cameras, in_take_time(project.cameras, features))
    project = replace(project, cameras=tuple(cameras))
    if project.mix:
        project = with_mix(project, on_progress, heard_alone(project))
        report_mix(project, on_progress, since=before)
    else:
        project = replace(project, sound=_sound(project, before, on_progress))
    several_cameras = len(project.picture_cameras) > 1
    if several_cameras and len(before.picture_cameras) == 1 and not project.words:
        project = with_words_if_possible(project, on_progress)
    elif project.words or several_cameras or any(cut.reel_taste.tighten for cut in project.cuts):
        words = [*project.words, *_new_words(project, before, on_progress)]
        project = replace(project, words=tuple(sorted(words, key=lambda word: word.start)))
    return cut_all_again(project, on_progress=on_progress)


def _sound(project: Project, before: Project, on_progress: OnProgress) -> tuple[SoundSource, ...]:
    """Without a mix, the old sources stay and the new ones fill in.

    A new recorder that is the best takes over, unless the user had overruled Cutaway's choice of source.
    """
    best = choose_sound(project.cameras, on_progress)
    recorders = {camera.name for camera in project.cameras if not camera.picture}
    is_new_recorder = bool(best) and best[0].camera in recorders - {camera.name for camera in before.cameras}
    if not project.sound or (
        is_new_recorder and before.sound[:1] == choose_sound(before.cameras, on_progress)[:1]
    ):
        return best
    heard = {source.camera for source in project.sound}
    matched = choose_sound(project.cameras, on_progress, project.sound[0])
    return (*project.sound, *(source for source in matched if source.camera not in heard))


def _new_words(project: Project, before: Project, on_progress: OnProgress) -> list[Word]:
    """What is said where the old footage has no picture. Only the new files are listened to."""
    old = {media.path for media in before.recordings}
    filmed = merged(clip.span for one in _with_only(project.picture_cameras, old) for clip in one.clips)
    spans = [
        span
        for take in project.takes.values()
        for span in take.without(filmed)
        if span == take or span.duration >= _LEAST_SECONDS_TO_TRANSCRIBE
    ]
    clips = (clip for camera in project.cameras for clip in camera.clips if clip.media.path not in old)
    cameras = _with_only(project.cameras, {c.media.path for c in clips if any(map(c.span.overlap, spans))})
    if not any(camera.picture for camera in cameras):
        return []
    names = {camera.name for camera in cameras}
    sound = tuple(source for source in project.sound if source.camera in names)
    part = project if project.mix else replace(project, cameras=tuple(cameras), sound=sound)
    # An old recorder that ran on may have given words there already.
    wanted = [span for span in spans if not any(_is_in(word, span) for word in project.words)]
    return [w for w in narration(part, None, on_progress=on_progress) if any(_is_in(w, s) for s in wanted)]


def _is_in(word: Word, span: Span) -> bool:
    return float(span.start) <= (word.start + word.end) / 2 < float(span.end)
