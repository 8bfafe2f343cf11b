"""Projects made from a seed, with no files behind them, and random edits to them."""

import math
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from app.base.errors import EditError
from app.base.time import STANDARD_RATES, Span
from app.edit import operations
from app.edit.choose_angles import choose_angles
from app.edit.choose_keeps import choose_keeps
from app.edit.curves import Cue, Curves, Score
from app.edit.project import Project, Timeline, footage
from app.edit.take import Camera, Clip, MediaFile, Picture, Role, from_zero


def random_project(random):
    rate, cameras = random.choice(STANDARD_RATES), []
    for number in range(random.randint(1, 3)):
        clips, offset = [], Fraction(random.randint(0, 5000), 1000)
        for part in range(random.randint(1, 2)):
            path = Path(f"/footage/Crème & 寿司 {number}-{part}.mp4").absolute()
            seconds = Fraction(random.randint(3000, 25000), 1000)
            media = MediaFile(path, path.name, Fraction(0), seconds, Picture(0, 640, 360, rate))
            clips.append(Clip(media, offset, random.choice([0.0, 123.456])))
            offset = clips[-1].span.end + random.choice([0, 3])
        cameras.append(Camera(f'<{number}> "a"', tuple(clips), random.choice(list(Role))))
    cameras = from_zero(cameras)
    steps = math.ceil(footage(cameras, rate)[-1].end)

    def score():
        return Score((Cue("Chance.", tuple(round(random.random(), 3) for _ in range(steps))),))

    curves = Curves(score(), frozendict({camera.name: score() for camera in cameras}))
    return proposed(Project(timeline=Timeline(rate, 640, 360), cameras=cameras, curves=curves), random)


def proposed(project, random):
    taste = replace(project.view_taste, shot_seconds=float(random.randint(3, 12)))
    length = random.choice([None, Fraction(random.randint(2, 30))])
    return choose_angles(choose_keeps(replace(project, view_taste=taste), length))


def randomly_edited(project, random):
    def time():
        return Fraction(random.randint(-1000, 1000 * math.ceil(project.take_duration) + 1000), 1000)

    start = time()
    span = Span(start, start + Fraction(random.randint(1, 9000), 1000))
    edits = [
        lambda: operations.choose_camera(project, span, random.choice(project.cameras).name),
        lambda: operations.move_cut(project, random.choice(project.angles).span.start, to=time()),
        lambda: operations.keep(project, span),
        lambda: operations.drop(project, span),
        lambda: operations.split(project, time()),
        lambda: operations.toggle_marker(project, abs(start), "a & b"),
    ]
    if project.shots:
        shot = random.choice(project.shots)
        edits += [
            lambda: operations.accept(project, [shot]),
            lambda: operations.accept(project, project.shots),
            lambda: operations.merge(project, shot),
            lambda: operations.trim_keep(project, shot.keep, to=span),
            lambda: operations.move_keep(project, shot.keep, by=random.choice([-1, 1])),
        ]
    try:
        return random.choice(edits)()
    except EditError:
        return project
