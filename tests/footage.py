"""Small clips whose frames say which they are, and ways to read them back without Cutaway's own decoder."""

import json
import os
import shlex
import subprocess
import tempfile
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from app.base.time import Span, standard_rate
from app.edit.curves import Curves, Score, Term
from app.edit.decisions import Angle, Keep
from app.edit.project import Project, SoundSource, Timeline, footage
from app.edit.take import Camera, Clip, Role
from app.media.picture.frames import appearance
from app.media.reading.probe import probe

SAMPLE_RATE = 48000
_ROWS, _COLUMNS = 4, 6  # A lit corner, 14 bits of number, 3 of camera, 5 of check, and a dark corner.
_DARK, _LIT = 40, 210
_BEEP_SECONDS = 0.05


class Stamp(NamedTuple):
    camera: int  # 0 to 7.
    number: int  # 0 to 16383.


def data_folder():
    folder = os.environ.get("CUTAWAY_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("CUTAWAY_TEST_DATA does not name the folder of real footage")
    return Path(folder)


def ffmpeg(*arguments, feed=None):
    """Run ffmpeg and return what it prints. Strings are split as by a shell; paths stay whole."""
    return _run(["ffmpeg", "-y", "-nostdin"], arguments, feed)


def ffprobe(path, options=""):
    return json.loads(
        _run(["ffprobe", "-of", "json", "-show_streams", "-show_format"], [options, path], None)
    )


def _run(command, arguments, feed):
    for argument in arguments:
        command += [str(argument.absolute())] if isinstance(argument, Path) else shlex.split(argument)
    done = subprocess.run([command[0], "-v", "error", *command[1:]], input=feed, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def _cells(camera, number):
    word = number | camera << 14
    word |= (word * 7 + 3) % 31 << 17
    return [True, *(bool(word >> bit & 1) for bit in range(22)), False]


def draw_frame(number, camera=0, size=(96, 64)):
    """Grey (height, width), filled by the stamp's blocks."""
    grid = np.where(_cells(camera, number), _LIT, _DARK).astype(np.uint8).reshape(_ROWS, _COLUMNS)
    return grid[np.arange(size[1]) * _ROWS // size[1]][:, np.arange(size[0]) * _COLUMNS // size[0]]


def read_stamp(image, shape=None):
    """The stamp of an RGB or grey picture, or None if it is blank, turned, mirrored or garbled.

    `shape` is the source's (width, height), where it has been fitted between black bars.
    """
    height, width = image.shape[:2]
    scale = min(width / shape[0], height / shape[1]) if shape else None
    across, down = (shape[0] * scale, shape[1] * scale) if shape else (width, height)
    xs = ((width - across) / 2 + (np.arange(_COLUMNS) + 0.5) * across / _COLUMNS).astype(int)
    ys = ((height - down) / 2 + (np.arange(_ROWS) + 0.5) * down / _ROWS).astype(int)
    cells = (image[ys][:, xs].reshape(_ROWS * _COLUMNS, -1).mean(axis=1) > (_DARK + _LIT) / 2).tolist()
    word = sum(lit << bit for bit, lit in enumerate(cells[1:18]))
    stamp = Stamp(word >> 14, word & (1 << 14) - 1)
    return stamp if cells == _cells(*stamp) else None


def beeps(seconds, sample_rate=SAMPLE_RATE):
    """A 1 kHz beep that starts on every whole second."""
    time = np.arange(round(seconds * sample_rate)) / sample_rate
    return (0.5 * np.sin(2 * np.pi * 1000 * time) * (time % 1 < _BEEP_SECONDS)).astype(np.float32)


def noise(seconds, seed=0, sample_rate=SAMPLE_RATE):
    """Sound below 3 kHz that never repeats, so that any piece of it can be found again after a codec."""
    count = round(seconds * sample_rate)
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(count))
    hertz = np.fft.rfftfreq(count, 1 / sample_rate)
    sound = np.fft.irfft(spectrum * ((hertz > 100) & (hertz < 3000)), count)
    return (0.1 * sound / sound.std()).astype(np.float32)


def make_clip(
    path,
    seconds=2,
    *,
    camera=0,
    first=0,
    rate=30,
    size=(96, 64),
    sound=None,
    sample_rate=SAMPLE_RATE,
    options="",
):
    """Write a clip whose frames are numbered from `first`, and return its path.

    `sound` is None, "beeps", or samples of shape (count,) or (count, channels). With "beeps", the frame at
    each whole second also flashes: its dark blocks are lighter. `options` are ffmpeg's, for the output. The
    picture is input 0 and the sound input 1. Unless `options` name a codec, it is H.264 with B-frames.
    """
    rate = Fraction(rate)
    frames = np.stack([draw_frame(first + n, camera, size) for n in range(round(seconds * rate))])
    if isinstance(sound, str):
        sound = beeps(seconds, sample_rate)
        flashes = [n for second in range(int(seconds) + 1) if (n := round(second * rate)) < len(frames)]
        frames[flashes] = np.maximum(frames[flashes], 2 * _DARK)
    inputs = [f"-f rawvideo -pix_fmt gray -s {size[0]}x{size[1]} -framerate {rate} -r {rate} -i -"]
    codec = "" if "-c:v" in options else "-c:v libx264 -preset superfast -g 30"
    with tempfile.TemporaryDirectory() as folder:
        if sound is not None:
            raw = Path(folder, "sound")
            raw.write_bytes(np.asarray(sound, "<f4").tobytes())
            inputs += [_raw_sound(sound, sample_rate), raw]
        ffmpeg(*inputs, "-threads 1 -pix_fmt yuv420p", codec, options, Path(path), feed=frames.tobytes())
    return Path(path)


def make_sound(path, sound, sample_rate=SAMPLE_RATE, options=""):
    """Write a recorder's file, and return its path."""
    ffmpeg(_raw_sound(sound, sample_rate), "-", options, Path(path), feed=np.asarray(sound, "<f4").tobytes())
    return Path(path)


def _raw_sound(sound, sample_rate):
    return f"-f f32le -ar {sample_rate} -ac {1 if sound.ndim == 1 else sound.shape[1]} -i"


def decode_frames(path, size=(96, 64), filters="null"):
    """Every frame, upright and stretched to `size`: (frames, height, width, RGB)."""
    scale = f"scale={size[0]}:{size[1]}:flags=area+accurate_rnd+full_chroma_int"
    raw = ffmpeg(
        "-i", Path(path), f"-map 0:v:0 -vsync passthrough -vf {filters},{scale} -pix_fmt rgb24 -f rawvideo -"
    )
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 3)


def stamps(path):
    """The stamp of every frame of a file that they fill."""
    return [read_stamp(frame) for frame in decode_frames(path)]


def frame_numbers(path):
    return [stamp.number if stamp else None for stamp in stamps(path)]


def decode_sound(path, sample_rate=SAMPLE_RATE, track=0):
    """(samples, 2), from the first sample that is played. An AAC track may end in up to 1023 more."""
    raw = ffmpeg("-i", Path(path), f"-map 0:a:{track} -ac 2 -ar {sample_rate} -f f32le -")
    return np.frombuffer(raw, "<f4").reshape(-1, 2)


def beep_times(sound, sample_rate=SAMPLE_RATE):
    """When each beep starts, in seconds."""
    level = np.abs(sound).reshape(len(sound), -1).max(axis=1)
    loud = np.flatnonzero(level > max(level.max() / 2, 0.02))
    return loud[np.diff(loud, prepend=-sample_rate) > sample_rate / 10] / sample_rate


def find_piece(piece, whole, sample_rate=SAMPLE_RATE):
    """Where the mono `piece` starts in `whole`, in seconds."""
    size = len(whole) + len(piece)
    match = np.fft.irfft(np.fft.rfft(whole, size) * np.fft.rfft(piece, size).conj(), size)
    return int(match[: len(whole)].argmax()) / sample_rate


def make_camera(name, paths, offset=0, drift_ppm=0.0):
    """A camera of one file, or of several laid end to end from `offset`."""
    clips, offset = [], _exact(offset)
    for path in paths if isinstance(paths, list | tuple) else [paths]:
        clips.append(Clip(probe(path), offset, drift_ppm))
        offset = clips[-1].span.end
    return Camera(name, tuple(clips), Role.EXO if clips[0].media.picture else None)


def make_project(
    files, *, offsets=None, drifts=None, angles=None, keeps=None, sound=None, rate=None, size=None
):
    """A project with flat curves, made without a model. Times are seconds, snapped to the timeline's frames.

    `files` is one path (the camera "a"), or maps each camera's name to a path or to a list of chapters.
    `offsets` and `drifts` (ppm) are by name. `angles` are (start, end, name) and `keeps` are (start, end):
    without them, the first camera that is rolling is shown and everything is kept. `sound` lists names or
    SoundSources, master first; by default, every camera with sound. The timeline follows the first picture.
    """
    files = files if isinstance(files, dict) else {"a": files}
    cameras = tuple(
        make_camera(name, paths, (offsets or {}).get(name, 0), (drifts or {}).get(name, 0.0))
        for name, paths in files.items()
    )
    seeing = [camera for camera in cameras if camera.picture]
    rate = Fraction(rate or standard_rate(seeing[0].picture.rate))
    width, height = size or (side + side % 2 for side in appearance(seeing[0].clips[0].media).size)
    whole = footage(cameras, rate)

    def span(start, end):
        return Span(_exact(start), _exact(end)).snapped(rate)

    chosen = [Angle(span(start, end), name) for start, end, name in angles or ()]
    for camera in seeing:
        taken = [angle.span for angle in chosen]
        chosen += [
            Angle(rest, camera.name) for rolling in camera.rolling(rate) for rest in rolling.without(taken)
        ]
    if sound is None:
        sound = [camera.name for camera in cameras if camera.clips[0].media.tracks]
    flat = Score((Term("It is like the rest.", (0.0,) * (int(whole[-1].end) + 1)),))
    return Project(
        timeline=Timeline(rate, width, height),
        cameras=cameras,
        sound=tuple(SoundSource(source) if isinstance(source, str) else source for source in sound),
        angles=tuple(sorted(chosen, key=lambda angle: angle.span)),
        keeps=tuple(map(Keep, [span(*keep) for keep in keeps] if keeps else whole)),
        curves=Curves(flat, frozendict({camera.name: flat for camera in seeing})),
    )


def _exact(seconds):
    return Fraction(str(seconds))
