"""How often a vertical crop holds the presenter's head, or the hands, and how still it stands.

    python -m benchmarks.framing [WAY...]

The labels are model-labelled, from contact sheets of the whole pictures, before any crop was seen. Nothing is
fitted to them. Each video is one shot of its first 20 seconds.
"""

import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.base.folders import cache_folder
from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit.finish import Finish, Preset
from app.edit.output import framing
from app.edit.output.sightings import geometry_of
from app.edit.project import Project
from app.workflows.analysis.existing_cuts import cached_cuts
from app.workflows.analysis.subjects import find_subjects
from tests.footage import data_folder, ffmpeg, make_project

SECONDS, LABEL_WIDTH, LOOKS = 20, 300, 8
_ = None

# For each of eight evenly spaced frames: the middle of the head and half its width, in 300ths of the
# picture's width. A frame that does not show the presenter's head has none.
HEADS = {
    "takes/basketball/exo_cam01.mp4": ([226, 110, 125, 122, 112, 131, 104, 154], [12, 6, 6, 6, 6, 8, 5, 11]),
    "takes/basketball/exo_cam02.mp4": ([58, 118, 105, 109, 116, 97, 126, 71], 4),
    "takes/basketball/exo_cam03.mp4": ([99, 143, 131, 133, 140, 122, 152, 113], 3),
    "takes/basketball/exo_cam04.mp4": ([154, 159, 159, 157, 159, 160, 157, 164], 4),
    "takes/bouldering/exo_cam02.mp4": ([155, 160, 184, 186, 190, 193, 188, 187], 4),
    "takes/bouldering/exo_cam03.mp4": ([175, 178, 219, 227, 231, 224, 229, 222], 6),
    "takes/cooking/exo_cam01.mp4": ([173, 178, 184, 179, 178, 95, 188, 125], 11),
    "takes/cooking/exo_cam02.mp4": ([193, 191, 191, 196, 198, 210, 198, 171], 7),
    "takes/cooking/exo_cam03.mp4": ([75, 70, 66, 70, 70, 129, 65, 136], 9),
    "takes/cooking/exo_cam04.mp4": ([158, 166, 162, 160, 158, 126, 161, 156], 12),
    "vlogs/7FT61ay0C58.mp4": ([_, _, 115, 131, _, _, _, 127], [0, 0, 34, 27, 0, 0, 0, 27]),
    "vlogs/JMFjL8leN2A.mp4": ([_, 138, 133, _, _, _, _, 146], 30),
    "vlogs/cQCLMbOmEAU.mp4": ([_, _, _, 122, 128, 133, 128, _], 34),
    "vlogs/uC9Va3irq7o.mp4": ([143, 143, 187, 113, _, _, _, _], [6, 6, 33, 24, 0, 0, 0, 0]),
    "vlogs/w-NeSFQqvy4.mp4": ([141, 140, 144, 140, 138, 139, _, _], 26),
    "views/clips/exo_home1.mp4": ([142, 143, 171, 108, 68, 68, 74, 68], [13, 7, 11, 22, 20, 21, 21, 20]),
    "views/clips/exo_home2.mp4": ([160, 163, 160, 161, 161, 163, 161, 161], 17),
    "views/clips/exo_yoga.mp4": ([116, 118, 107, 135, 138, 118, 118, 156], 7),
    "action/clean_and_jerk.mp4": ([176, 161, 142, 142, 139, 136, 151, 132], 12),
}
# In close-ups: the point where the hands work, or hold something.
HANDS = {
    "vlogs/7FT61ay0C58.mp4": ([185, 180, _, _, 180, 180, 180, _], 0),
    "vlogs/cQCLMbOmEAU.mp4": ([175, 165, 185, _, _, _, _, _], 0),
    "vlogs/hands_only.mp4": ([_, _, _, 205, 215, 200, 200, 175], 0),
    "vlogs/uC9Va3irq7o.mp4": ([_, _, _, _, 135, 135, _, _], 0),
    "vlogs/w-NeSFQqvy4.mp4": ([_, _, _, _, _, _, 160, 165], 0),
}


class Way(NamedTuple):
    options: str = ""  # ffmpeg's. Empty for the file as it is.
    is_mirrored: bool = False
    late_seconds: float = 0


WAYS = {
    "as-it-is": Way(),
    "mirrored-and-brighter": Way("-g 48 -vf hflip,eq=brightness=0.06", is_mirrored=True),
    "small-poor-and-later": Way(
        "-g 75 -crf 30 -vf trim=start=0.5,setpts=PTS-STARTPTS,scale=trunc(iw/3)*2:trunc(ih/3)*2",
        late_seconds=0.5,
    ),
}


def saved(name: str, way: str) -> Path:
    source, target = data_folder() / name, cache_folder() / "benchmarks" / "framing" / way / name
    if not WAYS[way].options:
        return source
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_stem("partial")
        ffmpeg(
            "-threads 1 -i",
            source,
            f"-t {SECONDS} -an -threads 1 -preset superfast {WAYS[way].options}",
            partial,
        )
        partial.rename(target)
    return target


def vertical(name: str, way: str, *, people: bool) -> Project:
    project = make_project(saved(name, way))
    (keep,), media = project.keeps, project.videos[0]
    span = Span(Fraction(0), min(keep.span.end, Fraction(SECONDS)))
    cuts = tuple(map(float, cached_cuts(media, span))) if name.startswith("vlogs") else ()
    project = replace(
        project,
        keeps=(replace(keep, span=span),),
        curves=replace(project.curves, moments=replace(project.curves.moments, cuts=cuts)),
        finish=Finish(Preset.VERTICAL, frames_people=people),
    )
    return framing.with_subjects(project, find_subjects(project, on_progress=ignore_progress))


def crop_across(project: Project, seconds: float) -> tuple[float, float]:
    """Its centre and its width."""
    (camera,) = project.cameras
    crop = framing.crop_at(project, camera, Fraction(seconds))
    geometry = geometry_of(project, camera.clips[0], framing.output_size(project))
    return geometry.within_picture(crop.centre, crop.zoom)[0], geometry.shares(crop.zoom)[0]


def inside(project: Project, name: str, labels: tuple[list[int | None], object], way: Way) -> list[bool]:
    duration = min(float(make_project(data_folder() / name).videos[0].duration), SECONDS)
    found = []
    for look, (place, half) in enumerate(zip(labels[0], np.broadcast_to(labels[1], LOOKS), strict=True)):
        if place is not None:
            centre, width = crop_across(
                project, round(duration * (look + 0.55) / LOOKS, 1) - way.late_seconds
            )
            across = 1 - place / LABEL_WIDTH if way.is_mirrored else place / LABEL_WIDTH
            found.append(bool(abs(across - centre) + half / LABEL_WIDTH <= width / 2))
    return found


def stillness(project: Project) -> float:
    """The share of the time in which the crop moves by under 1% of its width a second."""
    centres, widths = np.array(
        [crop_across(project, t) for t in np.arange(0, float(project.output_duration), 0.1)]
    ).T
    return float(np.mean(abs(np.diff(centres)) * 10 < 0.01 * widths[1:]))


def main() -> None:
    print("| Way | Follows | Whole head inside | Hands inside | Time standing still | Heads missed |")
    print("|---|---|---|---|---|---|")
    for way in sys.argv[1:] or WAYS:
        for people in (True, False):
            projects = {name: vertical(name, way, people=people) for name in HEADS | HANDS}
            heads, hands = (
                {name: inside(projects[name], name, labels, WAYS[way]) for name, labels in table.items()}
                for table in (HEADS, HANDS)
            )
            shares = [
                f"{np.mean(hits):.1%} of {len(hits)}"
                for hits in (np.hstack([*t.values()]) for t in (heads, hands))
            ]
            still = np.mean([stillness(project) for project in projects.values()])
            missed = ", ".join(f"{name} {hits.count(False)}" for name, hits in heads.items() if not all(hits))
            follows = "people" if people else "movement"
            print(f"| {way} | {follows} | {' | '.join(shares)} | {still:.0%} | {missed} |", flush=True)


if __name__ == "__main__":
    main()
