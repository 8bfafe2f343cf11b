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
from app.workflows.importing.cameras import Angle, as_angles, camera_names
from app.workflows.importing.cards import find_footage, without_strays
from app.workflows.importing.chapters import Footage, join_chapters
from app.workflows.importing.lenses import is_a_dashcams_card, with_lenses_joined
from app.workflows.importing.loose_ends import tie_up
from app.workflows.importing.placing import Placed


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
    recordings = join_chapters(without_strays(find_footage(paths, on_progress), meant, on_progress))
    by_hand = placing.offsets_by_hand(offsets or {}, recordings)
    if order is Order.TOGETHER:
        return _takes([[[Placed(footage, by_hand.get(footage, ZERO))] for footage in recordings]], recordings)
    if order is Order.ONE_AFTER_ANOTHER:
        recordings = _end_to_end(recordings, by_hand)

    others = [footage for footage in recordings if footage not in by_hand]
    if len(others) > 1 and not is_a_dashcams_card(recordings):
        found = placing.lined_up(recordings, by_hand, on_progress)
    else:
        found = [[Placed(footage)] for footage in recordings]
    found = with_lenses_joined(found, by_hand)
    loose = [group[0] for group in found if len(group) == 1 and group[0].footage not in by_hand]
    groups = [group for group in found if len(group) > 1 or group[0].footage in by_hand] + tie_up(loose)
    if by_hand:
        groups = placing.with_offsets(groups, by_hand, others[0] if others else None)
    return _takes([as_angles(group) for group in groups], recordings)


def on_one_clock(takes: Sequence[Take]) -> tuple[Camera, ...]:
    """Every camera. Those outside the take with the most cameras are unsure, and start with it."""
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


def _end_to_end(recordings: list[Footage], by_hand: Mapping[Footage, Fraction]) -> list[Footage]:
    """The videos as one recording. A recorder's file is still to be placed against it."""
    rest = [footage for footage in recordings if footage not in by_hand]
    chained = [footage for footage in rest if footage.first.picture] or rest
    whole = [Footage(tuple(media for footage in chained for media in footage.chapters))] if chained else []
    return whole + [footage for footage in recordings if footage not in chained]


def _takes(takes: list[list[Angle]], recordings: Sequence[Footage]) -> list[Take]:
    """Takes and their cameras come in the order in which their files were given."""
    given = {footage: index for index, footage in enumerate(recordings)}

    def first_given(angle: Angle) -> int:
        return min(given[placed.footage] for placed in angle)

    takes = sorted((sorted(take, key=first_given) for take in takes), key=lambda take: first_given(take[0]))
    names = iter(camera_names([angle for take in takes for angle in take]))
    found = []
    for take in takes:
        clips = [[clip for placed in angle for clip in placed.clips] for angle in take]
        if len(take) == 1:
            clips[0][0] = replace(clips[0][0], sync=Sync.REFERENCE)
        cameras = from_zero([Camera(next(names), tuple(of_camera)) for of_camera in clips])
        found.append(Take(cameras, take[0][0].doubt if len(take) == 1 and len(takes) > 1 else ""))
    return found


def _described(camera: Camera) -> str:
    path = camera.clips[0].media.path
    text = path.name if camera.name == path.stem else f"{camera.name}: {path.name}"
    return text + f" and {len(camera.clips) - 1} more" * (len(camera.clips) > 1)
