"""Drawing on frames in their own pixel format, so that nothing else in them changes."""

from typing import Any, cast

import numpy as np
from av.video.frame import VideoFrame
from numpy.typing import NDArray


def planes(frame: VideoFrame) -> list[NDArray[Any]]:
    """Views of the luma and the two chroma planes."""
    kind = np.uint8 if frame.format.components[0].bits == 8 else np.uint16
    # By strides, since a frame that has had its border cut off may end before its last row's padding.
    return [
        np.ndarray(
            (plane.height, plane.width), kind, cast(bytes, plane), 0, (plane.line_size, kind().itemsize)
        )
        for plane in frame.planes
    ]


def duplicate(frame: VideoFrame) -> VideoFrame:
    """A copy to draw on. A reader may return the same frame twice, if its source has a lower frame rate."""
    copy = VideoFrame(frame.width, frame.height, frame.format.name)
    for tag in ("colorspace", "color_range", "color_primaries", "color_trc"):
        setattr(copy, tag, getattr(frame, tag))
    for new, old in zip(planes(copy), planes(frame), strict=True):
        new[:] = old
    return copy


def blended(one: VideoFrame, other: VideoFrame, share_of_other: float) -> VideoFrame:
    blend, share = duplicate(one), np.float32(share_of_other)
    for new, added in zip(planes(blend), planes(other), strict=True):
        new[:] = new * (1 - share) + added * share + np.float32(0.5)
    return blend
