"""How well each step of a take fits what the user asked for."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from app.base.arrays import FloatArray
from app.base.progress import Notice, OnProgress
from app.edit.take import Camera, MediaFile
from app.edit.weights import highlights as weights
from app.workflows.analysis.embeddings import FrameVectors, text_vectors
from app.workflows.scoring.query_search import as_matches, similarities
from app.workflows.scoring.steps import Steps
from inference.arrays import smoothed


def query_matches(query: str, cameras: Sequence[Steps], on_progress: OnProgress) -> FloatArray:
    """From 0 to 1, by the camera that fits best."""
    # Bytes that the terminal could not decode arrive as lone surrogates, which the tokenizer refuses.
    query = " ".join(query.encode(errors="replace").decode().split())
    (query_vector,), frames = text_vectors([query.lower()], on_progress), FrameVectors(on_progress)
    samples = [(steps.camera, time) for steps in cameras for time in steps.pictures.times.tolist()]

    def compare(rows: list[int], is_fine: bool) -> FloatArray:
        stage = "Looking closely at the matches" if is_fine else "Searching the footage"
        return np.asarray(frames.at([_source(*samples[row]) for row in rows], stage) @ query_vector)

    found = similarities(np.concatenate([steps.pictures.embeddings for steps in cameras]), compare)
    if found.max() < weights.NO_MATCH_SIMILARITY:
        on_progress(Notice(f'Nothing looks much like "{query}". Try describing what the picture shows.'))
    by_camera = np.split(as_matches(found), np.cumsum([len(steps.pictures.times) for steps in cameras])[:-1])
    return smoothed(
        np.max([steps.resample(part) for steps, part in zip(cameras, by_camera, strict=True)], axis=0)
    )


def _source(camera: Camera, take_time: float) -> tuple[MediaFile, float]:
    clip = camera.clip_at(Fraction(take_time))
    return clip.media, round(float(clip.to_source_time(Fraction(take_time))), 4)
