"""How responsive the editor is, on an hour of four 1080p cameras. It needs a display, such as `xvfb-run`'s.

python -m benchmarks.window FOLDER            the timings. FOLDER keeps the inputs and their cache
python -m benchmarks.window FOLDER film       only those of a film of 2,000 shots
python -m benchmarks.window FOLDER MINUTES    the memory, over so many minutes of use

Each camera is a 30 s file laid end to end 120 times, so that its proxy is soon made.
"""

import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from fractions import Fraction
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from app.base.log import start_log
from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit import project_file
from app.edit.decisions import Angle, Keep
from app.edit.project import Project
from app.edit.take import Camera, Clip
from app.media.reading.probe import probe
from benchmarks.inputs import camera_file, data_folder, h264
from benchmarks.window_film import film_timings
from ui.decoding.pool import DecoderPool
from ui.monitors.audio_output import default_audio_output
from ui.window import Window
lazy from app.workflows.first_cut import first_cut
lazy from app.workflows.importing.brief import Brief

CAMERAS = "ego_aria", "exo_cam01", "exo_cam03", "exo_cam04"
LAUNCH = """
import os, sys, ui.main
def warm_up(pool, begin=ui.main.DecoderPool.warm_up):
    begin(pool)
    from ui.window import ProgramMonitor
    ProgramMonitor.paint_over = lambda self, _: self.image.isNull() or os._exit("torch" in sys.modules)
ui.main.DecoderPool.warm_up = warm_up
ui.main.main()
"""


def hour(folder: Path) -> None:
    cameras = []
    for name in CAMERAS:
        media = probe(
            camera_file(
                folder / f"{name}-30.mp4", data_folder() / "takes/cooking" / f"{name}.mp4", 30, h264()
            )
        )
        cameras.append(Camera(name, tuple(Clip(media, n * media.duration) for n in range(120))))
    brief = Brief(transcript=data_folder() / "speech" / "muffins.srt")
    project_file.save(first_cut(cameras, brief, on_progress=ignore_progress), folder / "hour.cutaway")


def with_shots(project: Project, count: int) -> Project:
    rate, frames = project.timeline.rate, project.take_duration * project.timeline.rate
    cuts = [frames * n // count / rate for n in range(count + 1)]
    angles = tuple(
        Angle(Span(a, b), CAMERAS[n % 4], "", runner_up=CAMERAS[0]) for n, (a, b) in enumerate(pairwise(cuts))
    )
    return replace(project, angles=angles, keeps=(Keep(Span(Fraction(0), cuts[-1])),))


def wait(until=lambda: False, seconds: float = 600) -> float:
    """Runs the event loop, and returns its longest stall."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [time.perf_counter()]
    timer.timeout.connect(
        lambda: (
            ticks.append(time.perf_counter()),
            (until() or ticks[-1] > ticks[0] + seconds) and loop.quit(),
        )
    )
    timer.start()
    loop.exec()
    timer.stop()
    return float(np.diff(ticks).max())


def milliseconds(work) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def resident_megabytes(process_id: int) -> float:
    return int(Path(f"/proc/{process_id}/statm").read_text().split()[1]) * resource.getpagesize() / 10**6


def scrub(window: Window, random: Random) -> float:
    before = window.program.image.cacheKey()
    target = random.uniform(0, float(window.session.project.take_duration))
    return milliseconds(
        lambda: (window.session.seek(target), wait(lambda: window.program.image.cacheKey() != before))
    )


def play(window: Window, seconds: float) -> float:
    """The share of frames dropped."""
    shown = []
    connection = window.player.picture_due.connect(lambda _: shown.append(window.session.playhead))
    window.player.play()
    wait(seconds=seconds)
    window.player.pause()
    window.player.disconnect(connection)
    if not shown:
        return 1
    return 1 - len(set(shown)) / float((shown[-1] - shown[0]) * window.session.project.timeline.rate + 1)


def against_the_sound(window: Window, seconds: float) -> str:
    """How far each picture is, when it is shown, from the position that the sound device reports."""
    audio_outputs, gaps, start = [], [], window.session.playhead
    window.player.open_audio_output = lambda: audio_outputs.append(default_audio_output()) or audio_outputs[0]

    def note(_) -> None:
        if audio_outputs[0] and audio_outputs[0].seconds_played():
            gaps.append(abs(audio_outputs[0].seconds_played() - float(window.session.playhead - start)))

    window.player.picture_due.connect(note)
    play(window, seconds)
    window.player.picture_due.disconnect(note)
    window.player.open_audio_output = default_audio_output
    if not gaps:
        return "not measured, since there is no sound device"
    return "median {:.0f} ms, 99th percentile {:.0f} ms".format(*1000 * np.quantile(gaps, [0.5, 0.99]))


def opened(folder: Path, decoders: DecoderPool) -> Window:
    path = folder / "hour.cutaway"
    if not path.exists():
        subprocess.run([sys.executable, "-m", "benchmarks.window", folder, "build"], check=True)
    window = Window(decoders)
    window.resize(1440, 860)
    window.show()
    window.documents.open([path])
    wait(lambda: window.session.is_open and not window.jobs.running)
    wait(seconds=3)
    return window


def timings(window: Window, folder: Path) -> None:
    path, random = folder / "hour.cutaway", Random(0)
    launches = [
        milliseconds(lambda: subprocess.run([sys.executable, "-c", LAUNCH, path], check=True))
        for _ in range(3)
    ]
    print(f"Launch to the project's first picture, without torch: {np.median(launches) / 1000:.2f} s")
    print(
        f"Scrubbing, 95th percentile: {np.quantile([scrub(window, random) for _ in range(200)], 0.95):.0f} ms"
    )
    window.session.seek(100)
    print(f"Program frames dropped in 40 s of four angles: {play(window, 40):.2%}")
    print(f"Picture against sound: {against_the_sound(window, 20)}")

    session, do = window.session, window.commands
    usual = session.project
    session.open(with_shots(usual, 5000), None, saved=True)
    for zoom in (1, 32, 1000):
        window.timeline.fit()
        window.timeline.zoom(zoom)
        wait(seconds=2)
        repaints = [
            milliseconds(lambda: (window.timeline.redraw(), window.timeline.repaint())) for _ in range(30)
        ]
        print(f"Repainting 5,000 shots, zoomed {zoom}×: {np.median(repaints):.1f} ms")
    edits = {
        "accept": do.accept, "swap": lambda: do.swap_camera(1), "nudge": lambda: do.nudge(1), "drop": do.drop,
        "split": do.split, "merge": do.merge, "accept all": do.accept_all,
    }  # fmt: skip
    for name, edit in edits.items():
        times = []
        for _ in range(5):
            session.seek(random.uniform(10, 3000))
            wait(seconds=0.8)
            times.append(
                [
                    milliseconds(lambda run=run: (run(), QApplication.processEvents()))
                    for run in (edit, session.undo)
                ]
            )
        print(
            "On 5,000 shots, {} and its undo, with the repaint: {:.0f} and {:.0f} ms".format(
                name, *np.median(times, axis=0)
            )
        )

    film_timings(window, usual, wait)
    session.open(
        replace(usual, keeps=(Keep(Span(Fraction(0), Fraction(20)).snapped(usual.timeline.rate)),)),
        None,
        saved=True,
    )
    wait(seconds=1)
    with tempfile.TemporaryDirectory() as scratch:
        window.exports.start(Path(scratch, "cut.mp4"))
        print(f"Longest stall during export: {1000 * wait(lambda: not window.jobs.running):.0f} ms")
        os.environ["CUTAWAY_HOME"], home = scratch, os.environ["CUTAWAY_HOME"]
        began, first = time.perf_counter(), []
        session.changed.connect(
            lambda: (
                session.busy
                and session.project.curves.highlight.total().std()
                and session.project.cameras[1:] == ()
                and first.append(time.perf_counter() - began)
            )
        )
        window.documents.open(
            [camera_file(folder / "1080p.mp4", data_folder() / "summe/playing_ball.mp4", 600, h264())]
        )
        stall = wait(lambda: session.editable and len(session.project.cameras) == 1)
        print(
            f"Ten minutes of 1080p: first curves after {first[0]:.1f} s, "
            f"the cut after {time.perf_counter() - began:.1f} s"
        )
        print(f"Longest stall during analysis: {1000 * stall:.0f} ms")
        window.jobs.stop()
        os.environ["CUTAWAY_HOME"] = home


def memory(window: Window, minutes: float) -> None:
    session, do, random = window.session, window.commands, Random(0)
    began, sizes = time.monotonic(), []
    while time.monotonic() < began + 60 * minutes:
        scrub(window, random)
        window.timeline.zoom(random.choice([0.25, 4]))
        random.choice(
            [do.accept, lambda: do.swap_camera(random.randrange(4)), lambda: do.nudge(1), session.undo]
        )()
        play(window, 1.5)
        wait(seconds=0.5)
        workers = [resident_megabytes(worker.pid) for worker in multiprocessing.active_children()]
        sizes.append((resident_megabytes(os.getpid()), sum(workers)))
    for whose, used in zip(("window's", "workers'"), np.transpose(sizes), strict=True):
        thirds = ", ".join(f"{np.mean(third):.0f}" for third in np.array_split(used, 3))
        print(f"The {whose} memory in each third of {minutes:g} min: {thirds} MB, at most {max(used):.0f}")


if __name__ == "__main__":
    __spec__ = find_spec("ui.main")  # A worker imports the main module, and this one would load Qt.
    os.environ["CUTAWAY_HOME"] = str(Path(sys.argv[1]) / "home")
    if sys.argv[2:] == ["build"]:
        hour(Path(sys.argv[1]))
    else:
        start_log("the benchmark")
        application, decoders = QApplication(), DecoderPool()
        editor = opened(Path(sys.argv[1]), decoders)
        if sys.argv[2:] == ["film"]:
            film_timings(editor, editor.session.project, wait)
        else:
            memory(editor, float(sys.argv[2])) if sys.argv[2:] else timings(editor, Path(sys.argv[1]))
        editor.close_now()
        decoders.stop()
