"""The real takes, each saved in several ways that should not change its cut."""

from pathlib import Path
from typing import NamedTuple

from app.base.folders import cache_folder
from tests.footage import data_folder, ffmpeg


class Way(NamedTuple):
    options: str = ""  # ffmpeg's. Empty for the file as it is.
    late_seconds: int = 0  # How much of the start is missing.
    is_reversed: bool = False  # The files are given in the opposite order.


WAYS = {
    "as it is": Way(),
    "keyframe interval": Way("-g 23"),
    "low quality": Way("-g 60 -crf 33"),
    "smaller": Way("-g 30 -vf scale=trunc(iw/3)*2:trunc(ih/3)*2"),
    "mirrored": Way("-g 48 -vf hflip"),
    "brighter": Way("-g 15 -vf eq=brightness=0.06"),
    "a second later": Way("-g 75 -vf trim=start=1,setpts=PTS-STARTPTS", late_seconds=1),
    "another order": Way(is_reversed=True),
}


def take(name: str, kind: str = "") -> list[Path]:
    return sorted((data_folder() / "takes" / name).glob(f"{kind}*.mp4"))


def saved(source: Path, options: str) -> Path:
    """The file encoded again. It is kept in the cache folder, so that later runs need not analyse it."""
    if not options:
        return source
    way = "".join(letter if letter.isalnum() else "_" for letter in options)
    target = cache_folder() / "benchmarks" / source.parent.name / way[:200] / source.name
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_stem("partial")
        ffmpeg("-threads 1 -i", source, "-threads 1 -preset superfast", options, partial)
        partial.rename(target)
    return target
