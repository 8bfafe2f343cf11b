"""Whether exports hold exactly the right frames, and keep their sound in step.

python -m benchmarks.export_exact frames [--edits 200] [--vlc-every N]
python -m benchmarks.export_exact films [--edits 200]
python -m benchmarks.export_exact sound
"""

import argparse
import ctypes
import random
import tempfile
import threading
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
lazy import vlc

from app.base.progress import ignore_progress
from app.edit.finish import Codec
from app.media.export.plan import plan
from app.workflows.export import export
from tests.app.media.checks import finished
from tests.app.media.export.random_edits import (
    KINDS,
    SIZE,
    cameras_of,
    decoded_strictly,
    expected_stamps,
    random_edit,
)
from tests.app.media.export.random_films import RandomFilms
from tests.footage import (
    SAMPLE_RATE,
    decode_sound,
    ffmpeg,
    find_piece,
    make_clip,
    make_project,
    make_sound,
    noise,
    read_stamp,
)

NTSC = Fraction(30000, 1001)


def played_in_vlc(path: Path) -> list:
    """The stamp of each picture that libVLC shows, playing in real time, without repeats."""
    width, height = SIZE
    pixels, shown, ended = np.zeros((height + 64, width, 4), np.uint8), [], threading.Event()

    @vlc.CallbackDecorators.VideoLockCb
    def lock(_, planes):
        planes[0] = ctypes.c_void_p(pixels.ctypes.data)

    @vlc.CallbackDecorators.VideoDisplayCb
    def display(*_):
        if (stamp := read_stamp(pixels[:height, :, :3])) not in shown[-1:]:
            shown.append(stamp)

    instance = vlc.Instance("--quiet --no-audio --no-drop-late-frames --no-skip-frames --no-avcodec-hurry-up")
    player = instance.media_player_new()
    player.set_media(instance.media_new_path(str(path)))
    player.video_set_callbacks(lock, None, display, None)
    player.video_set_format("RV32", width, height, width * 4)
    events = player.event_manager()
    events.event_attach(vlc.EventType.MediaPlayerEndReached, lambda _: ended.set())
    player.play()
    ended.wait(30)
    time.sleep(0.1)
    player.stop()
    player.release()
    instance.release()
    return shown


def frames(folder: Path, edits: int, vlc_every: int) -> None:
    """Each edit is exported twice: by default, and with every frame encoded."""
    chance, output = random.Random(0), folder / "export.mp4"
    files = {kind: cameras_of(kind, folder, NTSC) for kind in KINDS}
    totals = {kind: Counter() for kind in KINDS}
    for number in range(edits):
        kind = list(KINDS)[number % len(KINDS)]
        project, total = random_edit(files[kind], chance, several=number % 2 == 1), totals[kind]
        expected, planned = expected_stamps(project), plan(project, ignore_progress)
        total.update(edits=1, frames=len(expected), copied=planned.copied_frames)
        codec = "hevc" if "hevc" in kind else "h264"
        for settings in ({"always_encode": True, "codec": Codec(codec)}, {}):
            export(finished(project, **settings), output, overwrite=True, on_progress=ignore_progress)
            found, complaints = decoded_strictly(output)
            total.update(wrong_exports=found != expected, decoder_errors=bool(complaints))
        if vlc_every and number % vlc_every == 0:
            # A busy player misses frames at random. A fault in the file would lose the same ones each time.
            unshown, in_order = set(expected), True
            for _ in range(3):
                shown = played_in_vlc(output)
                in_order &= [stamp for stamp in expected if stamp in shown] == shown
                if not (unshown := unshown - set(shown)):
                    break
            total.update(vlc_played=1, vlc_wrong=not in_order, vlc_unshown_frames=len(unshown))
            if unshown:
                print(f"{kind}: VLC never showed {sorted(map(expected.index, unshown))} of {len(expected)}")
    for kind, total in [*totals.items(), ("all", sum(totals.values(), Counter()))]:
        print(f"{kind:22}", *(f"{name} {total[name]}" for name in totals[next(iter(KINDS))]), sep="  ")


def films(folder: Path, count: int) -> None:
    """Films of three takes, with reordering, repeats and speeds."""
    made, output, total, errors = RandomFilms(folder), folder / "export.mp4", Counter(), []
    for seed in range(count):
        project = made.film(random.Random(seed))
        export(project, output, overwrite=True, on_progress=ignore_progress)
        found, complaints = decoded_strictly(output)
        wrong = made.wrong_frames(project, found)
        errors += made.sound_errors(project, decode_sound(output)[:, 0])
        total.update(
            films=1,
            keeps=len(project.keeps),
            repeats=sum(keep.repeat for keep in project.keeps),
            slow=sum(keep.speed < 1 for keep in project.keeps),
            fast=sum(keep.speed > 1 for keep in project.keeps),
            frames=len(found),
            copied=plan(project, ignore_progress).copied_frames,
            wrong_frames=len(wrong),
            decoder_errors=bool(complaints),
        )
        if wrong:
            print(f"Seed {seed}, as (frame, found, wanted): {wrong[:4]}")
    print(*(f"{name} {number}" for name, number in total.items()), sep="  ")
    print(f"{len(errors)} keeps at normal speed: sound out by at most {max(map(abs, errors)) * 1000:.3f} ms")


def sound(folder: Path) -> None:
    output, chance = folder / "export.mp4", random.Random(0)
    heard = noise(420)
    keeps = [(2 * n + Fraction(chance.randrange(20), 30), Fraction(30) / NTSC) for n in range(200)]
    keeps = [(start, start + length) for start, length in chance.sample(keeps, len(keeps))]
    project = make_project(make_clip(folder / "noise.mp4", 420, rate=NTSC, sound=heard), keeps=keeps)
    export(project, output, overwrite=True, on_progress=ignore_progress)
    exported, (stamps, _) = decode_sound(output)[:, 0], decoded_strictly(output)
    errors = []
    for frame in range(10, len(stamps), 30):
        start, filmed = round(frame / NTSC * SAMPLE_RATE), float(stamps[frame].number / NTSC)
        first = max(round((filmed - 1) * SAMPLE_RATE), 0)
        found = find_piece(exported[start : start + 9600], heard[first : first + 3 * SAMPLE_RATE])
        errors.append(first / SAMPLE_RATE + found - filmed)
    print(f"200 jumps: sound against picture, worst {max(map(abs, errors)) * 1000:.3f} ms")

    tone = 0.9 * np.sin(2 * np.pi * 100 * np.arange(420 * SAMPLE_RATE) / SAMPLE_RATE)
    files = {"a": folder / "noise.mp4", "tone": make_sound(folder / "tone.wav", tone)}
    export(
        make_project(files, keeps=keeps, sound=["tone"]), output, overwrite=True, on_progress=ignore_progress
    )
    step = np.abs(np.diff(decode_sound(output)[:, 0])).max() / np.abs(np.diff(tone)).max()
    print(
        f"200 jumps in a 100 Hz tone: the steepest step is {step:.2f}× the tone's own (unfaded, up to 153×)"
    )

    # An hour whose picture repeats each minute, and a recorder that is silent until its last ten seconds.
    drift_ppm, ending = 273, noise(10, sample_rate=8000)
    ffmpeg("-stream_loop 59 -i", make_clip(folder / "minute.mp4", 60), "-c copy", folder / "hour.mp4")
    recorder = make_sound(
        folder / "hour.wav", np.concatenate([np.zeros(3588 * 8000, np.float32), ending]), 8000
    )
    project = make_project({"a": folder / "hour.mp4", "recorder": recorder}, drifts={"recorder": drift_ppm})
    export(project, output, overwrite=True, on_progress=ignore_progress)
    piece = np.frombuffer(ffmpeg("-ss 3595 -t 0.25 -i", output, "-ac 1 -ar 8000 -f f32le -"), "<f4")
    heard_at = (3588 + find_piece(piece, ending, 8000)) * (1 + drift_ppm / 1e6)
    shown_at = 3540 + decoded_strictly(output, ["-ss", "3595"])[0][0].number / 30
    print(
        f"An hour at {drift_ppm} ppm: sound against picture at 59:55, {(heard_at - shown_at) * 1000:.3f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["frames", "films", "sound"])
    parser.add_argument("--edits", type=int, default=200)
    parser.add_argument("--vlc-every", type=int, default=0, metavar="N", help="play each Nth edit in libVLC")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.what == "frames":
            frames(Path(folder), given.edits, given.vlc_every)
        elif given.what == "films":
            films(Path(folder), given.edits)
        else:
            sound(Path(folder))


if __name__ == "__main__":
    main()
