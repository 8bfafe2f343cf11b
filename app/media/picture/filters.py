"""A chain of FFmpeg video filters."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

import av
from av.filter import Graph
from av.video.frame import VideoFrame

# Options go to FFmpeg as a dictionary, never as graph text, so a path in one needs no escaping.
Step = tuple[str, dict[str, str]]


def layout_of(frame: VideoFrame) -> tuple[object, ...]:
    """What a chain is built for. It can change in the middle of a stream."""
    return frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range


class FilterChain:
    def __init__(self, like: VideoFrame, steps: Iterable[Step]) -> None:
        self.layout = layout_of(like)
        self._graph = Graph()
        source = self._graph.add(
            "buffer",
            video_size=f"{like.width}x{like.height}",
            pix_fmt=like.format.name,
            time_base=str(Fraction(1, 1000)),
            pixel_aspect="1/1",
            colorspace=str(like.colorspace),
            range=str(like.color_range),
        )
        self._nodes = [self._graph.add(name, None, **options) for name, options in steps]
        self._graph.link_nodes(source, *self._nodes, self._graph.add("buffersink")).configure()

    def adjust(self, step: int, options: dict[str, str]) -> None:
        """Change one step's options in place, which is far quicker than building the chain again."""
        for name, value in options.items():
            self._nodes[step].process_command(name, value)

    def run(self, frame: VideoFrame | None) -> Iterator[VideoFrame]:
        """What comes out once `frame` has gone in. None ends the stream."""
        self._graph.vpush(frame)
        with suppress(av.error.BlockingIOError, av.error.EOFError):
            while True:
                yield self._graph.vpull()
