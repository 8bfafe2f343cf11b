"""Running stereo sound through FFmpeg's filters."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import cast

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.filter import Graph

from app.base.arrays import FloatArray
from app.media.audio.take_sound import SAMPLE_RATE
from app.media.picture.filters import Step

_BLOCK_SAMPLES = 48 * 1024


def blocks(read: Callable[[int, int], FloatArray], count: int) -> Iterator[AudioFrame]:
    for start in range(0, count, _BLOCK_SAMPLES):
        frame = AudioFrame.from_ndarray(
            np.asarray(read(start, min(_BLOCK_SAMPLES, count - start)), np.float32).reshape(1, -1),
            "flt",
            "stereo",
        )
        frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), start
        yield frame


def filtered(frames: Iterable[AudioFrame], steps: list[Step]) -> Iterator[AudioFrame]:
    graph = Graph()
    source = graph.add_abuffer(
        sample_rate=SAMPLE_RATE, format="flt", layout="stereo", time_base=Fraction(1, SAMPLE_RATE)
    )
    nodes = [graph.add(name, None, **options) for name, options in steps]
    graph.link_nodes(source, *nodes, graph.add("abuffersink")).configure()
    for frame in chain(frames, [None]):
        graph.push(frame)
        with suppress(av.error.BlockingIOError, av.error.EOFError):
            while True:
                yield cast(AudioFrame, graph.pull())
