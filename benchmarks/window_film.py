"""Editing and repainting a film of 2,000 shots, in both views. `benchmarks.window` runs it."""

import time
from dataclasses import replace
from fractions import Fraction
from random import Random

import numpy as np
from PySide6.QtWidgets import QApplication

from app.base.time import Span
from app.edit.decisions import Angle, Keep, Status
from app.edit.order import RunningOrder
from app.edit.project import Marker, Project
from ui.window import Window

SHOTS = 2000
EDIT_MILLISECONDS, REPAINT_MILLISECONDS = 50, 16


def long_film(project: Project) -> Project:
    """Each shot is a keep. Of every twenty, one is moved, one is slow, one repeats and one follows a drop."""
    rate, names = project.timeline.rate, [camera.name for camera in project.picture_cameras]
    cuts = [project.take_duration * rate * n // SHOTS / rate for n in range(SHOTS + 1)]
    angles = [Angle(Span(cuts[n], cuts[n + 1]), names[n % len(names)]) for n in range(SHOTS)]
    keeps = [Keep(Span(angle.span.start + 4 / rate, angle.span.end - 4 / rate)) for angle in angles]
    for n in range(0, SHOTS, 20):
        keeps[n + 1], keeps[n + 2] = replace(keeps[n + 2], status=Status.OVERRIDDEN), keeps[n + 1]
        keeps[n + 5] = replace(keeps[n + 5], speed=Fraction(1, 2), status=Status.OVERRIDDEN)
        keeps[n + 9] = replace(keeps[n], repeat=True, status=Status.OVERRIDDEN)
    project = replace(project, angles=tuple(angles), markers=tuple(map(Marker, cuts[50:-1:100])))
    drops = tuple(angle.span for angle in angles[9::20])
    return replace(project, keeps=RunningOrder(project).as_given(keeps), drops=drops)


def timed(work) -> tuple[float, float]:
    """In milliseconds: by the clock, and of this thread's processor time."""
    began = np.array([time.perf_counter(), time.thread_time()])
    work()
    return tuple(1000 * (np.array([time.perf_counter(), time.thread_time()]) - began))


def edits_of(window: Window) -> dict:
    session, do = window.session, window.commands

    def insert() -> None:
        session.set_marks(Fraction(10), Fraction(12))
        do.film.insert()

    return {
        "reorder": lambda: do.film.move(session.selected, to=Fraction(0)),
        "play later": lambda: do.film.move_by(1),
        "trim": lambda: do.film.ripple(1),
        "roll": lambda: do.nudge(1),
        "slip": lambda: do.film.slip(1),
        "insert": insert,
        "speed": lambda: do.film.set_speed(Fraction(3, 4)),
        "drop": do.drop,
        "split": do.split,
        "camera": lambda: do.swap_camera(0),
        "accept": do.accept,
    }


def film_timings(window: Window, project: Project, wait) -> None:
    session, timeline, random, film = window.session, window.timeline, Random(0), long_film(project)
    assert len(film.shots) == SHOTS
    session.open(film, None, saved=True)

    def report(what: str, times: list[tuple[float, float]], target: int) -> None:
        clock, processor = np.median(times, axis=0)
        print(f"{what}: {clock:.1f} ms ({processor:.1f} of the processor; the target is {target})")

    for view in ("film", "footage"):
        session.show_film(view == "film")
        for zoom in (1, 16, 64, 1000):
            timeline.fit()
            timeline.zoom(zoom)
            wait(seconds=1)
            times = [timed(lambda: (timeline.redraw(), timeline.repaint())) for _ in range(15)]
            report(f"Repainting the {view} of 2,000 shots, zoomed {zoom}×", times, REPAINT_MILLISECONDS)
        timeline.fit()
        for name, edit in edits_of(window).items():
            times = []
            for _ in range(5):
                session.show_film(view == "film")
                played = film.shots[20 * random.randrange(1, SHOTS // 20) + 13].output_span
                session.seek_film(played.start + played.duration / 2)
                wait(seconds=0.3)
                times.append(timed(lambda edit=edit: (edit(), QApplication.processEvents())))
                assert session.project is not film, f"{name} changed nothing"
                session.undo()
            report(f"In the {view}, {name} with the repaint", times, EDIT_MILLISECONDS)
