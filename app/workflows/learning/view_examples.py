"""Examples of the choice of view: from finished videos by pseudo-labels, and from the user's projects."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from app.base.arrays import FloatArray
from app.base.errors import ModelError
from app.base.progress import Notice, OnProgress, Progress
from app.base.time import Span
from app.edit import project_file
from app.edit.project import Word
from app.edit.take import MediaFile, Role
from app.workflows.analysis import transcripts
from app.workflows.analysis.existing_cuts import cached_cuts
from app.workflows.analysis.features import in_take_time, picture_features
from app.workflows.analysis.listening import Listener
from app.workflows.analysis.meaning import embed_narration
from app.workflows.analysis.narration import file_words
from app.workflows.learning.library import readable_features, readable_projects, videos_in
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.styles import take_track
from app.workflows.scoring.view_curves import kind_terms, take_evidence
from app.workflows.scoring.view_evidence import CameraEvidence
from app.workflows.scoring.view_measures import about_the_work
from inference.view_switch.pseudo_labels import PseudoLabels, moments_within, pseudo_labels
from inference.view_switch.windows import AHEAD_SECONDS, Track, Views, Windows, joined, windows

_CUTS_BLOCK_SECONDS = 60  # Each is cached by itself, so that a cancelled search goes on from there.


@dataclass(frozen=True)
class Source:
    """One video or project, with the examples that it gives."""

    path: Path
    identity: str
    examples: Windows


@dataclass(frozen=True)
class FinishedVideo:
    """An edited video, as the pseudo-labeller reads it."""

    media: MediaFile
    track: Track
    labels: PseudoLabels
    baseline: FloatArray  # The narration cue, at each of the labels' moments.

    def examples(self) -> Windows:
        return windows(self.track, *self.labels, self.baseline)


def videos_and_projects(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """A folder with projects in it stands for those alone, since its videos are their raw footage."""
    found = {file.resolve(): file for path in paths for file in _projects_in(path) or [path]}.values()
    projects = [file for file in found if file.suffix.lower() == project_file.SUFFIX]
    return [file for file in found if file not in projects], projects


def from_videos(paths: Sequence[Path], encoder: str, on_progress: OnProgress) -> list[Source]:
    videos = finished_videos(paths, encoder, on_progress)
    return [Source(video.media.path, video.media.identity, video.examples()) for video in videos]


def finished_videos(paths: Sequence[Path], encoder: str, on_progress: OnProgress) -> Iterator[FinishedVideo]:
    """Of videos and folders. Those that cannot be read, or never change view, are named and left out."""
    videos = videos_in(paths, on_progress)
    # Captions are read first, so that a damaged file is reported before the slow analysis.
    captions = {media: _captions(media) for media in videos}
    features = readable_features(videos, on_progress)
    listener = Listener(on_progress)
    for media, cuts in zip(features, list(_existing_cuts(list(features), on_progress)), strict=True):
        pictures = features[media]
        labels = pseudo_labels(pictures, cuts, float(media.duration))
        if labels.views.is_ego.all() or not labels.views.is_ego.any():
            problem = "never cuts between the presenter and a close-up" if len(cuts) else "has no cuts"
            on_progress(Notice(f"{media.path} {problem}, so it is left out."))
            continue
        words: Sequence[Word] = captions[media]
        if not words and media.tracks:
            words = file_words(media, listener)
        track = Track(pictures.times, pictures.embeddings[None], embed_narration(words, on_progress, encoder))
        baseline = about_the_work(embed_narration(words, on_progress), labels.moments + AHEAD_SECONDS / 2)
        yield FinishedVideo(media, track, labels, baseline)


def from_projects(paths: Sequence[Path], encoder: str, on_progress: OnProgress) -> list[Source]:
    """The accepted and overridden shots, wherever cameras of both kinds were rolling.

    Of several projects of one take, only the one with the most examples is used.
    """
    sources: dict[str, Source] = {}
    for path, project in readable_projects(paths, on_progress).items():
        is_ego = {camera.name: camera.role is Role.EGO for camera in project.picture_cameras}
        locked = [angle.span for angle in project.angles if angle.status.locked]
        if len(set(is_ego.values())) < 2 or not locked:
            lacks = "a head or close-up camera beside a tripod" if locked else "accepted or overridden shots"
            on_progress(Notice(f"{path} lacks {lacks}, so it is left out."))
            continue
        features = picture_features(project.videos, on_progress)
        scores = {name: score.total() for name, score in project.curves.views.items()}
        cameras = [
            Steps(project.camera(name), pictures, len(scores[name]))
            for name, pictures in in_take_time(project.picture_cameras, features).items()
        ]
        narration = embed_narration(project.words, on_progress)
        evidence = [CameraEvidence(steps, project.words, narration) for steps in cameras]
        take = take_evidence(evidence, project.words, narration)
        for_ego, for_exo = kind_terms(take)
        ego_rolls, exo_rolls = (
            np.any([c.steps.seen for c in kind], axis=0) for kind in (take.egos, take.exos)
        )
        both = ego_rolls & exo_rolls
        moments = moments_within(*np.array([(span.start, span.end) for span in locked], float).T)
        steps = np.minimum(np.searchsorted(cameras[0].middles, moments + 0.5), len(both) - 1)
        views = Views(
            np.array([angle.span.start for angle in project.angles], float),
            np.array([is_ego[angle.camera] for angle in project.angles]),
        )
        baseline = np.sum(list(for_ego.values()), axis=0) - np.sum(list(for_exo.values()), axis=0)
        track = take_track(cameras, scores, embed_narration(project.words, on_progress, encoder))
        by_take = []
        for span in project.takes.values():
            start, end = float(span.start), float(span.end)
            chosen = both[steps] & (start < moments) & (moments < end)
            if chosen.any():
                part = track.between(start, end)
                by_take.append(windows(part, views.since(start), moments[chosen], baseline[steps[chosen]]))
        if not by_take:
            continue
        examples = joined(by_take)
        identity = "+".join(sorted(media.identity for media in project.videos))
        if len(examples) > (len(sources[identity].examples) if identity in sources else 0):
            sources[identity] = Source(path, identity, examples)
    return list(sources.values())


def require_switches(sources: Sequence[Source], least: int, paths: Sequence[Path]) -> None:
    count = sum(int(source.examples.switches.sum()) for source in sources)
    if count < least:
        named = str(paths[0]) + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
        projects = paths[0].suffix.lower() == project_file.SUFFIX
        remedy = (
            "Accept or override more shots, or add projects"
            if projects
            else "Add edited videos that have such cuts"
        )
        raise ModelError(
            f"Found {count} cuts between the presenter and a head or close-up camera in {named}, "
            f"and needs at least {least}. {remedy}."
        )


def _projects_in(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() == project_file.SUFFIX
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


def _captions(media: MediaFile) -> tuple[Word, ...]:
    beside = (
        media.path.with_suffix(ending)
        for suffix in transcripts.SUFFIXES
        for ending in (suffix, suffix.upper())
    )
    path = next((path for path in beside if path.is_file()), None)
    return transcripts.read_transcript(path, float(media.duration)) if path else ()


def _existing_cuts(videos: Sequence[MediaFile], on_progress: OnProgress) -> Iterator[FloatArray]:
    total, done = sum(media.duration for media in videos), Fraction(0)
    for media in videos:
        cuts = []
        for start in range(0, math.ceil(media.duration), _CUTS_BLOCK_SECONDS):
            on_progress(Progress("Finding the cuts", float((done + start) / total)))
            cuts += cached_cuts(media, Span(Fraction(start), Fraction(start + _CUTS_BLOCK_SECONDS)))
        done += media.duration
        yield np.array(cuts, float)
