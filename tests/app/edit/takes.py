"""Projects made from a seed, with no files behind them, and random edits to them."""

import math
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from app.base.errors import EditError
from app.base.time import STANDARD_RATES, Span
from app.edit import cuts, film, locks, operations, shoot
from app.edit.curves import Curves, Score, Term
from app.edit.layout import shifted, shifts_end_to_end
from app.edit.project import Project, SoundSource, Timeline, Word
from app.edit.propose import propose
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
            by, take = Fraction(random.randint(-reach, reach), 1000), random.choice(camera.clips).takes
            clips = (replace(c, offset=c.offset + by) if c.takes == take else c for c in camera.clips)
            cameras[index] = replace(camera, clips=tuple(clips))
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
    curves = random_curves(changed.cameras, random)
    return changed.with_each_cut(lambda one: proposed(replace(one, sound=sound, curves=curves), random))


def random_shoot(random):
    """Several takes. A camera may be missing from some, and a recorder may outlast the pictures."""
    rate, count = random.choice(STANDARD_RATES), random.randint(2, 4)
    clips = {f"camera {number}": [] for number in range(random.randint(1, 3))}
    for take in range(count):
        for name in random.sample(list(clips), random.randint(1, len(clips))):
            clips[name].append(random_clip(random, f"{name}-{take}.mp4", take, rate))
    if random.random() < 0.5:
        clips["recorder"] = [random_clip(random, f"sound-{take}.wav", take, None) for take in range(count)]
    cameras = [
        Camera(name, tuple(found), found[0].media.picture and random.choice(list(Role)))
        for name, found in clips.items()
        if found
    ]
    cameras = shifted(cameras, shifts_end_to_end(cameras, range(count), None))
    curves = random_curves(cameras, random)
    sound = random_sound(cameras, random)
    return proposed(
        Project(timeline=Timeline(rate, 640, 360), cameras=cameras, sound=sound, curves=curves), random
    )


def random_clip(random, name, take, rate):
    path, seconds = Path("/footage", name).absolute(), Fraction(random.randint(6000, 30000), 1000)
    tracks = (SoundTrack(1, 2, 48000, Span(Fraction(0), seconds)),)
    media = MediaFile(path, name, Fraction(0), seconds, rate and Picture(0, 640, 360, rate), tracks)
    return Clip(
        media, Fraction(random.choice([random.randint(0, 300), random.randint(0, 4000)]), 1000), takes=(take,)
    )


def proposed(project, random):
    taste = replace(project.view_taste, shot_seconds=float(random.randint(3, 12)))
    length = random.choice([None, Fraction(random.randint(2, 30))])
    return propose(replace(project, view_taste=taste, length=length))


def randomly_edited(project, random):
    """By any edit that leaves each span at normal speed, and used once."""
    return _with_one_of(_footage_edits(project, random), project, random)


def randomly_arranged(project, random):
    """By any edit at all."""
    edits = _film_edits(project, random)
    return _with_one_of(edits + _footage_edits(project, random), project, random)


def _with_one_of(edits, project, random):
    try:
        return random.choice(edits)()
    except EditError:
        return project


def _random_time(project, random):
    """Often a few frames from a cut, where flashes are made."""
    if project.shots and random.random() < 0.5:
        span = random.choice(project.shots).span
        return random.choice([span.start, span.end]) + random.randint(-8, 8) / project.timeline.rate
    return Fraction(random.randint(-1000, 1000 * math.ceil(project.take_duration) + 1000), 1000)


def _random_span(project, random):
    time, seconds = _random_time(project, random), Fraction(random.randint(1, 9000), 1000)
    return random.choice([Span(time, time + seconds), Span(time - seconds, time)])


def _footage_edits(project, random):
    time, span = _random_time(project, random), _random_span(project, random)
    edits = [
        lambda: operations.choose_camera(project, span, random.choice(project.cameras).name),
        lambda: operations.move_cut(project, random.choice(project.angles).span.start, to=time),
        lambda: operations.keep(project, span),
        lambda: operations.drop(project, span),
        lambda: operations.restore(project, span),
        lambda: operations.split(project, time),
        lambda: operations.toggle_marker(project, abs(span.start), "a & b"),
        lambda: locks.unlock_range(project, span),
    ]
    if project.shots:
        shot = random.choice(project.shots)
        edits += [
            lambda: locks.accept(project, [shot]),
            lambda: locks.accept(project, project.shots),
            lambda: locks.unlock(project, [shot]),
            lambda: operations.merge(project, shot),
            lambda: operations.trim_keep(project, shot.keep, to=span),
            lambda: operations.trim_keep(project, shot.keep, to=Span(time, shot.keep.span.end)),
            lambda: film.move_keep(project, shot.keep, by=random.choice([-1, 1])),
        ]
    return edits


def _film_edits(project, random):
    take, span = random.choice(list(project.takes)), _random_span(project, random)
    at = project.output_duration * Fraction(random.randint(0, 100), 100)
    edits = [
        lambda: film.insert(project, span, at=at),
        lambda: shoot.leave_out(project, take),
        lambda: shoot.bring_back(project, take),
        lambda: shoot.move_take(project, take, to=random.randrange(len(project.takes))),
        lambda: shoot.rename_camera(project, random.choice(project.cameras).name, f"new {random.random()}"),
        lambda: cuts.duplicate_cut(project, cuts.free_name(project, "copy")),
        lambda: cuts.new_cut(project, cuts.free_name(project, "short"), Fraction(5)),
        lambda: cuts.open_cut(project, random.choice(project.cuts).name),
        lambda: cuts.delete_cut(project),
    ]
    if project.shots:
        first = random.randrange(len(project.shots))
        shots, shot = project.shots[first : first + random.randint(1, 2)], project.shots[first]
        by = random.choice([random.randint(-5, 5), random.randint(-200, 200)]) / project.timeline.rate
        edits += 2 * [
            lambda: film.move(project, shots, to=at),
            lambda: film.set_speed(
                project, shots, Fraction(random.choice(["1/4", "1/2", "1", "3/2", "2", "8"]))
            ),
            lambda: film.trim(project, shot, to=Span(shot.span.start + by, shot.span.end)),
            lambda: film.trim(project, shot, to=Span(shot.span.start, shot.span.end + by)),
            lambda: film.roll(project, shot.output_start, to=shot.output_start + by),
            lambda: film.slip(project, shot, by=by),
            lambda: film.remove(project, shots),
            lambda: film.show_camera(project, shot, random.choice(project.cameras).name),
        ]
    return edits
