"""What adding footage gives back. The window imports this without the workflow, which loads OpenCV."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.base.time import ZERO, clock_text
from app.edit.project import Project
from app.edit.take import Camera, Sync
from app.media.sync.findings import Doubt
from app.workflows.importing.adding import Plan
from app.workflows.importing.chapters import Recording


@dataclass(frozen=True)
class Added:
    project: Project  # Equal to the one given, if nothing could be added.
    notes: tuple[str, ...]  # Sentences for the user: where each file went, or why it was not added.


def notes_on(new: Sequence[Recording], plan: Plan, before: Project, after: Project) -> Iterator[str]:
    places = {clip.media.path: (camera, clip) for camera in after.cameras for clip in camera.clips}
    numbers = {take: number for number, take in enumerate(after.takes, 1)}
    for recording in new:
        path, doubt = recording.path, plan.doubts.get(recording) or Doubt.UNRELATED
        if recording in plan.refused:
            yield f"{path} was not added: it {plan.refused[recording]}. Place it with --offset or --synced."
            continue
        camera, clip = places[path]
        takes = [numbers[take] for take in clip.takes]
        where = f"take {takes[0]}" if len(takes) == 1 else f"takes {min(takes)} to {max(takes)}"
        if recording in plan.unplaced:
            yield (
                f"{path.name} has no known place: it {doubt}. It is now {where}, a take of its own. "
                "If it was filmed beside another, line the two up in the editor's Footage menu, "
                "or remove it and add it with --offset or --synced."
            )
        elif clip.sync is Sync.UNSURE:
            yield f"{path.name} is in {where}, unsure where it starts: it {doubt}. Line it up by hand."
        elif clip.takes[0] in before.takes or len(takes) > 1:
            in_take = Camera("", (clip,)).moved(-after.takes[clip.takes[0]].start)
            yield f"{path.name} is in {where} as {camera.name}, and {in_take.placement}."
        else:
            start = clock_text(max(clip.offset, ZERO))
            yield f"{path.name} is in the new {where} as {camera.name}, at {start}."
    if plan.joined:
        yield "Takes that one video ran through are now one take, with none of it left out."
    if after.sound and after.sound[:1] != before.sound[:1]:
        yield f"The sound now comes from {after.sound[0].camera}."
    if after.length and len(before.picture_cameras) == 1 < len(after.picture_cameras):
        yield f"The cut keeps its length of {clock_text(after.length)}."
