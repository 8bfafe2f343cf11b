"""Projects made from a seed, with no files behind them, and random edits to them."""

import math
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from app.base.errors import EditError
from app.base.time import STANDARD_RATES, Span
from app.edit import operations
from app.edit.angles.choose import choose_angles
from app.edit.curves import Curves, Score, Term
from app.edit.keeps.choose import choose_keeps
from app.edit.project import Project, SoundSource, Timeline, Word
from app.edit.refit import with_setup
from app.edit.take import Camera, Clip, MediaFile, Picture, Role, SoundTrack, from_zero


def random_project(random, *, with_recorder=False):
    rate, cameras = random.choice(STANDARD_RATES), []
    for number in range(random.randint(1, 3)):
        clips, offset = [], Fraction(random.randint(0, 5000), 1000)
        track_count = random.randint(0, 2)
        for part in range(random.randint(1, 2)):
            path = Path(f"/footage/Crème & 寿司 {number}-{part}.mp4").absolute()
            seconds = Fraction(random.randint(3000, 25000), 1000)
            tracks = tuple(
                SoundTrack(1 + n, 2, 48000, Span(Fraction(0), seconds)) for n in range(track_count)
            )
            media = MediaFile(path, path.name, Fraction(0), seconds, Picture(0, 640, 360, rate), tracks)
            clips.append(Clip(media, offset, random.choice([0.0, 123.456])))
            offset = clips[-1].span.end + random.choice([0, 3])
        cameras.append(Camera(f'<{number}> "a"', tuple(clips), random.choice(list(Role))))
    if with_recorder:
        track = SoundTrack(0, 1, 48000, Span(Fraction(0), Fraction(20)))
        media = MediaFile(
            Path("/footage/voice.wav").absolute(), "voice", Fraction(0), Fraction(20), None, (track,)
        )
        cameras.append(Camera("recorder", (Clip(media),)))
    cameras = from_zero(cameras)
    words = tuple(
        Word(n * 0.7, n * 0.7 + 0.5, f" word{'.' * (n % 5 == 0)}") for n in range(random.choice([0, 30]))
    )
    project = Project(
        timeline=Timeline(rate, 640, 360),
        cameras=cameras,
        sound=random_sound(cameras, random),
        words=words,
        curves=random_curves(cameras, random),
    )
    return proposed(project, random)


def random_sound(cameras, random):
    heard = [camera for camera in cameras if camera.track_count]
    random.shuffle(heard)
    return tuple(SoundSource(camera.name, random.randrange(camera.track_count)) for camera in heard)


def random_curves(cameras, random):
    steps = math.ceil(max(camera.clips[-1].span.end for camera in cameras if camera.picture))

    def score():
        return Score((Term("Chance.", tuple(round(random.random(), 3) for _ in range(steps))),))

    return Curves(score(), frozendict({camera.name: score() for camera in cameras if camera.picture}))


def random_setup(project, random):
    """The cameras, the timeline and the sound, after a change of one sync, role, rate or sound."""
    cameras, timeline, sound = list(project.cameras), project.timeline, project.sound
    camera = cameras[index := random.randrange(len(cameras))]
    match random.choice(["sync", "sync", "role", "rate", "sound"]):
        case "sync":
            reach = random.choice([40, 4000, 90_000])  # Within a frame, within the take, and clear of it.
            cameras[index] = camera.moved(Fraction(random.randint(-reach, reach), 1000))
        case "role":
            cameras[index] = replace(camera, role=camera.role and random.choice(list(Role)))
        case "rate":
            timeline = replace(timeline, rate=random.choice(STANDARD_RATES))
        case "sound":
            sound = random_sound(cameras, random)
    return cameras, timeline, sound


def randomly_set_up(project, random):
    """As `set_up_again` does it, with chance in the place of the models."""
    cameras, timeline, sound = random_setup(project, random)
    changed = with_setup(project, cameras, timeline)
    return proposed(replace(changed, sound=sound, curves=random_curves(changed.cameras, random)), random)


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
