"""Choosing again from made-up curves with words, pauses, shots, faults and locks. In this process."""

import time
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np

from app.base.time import Span
from app.edit.angles.choose import choose_angles
from app.edit.curves import Curves, Fault, Score, Term
from app.edit.decisions import Keep, Status
from app.edit.keeps.choose import choose_keeps
from app.edit.project import Project, Timeline, Word
from app.edit.take import Camera, Clip, MediaFile, Picture, Role
from benchmarks.speed.bench import Bench
from tests.app.edit.keeps.reels import rolling_noise, scored_project

_HOUR, _TEN_HOURS, _RATE = 3600, 36000, Fraction(30000, 1001)


def again(_: Bench) -> None:
    """A reel of a new length from ten hours, and the cameras for an hour of four. The target is 100 ms."""
    project = _ten_hours()
    for minutes in (2, 10, 60, 120, 300, 540):
        _show(f"A reel of {minutes} min", partial(choose_keeps, project, Fraction(60 * minutes)))
    project = hour_of_four_cameras()
    _show("The cameras", lambda: choose_angles(replace(project)))


def _show(label: str, choose: Callable[[], Project]) -> None:
    costs = []
    for _ in range(5):
        began = np.array([time.perf_counter(), time.thread_time()])
        chosen = choose()
        costs.append([time.perf_counter(), time.thread_time()] - began)
    clock, cpu = 1000 * np.median(costs, axis=0)
    print(f"  {label:50}{clock:7.0f} ms{cpu:7.0f} ms{'':20}{len(chosen.shots)} shots", flush=True)


def _ten_hours() -> Project:
    random = np.random.default_rng(0)
    starts = np.arange(0, _TEN_HOURS, 0.4)[random.random(_TEN_HOURS * 5 // 2) < 0.6].tolist()
    changes = np.sort(random.choice(_TEN_HOURS // 2 - 1, 1200, replace=False)) * 2.0
    return scored_project(
        rolling_noise(random, _TEN_HOURS),
        cues=5,
        rate="30000/1001",
        rolling=[(start, start + 590) for start in range(0, _TEN_HOURS, 600)],
        faults=[(start, start + 5) for start in random.integers(_TEN_HOURS - 5, size=1000).tolist()],
        pauses=np.sort(random.uniform(0, _TEN_HOURS, 15000)).tolist(),
        moments={
            "looks": tuple(np.repeat(random.integers(1000, size=_TEN_HOURS // 10), 10).tolist()),
            "changes": tuple((before, before + 1) for before in changes.tolist()),
        },
        words=tuple(Word(start, start + 0.35, " word") for start in starts),
    )


def hour_of_four_cameras() -> Project:
    random = np.random.default_rng(0)

    def score() -> Score:
        noise = random.random((5, _HOUR + 7))
        cues = (
            Term(f"Term {i}.", tuple(np.convolve(row, np.ones(8) / 8, "valid").tolist()))
            for i, row in enumerate(noise)
        )
        starts = np.sort(random.integers(_HOUR - 5, size=25)).tolist()
        return Score(tuple(cues), tuple(Fault(Span(Fraction(s), Fraction(s + 4)), "blurred") for s in starts))

    media = MediaFile(Path("hour.mp4"), "", Fraction(0), Fraction(_HOUR), Picture(0, 1920, 1080, _RATE))
    cameras = tuple(Camera(name, (Clip(media),), Role.EGO if name == "a" else Role.EXO) for name in "abcd")
    starts = np.cumsum(0.3 + (random.random(9000) < 0.12) * 0.8).tolist()
    words = tuple(Word(start, start + 0.28, " word") for start in starts if start < _HOUR - 1)
    pauses = tuple(
        word.end + 0.2 for word, start in zip(words, starts[1:], strict=False) if start - word.end > 0.5
    )
    project = Project(
        timeline=Timeline(_RATE, 1920, 1080),
        cameras=cameras,
        words=words,
        curves=Curves(score(), frozendict({camera.name: score() for camera in cameras}), pauses),
    )
    project = choose_angles(replace(project, keeps=tuple(map(Keep, project.footage))))
    angles = (replace(a, status=Status.ACCEPTED) if i % 25 == 0 else a for i, a in enumerate(project.angles))
    return replace(project, angles=tuple(angles))
