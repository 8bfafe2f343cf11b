"""Random edits of numbered footage, and what must come out of them. The export benchmark runs many more."""

import math
import subprocess
from fractions import Fraction

import numpy as np

from tests.app.media.checks import output_times
from tests.footage import make_clip, make_project, read_stamp

SIZE, SECONDS = (96, 64), 6
_X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none:keyint=24:rc-lookahead=8"
_TEN_BIT = "-pix_fmt yuv420p10le"
# Each kind's cameras. The second differs in its parameter sets, as another make of camera would.
KINDS = {
    "h264 b-frames": ("-c:v libx264 -g 24 -bf 3", "-c:v libx264 -g 17 -crf 15 -profile:v main -slices 2"),
    "h264 no b-frames": ("-c:v libx264 -g 15 -profile:v baseline", "-c:v libx264 -g 20 -bf 0"),
    "h264 open gop": ("-c:v libx264 -g 24 -x264-params open-gop=1:b-adapt=0", "-c:v libx264 -g 24"),
    "h264 10-bit": (f"-c:v libx264 -g 24 {_TEN_BIT}", "-c:v libx264 -g 24"),
    "hevc closed gop": (f"{_X265}:open-gop=0", f"{_X265}:open-gop=0:radl=2:min-keyint=24:scenecut=0"),
    "hevc open gop": (f"{_X265}:open-gop=1:bframes=4", f"{_X265}:open-gop=1:temporal-layers=1:bframes=4"),
    "hevc 10-bit open gop": (
        f"{_X265}:bframes=4 {_TEN_BIT}",
        f"{_X265}:wpp=0:signhide=1:bframes=6 {_TEN_BIT}",
    ),
}


def cameras_of(kind, folder, rate):
    return {
        name: make_clip(folder / f"{kind} {name}.mp4", SECONDS, camera=number, rate=rate, options=options)
        for number, (name, options) in enumerate(zip("ab", KINDS[kind], strict=True))
    }


def random_edit(files, chance, *, several):
    """Keeps in any order, and with several cameras, angles on a camera that is not in step with the first."""
    files = files if several else {"a": files["a"]}
    offset = Fraction(chance.randrange(1, 400), 1000)
    rate = make_project(files["a"]).timeline.rate
    frames = int(SECONDS * rate) - 1
    edges = [n / rate for n in sorted(chance.sample(range(frames), 2 * chance.randint(1, 3)))]
    keeps = list(zip(edges[::2], edges[1::2], strict=True))
    chance.shuffle(keeps)
    cuts = [n / rate for n in sorted(chance.sample(range(math.ceil(offset * rate), frames), 4))]
    angles = [(cuts[0], cuts[1], "b"), (cuts[2], cuts[3], "b")] if several else None
    return make_project(files, offsets={"b": offset}, angles=angles, keeps=keeps)


def expected_stamps(project):
    names, rate = [camera.name for camera in project.cameras], project.timeline.rate
    shown = [(project.camera(project.angle_at(time).camera), time) for time in output_times(project)]
    return [
        (names.index(camera.name), math.ceil((time - camera.clips[0].offset) * rate - Fraction(1, 2)))
        for camera, time in shown
    ]


def decoded_strictly(path, before=()):
    """Every frame's stamp, and whatever ffmpeg had to complain of."""
    command = [
        "ffmpeg",
        "-v",
        "warning",
        "-err_detect",
        "+explode+bitstream+crccheck",
        "-threads",
        "1",
        *before,
    ]
    command += ["-i", path, "-fps_mode", "passthrough", "-pix_fmt", "gray", "-f", "rawvideo", "-"]
    done = subprocess.run(command, capture_output=True, check=True, stdin=subprocess.DEVNULL)
    frames = np.frombuffer(done.stdout, np.uint8).reshape(-1, SIZE[1], SIZE[0])
    return [read_stamp(frame) for frame in frames], done.stderr.decode()
