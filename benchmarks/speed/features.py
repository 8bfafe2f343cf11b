"""Import, sync, views, proxies, search and learning."""

import json

from benchmarks.inputs import MICROPHONES, data_folder
from benchmarks.speed.bench import Bench, Cost, median, show

_QUERIES = "a ball in the air", "someone running"
_HOW_TOS = "VT1", "VT2", "GA2", "GA3", "MS1", "MS3"


def whole_take(bench: Bench) -> None:
    """A minute of four cameras with speech: sync, transcription and views, and then the window's proxies."""
    files = bench.inputs.take()
    ours = show("Cutaway", bench.auto(*files))
    show("Cutaway, again from its cache", bench.auto(*files))
    show("Cutaway, from its cache, with --tighten", bench.auto(*files, "--tighten"))
    bench.forget()
    bench.show_window("the take", ["drop", *files], ["cut"], ["proxies"])
    bench.show_limit("Decoding alone, every frame", "decoding", files, ours)


def long_take(bench: Bench) -> None:
    """An hour of four cameras with speech, dropped on the window. The target for the first curves is 10 s."""
    files = bench.inputs.long_take()
    bench.show_window("the take", ["drop", *files], ["cut"], ["no_proxies"])
    show("Cutaway, from that cache", median([bench.auto(*files) for _ in range(3)]), note="target 1.5 s")


def search(bench: Bench) -> None:
    """Queries on SumMe's clip of 104 s, after its first cut."""
    file, project = data_folder() / "summe" / "playing_ball.mp4", bench.scratch / "cut.cutaway"
    plain = show("Cutaway, with no query", bench.auto(file))
    for label, query in zip(
        ("A first query", "Another", "The same again"), (*_QUERIES, _QUERIES[1]), strict=True
    ):
        show(label, bench.auto(file, "--query", query), plain)
    bench.forget()
    bench.auto(file)
    bench.show_window("a first query", ["open", project], ["search", _QUERIES[0]])


def cards(bench: Bench) -> None:
    """Listing cards of 500 files, which are read from memory."""
    for kind in ("MP4", "AVCHD"):
        card = bench.inputs.card(kind)
        files = sorted(str(path) for path in card.rglob("*") if path.is_file())
        ours = show(f"Cutaway, {kind}", bench.cutaway("sync", card, "--json"))
        assert [camera["files"] for camera in json.loads(ours.printed)["cameras"]] == [files]
        each = median([bench.run("ffprobe", file) for file in files[:5]])
        show("ffprobe on each file", Cost(each.seconds * len(files)), ours, "scaled from five")


def sync(bench: Bench) -> None:
    """Three recordings of an hour, with drift."""
    files = bench.inputs.recordings()
    ours = show("Cutaway", bench.cutaway("sync", *files, "--json"))
    for camera, (start, drift_ppm) in zip(json.loads(ours.printed)["cameras"], MICROPHONES, strict=True):
        assert abs(camera["offset"] - start) < 0.002 and abs(camera["drift_ppm"] - drift_ppm) < 2, camera
    bench.show_limit("The codec alone, on one thread", "sound", files, ours)
    bench.show_limit("Decoding to samples for analysis, on one thread", "samples", files, ours)


def learning(bench: Bench) -> None:
    """Highlights from four short and four long 1080p clips, and a style from six of TVSum's how-tos."""
    how_tos = [data_folder() / "tvsum" / f"{name}.mp4" for name in _HOW_TOS]
    for kind, paths in (("highlights", [_library(bench)]), ("views", how_tos)):
        bench.forget()
        show(f"cutaway learn {kind}", bench.cutaway("learn", kind, *paths))
        bench.show_window("with the features cached", ["teach", kind, *paths])


def xclip(bench: Bench) -> None:
    """Learning highlights from X-CLIP's features, against the default's."""
    usual = show("Cutaway", bench.cutaway("learn", "highlights", _library(bench)))
    bench.forget()
    show(
        "With --backbone xclip",
        bench.cutaway("learn", "highlights", _library(bench), "--backbone", "xclip"),
        usual,
    )


def _library(bench: Bench):
    return bench.inputs.clips("library", [10, 50] * 4)
