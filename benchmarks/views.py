"""The first cut's choice of camera, on real takes under neutral names.

CUTAWAY_TEST_DATA=FOLDER python -m benchmarks.views [roles classifier narration tripods faults]
"""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np

from app.base.progress import ignore_progress
from app.base.time import Span, total_duration
from app.edit.project import Project
from app.edit.switching import ViewTaste
from app.edit.take import Camera, Clip
from app.media.reading.probe import probe
from app.workflows.analysis.features import picture_features
from app.workflows.brief import Brief
from app.workflows.first_cut import first_cut
from benchmarks.views_built import Line, share_following, write_captions
from benchmarks.views_labels import ACCEPTABLE_TRIPODS, WORDING
from inference.backbones.dinov2 import Dinov2
from inference.backbones.hub import DINOV2
from inference.heads import head_scores
from inference.learning.metrics import pair_accuracy
from inference.view_switch.roles import are_first_person
from tests.footage import data_folder, ffmpeg

SPOILED = Span(Fraction("11.4"), Fraction("18.7"))
_WHEN = f"between(t,{float(SPOILED.start)},{float(SPOILED.end)})"
FAULTS = {
    "black": f"drawbox=c=black:t=fill:enable='{_WHEN}'",
    "covered by a hand": f"gblur=sigma=40:enable='{_WHEN}',drawbox=c=0x502018@0.8:t=fill:enable='{_WHEN}'",
    "blurred": f"gblur=sigma=4:enable='{_WHEN}'",
    "blown out": f"lutyuv=y='min(val*3,255)':enable='{_WHEN}'",
    "swinging": f"crop=iw*0.75:ih*0.75:'iw/8*(1+{_WHEN}*sin(9*t))':'ih/8*(1+{_WHEN}*cos(7*t))'",
}


def take(name: str, kind: str = "") -> list[Path]:
    return sorted((data_folder() / "takes" / name).glob(f"{kind}*.mp4"))


def cut(files: Sequence[Path], scratch: Path, brief: Brief | None = None) -> Project:
    """The cameras are named 0, 1, and so on."""
    copies = [shutil.copyfile(file, scratch / f"{number}.mp4") for number, file in enumerate(files)]
    cameras = [Camera(path.stem, (Clip(probe(path)),)) for path in copies]
    return first_cut(cameras, brief or Brief(), on_progress=ignore_progress)


def seconds_on(project: Project, cameras: Sequence[int], span: Span) -> float:
    shown = (angle.span.overlap(span) for angle in project.angles if int(angle.camera) in cameras)
    return float(total_duration(filter(None, shown)))


def filtered(source: Path, filters: str, target: Path) -> Path:
    ffmpeg("-i", source, f'-vf "{filters}" -preset veryfast -g 30 -threads 1', target)
    return target


def roles(scratch: Path) -> None:
    for border in ("with", "without"):
        right = []
        for name in ("cooking", "basketball", "table_group", "lego"):
            files = take(name)
            is_ego = [file.name.startswith("ego") for file in files]
            if border == "without":
                files = [
                    filtered(file, "crop=iw*0.66:ih*0.66", scratch / f"{i}.mp4") if is_ego[i] else file
                    for i, file in enumerate(files)
                ]
            media = list(map(probe, files))
            features = picture_features(media, ignore_progress)
            right += np.equal(are_first_person([features[m.path] for m in media]), is_ego).tolist()
        print(f"Roles, {border} the fisheye's border: {sum(right)} of {len(right)} right")


def classifier(_: Path) -> None:
    model, scores = Dinov2(DINOV2.fetch(lambda _: None)), {}
    for kind in ("head_worn", "close_up", "presenter"):
        paths = sorted((data_folder() / "views" / kind).glob("*.jpg"))
        batches = ([cv2.imread(str(p))[..., ::-1] for p in paths[i : i + 8]] for i in range(0, len(paths), 8))
        scores[kind] = head_scores(
            "first_person", np.concatenate([rows for _, rows in model.device.run(model.embed, batches)])
        )
    presenter = scores.pop("presenter")
    for kind, ego in (scores | {"both": np.concatenate(list(scores.values()))}).items():
        print(f"Classifier, {kind}: AUC {pair_accuracy(ego, presenter):.3f}")


def narration(scratch: Path) -> None:
    """Captions that alternate every 6 s. Each take is cut twice, with talk and work swapped."""
    for language, kinds in WORDING.items():
        shares, said = [], [0, 0]
        for name in ACCEPTABLE_TRIPODS:
            for phase in (0, 1):
                lines = []
                for start in range(0, int(probe(take(name)[0]).duration) - 5, 6):
                    is_ego = (start // 6 + phase) % 2
                    lines.append(
                        Line(start, start + 6, kinds[is_ego][said[is_ego] % len(kinds[is_ego])], bool(is_ego))
                    )
                    said[is_ego] += 1
                project = cut(
                    take(name), scratch, Brief(transcript=write_captions(scratch / "said.srt", lines))
                )
                shares.append(share_following(project, lines))
        print(f"Fitting kind of camera, {language}: {np.mean(shares):.0%} (worst {min(shares):.0%})")


def tripods(scratch: Path) -> None:
    for name, (cell, labels) in ACCEPTABLE_TRIPODS.items():
        exos = take(name, "exo")
        cells = {
            Span(Fraction(i * cell), Fraction((i + 1) * cell)): [
                n for n, f in enumerate(exos) if f.stem[-1] in good
            ]
            for i, good in enumerate(labels)
        }
        chance = np.mean([len(good) for good in cells.values()]) / len(exos)
        for which, files in (("whole take", exos + take(name, "ego")), ("tripods alone", exos)):
            project = cut(files, scratch)
            good = sum(seconds_on(project, cameras, span) for span, cameras in cells.items())
            shown = sum(seconds_on(project, range(len(exos)), span) for span in cells)
            print(f"Good tripod, {name}, {which}: {good / shown:.0%} of {shown:.0f} s (chance {chance:.0%})")


def faults(scratch: Path) -> None:
    """One of two cameras is spoiled, and it is the one that the user asked to see most."""
    for fault, filters in FAULTS.items():
        shares = []
        for name in ("table_group", "basketball"):
            pair = [take(name, "ego")[0], take(name, "exo")[-1]]
            for spoilt, other in (pair, pair[::-1]):
                files = [filtered(spoilt, f"trim=0:30,{filters}", scratch / "spoilt.mp4"), other]
                project = cut(
                    files, scratch, Brief(view_taste=ViewTaste(shares=frozendict({"0": 1, "1": -1})))
                )
                shares.append(seconds_on(project, [0], SPOILED) / float(SPOILED.duration))
        print(f"Shown while {fault}: {np.mean(shares):.1%} (each: {', '.join(f'{s:.0%}' for s in shares)})")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (roles, classifier, narration, tripods, faults)}
    for chosen in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[chosen](Path(folder))
