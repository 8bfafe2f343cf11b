"""Taking over a cut that was finished in another editor."""

from collections.abc import Sequence
from dataclasses import replace

from app.base.time import Span, merged, total_duration, touching
from app.edit.decisions import Angle, Keep, Status
from app.edit.project import Project

_CHOSEN, _KEPT = "You chose this camera in your editor.", "You kept this in your editor."


def adopt(project: Project, shots: Sequence[tuple[Span, str]]) -> Project:
    """`shots` are take times with their cameras, in output order, and never overlap.

    What the editor left as it was counts as accepted, and what it changed as overridden.
    """
    if len(project.picture_cameras) > 1:
        project = _with_cameras(project, shots)
    runs: list[Span] = []
    for span, _ in shots:
        if runs and runs[-1].end == span.start:
            runs[-1] = Span(runs[-1].start, span.end)
        else:
            runs.append(span)
    before = {keep.span: keep for keep in project.keeps}
    # The single keep of a whole multi-camera take stays unlocked, or the user could not ask for a shorter cut
    # later.
    if project.length is None and len(project.picture_cameras) > 1 and runs == list(before):
        return project
    keeps = tuple(
        replace(before[run], status=_confirmed(before[run].status))
        if run in before
        else Keep(run, _KEPT, Status.OVERRIDDEN)
        for run in runs
    )
    kept = merged(runs)
    drops = merged(p for span in (*project.drops, *before) for p in span.without(kept[touching(kept, span)]))
    length = None if project.length is None else total_duration(runs)
    return replace(project, keeps=keeps, drops=tuple(drops), length=length)


def _with_cameras(project: Project, shots: Sequence[tuple[Span, str]]) -> Project:
    angles: list[Angle] = []
    shots = sorted(shots)
    spans = [span for span, _ in shots]
    for old in project.angles:
        near = shots[touching(spans, old.span)]
        parts = [(part, camera) for span, camera in near if (part := span.overlap(old.span))]
        for camera in {camera for _, camera in parts}:
            same = replace(old, status=_confirmed(old.status))
            new = same if camera == old.camera else Angle(old.span, camera, _CHOSEN, Status.OVERRIDDEN)
            angles += [replace(new, span=s) for s in merged(p for p, name in parts if name == camera)]
        angles += [replace(old, span=rest) for rest in old.span.without(part for part, _ in parts)]
    joined: list[Angle] = []
    for angle in sorted(angles, key=lambda angle: angle.span):
        last = joined[-1] if joined else None
        if (
            last
            and last.span.end == angle.span.start
            and last.camera == angle.camera
            and _CHOSEN in (last.reason, angle.reason)
            and last.status.locked
            and angle.status.locked
        ):
            joined[-1] = Angle(
                Span(last.span.start, angle.span.end), angle.camera, _CHOSEN, Status.OVERRIDDEN
            )
        else:
            joined.append(angle)
    return replace(project, angles=tuple(joined))


def _confirmed(status: Status) -> Status:
    return status if status.locked else Status.ACCEPTED
