"""Keeping a clip whose start is only a guess out of the cut, since it may be seconds from the sound."""

from app.edit.curves import Fault
from app.edit.project import Project
from app.edit.take import Sync


def unsynced(project: Project, camera: str) -> list[Fault]:
    """One for each unsure clip, in a take that has another picture to show."""
    clips = (clip for other in project.picture_cameras for clip in other.clips)
    synced_takes = {clip.takes[0] for clip in clips if clip.sync is not Sync.UNSURE}
    return [
        Fault(clip.span, "not lined up with the others")
        for clip in project.camera(camera).clips
        if clip.sync is Sync.UNSURE and clip.takes[0] in synced_takes
    ]
