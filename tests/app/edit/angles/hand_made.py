"""Cuts of takes that have hand-made scores, and no files behind them."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np

from app.base.time import Span, total_duration
from app.edit.angles.choose import choose_angles
from app.edit.curves import Curves, Score, Term
from app.edit.decisions import Keep
from app.edit.project import Project, Timeline, Word
from app.edit.switching import Switching
from app.edit.take import Camera, Clip, MediaFile, Picture, Role

RATE = Fraction(25)


def span(start, end):
    return Span(Fraction(str(start)), Fraction(str(end)))


def camera(name, end, start=0, take=0):
    """It is ego if its name starts with "head"."""
    media = MediaFile(Path("a.mp4"), "", Fraction(0), Fraction(end - start), Picture(0, 64, 36, RATE))
    return Camera(
        name,
        (Clip(media, Fraction(start), takes=(take,)),),
        Role.EGO if name.startswith("head") else Role.EXO,
    )


def in_takes(name, *edges):
    """A camera with a clip from each edge to the next, and each clip a take."""
    clips = (camera(name, end, start, take).clips[0] for take, (start, end) in enumerate(pairwise(edges)))
    return replace(camera(name, 1), clips=tuple(clips))


def talking(seconds):
    """A word in each second, so that a cut is equally good on every whole second."""
    return tuple(Word(second + 0.1, second + 0.9, " word") for second in range(seconds))


def cut_by(cameras, curves, keeps=None, **fields):
    keeps = tuple(Keep(span(*keep)) for keep in keeps or [(0, len(curves.highlight.total()))])
    project = Project(
        timeline=Timeline(RATE, 64, 36), cameras=tuple(cameras), keeps=keeps, curves=curves, **fields
    )
    return choose_angles(project)


def cut(scores, seconds=60, faults=None, switching=None, pauses=(), starts=None, takes=None, **fields):
    """`scores` maps names to a value, to values, or to those by reason. `takes` are their edges."""
    views = {}
    for name, named in scores.items():
        named = named if isinstance(named, dict) else {"Good.": named}
        cues = tuple(Term(why, tuple(np.broadcast_to(v, seconds).tolist())) for why, v in named.items())
        views[name] = Score(cues, tuple((faults or {}).get(name, ())))
    cameras = [in_takes(name, *takes or ((starts or {}).get(name, 0), seconds)) for name in scores]
    return cut_by(cameras, Curves(views[name], frozendict(views), pauses, switching or Switching()), **fields)


def share(project, name):
    return total_duration(a.span for a in project.angles if a.camera == name) / project.take_duration


def cuts(project):
    return [float(angle.span.start) for angle in project.angles[1:]]


def shots(project):
    """Each shot's camera, and the second at which it ends."""
    return [(angle.camera, float(angle.span.end)) for angle in project.angles]
