"""SIGKILL at a random moment of real work, with no parent process to tidy up, as after a power cut."""

import os
import signal
import time
from fractions import Fraction
from functools import partial
from importlib import import_module
from itertools import count
from random import Random

from PySide6.QtCore import QCoreApplication, QTimer

from app.base.folders import cache_folder, data_folder
from app.base.progress import ignore_progress
from app.edit import operations, project_file
from app.edit.take import Camera, Clip
from app.media.reading.probe import probe
from app.workflows.export import export
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from app.workflows.learning.highlight_examples import Lengths
from app.workflows.learning.learn_highlights import learn_highlights
from app.workflows.runtime import cache
from benchmarks.trials.media import preload
from benchmarks.trials.tools import ended, forked
from inference.highlight import training
from tests.app.edit.takes import random_project, randomly_edited
from tests.footage import frame_numbers, make_clip, make_project, noise
from ui.recovery import Recovery, orphans
from ui.session import Session
lazy from app.workflows.scoring.highlight_model import HighlightModel

_EDIT_EVERY_MILLISECONDS = 30
_MOST_LOST_SECONDS = 1


def prepared(folder):
    preload()
    import_module("torch._dynamo")  # Every optimiser loads it.
    training.EPOCHS = 3
    kinds = [_editing, _saving, _analysis, _learning, _export]
    cases = {}

    def case(seed):
        kind = kinds[seed % len(kinds)]
        name = kind.__name__[1:]
        os.environ["CUTAWAY_HOME"] = str(folder / name / "home")
        if kind not in cases:
            (folder / name).mkdir()
            cases[kind] = kind(folder / name)
        sources = {path: path.read_bytes() for path in (folder / name).glob("footage/*")}
        outcome = cases[kind](Random(seed))
        assert all(path.read_bytes() == data for path, data in sources.items()), "a source changed"
        return f"{name}: {outcome}"

    return case


def _timed(work):
    began = time.monotonic()
    assert ended(forked(work)) == 0
    return time.monotonic() - began


def _kill(work, after_seconds):
    """The work is done over and over, so that the kill never comes after it."""
    pid = forked(lambda: [work() for _ in count()])
    assert ended(pid, after_seconds) == -signal.SIGKILL, "it ended by itself"


def _clip(folder, name, seconds, **options):
    (folder / "footage").mkdir(exist_ok=True)
    return make_clip(folder / "footage" / name, seconds, **options)


def _editing(folder):
    """An unnamed project in the window's own session, with an edit every 30 ms."""

    def states(seed):
        project = random_project(random := Random(seed))
        for number in count():  # The marker numbers the edit.
            yield (
                project := operations.toggle_marker(
                    randomly_edited(project, random), Fraction(-1), str(number)
                )
            )

    def edit(seed):
        application, session, edits = QCoreApplication(), Session(), states(seed)
        recovery, timer = (
            Recovery(session, project_file.TextCache()),
            QTimer(interval=_EDIT_EVERY_MILLISECONDS),
        )
        session.open(random_project(Random(seed)), None, saved=False)

        def step():
            session.edit("Edit", lambda _: next(edits))
            print(time.monotonic(), flush=True)

        timer.timeout.connect(step)
        timer.start()
        application.exec()
        recovery.close()

    def case(random):
        seed = random.random()
        assert ended(forked(edit, seed, output=folder / "times"), random.uniform(0.2, 2)) == -signal.SIGKILL
        times, kept = [float(line) for line in (folder / "times").read_text().split()], -1
        for orphan in orphans():
            project = project_file.load(orphan.path)
            kept = int(project.markers[0].text)
            assert project == next(state for number, state in enumerate(states(seed)) if number == kept)
            orphan.discard()
        assert not list(data_folder().glob("recovery/*.lock"))
        lost = times[kept + 1 :]
        if lost and lost[-1] - lost[0] > _MOST_LOST_SECONDS:
            return "MORE THAN A SECOND of edits was lost"
        return "offered back, less a second at most" if kept >= 0 else "killed in its first second of edits"

    return case


def _saving(folder):
    path, projects = folder / "take.cutaway", [random_project(Random(seed)) for seed in range(4)]

    def save():
        for project in projects:
            project_file.save(project, path)

    seconds = _timed(save)

    def case(random):
        _kill(save, random.uniform(0, 3 * seconds))
        assert project_file.load(path) in projects
        return "the project opens, as one of those saved"

    return case


def _analysis(folder):
    first, second = (
        probe(_clip(folder, f"{n}.mp4", 3, camera=n, rate=10, sound=noise(3, n))) for n in (0, 1)
    )
    camera, path = Camera("a", (Clip(first), Clip(second, first.duration))), folder / "take.cutaway"

    def analyse(afresh=True):
        if afresh:
            cache.trim(0)
        project_file.save(first_cut([camera], Brief(), on_progress=ignore_progress), path)

    seconds, unbroken = _timed(analyse), path.read_bytes()

    def case(random):
        _kill(analyse, random.uniform(0, seconds))
        assert path.read_bytes() == unbroken
        assert all(cache.load(entry) for entry in cache_folder().glob("*/*.npz")), "a cache entry is damaged"
        path.unlink()
        _timed(partial(analyse, afresh=False))
        assert path.read_bytes() == unbroken
        return "the cache is whole, and a second run gives the unbroken run's project"

    return case


def _learning(folder):
    for number in range(6):
        _clip(folder, f"{number}.mp4", 1 if number < 3 else 3, camera=number, rate=5)
    model = data_folder() / "models/highlights/general.safetensors"

    def learn():
        learn_highlights(
            [folder / "footage"], lengths=Lengths((0.5, 2), (2.5, 4)), on_progress=ignore_progress
        )

    def weights():
        return {name: values.tobytes() for name, values in HighlightModel.named("general").ranker.items()}

    _timed(learn)  # The first also analyses the footage.
    seconds, unbroken = _timed(learn), weights()

    def case(random):
        _kill(learn, random.uniform(0, seconds))
        assert weights() == unbroken
        model.unlink()
        _timed(learn)
        assert weights() == unbroken
        return "the earlier model is whole, and a second run gives the unbroken run's weights"

    return case


def _export(folder):
    files = {name: _clip(folder, f"{name}.mp4", 3, camera=n, sound=noise(3)) for n, name in enumerate("ab")}
    project = make_project(files, angles=[(1, 2, "b")], keeps=[(0.2, 1.4), (1.7, 3)])
    outputs = [folder / f"cut.{suffix}" for suffix in ("mp4", "cutaway", "fcpxml", "xml", "edl")]

    def write():
        for path in outputs:
            export(project, path, overwrite=True, on_progress=ignore_progress)

    def written():
        return frame_numbers(outputs[0]), [path.read_bytes() for path in outputs[1:]]

    seconds, unbroken = _timed(write), written()

    def case(random):
        _kill(write, random.uniform(0, 1.5 * seconds))
        assert written() == unbroken and project_file.load(outputs[1]) == project
        return "the earlier video, timelines and project are whole"

    return case
