"""Fuzzing each reader of Cutaway's own. What it accepts is then put to use, which must not crash either."""

import json
import re
import shutil
import signal
import struct
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from app.base.errors import CutawayError
from app.base.progress import ignore_progress
from app.edit import project_file
from app.edit.output import framing
from app.edit.output.captions import captions
from app.edit.rules import broken_rule
from app.media.reading import nal
from app.media.reading.container import open_container
from app.media.reading.hilights import hilight_times
from app.workflows.analysis.transcripts import read_transcript
from app.workflows.export import CAPTIONS, TIMELINES, export
from app.workflows.learning.evaluate_highlights import read_ratings
from app.workflows.read_back import read_back
from app.workflows.runtime import cache
from app.workflows.scoring import taught_models
from benchmarks.trials.tools import cap_memory, damaged
from tests.app.edit.takes import proposed
from tests.fixtures import RELEASED

_HANG_SECONDS = 10
_TOKEN = re.compile(rb'(?<=: )"[^"]*"|(?<=>)[^<>\n]+(?=<)|-?\d[\d./]*|true|false|null')
_NUMBERS = "-1 0 1 7 0.5 -0.0 1e-320 1e9 1e308 -1e308 1e999 99999999999999999999 NaN Infinity".split()  # noqa: SIM905
_OTHERS = ["", "null", "true", "[]", "{}", '""', '"x"', '"1/0"', '"-1/3"', '"1e999999999"', '"1e400"']
_OTHERS += ['"\\u0000"', '"\\ud800"', '"/"', '"front"', '"1001/30000"', "9" * 5000]


def prepared(folder):
    shutil.copytree(RELEASED / "footage", folder / "footage")
    project = project_file.load(Path(shutil.copy(RELEASED / "take.cutaway", folder)))
    for suffix in (".otio", ".xml", ".srt", ".vtt"):
        export(project, folder / f"cut{suffix}", overwrite=False, on_progress=ignore_progress)
    media, arrays = project.media[0], {"times": np.arange(9.0), "rows": np.ones((9, 4), np.float32)}
    cache.store(entry := cache.entry("trial"), arrays)
    (folder / "ratings.json").write_text(json.dumps({"step": 1, "raters": [[1, 3, 5], [2, 2, 4]]}))
    marks = _box(b"HMMT", struct.pack(">3I", 2, 500, 900)) + _box(b"GPMF", b"HLMT" + bytes(16) + b"MANL")
    (folder / "marks.mp4").write_bytes(_box(b"ftyp", b"mp41") + _box(b"moov", _box(b"udta", marks)))
    with open_container(media.path) as container:
        (folder / "h264.header").write_bytes(container.streams.video[0].cctx.extradata)

    def use(changed):
        assert (broken := broken_rule(changed)) is None, broken
        project_file.save(changed, folder / "again.cutaway")
        assert project_file.load(folder / "again.cutaway") == changed

    def use_project(path):
        use(loaded := project_file.load(path))
        use(proposed(loaded, Random(0)))
        framing.needs_analysis(loaded)
        for suffix in (*TIMELINES, *(CAPTIONS if loaded.words else ())):
            with suppress(CutawayError):
                export(loaded, folder / f"again{suffix}", overwrite=True, on_progress=ignore_progress)

    def use_timeline(path):
        use(read_back(project, path, on_progress=ignore_progress))

    def use_transcript(path):
        use(spoken := replace(project, words=read_transcript(path, 6)))
        captions(spoken)

    def use_ratings(path):
        ratings = read_ratings(path, 3)
        assert np.isfinite(ratings.per_segment(np.arange(3.0), np.arange(3.0))).all()

    def use_model(_):
        assert _same(taught_models.load("views", "trial", version="1").tensors, arrays)

    def use_entry(path):
        assert _same(cache.cached(path, lambda: arrays), arrays)

    def use_header(path):
        with suppress(nal.Unjoinable):
            header = nal.read_header(nal.Codec.H264, path.read_bytes())
            (splicer := nal.Splicer(header.codec)).admit("trial", list(header.sets))
            splicer.header()

    readers = [
        *[("project", folder / "take.cutaway", use_project)] * 3,
        ("OTIO", folder / "cut.otio", use_timeline),
        ("FCP7 XML", folder / "cut.xml", use_timeline),
        ("SRT", folder / "cut.srt", use_transcript),
        ("WebVTT", folder / "cut.vtt", use_transcript),
        ("ratings", folder / "ratings.json", use_ratings),
        (
            "model",
            taught_models.save("views", "trial", taught_models.TaughtModel(arrays, 0.5), version="1"),
            use_model,
        ),
        ("cache entry", entry, use_entry),
        ("HiLight marks", folder / "marks.mp4", lambda path: hilight_times(replace(media, path=path))),
        ("H.264 header", folder / "h264.header", use_header),
    ]
    originals = {path: path.read_bytes() for _, path, _ in readers}
    cap_memory(10**9)
    signal.signal(signal.SIGVTALRM, _hung)
    warnings.simplefilter("error")  # A warning reaches the user as a trace of the code.

    def case(seed):
        name, path, read = readers[seed % len(readers)]
        path.write_bytes(_mutated(originals[path], Random(seed)))
        signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
        try:
            read(path)
        except CutawayError as error:
            assert path.name in str(error), error
            return f"{name}: refused by name"
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return f"{name}: read"

    return case


def _mutated(data, random):
    """Damage alone seldom gets past a parser, so text more often has a value or some lines changed."""
    if b"\0" in data or random.random() < 0.15:
        return damaged(data, random)
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        if random.random() < 0.8 and (tokens := list(_TOKEN.finditer(data))):
            start, end = random.choice(tokens).span()
            value = random.choice(random.choice([_NUMBERS, _NUMBERS, _OTHERS])).encode()
            data = data[:start] + random.choice([value, value, random.choice(tokens)[0]]) + data[end:]
        elif lines := data.splitlines(keepends=True):
            some = slice(at := random.randrange(len(lines)), at + random.choice([1, 1, 3, 8]))
            lines[some] = lines[some] * random.choice([0, 2])
            data = b"".join(lines)
    return data


def _same(found, arrays):
    return found.keys() == arrays.keys() and all(np.array_equal(found[name], arrays[name]) for name in arrays)


def _box(name, content):
    return struct.pack(">I4s", len(content) + 8, name) + content


def _hung(*_):
    raise RuntimeError(f"no answer in {_HANG_SECONDS} s")
