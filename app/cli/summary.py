"""Results on standard output, as JSON or as tables."""

import json
from collections.abc import Iterable, Sequence

from app.base.time import clock_text
from app.edit.project import Project
from app.edit.take import Camera


def print_cameras(cameras: Sequence[Camera], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"cameras": _cameras(cameras)}, indent=2))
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


def print_project(project: Project, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_project(project), indent=2))
        return
    print_cameras(project.cameras, as_json=False)
    print()
    _print_table(
        [
            f"{clock_text(shot.span.start)}-{clock_text(shot.span.end)}",
            shot.camera,
            shot.reason + (f" ({shot.status})" if shot.status.locked else ""),
        ]
        for shot in project.shots
    )
    count = len(project.shots)
    print(f"\n{count} shot{'s' * (count != 1)}, {clock_text(project.output_duration)} long")


def _print_table(rows: Iterable[list[str]]) -> None:
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths, strict=False)).rstrip())


def _cameras(cameras: Sequence[Camera]) -> list[dict[str, object]]:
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
                }
                for clip in camera.clips
            ],
        }
        for camera in cameras
    ]


def _project(project: Project) -> dict[str, object]:
    timeline = project.timeline
    return {
        "cameras": _cameras(project.cameras),
        "timeline": {"rate": str(timeline.rate), "width": timeline.width, "height": timeline.height},
        "sound": [vars(source) for source in project.sound],
        "shots": [
            {
                "start": float(shot.span.start),
                "end": float(shot.span.end),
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
