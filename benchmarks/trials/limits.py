"""Files of the usual size, of ten times that, and past each limit: python -m benchmarks.trials.limits

Times are the processor's, and memory is the most that was added to a process that had only imported.
"""

import os
import sys
import tempfile
import time
from fractions import Fraction
from functools import partial
from pathlib import Path
from random import Random

from app.base.errors import CutawayError
from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit import operations, project_file
from app.edit.curves import Curves, Score, Term
from app.edit.decisions import Angle, Keep
from app.edit.project import Project, SoundSource, Timeline, Word
from app.edit.take import Camera, Clip, MediaFile, Picture, Role, SoundTrack
from app.interchange import fcp7, otio, placed, subtitles
from app.workflows.analysis import transcripts
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from app.workflows.importing.takes import Order, find_takes
from app.workflows.read_back import read_back
from benchmarks.trials.tools import cap_memory, ended, forked
from tests.footage import ffmpeg, make_clip

MEMORY_CAP_BYTES = 500 * 10**6


def long_take(hours):
    """Four cameras, a shot every 6 s, a drop every minute, and two and a half words a second."""
    seconds, rate, random = hours * 3600, Fraction(25), Random(0)
    whole = Span(Fraction(0), Fraction(seconds))

    def camera(name):
        picture, tracks = Picture(0, 1920, 1080, rate), (SoundTrack(1, 2, 48000, whole),)
        media = MediaFile(Path(f"/footage/{name}.mp4"), name, whole.start, whole.end, picture, tracks)
        return Camera(name, (Clip(media),), Role.EXO)

    def score():
        return Score(
            tuple(
                Term(f"Term {n}.", tuple(round(random.random(), 3) for _ in range(seconds))) for n in range(5)
            )
        )

    def spans(every, length):
        return [Span(Fraction(start), Fraction(start + length)) for start in range(0, seconds, every)]

    return Project(
        timeline=Timeline(rate, 1920, 1080),
        cameras=tuple(map(camera, "abcd")),
        sound=(SoundSource("a"),),
        angles=tuple(Angle(span, "abcd"[n % 4], "Hands are at work.") for n, span in enumerate(spans(6, 6))),
        keeps=tuple(map(Keep, spans(60, 54))),
        words=tuple(
            Word(n * 2 / 5, (n * 4 + 3) / 10, " onions" + "." * (n % 8 == 7)) for n in range(seconds * 5 // 2)
        ),
        curves=Curves(score(), frozendict({name: score() for name in "abcd"})),
    )


def growth(folder, hours):
    """By name: the file, and what reads or writes it."""
    project = long_take(hours)
    edited = operations.choose_camera(project, Span(Fraction(7), Fraction(9)), "d")
    project_file.save(
        project, saved := folder / f"{hours}.cutaway", cache=(cache := project_file.TextCache())
    )
    for suffix, write in ((".srt", subtitles.write_srt), (".xml", fcp7.write), (".otio", otio.write)):
        saved.with_suffix(suffix).write_text(write(project, "cut"))
    timeline = partial(read_back, project, on_progress=ignore_progress)
    return {
        "Save a project": (saved, partial(project_file.save, long_take(hours))),
        "Save after an edit": (saved, partial(project_file.save, edited, cache=cache)),
        "Open a project": (saved, project_file.load),
        "Read a transcript": (saved.with_suffix(".srt"), partial(transcripts.read_transcript, seconds=1e9)),
        "Read back FCP7 XML": (saved.with_suffix(".xml"), timeline),
        "Read back OTIO": (saved.with_suffix(".otio"), timeline),
    }


def past_the_limits(folder):
    """By name: a file, what reads it, and what the refusal must say."""

    def text(name, content):
        (folder / name).write_text(content)
        return folder / name

    def large(name, most_bytes):
        os.truncate(text(name, ""), most_bytes + 1)
        return folder / name

    def cut(path, order=Order.FIND_OUT):
        (take,) = find_takes([path], order, on_progress=ignore_progress)
        first_cut(take.cameras, Brief(), on_progress=ignore_progress)

    def sequence(level):
        inner = sequence(level - 1) if level else '<file id="f"><name>a.mp4</name></file>'
        again = f'<sequence id="{level - 1}"/>' if level else '<file id="f"/>'
        clips = "".join(
            f"<clipitem><start>0</start><end>9</end><in>0</in>{one}</clipitem>"
            for one in [inner] + [again] * 9
        )
        video = f"<media><video><track>{clips}</track></video></media>"
        return f'<sequence id="{level}"><rate><timebase>25</timebase></rate>{video}</sequence>'

    (cameras := folder / "cameras").mkdir()
    clip = make_clip(folder / "clip.mp4", 0.2).read_bytes()
    for number in range(65):
        (cameras / f"camera{number}.mp4").write_bytes(clip + b"\0\0\0\x09free" + bytes([number]))
    wide = make_clip(folder / "wide.mov", 0.1, size=(16400, 16), options="-c:v mjpeg -pix_fmt yuvj420p")
    ffmpeg("-f lavfi -i color=s=32x32:r=1/3600:d=364000", long := folder / "long.mkv")
    (endless := folder / "endless.cutaway").symlink_to("/dev/zero")
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    timeline = partial(read_back, long_take(0), on_progress=ignore_progress)
    transcript, load = partial(transcripts.read_transcript, seconds=60), project_file.load
    return {
        "65 cameras": (cameras, partial(cut, order=Order.TOGETHER), "over 64 cameras"),
        "101 hours": (long, cut, "over 100 hours"),
        "16,400 pixels": (wide, cut, "pixels across"),
        "Large project": (large("large.cutaway", project_file.MOST_BYTES), load, "over 300 MB"),
        "Endless project": (endless, load, "over 300 MB"),
        "Deep project": (text("deep.cutaway", "[" * 10**7), load, "not a Cutaway project"),
        "Large transcript": (large("large.srt", transcripts.MOST_BYTES), transcript, "over 20 MB"),
        "Large timeline": (large("large.xml", placed.MOST_BYTES), timeline, "over 100 MB"),
        "Deep OTIO": (text("deep.otio", "[" * 10**7), timeline, "levels deep"),
        "Deep XML": (text("deep.xml", "<xmeml>" + "<a>" * 10**7), timeline, "levels deep"),
        "XML entities": (
            text("entities.xml", f'<!DOCTYPE a [<!ENTITY e0 "a">{entities}]><a>&e12;</a>'),
            timeline,
            "entities",
        ),
        "10²¹ nested clips": (
            text("nested.xml", f"<xmeml>{sequence(20)}</xmeml>"),
            timeline,
            "500,000 clips",
        ),
    }


def refuse(path, read, words):
    cap_memory(MEMORY_CAP_BYTES)
    try:
        read(path)
    except CutawayError as error:
        assert path.name in str(error) and words in str(error), error
    else:
        raise AssertionError(f"{path} was accepted")


def cost(work, *arguments):
    """Seconds and megabytes."""

    def measured():
        Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from what is held now.
        before, began = _peak_kilobytes(), time.process_time()
        work(*arguments)
        os.write(writing, f"{time.process_time() - began} {(_peak_kilobytes() - before) / 1000}".encode())

    reading, writing = os.pipe()
    if ended(forked(measured)):
        sys.exit(f"{arguments[0]} failed")
    return [float(figure) for figure in os.read(reading, 100).split()]


def _peak_kilobytes():
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["CUTAWAY_HOME"] = name
        for case, arguments in past_the_limits(Path(name)).items():
            print("{:20} refused in {:.2f} s, {:.0f} MB".format(case, *cost(refuse, *arguments)))
        for hours in [] if "--refusals" in sys.argv else [1, 10]:
            for case, (path, work) in growth(Path(name), hours).items():
                size = path.stat().st_size / 10**6
                print(
                    "{:20} {:2} h, a file of {:4.1f} MB: {:.2f} s, {:.0f} MB".format(
                        case, hours, size, *cost(work, path)
                    )
                )


if __name__ == "__main__":
    main()
