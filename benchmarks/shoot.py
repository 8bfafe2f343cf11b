"""Whether a built shoot's takes are all found, in order and in sync, and what adding a camera to it costs.

    CUTAWAY_TEST_DATA=... python -m benchmarks.shoot [--seed N] [--takes 20] [--add] [LAYOUT...]

Three cameras and a recorder each miss some takes, have clocks that are wrong, and drift. The recorder runs
through some pairs of takes. The sound is real speech, cut up and played in a simulated room.
"""

import argparse
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path

import numpy as np

from app.base.folders import cache_folder
from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit.project import Project
from app.edit.take import Camera, take_spans
from app.workflows.importing.takes import find_takes
from benchmarks import rooms
from benchmarks.rooms import RATE, Microphone
from tests.footage import make_clip, make_sound
lazy from app.edit.locks import accept
lazy from app.edit.operations import choose_camera, drop
lazy from app.workflows.first_cut import first_cut
lazy from app.workflows.footage import add_footage
lazy from app.workflows.importing.brief import Brief

CAMERAS, RECORDER, ADDED = ("front", "side", "head"), "recorder", "top"
_TAKE_EVERY_SECONDS = 20
_TOPICS = "intro", "tools", "flour", "mixing", "oven", "glaze", "tasting"


@dataclass(frozen=True)
class File:
    device: str
    take: int  # Its first.
    count: int  # Of the device's files, from 1.
    microphone: Microphone
    path: Path

    @property
    def suffix(self) -> str:
        return self.path.suffix

    @property
    def topic(self) -> str:
        """A name for its take that says nothing of the order."""
        return _TOPICS[self.take % len(_TOPICS)] + "x" * (self.take // len(_TOPICS))

    def serial(self, **names: str) -> str:
        return f"ZOOM{self.count:04}.WAV" if self.device == RECORDER else names[self.device]


def _makers(file: File) -> str:
    n = file.count
    return file.serial(
        front=f"C{n:04}.MP4", side=f"MVI_{n + 70:04}.MP4", head=f"GX01{n:04}.MP4", top=f"DJI_{n:04}.MP4"
    )


def _twins(file: File, apart: int) -> str:
    cameras = enumerate((*CAMERAS, ADDED))
    return file.serial(**{name: f"GX01{file.count + apart * index:04}.MP4" for index, name in cameras})


LAYOUTS: dict[str, Callable[[File], str]] = {
    "cards": lambda f: f"{f.device}/{_makers(f)}",
    "identical-cards": lambda f: f"{f.device}/DCIM/100GOPRO/{_twins(f, 0)}",
    "take-folders": lambda f: f"take{f.take + 1}/{f.device}{f.suffix}",
    "topic-folders": lambda f: f"{f.topic}/{_makers(f)}",
    "flat-named": lambda f: f"{f.device}_take{f.take + 1}{f.suffix}",
    "flat-numbered": _makers,
    "flat-identical": lambda f: _twins(f, 300),
    "topics-on-cards": lambda f: f"{f.device}/{f.topic}{f.suffix}",
}


def build(folder: Path, speech: np.ndarray, takes: int, rng: np.random.Generator) -> list[File]:
    scene = rooms.collage(speech, takes * _TAKE_EVERY_SECONDS, rng)
    devices = (*CAMERAS, RECORDER, ADDED)
    rolls = {(device, take): rng.random() > 0.2 for device in devices for take in range(takes)}
    for take in range(takes):  # The added camera only ever films beside another.
        rolls[CAMERAS[take % len(CAMERAS)], take] |= not any(rolls[one, take] for one in CAMERAS)
    files: list[File] = []
    for number, device in enumerate(devices):
        drift_ppm, clock, count = rng.uniform(-40, 40), 1.8e9 + rng.uniform(-5000, 5000), 0
        for take in (take for take in range(takes) if rolls[device, take]):
            start, end = take * _TAKE_EVERY_SECONDS + rng.uniform((1, 10), (3, 13))
            if device == RECORDER and take + 1 < takes and rng.random() < 0.2:
                end, rolls[device, take + 1] = end + _TAKE_EVERY_SECONDS, False
            microphone = Microphone(start, round(end - start, 1), drift_ppm, snr_db=rng.uniform(15, 30))
            sound, path = rooms.record(scene, microphone, rng), folder / f"{device}-{take}"
            if device == RECORDER:
                path = make_sound(path.with_suffix(".wav"), sound, RATE)
            else:
                stamp = f"-metadata creation_time={datetime.fromtimestamp(clock + start, UTC):%FT%TZ}"
                path = path.with_suffix(".mp4")
                make_clip(
                    path,
                    microphone.seconds,
                    camera=number,
                    rate=10,
                    sound=sound,
                    sample_rate=RATE,
                    options=stamp,
                )
            files.append(File(device, take, count := count + 1, microphone, path))
    return files


def lay_out(files: Sequence[File], layout: str, folder: Path) -> dict[Path, File]:
    named = {folder / LAYOUTS[layout](file): file for file in files}
    for path, file in named.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.path.read_bytes())
    return named


def verdict(cameras: Sequence[Camera], truth: dict[Path, File]) -> str:
    order = list(take_spans(cameras))
    clips = [(clip, truth[clip.media.path]) for camera in cameras for clip in camera.clips]
    in_order = all(order.index(clip.takes[0]) == file.take for clip, file in clips)
    pure = all(len({truth[clip.media.path].device for clip in camera.clips}) == 1 for camera in cameras)
    errors = [
        abs(
            a_file.microphone.scene_time(float(a.to_source_time(at)))
            - b_file.microphone.scene_time(float(b.to_source_time(at)))
        )
        for (a, a_file), (b, b_file) in combinations(clips, 2)
        if (both := a.span.overlap(b.span))
        for at in (both.start, both.end)
    ]
    return (
        f"{len(order)} takes, {'in order' if in_order else 'OUT OF ORDER'}, {len(clips)} of {len(truth)} "
        f"files, {len(cameras)} devices{'' if pure else ' MIXED UP'}, worst error {1000 * max(errors):.2f} ms"
    )


def decisions(project: Project, files: set[Path]) -> list[object]:
    """Each lock and drop, as the moment at which it starts in each old file of its take, and its length."""
    clips = [c for camera in project.picture_cameras for c in camera.clips if c.media.path in files]
    spans = [*(keep.span for keep in project.keeps if keep.has_a_lock), *project.drops]
    spans += [angle.span for angle in project.angles if angle.status.locked]
    return [
        [
            (c.media.path, c.to_source_time(span.start), span.duration)
            for c in clips
            if project.take_at(span.start) in c.takes
        ]
        for span in spans
    ]


def measure_adding(files: Sequence[File], layout: str, folder: Path) -> None:
    def work() -> tuple[float, Counter[str]]:
        return time.process_time(), Counter(path.parent.name for path in cache_folder().glob("*/*"))

    def report(what: str, new: dict[Path, File], before: tuple[float, Counter[str]]) -> None:
        seconds, entries = work()
        footage = sum(file.microphone.seconds for file in new.values())
        made = {
            kind: (entries - before[1])[kind]
            for kind in ("fingerprints", "levels", "pictures", "words", "facing")
        }
        print(
            f"{what}: {len(new)} files, {footage:.0f} s, {seconds - before[0]:.1f} s of processor, "
            f"analysed {made}"
        )

    old, began = lay_out([file for file in files if file.device != ADDED], layout, folder), work()
    (shoot,) = find_takes([folder], on_progress=ignore_progress)
    project = first_cut(shoot.cameras, Brief(), on_progress=ignore_progress)
    report("First cut", old, began)
    for span in list(project.takes.values())[::2]:
        dropped, chosen = (
            Span(at, at + 2).snapped(project.timeline.rate) for at in (span.start + 3, span.start + 5)
        )
        camera = next(one for one in project.picture_cameras if one.clip_at(chosen.start).span.covers(chosen))
        project = choose_camera(drop(project, dropped), chosen, camera.name)
    project = accept(project, project.shots[::3])
    new, began = lay_out([file for file in files if file.device == ADDED], layout, folder), work()
    added = add_footage(project, list(new), on_progress=ignore_progress).project
    report("Adding a camera", new, began)
    was, now = decisions(project, set(old)), decisions(added, set(old))
    print(verdict(added.cameras, old | new))
    print(f"{sum(one not in now for one in was)} of {len(was)} decisions moved")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layouts", nargs="*", choices=list(LAYOUTS), metavar="LAYOUT")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--takes", type=int, default=20)
    parser.add_argument("--add", action="store_true", help="also cut the first layout, and add a camera")
    arguments = parser.parse_args()
    layouts = arguments.layouts or list(LAYOUTS)
    speech = rooms.read(Path(os.environ["CUTAWAY_TEST_DATA"], "speech", "muffins.mp3"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["CUTAWAY_HOME"] = str(folder / "home")
        files = build(folder, speech, arguments.takes, np.random.default_rng(arguments.seed))
        if arguments.add:
            measure_adding(files, layouts[0], folder / "growing")
        for layout in layouts:
            truth = lay_out([file for file in files if file.device != ADDED], layout, folder / layout)
            found = find_takes([folder / layout], on_progress=ignore_progress)
            result = verdict(found[0].cameras, truth) if len(found) == 1 else f"UNSURE of {len(found)} parts"
            print(f"{layout:16} {result}", flush=True)


if __name__ == "__main__":
    main()
