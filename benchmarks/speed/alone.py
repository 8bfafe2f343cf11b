"""One part of the work, and nothing else: alone PART FILE...

Each part yields how many seconds of the footage it has done, the first time once it is ready to start.
This prints the seconds by the clock and of CPU that the rest took, and the share that was done in them.
"""

import json
import sys
import time
from collections.abc import Iterator
from itertools import count
lazy from pathlib import Path

import av

lazy from app.media.audio.sound import mono_blocks
lazy from app.media.reading.probe import probe
lazy from inference.backbones.dinov2 import Dinov2
lazy from inference.backbones.hub import DINOV2

_MOST_SECONDS = 3


def _packets(path: str) -> Iterator[tuple[av.Packet, float]]:
    """The picture's, each with its time. Those that drain the decoder have none."""
    with av.open(path) as container:
        stream = container.streams.video[0]
        stream.cctx.thread_type = "AUTO"
        for packet in container.demux(stream):
            yield packet, 0 if packet.dts is None else float(packet.dts * stream.time_base)


def demuxing(path: str) -> Iterator[float]:
    return (seconds for _, seconds in _packets(path))


def decoding(path: str) -> Iterator[float]:
    for packet, seconds in _packets(path):
        packet.decode()
        yield seconds


def keyframes(path: str) -> Iterator[float]:
    """At most one a second, since in some codecs every frame is one."""
    due = -1.0
    for packet, seconds in _packets(path):
        if not packet.size or (packet.is_keyframe and seconds >= due):
            packet.decode()
            due = seconds + 0.99
        yield seconds


def sound(path: str) -> Iterator[float]:
    with av.open(path) as container:
        yield from (frame.time for frame in container.decode(audio=0))


def samples(path: str) -> Iterator[float]:
    """As sync hears them: mono, at 8 kHz, placed by their timestamps."""
    done = 0
    for block in mono_blocks(probe(Path(path)), 0, 8000):
        yield (done := done + len(block)) / 8000


def model(path: str) -> Iterator[float]:
    """A picture for each second, already small."""
    dinov2 = Dinov2(DINOV2.fetch(lambda _: None))
    with av.open(path) as container:
        picture = next(container.decode(video=0)).to_ndarray(width=224, height=126, format="rgb24")
    size, seconds = dinov2.device.batch_size, round(_duration(path))
    batches = ([picture] * min(size, seconds - first) for first in range(0, seconds, size))
    for done, _ in zip(count(size, size), dinov2.device.run(dinov2.embed, batches), strict=False):
        yield min(done, seconds)


def _duration(path: str) -> float:
    with av.open(path) as container:
        return container.duration / av.time_base


def main(part: str, paths: list[str]) -> None:
    """Several files are taken to be alike, and only the first is tried."""
    work = globals()[part](paths[0])
    durations = list(map(_duration, paths))
    first = next(work)
    began, cpu_began = time.perf_counter(), time.process_time()
    reached = next((at for at in work if at > first and time.perf_counter() > began + _MOST_SECONDS), None)
    done = durations[0] if reached is None else reached
    share = (done - first) / (sum(durations) - first) if done > first else 1
    print(json.dumps([time.perf_counter() - began, time.process_time() - cpu_began, share]))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
