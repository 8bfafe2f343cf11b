"""The most footage that a take may hold. Each limit is well above what people film."""

from collections.abc import Sequence

from app.edit.take import Camera, MediaFile

MOST_CAMERAS = 64
MOST_HOURS = 100
MOST_CAMERA_HOURS = 500  # Each camera has curves as long as the take, and the project's file must hold them.
LONGEST_SIDE = 16384


def past_a_limit(cameras: Sequence[Camera]) -> str | None:
    """A message about the first limit that is exceeded, naming the file and the remedy. None if none is."""
    if len(cameras) > MOST_CAMERAS:
        path = cameras[MOST_CAMERAS].clips[0].media.path
        return f"{path} brings the take to over {MOST_CAMERAS} cameras. Open fewer, or put them in sequence"
    hours = min(MOST_HOURS, MOST_CAMERA_HOURS // max(len(cameras), 1))
    for clip in (clip for camera in cameras for clip in camera.clips):
        if passed := file_past_a_limit(clip.media):
            return passed
        if max(-clip.span.start, clip.span.end) > hours * 3600:
            many = f" of {len(cameras)} cameras" * (hours < MOST_HOURS)
            path = clip.media.path
            return f"{path} brings the take to over {hours} hours{many}. Check its offset, or open less"
    return None


def file_past_a_limit(media: MediaFile) -> str | None:
    """The same for one file. It needs only the header, so the file is refused before any analysis."""
    if media.duration > MOST_HOURS * 3600:
        return f"{media.path} is over {MOST_HOURS} hours long, or damaged. Split it, or copy it again"
    if media.picture and max(media.picture.width, media.picture.height) > LONGEST_SIDE:
        return f"{media.path} is over {LONGEST_SIDE} pixels across. Make a smaller copy of it"
    return None
