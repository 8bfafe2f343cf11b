"""The first cut's choice of camera, on real takes under neutral names.

CUTAWAY_TEST_DATA=FOLDER python -m benchmarks.views [roles classifier narration tripods faults ablation]

`ablation` runs only when it is named.
"""

import math
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from app.base.batches import in_batches
from app.base.progress import ignore_progress
from app.base.time import Span, total_duration
from app.edit.project import Project
from app.edit.switching import ViewTaste
from app.edit.take import Camera, Clip
from app.media.reading.probe import probe
from app.workflows.analysis.features import picture_features
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from app.workflows.scoring.roles import are_first_person
from benchmarks.views_ablation import ablated, share_changed
from benchmarks.views_built import Line, share_following, write_captions
from benchmarks.views_labels import ACCEPTABLE_TRIPODS, WORDING
from inference.backbones.dinov2 import Dinov2
from inference.backbones.hub import DINOV2
from inference.heads import head_scores
from inference.learning.metrics import pair_accuracy
from tests.footage import data_folder, ffmpeg

FAULTY = Span(Fraction("11.4"), Fraction("18.7"))
_WHEN = f"between(t,{float(FAULTY.start)},{float(FAULTY.end)})"
FAULTS = {
    "black": f"drawbox=c=black:t=fill:enable='{_WHEN}'",
    "covered by a hand": f"gblur=sigma=40:enable='{_WHEN}',drawbox=c=0x502018@0.8:t=fill:enable='{_WHEN}'",
    "blurred": f"gblur=sigma=4:enable='{_WHEN}'",
    "blown out": f"lutyuv=y='min(val*3,255)':enable='{_WHEN}'",
    "swinging": f"crop=iw*0.75:ih*0.75:'iw/8*(1+{_WHEN}*sin(9*t))':'ih/8*(1+{_WHEN}*cos(7*t))'",
}


class Trial(NamedTuple):
    project: Project  # The first cut.
    measure: Callable[[Project], float]  # The benchmark's figure, for any cut of the same take.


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
        batches = in_batches((cv2.imread(str(path))[..., ::-1] for path in paths), 8)
        scores[kind] = head_scores(
            "first_person", np.concatenate([rows for _, rows in model.device.run(model.embed, batches)])
        )
    presenter = scores.pop("presenter")
    for kind, ego in (scores | {"both": np.concatenate(list(scores.values()))}).items():
        print(f"Classifier, {kind}: AUC {pair_accuracy(ego, presenter):.3f}")


def narration_trials(scratch: Path, talk_and_work: Sequence[Sequence[str]]) -> Iterator[Trial]:
    """Captions that alternate every 6 s. Each take is cut twice, with talk and work swapped."""
    wording = [cycle(texts) for texts in talk_and_work]
    for name in ACCEPTABLE_TRIPODS:
        for phase in (0, 1):
            lines = []
            for start in range(0, int(probe(take(name)[0]).duration) - 5, 6):
                is_ego = (start // 6 + phase) % 2
                lines.append(Line(start, start + 6, next(wording[is_ego]), bool(is_ego)))
            project = cut(take(name), scratch, Brief(transcript=write_captions(scratch / "said.srt", lines)))
            yield Trial(project, partial(share_following, lines=lines))


def narration(scratch: Path) -> None:
    for language, wording in WORDING.items():
        shares = [trial.measure(trial.project) for trial in narration_trials(scratch, wording)]
        print(f"Fitting kind of camera, {language}: {np.mean(shares):.0%} (worst {min(shares):.0%})")


def acceptable_tripods(name: str) -> dict[Span, list[int]]:
    """For each labelled cell of a take, the numbers of the tripods that are acceptable in it."""
    seconds, labels = ACCEPTABLE_TRIPODS[name]
    return {
        Span(Fraction(i * seconds), Fraction((i + 1) * seconds)): [
            number for number, file in enumerate(take(name, "exo")) if file.stem[-1] in good
        ]
        for i, good in enumerate(labels)
    }


def seconds_on_tripods(project: Project, name: str) -> float:
    return sum(seconds_on(project, range(len(take(name, "exo"))), span) for span in acceptable_tripods(name))


def tripod_trial(scratch: Path, name: str, *, with_egos: bool) -> Trial:
    def share_acceptable(project: Project) -> float:
        good = sum(seconds_on(project, cameras, span) for span, cameras in acceptable_tripods(name).items())
        return good / shown if (shown := seconds_on_tripods(project, name)) else math.nan

    return Trial(cut(take(name, "exo") + (take(name, "ego") if with_egos else []), scratch), share_acceptable)


def tripods(scratch: Path) -> None:
    for name in ACCEPTABLE_TRIPODS:
        chance = np.mean([len(good) for good in acceptable_tripods(name).values()]) / len(take(name, "exo"))
        for which, with_egos in (("whole take", True), ("tripods alone", False)):
            project, measure = tripod_trial(scratch, name, with_egos=with_egos)
            share, shown = measure(project), seconds_on_tripods(project, name)
            print(f"Good tripod, {name}, {which}: {share:.0%} of {shown:.0f} s (chance {chance:.0%})")


def fault_trials(scratch: Path, filters: str) -> Iterator[Trial]:
    """One of two cameras has the fault, and it is the one that the user asked to see most."""
    brief = Brief(view_taste=ViewTaste(shares=frozendict({"0": 1, "1": -1})))
    for name in ("table_group", "basketball"):
        pair = [take(name, "ego")[0], take(name, "exo")[-1]]
        for faulty, other in (pair, pair[::-1]):
            files = [filtered(faulty, f"trim=0:30,{filters}", scratch / "faulty.mp4"), other]
            yield Trial(
                cut(files, scratch, brief),
                lambda project: seconds_on(project, [0], FAULTY) / float(FAULTY.duration),
            )


def faults(scratch: Path) -> None:
    for fault, filters in FAULTS.items():
        shares = [trial.measure(trial.project) for trial in fault_trials(scratch, filters)]
        print(f"Shown while {fault}: {np.mean(shares):.1%} (each: {', '.join(f'{s:.0%}' for s in shares)})")


def ablation(scratch: Path) -> None:
    """The three benchmarks above without each cue or cost, as a Markdown table of means over their cuts."""
    # These are generators, since each trial's files replace those of the one before.
    columns = {
        "Fitting kind": (trial for said in WORDING.values() for trial in narration_trials(scratch, said)),
        "Good tripod, whole take": (tripod_trial(scratch, n, with_egos=True) for n in ACCEPTABLE_TRIPODS),
        "Good tripod, tripods alone": (tripod_trial(scratch, n, with_egos=False) for n in ACCEPTABLE_TRIPODS),
        "Fault shown": (trial for filters in FAULTS.values() for trial in fault_trials(scratch, filters)),
    }
    figures, changes = defaultdict(list), defaultdict(list)
    for column, trials in columns.items():
        for trial in trials:
            for row, project in ablated(trial.project):
                figures[row, column].append(trial.measure(project))
                changes[row].append(share_changed(trial.project, project))
    headings = ["Without", *columns, "Cuts changed", "Time changed"]
    print("|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    for row, changed in changes.items():
        cells = [f"{np.nanmean(figures[row, column]):.1%}" for column in columns]
        cells += [f"{np.count_nonzero(changed)} of {len(changed)}", f"{np.mean(changed):.1%}"]
        print(f"| {row} |", " | ".join(cells), "|")


if __name__ == "__main__":
    usual = (roles, classifier, narration, tripods, faults)
    parts = {part.__name__: part for part in (*usual, ablation)}
    for part in [parts[name] for name in sys.argv[1:]] or usual:
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))
