"""Results on standard output, as JSON or as tables."""

import json
from collections.abc import Iterable, Mapping, Sequence

from app.base.time import Span, clock_text
from app.edit.output.framing import framing_reason
from app.edit.project import Project
from app.edit.take import Camera, Sync


def print_cameras(cameras: Sequence[Camera], takes: Mapping[int, Span], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_footage(cameras, takes), indent=2))
        return
    _print_table(
        [
            camera.name,
            camera.role or ("video" if camera.picture else "sound"),
            f"{len(camera.clips)} file{'s' * (len(camera.clips) > 1)}",
            camera.placement,
        ]
        for camera in cameras
    )
    if len(takes) > 1:
        print()
        _print_table(
            [f"Take {number}", f"{clock_text(span.start)}-{clock_text(span.end)}", _files_in(take, cameras)]
            for number, (take, span) in enumerate(takes.items(), 1)
        )


def _files_in(take: int, cameras: Sequence[Camera]) -> str:
    return ", ".join(
        clip.media.path.name + " (unsure)" * (clip.sync is Sync.UNSURE)
        for camera in cameras
        if take in camera.take_extents
        for clip in camera.clips
        if take in clip.takes
    )


def print_project(project: Project, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_project(project), indent=2))
        return
    print_cameras(project.cameras, project.takes, as_json=False)
    print()
    _print_table(
        [
            f"{clock_text(shot.span.start)}-{clock_text(shot.span.end)}",
            shot.camera,
            f"{shot.reason} {framing_reason(project, shot)}".strip()
            + (f" ({shot.status})" if shot.status.locked else "")
            + (f" (at {float(shot.keep.speed):g} times the speed)" if shot.keep.speed != 1 else ""),
        ]
        for shot in project.shots
    )
    count = len(project.shots)
    print(f"\n{count} shot{'s' * (count != 1)}, {clock_text(project.output_duration)} long")
    if len(cuts := project.cuts) > 1:
        print(f"This is the cut {project.name}. The project has {', '.join(cut.name for cut in cuts)}.")


def _print_table(rows: Iterable[list[str]]) -> None:
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths, strict=False)).rstrip())


def _footage(cameras: Sequence[Camera], takes: Mapping[int, Span]) -> dict[str, object]:
    return {
        "cameras": _cameras(cameras, {take: number for number, take in enumerate(takes, 1)}),
        "takes": [{"start": float(span.start), "end": float(span.end)} for span in takes.values()],
    }


def _cameras(cameras: Sequence[Camera], numbers: Mapping[int, int]) -> list[dict[str, object]]:
    return [
        {
            "name": camera.name,
            "files": [str(clip.media.path) for clip in camera.clips],
            "role": camera.role,
            "offset": float(camera.clips[0].offset),
            "drift_ppm": camera.clips[0].drift_ppm,
            "sync": camera.sync,
            "clips": [
                {
                    "file": str(clip.media.path),
                    "offset": float(clip.offset),
                    "duration": float(clip.media.duration),
                    "drift_ppm": clip.drift_ppm,
                    "sync": clip.sync,
                    "take": min(takes, default=None),
                    "takes": takes,
                }
                for clip in camera.clips
                for takes in [sorted(numbers[take] for take in clip.takes if take in numbers)]
            ],
        }
        for camera in cameras
    ]


def _project(project: Project) -> dict[str, object]:
    timeline = project.timeline
    return {
        **_footage(project.cameras, project.takes),
        "cut": project.name,
        "cuts": [cut.name for cut in project.cuts],
        "timeline": {"rate": str(timeline.rate), "width": timeline.width, "height": timeline.height},
        "sound": [vars(source) for source in project.sound],
        "shots": [
            {
                "start": float(shot.span.start),
                "end": float(shot.span.end),
                "speed": float(shot.keep.speed),
                "camera": shot.camera,
                "reason": shot.reason,
                "locked": shot.status.locked,
                "status": shot.status,
                "runner_up": shot.angle.runner_up,
                "confidence": shot.angle.confidence,
            }
            for shot in project.shots
        ],
    }
