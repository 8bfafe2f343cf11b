"""Fit the weights that app/edit/weights/views.py marks as fitted, and write them into that table.

CUTAWAY_TEST_DATA=FOLDER python -m benchmarks.views_fit

Two logistic regressions on the labelled cells, over every way of saving.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize

from app.base.arrays import FloatArray
from app.base.progress import ignore_progress
from app.edit.weights import views as weights
from app.workflows.scoring.view_cues import AMONG_EXOS
from app.workflows.scoring.view_curves import evidence_by_take
from app.workflows.scoring.view_measures import signs_of_work
from benchmarks.views_labels import CELL_SECONDS, MARKS
from benchmarks.views_ways import WAYS, cut_of, file_name, steps_of

_TRIPOD_CUES = [cue for cue in AMONG_EXOS if weights.CUE_WEIGHTS[cue.id].origin == weights.FITTED]
_RIDGE = 0.0005  # Against the mean loss. Five takes are few, so the weights are held small.
# The tripods' weights are also held near one another. A take tends to teach a single cue, such as the
# presenter's back in a kitchen, so a free fit drops whichever cue its few takes happen not to need.
_TOWARDS_EQUAL = 0.02


@cache
def _examples(name: str) -> tuple[FloatArray, FloatArray]:
    """Rows whose product with the weights should be positive, for the tripods and for the head cameras.

    A tripod's row is a good camera's cues less a poor one's, in one cell. A head camera's row is its signs of
    work in a good cell, or their negative in a poor one.
    """
    of_tripods, of_egos = [], []
    for way in WAYS.values():
        project = cut_of(name, way)
        (cameras,) = evidence_by_take(project, steps_of(project), ignore_progress, draft=False).values()
        marked: dict[tuple[int, str], list[FloatArray]] = {}
        for camera in cameras:
            if camera.is_ego:
                signs = signs_of_work(camera.steps)
                values = np.array([signs[sign] for sign in weights.WORK_WEIGHTS])
            else:
                values = np.array([cue.measure(camera) for cue in _TRIPOD_CUES])
            cells = (camera.steps.middles + way.late_seconds) // CELL_SECONDS[name]
            for cell, mark in enumerate(MARKS[name][file_name(camera.steps.camera)]):
                mean = values[:, cells == cell].mean(axis=1)
                if not camera.is_ego:
                    marked.setdefault((cell, mark), []).append(mean)
                elif mark != ".":
                    of_egos.append(mean if mark == "+" else -mean)
        for cell in {cell for cell, _ in marked}:
            pairs = product(marked.get((cell, "+"), []), marked.get((cell, "-"), []))
            of_tripods += [good - poor for good, poor in pairs]
    return np.array(of_tripods), np.array(of_egos)


def _regression(rows: FloatArray, towards_equal: float = 0) -> FloatArray:
    def loss(found: FloatArray) -> float:
        penalty = _RIDGE * found @ found + towards_equal * found.var()
        return float(np.logaddexp(0, -rows @ found).mean() + penalty)

    return np.asarray(minimize(loss, np.zeros(rows.shape[1])).x)


def fitted(names: Sequence[str]) -> dict[str, float]:
    """The tripods' are scaled so that a good one leads a poor one by `GOOD_TRIPOD_LEAD` on average."""
    of_tripods, of_egos = map(np.concatenate, zip(*map(_examples, names), strict=True))
    among_tripods = _regression(of_tripods, _TOWARDS_EQUAL)
    among_tripods *= weights.GOOD_TRIPOD_LEAD / (of_tripods @ among_tripods).mean()
    keys = [*(cue.id for cue in _TRIPOD_CUES), *weights.WORK_WEIGHTS]
    return dict(zip(keys, np.round([*among_tripods, *_regression(of_egos)], 2).tolist(), strict=True))


@contextmanager
def using(values: dict[str, float]) -> Iterator[None]:
    """With these in place of the table's weights of the same names."""
    tables = {
        table: frozendict(
            {key: old._replace(value=values.get(key, old.value)) for key, old in entries.items()}
        )
        for table, entries in (("CUE_WEIGHTS", weights.CUE_WEIGHTS), ("WORK_WEIGHTS", weights.WORK_WEIGHTS))
    }
    with patch.multiple(weights, **tables):
        yield


def left_out(name: str) -> dict[str, float]:
    return fitted([other for other in MARKS if other != name])


if __name__ == "__main__":
    table = Path(weights.__file__)
    text = table.read_text(encoding="utf-8")
    for key, value in fitted(list(MARKS)).items():
        text = re.sub(rf"\b{key}=Weight\([-\d.]+, FITTED\)", f"{key}=Weight({value}, FITTED)", text)
        others = [left_out(name)[key] for name in MARKS]
        print(f"{key}: {value} (with one take left out, {min(others)} to {max(others)})")
    table.write_text(text, encoding="utf-8")
