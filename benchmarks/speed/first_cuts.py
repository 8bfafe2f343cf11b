"""A first cut from an empty cache, beside `scenedetect detect-content`, which only finds shot changes."""

from pathlib import Path

from benchmarks.inputs import real_speech
from benchmarks.speed.bench import Bench, Cost, median, show

_LIMITS = {
    "Demuxing alone": "demuxing",
    "Decoding alone, keyframes": "keyframes",
    "Decoding alone, every frame": "decoding",
    "The model alone, a picture a second": "model",
}


def full_hd(bench: Bench) -> None:
    """Ten minutes of 1080p30 H.264 at 16 Mbit/s, keyframes 1 s apart."""
    file = bench.inputs.full_hd()
    peer = _compare(bench, [file], "target 5×, aim 10×")
    bench.forget()
    plain = show("Cutaway, without bfloat16", bench.auto(file, plain=True))
    show("PySceneDetect, the same run", peer, plain, "target 4×")
    show("cutaway --help", median([bench.cutaway("--help") for _ in range(3)]), note="target 0.4 s")


def ultra_hd(bench: Bench) -> None:
    """Two minutes of 4K HEVC at 60 frames a second and 55 Mbit/s."""
    _compare(bench, [bench.inputs.ultra_hd()], "target 5×")


def prores(bench: Bench) -> None:
    """Ten minutes of 1080p30 ProRes Proxy."""
    _compare(bench, [bench.inputs.prores()], "target 5×")


def sparse(bench: Bench) -> None:
    """Five minutes of 1080p30 H.264, keyframes 10 s apart."""
    _compare(bench, [bench.inputs.sparse()], "target 1×")


def four_cameras(bench: Bench) -> None:
    """Five minutes of four 1080p30 cameras, given their sync and a transcript."""
    _compare(bench, bench.inputs.cameras(), "target 4×", "--synced", "--transcript", real_speech(".srt"))


def phone(bench: Bench) -> None:
    """A clip of 10 s."""
    file = bench.inputs.phone()
    _compare(bench, [file], "")
    bench.forget()
    bench.show_window("the clip", ["rest"], ["drop", file], ["cut"])


def first_curves(bench: Bench) -> None:
    """Footage dropped on the window. The target for the first curves is 10 s."""
    inputs = bench.inputs
    for label, path, *more in (
        ("ten minutes of 1080p", inputs.full_hd(), ["cut"]),
        ("4K", inputs.ultra_hd()),
        ("300 files", inputs.many(300)),
        ("ten hours", inputs.hours(10)),
    ):
        bench.forget()
        bench.show_window(label, ["rest"], ["drop", path], *more)


def many_files(bench: Bench) -> None:
    """300 files of 4 s of 1080p30, against 30."""
    _growth(bench, {f"{count} files": bench.inputs.many(count) for count in (30, 300)}, "")


def ten_hours(bench: Bench) -> None:
    """Ten hours against one, at 320 by 180."""
    files = {f"{count} h": bench.inputs.hours(count) for count in (1, 10)}
    _growth(bench, files, "; target 11×, under 2000 MB")


def _compare(bench: Bench, files: list[Path], target: str, *options: object) -> Cost:
    """Returns PySceneDetect's cost."""
    for file in files:  # So that the first to run does not wait for the disk on behalf of the others.
        bench.run("cksum", file)
    ours = _from_nothing(bench, "Cutaway", *files, *options)
    show("Cutaway, again from its cache", bench.auto(*files, *options), note="target 1.5 s")
    peer = show("PySceneDetect", bench.scenedetect(files), ours, target)
    for label, part in _LIMITS.items():
        bench.show_limit(label, part, files, ours)
    return peer


def _from_nothing(bench: Bench, label: str, *arguments: object) -> Cost:
    """The median of three, since so short a run varies more than the peer's."""
    costs = [bench.forget() or bench.auto(*arguments) for _ in range(3)]
    return show(label, median(costs), note=f"from {min(costs).seconds:.1f} to {max(costs).seconds:.1f} s")


def _growth(bench: Bench, inputs: dict[str, Path], target: str) -> None:
    first = None
    for label, path in inputs.items():
        bench.forget()
        cost = bench.auto(path)
        note = f"{cost.cpu_seconds / first.cpu_seconds:.2f}× by CPU time{target}" if first else ""
        first = first or cost
        show(f"Cutaway, {label}", cost, None if cost is first else first, note)
        show(f"Cutaway, {label}, again from its cache", median([bench.auto(path) for _ in range(3)]))
