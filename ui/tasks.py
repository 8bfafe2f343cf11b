"""The workflows that the window runs as jobs, each with its arguments and the type of its result.

Only a worker calls `run`. So a workflow that is imported lazily here never loads in the window's process,
where OpenCV or torch would stall the event loop. Workers import this module, so it must not import Qt.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from app.base.progress import OnProgress
from app.edit.finish import Music, Subject
from app.edit.layout import as_lined_up
from app.edit.mixing import solos, with_solos, without_solo
from app.edit.project import Project, SoundSource, Timeline
from app.edit.take import Camera
from app.workflows.importing.added import Added
from app.workflows.importing.takes import Order, Take, find_takes
from app.workflows.proxies import Proxy, make_proxies
from app.workflows.runtime.jobs import Send, Task
from app.workflows.scoring.taught_models import Kind
lazy from app.workflows.analysis.subjects import find_subjects
lazy from app.workflows.export import export
lazy from app.workflows.first_cut import (
    cut_again,
    draft_first_video,
    first_cut,
    mix_again,
    set_up_again,
    with_narration,
)
lazy from app.workflows.footage import add_footage, remove_footage
lazy from app.workflows.importing.brief import Brief
lazy from app.workflows.importing.relink import missing_or_changed, relinked
lazy from app.workflows.learning.teach import teach
lazy from app.workflows.music import music_for
lazy from app.workflows.read_back import read_back

_LOWEST_PRIORITY = 19

type SecondsRange = tuple[float, float]


def _hearing_everyone(project: Project, rework: Callable[[Project], Project]) -> Project:
    """Solo is for listening. Analysis that heard it would take everyone else's speech for silence."""
    return with_solos(rework(without_solo(project)), solos(project))


@dataclass(frozen=True)
class FindTakes(Task[list[Take]]):
    paths: Sequence[Path]
    order: Order

    def run(self, send: OnProgress) -> list[Take]:
        return find_takes(self.paths, self.order, on_progress=send)


@dataclass(frozen=True)
class DraftFirstVideo(Task[None, Project]):
    paths: Sequence[Path]
    uses_models = True
    niceness = 5  # Ahead of the sync, since the user has nothing to look at until the first draft arrives.

    def run(self, send: Send[Project]) -> None:
        draft_first_video(self.paths, on_draft=send)


@dataclass(frozen=True)
class FirstCut(Task[Project, Project]):
    cameras: Sequence[Camera]
    uses_models = True

    def run(self, send: Send[Project]) -> Project:
        return first_cut(as_lined_up(self.cameras), Brief(), on_progress=send, on_draft=send)


@dataclass(frozen=True)
class CutAgain(Task[Project]):
    project: Project
    uses_models = True

    def run(self, send: OnProgress) -> Project:
        return _hearing_everyone(self.project, lambda project: cut_again(project, on_progress=send))


@dataclass(frozen=True)
class SetUpAgain(Task[Project]):
    project: Project
    cameras: Sequence[Camera]
    timeline: Timeline
    master: SoundSource | None
    uses_models = True

    def run(self, send: OnProgress) -> Project:
        return _hearing_everyone(
            self.project,
            lambda project: set_up_again(project, self.cameras, self.timeline, self.master, on_progress=send),
        )


@dataclass(frozen=True)
class MixAgain(Task[Project]):
    project: Project
    uses_models = True

    def run(self, send: OnProgress) -> Project:
        return _hearing_everyone(self.project, lambda project: mix_again(project, on_progress=send))


@dataclass(frozen=True)
class AddFootage(Task[Added]):
    project: Project
    paths: Sequence[Path]
    order: Order = Order.FIND_OUT
    uses_models = True

    def run(self, send: OnProgress) -> Added:
        added = add_footage(without_solo(self.project), self.paths, order=self.order, on_progress=send)
        return replace(added, project=with_solos(added.project, solos(self.project)))


@dataclass(frozen=True)
class RemoveFootage(Task[Project]):
    project: Project
    paths: Sequence[Path]
    uses_models = True

    def run(self, send: OnProgress) -> Project:
        return _hearing_everyone(
            self.project, lambda project: remove_footage(project, self.paths, on_progress=send)
        )


@dataclass(frozen=True)
class Transcribe(Task[Project]):
    project: Project
    transcript: Path | None = None  # A file to read, in place of speech recognition.
    uses_models = True

    def run(self, send: OnProgress) -> Project:
        return _hearing_everyone(
            self.project, lambda project: with_narration(project, self.transcript, on_progress=send)
        )


@dataclass(frozen=True)
class FindSubjects(Task[tuple[Subject, ...]]):
    project: Project

    def run(self, send: OnProgress) -> tuple[Subject, ...]:
        return find_subjects(self.project, on_progress=send)


@dataclass(frozen=True)
class CheckFootage(Task[list[Path]]):
    """Gives the files that are missing or have changed."""

    project: Project
    niceness = _LOWEST_PRIORITY

    def run(self, send: OnProgress) -> list[Path]:
        return missing_or_changed(self.project, on_progress=send)


@dataclass(frozen=True)
class Relink(Task[Project]):
    project: Project
    folder: Path

    def run(self, send: OnProgress) -> Project:
        return relinked(self.project, self.folder, on_progress=send)


@dataclass(frozen=True)
class MakeProxies(Task[None, Proxy]):
    cameras: Sequence[Camera]
    niceness = _LOWEST_PRIORITY

    def run(self, send: Send[Proxy]) -> None:
        make_proxies(self.cameras, on_progress=send, on_proxy=send)


@dataclass(frozen=True)
class ReadMusic(Task[Music]):
    project: Project
    path: Path

    def run(self, send: OnProgress) -> Music:
        return music_for(self.project, self.path, on_progress=send)


@dataclass(frozen=True)
class Export(Task[Path]):
    """Replaces `path` if it exists, so ask the user first."""

    project: Project
    path: Path
    uses_models = True  # Captions may need speech recognition.

    def run(self, send: OnProgress) -> Path:
        return export(self.project, self.path, overwrite=True, on_progress=send)


@dataclass(frozen=True)
class ReadBack(Task[Project]):
    project: Project
    timeline: Path

    def run(self, send: OnProgress) -> Project:
        return read_back(self.project, self.timeline, on_progress=send)


@dataclass(frozen=True)
class Teach(Task[str]):
    """Gives the outcome, in words for the user."""

    kind: Kind
    paths: Sequence[Path]
    name: str
    backbone: str
    lengths: tuple[SecondsRange, SecondsRange] | None  # Of short and long videos. None follows the videos.
    uses_models = True

    def run(self, send: OnProgress) -> str:
        lengths = (
            {"short": self.lengths[0], "long": self.lengths[1]} if self.lengths else {"follow_library": True}
        )
        return teach(self.kind, self.paths, self.name, backbone=self.backbone, on_progress=send, **lengths)
