"""A plain shoot whose every time is easy to work out: takes of 60 s at 30 frames a second."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

from app.base.time import Span
from app.edit.curves import Score, Term
from app.edit.project import Project, Timeline
from app.edit.propose import propose
from app.edit.take import Camera, Clip, MediaFile, Picture, Role
from tests.app.edit.takes import random_curves

RATE = Fraction(30)


def span(start, end):
    return Span(Fraction(start), Fraction(end))


def clip(name, take, offset, seconds=60):
    path = Path("/footage", f"{name}-{take}.mp4").absolute()
    media = MediaFile(path, path.name, Fraction(0), Fraction(seconds), Picture(0, 640, 360, RATE))
    return Clip(media, Fraction(offset), takes=(take,))


def plain_shoot(*names, takes=1, length=None):
    cameras = tuple(
        Camera(name, tuple(clip(name, n, 60 * n) for n in range(takes)), Role.EXO) for name in names
    )
    views = {  # Each camera is clearly the best for ten seconds in turn.
        name: Score(
            (Term("Its turn.", tuple(float(s // 10 % len(names) == turn) for s in range(60 * takes))),)
        )
        for turn, name in enumerate(names)
    }
    curves = replace(random_curves(cameras, Random(0)), views=frozendict(views))
    return propose(Project(timeline=Timeline(RATE, 640, 360), cameras=cameras, curves=curves, length=length))


def played(project):
    """The film as unbroken spans of the footage, in seconds."""
    spans = []
    for shot in project.shots:
        start = spans.pop()[0] if spans and spans[-1][1] == shot.span.start else shot.span.start
        spans.append((start, shot.span.end))
    return spans
