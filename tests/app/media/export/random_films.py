"""Random films of a numbered shoot, with reordering, repeats and speeds, and what must come out of them.

The judge works from the keeps, the angles and how the files were made, and calls none of the export's code.
"""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise, zip_longest
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from app.base.time import Span
from app.edit.curves import Curves, Score, Term
from app.edit.decisions import Angle, Keep, Status
from app.edit.order import RunningOrder
from app.edit.project import Project, SoundSource, Timeline
from app.edit.rules import broken_rule
from app.edit.take import Camera, Clip, Role
from app.media.reading.probe import probe
from tests.footage import SAMPLE_RATE, find_piece, make_clip, noise

NTSC, HALF = Fraction(30000, 1001), Fraction(1, 2)
SPEEDS = [*[Fraction(1)] * 4, *map(Fraction, ["1/4", "1/4", "1/3", "1/2", "3/4", "3/2", 2, 3, 4, 8])]
# Each file's camera, take, rate and start in its take. "a" rolls through every take, and is heard.
_FILES = [
    ("a", 0, 30, 0),
    ("b", 0, 120, Fraction(213, 1000)),
    ("c", 0, 24, Fraction(107, 1000)),
    ("a", 1, 240, 0),
    ("c", 1, 25, Fraction(331, 1000)),
    ("a", 2, NTSC, 0),
    ("b", 2, 60, Fraction(59, 1000)),
    ("c", 2, 50, Fraction(402, 1000)),
]
_TAKE_SECONDS = [Fraction(3), Fraction(723, 240), 90 / NTSC]  # The later takes start between two frames.
_OTHERS_SECONDS = 2


class File(NamedTuple):
    number: int  # Its stamp.
    camera: str
    take: int
    rate: Fraction
    start: Fraction  # In take time.
    count: int  # Of frames.

    def nearest(self, take_time):
        """The earlier frame in a tie."""
        return min(max(math.ceil((take_time - self.start) * self.rate - HALF), 0), self.count - 1)


class RandomFilms:
    def __init__(self, folder):
        self.files, self._sounds, clips = [], {}, {}
        for number, (camera, take, rate, late) in enumerate(_FILES):
            seconds = _TAKE_SECONDS[take] if camera == "a" else _OTHERS_SECONDS
            file = File(
                number,
                camera,
                take,
                Fraction(rate),
                sum(_TAKE_SECONDS[:take]) + Fraction(late),
                int(seconds * rate),
            )
            sound = self._sounds.setdefault(take, noise(seconds, take)) if camera == "a" else None
            options = "-g 12 -bf 3 -c:a pcm_s16le"
            path = make_clip(
                folder / f"{camera}{take}.mov",
                seconds,
                camera=number,
                rate=rate,
                sound=sound,
                options=options,
            )
            clips.setdefault(camera, []).append(Clip(probe(path), file.start, takes=(take,)))
            self.files.append(file)
        self._cameras = tuple(Camera(name, tuple(found), Role.EXO) for name, found in clips.items())

    def film(self, chance):
        rate = Fraction(chance.choice([30, 30, NTSC, 25, 24]))
        flat = Score((Term("It is like the rest.", (0.0,) * 10),))
        project = Project(
            timeline=Timeline(rate, 96, 64),
            cameras=self._cameras,
            sound=(SoundSource("a"),),
            curves=Curves(flat, frozendict.fromkeys("abc", flat)),
        )
        angles, keeps = [], []
        for take, whole in project.takes.items():
            first, end = int(whole.start * rate), int(whole.end * rate)
            edges = [first, *sorted(chance.sample(range(first + 1, end), 3)), end]
            for start, stop in pairwise(edges):
                span = Span(start / rate, stop / rate)
                angles.append(Angle(span, chance.choice(self._rolling(take, span))))
            for _ in range(chance.randint(1, 2)):
                count = chance.randint(2, 40)
                start = chance.choice([first, end - count, chance.randint(first, end - count)])
                span = Span(start / rate, (start + count) / rate)
                repeat = any(span.overlap(keep.span) for keep in keeps)
                camera = chance.choice([None, *self._rolling(take, span)]) if repeat else None
                keeps.append(
                    Keep(
                        span, "", Status.OVERRIDDEN, speed=chance.choice(SPEEDS), repeat=repeat, camera=camera
                    )
                )
        if chance.random() < 0.7:
            chance.shuffle(keeps)
        project = replace(project, angles=tuple(angles), keeps=RunningOrder(project).as_given(keeps))
        assert broken_rule(project) is None
        return project

    def _rolling(self, take, span):
        return [
            file.camera
            for file in self.files
            if file.take == take
            and (
                file.camera == "a"
                or file.start <= span.start < span.end <= file.start + file.count / file.rate
            )
        ]

    def _file(self, camera, span):
        """That of the take in which the span's middle lies."""
        middle = (span.start + span.end) / 2
        take = sum(middle >= sum(_TAKE_SECONDS[:count]) for count in (1, 2))
        return next(file for file in self.files if (file.camera, file.take) == (camera, take))

    def shots(self, project):
        """Each as its file, its span, its speed and its number of frames in the film."""
        rate = project.timeline.rate
        for keep in project.keeps:
            angles = [Angle(keep.span, keep.camera)] if keep.camera else project.angles
            parts = [(angle.camera, part) for angle in angles if (part := angle.span.overlap(keep.span))]
            played = 0
            for camera, part in parts:
                reached = math.floor((part.end - keep.span.start) * rate / keep.speed + HALF)
                reached = max(reached, part.end == keep.span.end)
                yield self._file(camera, keep.span), part, keep.speed, reached - played
                played = reached

    def expected(self, project):
        """The stamp of every frame."""
        rate, stamps = project.timeline.rate, []
        for file, span, speed, count in self.shots(project):
            first, step = file.nearest(span.start), speed / rate
            # What normal speed shows last. Slow motion goes on up to the frame that it would show next.
            last = file.nearest(span.end - 1 / (max(rate, file.rate) if speed < 1 else rate))
            for n in range(count):
                if speed < 1 and step * file.rate < 1:  # Each is held for its own length, slowed down.
                    number = first + math.ceil((n + HALF) * step * file.rate) - 1
                else:
                    number = file.nearest(span.start + n * step)
                stamps.append((file.number, min(number, last)))
        return stamps

    def wrong_frames(self, project, found):
        """Each as its place, the stamp that was found and the one that was wanted."""
        pairs = enumerate(zip_longest(found, self.expected(project)))
        return [(place, *pair) for place, pair in pairs if pair[0] != pair[1]]

    def sound_errors(self, project, exported):
        """In seconds, in the middle of each keep at normal speed that lasts long enough to tell."""
        rate, played, errors = project.timeline.rate, 0, []
        for keep in project.keeps:
            if keep.speed == 1 and keep.span.duration > 0.2:
                file, into = self._file("a", keep.span), keep.span.duration / 2 - Fraction(1, 20)
                at = round((played / rate + into) * SAMPLE_RATE)
                found = find_piece(exported[at : at + SAMPLE_RATE // 10], self._sounds[file.take])
                errors.append(found - float(keep.span.start + into - file.start))
            played += max(math.floor(keep.span.duration * rate / keep.speed + HALF), 1)
        return errors


def shared_films(tmp_path_factory):
    """Made once for all tests."""
    return _films_under(tmp_path_factory.getbasetemp())


@cache
def _films_under(folder):
    return RandomFilms(Path(mkdtemp(dir=folder)))


def with_speeds(project, *speeds):
    """One for each keep."""
    pairs = zip(project.keeps, speeds, strict=True)
    return replace(project, keeps=tuple(replace(keep, speed=Fraction(speed)) for keep, speed in pairs))
