"""Roles, spoiled cameras, and what each cue adds, on real takes under neutral names.

CUTAWAY_TEST_DATA=FOLDER python -m benchmarks.views [roles classifier faults throughout ablation]

`ablation` runs only when it is named. benchmarks/views_steadiness.py measures the choice itself.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle, product
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from app.base.batches import in_batches
from app.base.progress import ignore_progress
from app.base.time import Span, total_duration
from app.edit.project import Project
from app.edit.switching import ViewTaste
from app.media.reading.probe import probe
from app.workflows.analysis.features import picture_features
from app.workflows.importing.brief import Brief
from app.workflows.scoring.roles import are_first_person
from benchmarks.views_ablation import ablated, share_changed
from benchmarks.views_built import share_following
from benchmarks.views_labels import MARKS, WORDING
from benchmarks.views_steadiness import narrated, poor_share, scripts
from benchmarks.views_ways import WAYS, Way, cut, cut_of, saved, take
from inference.backbones.dinov2 import Dinov2
from inference.backbones.hub import DINOV2
from inference.heads import head_scores
from inference.learning.metrics import pair_accuracy
from tests.footage import data_folder

AS_IT_IS = Way()
FAULTY = Span(Fraction("11.4"), Fraction("18.7"))
_WHEN = f"between(t,{float(FAULTY.start)},{float(FAULTY.end)})"
FAULTS = {
    "black": f"drawbox=c=black:t=fill:enable='{_WHEN}'",
    "covered by a hand": f"gblur=sigma=40:enable='{_WHEN}',drawbox=c=0x502018@0.8:t=fill:enable='{_WHEN}'",
    "blurred": f"gblur=sigma=4:enable='{_WHEN}'",
    "blown out": f"lutyuv=y='min(val*3,255)':enable='{_WHEN}'",
    "swinging": f"crop=iw*0.75:ih*0.75:'iw/8*(1+{_WHEN}*sin(9*t))':'ih/8*(1+{_WHEN}*cos(7*t))'",
}
THROUGHOUT = {
    "out of focus": "gblur=sigma=5",
    "a little soft": "gblur=sigma=2",
    "dark": "lutyuv=y=16+(val-16)*0.3",
    "half hidden": "drawbox=iw*0.35:0:iw*0.5:ih:0x403830:fill",
}


class Trial(NamedTuple):
    project: Project  # The first cut.
    measure: Callable[[Project], float]  # The benchmark's figure, for any cut of the same take.


def share_on_first(project: Project, span: Span) -> float:
    shown = (angle.span.overlap(span) for angle in project.angles if angle.camera == "0")
    return float(total_duration(filter(None, shown)) / span.duration)


def roles(_: Path) -> None:
    """With the fisheye's border cropped away. The benchmark of steadiness has the roles with it."""
    right = []
    for name in MARKS:
        egos = [saved(file, AS_IT_IS, "crop=iw*0.66:ih*0.66") for file in take(name, "ego")]
        media = list(map(probe, [*egos, *take(name, "exo")]))
        features = picture_features(media, ignore_progress)
        is_ego = np.arange(len(media)) < len(egos)
        right += np.equal(are_first_person([features[m.path] for m in media]), is_ego).tolist()
    print(f"Roles, without the fisheye's border: {sum(right)} of {len(right)} right")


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
    talk, work = map(cycle, talk_and_work)
    for name in MARKS:
        for script in scripts(name, talk, work):
            project, lines = narrated(name, AS_IT_IS, script, scratch)
            yield Trial(project, partial(share_following, lines=lines))


def silent_trials(cameras: str, poor_kind: str) -> Iterator[Trial]:
    for name in MARKS:
        yield Trial(cut_of(name, AS_IT_IS, cameras), partial(poor_share, name, way=AS_IT_IS, kind=poor_kind))


def fault_trials(ways: Iterator[Way]) -> Iterator[tuple[str, Trial]]:
    """One of two cameras has the fault, and it is the one that the user asked to see most."""
    brief = Brief(view_taste=ViewTaste(shares=frozendict({"0": 1, "1": -1})))
    for (fault, filters), name in product(FAULTS.items(), ("table_group", "basketball")):
        pair = [take(name, "ego")[0], take(name, "exo")[-1]]
        for (faulty, other), way in zip((pair, pair[::-1]), ways, strict=False):
            project = cut([saved(faulty, way, f"trim=0:30,{filters}"), saved(other, way)], brief)
            yield (
                fault,
                Trial(project, partial(share_on_first, span=FAULTY.moved(Fraction(-way.late_seconds)))),
            )


def faults(_: Path) -> None:
    """Each spoiled file as it is, and again in one of the other ways of saving, which take turns."""
    others = [way for way in WAYS.values() if way.encoding]
    for title, ways in (("As they are", [AS_IT_IS]), ("Saved in other ways", others)):
        shares = defaultdict(list)
        for fault, trial in fault_trials(cycle(ways)):
            shares[fault].append(trial.measure(trial.project))
        print(f"{title}: {np.mean(list(shares.values())):.1%} of the spoiled time is shown")
        for fault, each in shares.items():
            print(f"  {fault}: {np.mean(each):.1%} (each: {', '.join(f'{share:.0%}' for share in each)})")


def throughout(_: Path) -> None:
    """One of two good tripods is spoiled for the whole take."""
    for name, best, other in (("cooking", 3, 2), ("basketball", 0, 3)):
        tripods = take(name, "exo")
        for fault, filters in ({"unspoiled": ""} | THROUGHOUT).items():
            project = cut([saved(tripods[best], AS_IT_IS, filters), tripods[other]])
            print(f"{name}, {fault}: shown for {share_on_first(project, project.footage[0]):.0%}")


def ablation(scratch: Path) -> None:
    """The takes as they are, without each cue or cost, as a Markdown table of means over their cuts."""
    columns = {
        "Fitting kind": narration_trials(scratch, WORDING["English"]),
        "Poor tripod, tripods alone": silent_trials("exo", "exo"),
        "Idle head camera": silent_trials("", "ego"),
        "Fault shown": (trial for _, trial in fault_trials(cycle([AS_IT_IS]))),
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
        cells = [f"{np.mean(figures[row, column]):.1%}" for column in columns]
        cells += [f"{np.count_nonzero(changed)} of {len(changed)}", f"{np.mean(changed):.1%}"]
        print(f"| {row} |", " | ".join(cells), "|")


if __name__ == "__main__":
    usual = (roles, classifier, faults, throughout)
    parts = {part.__name__: part for part in (*usual, ablation)}
    for part in [parts[name] for name in sys.argv[1:]] or usual:
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))
