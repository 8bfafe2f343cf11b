"""From what the user dropped to takes: cameras that the evidence ties to one clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from pathlib import Path

from app.base.errors import MediaError
from app.base.progress import OnProgress
from app.base.time import ZERO, clock_text
from app.edit.take import Camera, Sync, from_zero
from app.workflows.importing import placing
from app.workflows.importing.cameras import CameraRecordings, camera_names, split_by_camera
from app.workflows.importing.cards import find_footage, without_copies_and_exports
from app.workflows.importing.chapters import Recording, join_chapters
from app.workflows.importing.dashcams import is_a_dashcams_card, with_lenses_joined
from app.workflows.importing.placing import Placed
from app.workflows.importing.unsynced import group_unsynced


class Order(Enum):
    FIND_OUT = auto()
    TOGETHER = auto()
    ONE_AFTER_ANOTHER = auto()


@dataclass(frozen=True)
class Take:
    cameras: tuple[Camera, ...]
    doubt: str = ""  # Why it could not be tied to the other takes. Completes "the file ...".

    def __str__(self) -> str:
        files = ", ".join(map(_described, self.cameras))
        return f"{files} ({clock_text(self.duration)}) {self.doubt}".rstrip()

    @property
    def duration(self) -> Fraction:
        return max(c.clips[-1].span.end for c in [c for c in self.cameras if c.picture] or self.cameras)

    @property
    def paths(self) -> list[Path]:
        return [clip.media.path for camera in self.cameras for clip in camera.clips]


def find_takes(
    paths: Sequence[Path],
    order: Order = Order.FIND_OUT,
    offsets: Mapping[str, Fraction] | None = None,
    *,
    on_progress: OnProgress,
) -> list[Take]:
    """More than one take means that the user must choose, or say how they line up.

    `offsets` gives, by file name, how long after the first of the other files a file starts.
    """
    meant = [] if order is Order.FIND_OUT and not offsets else paths
    recordings = join_chapters(
        without_copies_and_exports(find_footage(paths, on_progress), meant, on_progress)
    )
    by_hand = placing.offsets_by_hand(offsets or {}, recordings)
    if order is Order.TOGETHER:
        return _takes(
            [[[Placed(recording, by_hand.get(recording, ZERO))] for recording in recordings]], recordings
        )
    if order is Order.ONE_AFTER_ANOTHER:
        recordings = _end_to_end(recordings, by_hand)

    others = [recording for recording in recordings if recording not in by_hand]
    if len(others) > 1 and not is_a_dashcams_card(recordings):
        found = placing.lined_up(recordings, by_hand, on_progress)
    else:
        found = [[Placed(recording)] for recording in recordings]
    found = with_lenses_joined(found, by_hand)
    loose = [group[0] for group in found if len(group) == 1 and group[0].recording not in by_hand]
    groups = [group for group in found if len(group) > 1 or group[0].recording in by_hand] + group_unsynced(
        loose
    )
    if by_hand:
        groups = placing.with_offsets(groups, by_hand, others[0] if others else None)
    return _takes([split_by_camera(group) for group in groups], recordings)


def on_one_clock(takes: Sequence[Take]) -> tuple[Camera, ...]:
    """The cameras of all the takes. Those outside the take with most cameras start with it, marked unsure."""
    main = max(takes, key=lambda take: (any(c.picture for c in take.cameras), len(take.cameras)))
    return tuple(
        camera
        if take is main
        else replace(camera, clips=tuple(replace(c, sync=Sync.UNSURE) for c in camera.clips))
        for take in takes
        for camera in take.cameras
    )


def require_picture(cameras: Sequence[Camera]) -> None:
    if not any(camera.picture for camera in cameras):
        path = cameras[0].clips[0].media.path
        raise MediaError(f"{path} has sound but no picture. Add the video files that go with it.")


def _end_to_end(recordings: list[Recording], by_hand: Mapping[Recording, Fraction]) -> list[Recording]:
    """The videos joined into one recording. A sound recorder's file stays apart, to be synced with it."""
    rest = [recording for recording in recordings if recording not in by_hand]
    chained = [recording for recording in rest if recording.first.picture] or rest
    whole = (
        [Recording(tuple(media for recording in chained for media in recording.chapters))] if chained else []
    )
    return whole + [recording for recording in recordings if recording not in chained]


def _takes(takes: list[list[CameraRecordings]], recordings: Sequence[Recording]) -> list[Take]:
    """Takes and their cameras come in the order in which their files were given."""
    given = {recording: index for index, recording in enumerate(recordings)}

    def first_given(one_camera: CameraRecordings) -> int:
        return min(given[placed.recording] for placed in one_camera)

    takes = sorted((sorted(take, key=first_given) for take in takes), key=lambda take: first_given(take[0]))
    names = iter(camera_names([one_camera for take in takes for one_camera in take]))
    found = []
    for take in takes:
        clips = [[clip for placed in one_camera for clip in placed.clips] for one_camera in take]
        if len(take) == 1:
            clips[0][0] = replace(clips[0][0], sync=Sync.REFERENCE)
        cameras = from_zero([Camera(next(names), tuple(of_camera)) for of_camera in clips])
        found.append(Take(cameras, take[0][0].doubt if len(take) == 1 and len(takes) > 1 else ""))
    return found


def _described(camera: Camera) -> str:
    path = camera.clips[0].media.path
    text = path.name if camera.name == path.stem else f"{camera.name}: {path.name}"
    return text + f" and {len(camera.clips) - 1} more" * (len(camera.clips) > 1)
