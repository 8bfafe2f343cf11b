"""What must hold for any file, in analysis, in the monitors and in the export."""

import random
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from app.base.progress import Notice
from app.media.analysis.sampling import pieces, samples
from app.media.audio.mixdown import Mixdown
from app.media.audio.sound import mono_blocks
from app.media.audio.take_sound import to_samples
from app.media.export.plan import plan
from app.media.export.render import render
from app.media.picture.conform import Fit, Target
from app.media.picture.frames import TakeReader
from app.media.reading.decoder import VideoDecoder
from tests.footage import SAMPLE_RATE, decode_sound, find_piece, frame_numbers, read_stamp

MONITOR = Target(96, 96, Fit.OWN_SHAPE, rgb=True)
HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none:keyint=30:open-gop=1"


def finished(project, **settings):
    return replace(project, finish=replace(project.finish, **settings))


def export(project, path, **settings):
    """Render to `path`, and return what the user was told."""
    events, project = [], finished(project, **settings)
    render(project, plan(project, events.append), path, path.suffix[1:], events.append)
    return [event.message for event in events if isinstance(event, Notice)]


def analysed(media):
    with closing(VideoDecoder(media, draft=True)) as decoder:
        return list(samples(decoder, longest_side=96))


def analysed_in_pieces(decoder):
    """Short pieces, and the last first, as one thread among many might meet them."""
    found = [list(samples(decoder, piece, longest_side=96)) for piece in pieces(decoder.media, 1)[::-1]]
    return [sample for part in found for sample in part]


def heard(media, track=0):
    return np.concatenate(list(mono_blocks(media, track, SAMPLE_RATE, block_seconds=1)))


def shown(camera, times, target=MONITOR):
    with closing(TakeReader()) as reader:
        return [reader.image_at(camera, Fraction(time), target) for time in times]


def number_of(image):
    stamp = read_stamp(image)
    return stamp.number if stamp else None


def evenly(numbers, rate=30):
    """The true time of each frame number, where they follow one another at `rate` from time 0."""
    return {number: index / Fraction(rate) for index, number in enumerate(numbers)}


def output_times(project):
    """The take time of every frame of the cut."""
    rate = project.timeline.rate
    return [
        shot.span.start + n / rate for shot in project.shots for n in range(int(shot.span.duration * rate))
    ]


def assert_nearest(numbers, times, truth, where):
    """Each frame is the one nearest to its time, give or take a container's rounding to milliseconds."""
    assert len(numbers) == len(times), where
    true_times = np.array(list(truth.values()), float)
    wrong = [
        (round(float(time), 3), number)
        for number, time in zip(numbers, times, strict=True)
        if number not in truth or abs(truth[number] - time) > np.abs(true_times - float(time)).min() + 0.002
    ]
    assert not wrong, f"{where}: {len(wrong)} wrong frames, as (time, number): {wrong[:6]}"


def check_picture(project, truth, output):
    """`truth` gives the take time of each frame number of the project's one camera."""
    (camera,) = project.picture_cameras
    for clip, threads in product(camera.clips, (0, 1)):
        with closing(VideoDecoder(clip.media, draft=True, threads=threads)) as decoder:
            found = analysed_in_pieces(decoder) if threads else list(samples(decoder, longest_side=96))
            found.sort(key=lambda sample: sample.source_time)
            assert decoder.damaged_at is None
        times = [float(clip.to_take_time(Fraction(sample.source_time))) for sample in found]
        assert_nearest([number_of(sample.image) for sample in found], times, truth, "analysis")
        later = [time + sample.interval_seconds for time, sample in zip(times, found, strict=True)]
        assert_nearest([number_of(sample.next_image) for sample in found], later, truth, "motion")
        longest_frame = max(np.diff(list(truth.values())), default=0)
        assert np.diff([clip.offset, *times, clip.span.end]).max() <= 1.3 + longest_frame, (
            f"analysis: {times}"
        )
        assert len(set(times)) == len(times), f"analysis: {times}"

    times = output_times(project)
    visits = [*random.Random(0).choices(times, k=12), *times[::-7], *times[len(times) // 3 :][20::-1]]
    assert_nearest([number_of(image) for image in shown(camera, visits)], visits, truth, "monitor")

    assert export(project, output) == []
    assert_nearest(frame_numbers(output), times, truth, "export")


def check_sound(project, truth, output, at, within=0.002):
    """At each of the take times, the sound is the mono `truth`'s. The whole take has been exported."""
    count = SAMPLE_RATE // 10
    first = project.camera(project.sound[0].camera).clips[0]
    whole, exported = heard(first.media, project.sound[0].track), decode_sound(output)
    assert 0 <= len(exported) - round(project.output_duration * SAMPLE_RATE) < 1024
    with closing(Mixdown(project)) as mixdown:
        for time in sorted(at, reverse=True):
            start = round(time * SAMPLE_RATE)
            source_start = round(first.to_source_time(Fraction(time)) * SAMPLE_RATE)
            pieces = {
                "analysis": whole[source_start : source_start + count],
                "monitor": mixdown.read(start, count).mean(axis=1),
                "export": exported[start : start + count].mean(axis=1),
            }
            if time > first.span.end - 0.1:
                del pieces["analysis"]
            for where, piece in pieces.items():
                found = find_piece(piece, truth)
                assert found == pytest.approx(time, abs=within), f"{where}: {found:.4f} heard at {time}"


def mixed(project):
    """The cut's whole sound, before any encoder, read in blocks as the monitor reads it."""
    count, block = to_samples(project.output_duration), 10000
    with closing(Mixdown(project)) as mixdown:
        return np.concatenate([mixdown.read(at, min(block, count - at)) for at in range(0, count, block)])
