"""Damaged copies of small clips, each through `cutaway sync`, and `cutaway auto` with the real model."""

import resource
import shutil
import sys
from importlib import import_module
from random import Random

from app.cli.main import main
from app.edit import project_file
from app.media.reading.probe import probe
from benchmarks.trials.tools import cap_memory, damaged, ended, forked
from inference.backbones.hub import DINOV2
from tests.footage import make_clip, noise

KINDS = {
    "h264.mp4": "",
    "index-first.mp4": "-movflags faststart",
    "fragments.mp4": "-movflags frag_keyframe+empty_moov",
    "hevc.mov": "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=15",
    "prores.mov": "-c:v prores -pix_fmt yuv422p10le -c:a pcm_s16le",
    "h264.mkv": "-c:a flac",
    "vp9.webm": "-c:v libvpx-vp9 -deadline realtime -g 15",
    "avchd.mts": "-c:a ac3",
    "mpeg2.mpg": "-c:v mpeg2video -bf 2",
    "mjpeg.avi": "-c:v mjpeg -pix_fmt yuvj420p -c:a pcm_s16le",
}
_HANG_SECONDS = 60  # Of the processor's time. A clean clip takes about one.


def preload():
    """Import the libraries before forking. No model is run here, since threads do not survive a fork."""
    DINOV2.fetch(lambda _: None)
    for module in ("first_cut", "export", "importing.takes"):
        import_module(f"app.workflows.{module}")
    for module in ("inference.backbones.dinov2", "app.cli.progress", "scipy.signal"):
        import_module(module)


def prepared(folder):
    preload()
    clips = [make_clip(folder / name, 2, sound=noise(2), options=options) for name, options in KINDS.items()]

    def case(seed):
        clip = clips[seed % len(clips)]
        shutil.rmtree(work := folder / "work", ignore_errors=True)
        work.mkdir()
        (copy := work / clip.name).write_bytes(data := damaged(clip.read_bytes(), Random(seed)))
        video, saved = work / "cut.mp4", work / "cut.cutaway"
        _run(folder, "sync", copy, clips[0])
        code, said = _run(folder, "auto", copy, "-o", video, "-o", saved)
        assert copy.read_bytes() == data and not list(work.glob(".*")), (clip.name, "files")
        if code:
            assert copy.name in said.splitlines()[-1] and not video.exists(), (clip.name, said)
            return "an error that names the file"
        assert abs(probe(video).duration - project_file.load(saved).output_duration) < 0.05, clip.name
        return "a cut, with a notice of the damage" if "camera again" in said else "a cut"

    return case


def _run(folder, *arguments):
    def command():
        resource.setrlimit(resource.RLIMIT_CPU, (_HANG_SECONDS, _HANG_SECONDS))
        cap_memory(3 * 10**9)
        sys.argv = ["cutaway", *map(str, arguments)]
        main()

    code, said = ended(forked(command, output=folder / "said")), (folder / "said").read_text(errors="replace")
    faults = ("Traceback", "Warning", "stopped unexpectedly", "stopped answering")
    assert code in (0, 2) and not any(fault in said for fault in faults), (arguments[:2], code, said[-900:])
    return code, said
