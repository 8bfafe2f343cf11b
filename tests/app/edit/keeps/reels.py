"""Projects with given highlight curves, and no footage behind them."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from app.base.time import Span
from app.edit.curves import Curves, Fault, Score, Term
from app.edit.decisions import Angle
from app.edit.moments import Moments
from app.edit.project import Project, Timeline, footage
from app.edit.take import Camera, Clip, MediaFile, Picture, Role


def span(start, end, rate=30):
    return Span(Fraction(str(start)), Fraction(str(end))).snapped(Fraction(rate))


def scored_project(values, *, cues=1, rate=30, rolling=None, faults=(), pauses=(), moments=None, **fields):
    """One camera. `rolling` and `faults` are (start, end) in seconds; `moments` are the fields of Moments."""
    rate, clips = Fraction(rate), []
    for start, end in rolling or [(0, len(values))]:
        part = span(start, end, 1000)
        media = MediaFile(
            Path(f"{start}.mp4"), str(start), Fraction(0), part.duration, Picture(0, 64, 36, rate)
        )
        clips.append(Clip(media, part.start))
    cameras = (Camera("a", tuple(clips), Role.EXO),)
    cue = Term("Looks like a highlight.", tuple((np.asarray(values, float) / cues).tolist()))
    score = Score((cue,) * cues, tuple(Fault(span(*fault, 1000), "covered") for fault in faults))
    return Project(
        timeline=Timeline(rate, 64, 36),
        cameras=cameras,
        angles=tuple(Angle(whole, "a") for whole in footage(cameras, rate)),
        curves=Curves(score, frozendict(a=score), tuple(pauses), moments=Moments(**moments or {})),
        **fields,
    )


def hills(seconds, *raised, seed=0, noise=0.05):
    """Dull noise, with each (start, end, height) raised."""
    values = noise * np.random.default_rng(seed).standard_normal(seconds)
    for start, end, height in raised:
        values[start:end] += height
    return values


def rolling_noise(random, seconds):
    return np.convolve(random.standard_normal(seconds + 4), np.ones(5) / 2, "valid")


def kept(project):
    return [(float(keep.span.start), float(keep.span.end)) for keep in project.keeps]
