"""Undo, as named snapshots of a frozen project."""

from typing import NamedTuple

from app.edit.project import Project


class _Step(NamedTuple):
    name: str
    project: Project
    # Opening another cut is no step, so each step knows which cut shows it, on both of its sides.
    cut_to_open: int
    cut_on_return: int


class History:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._past: list[_Step] = []
        self._future: list[_Step] = []

    @property
    def undo_name(self) -> str | None:
        return self._past[-1].name if self._past else None

    @property
    def redo_name(self) -> str | None:
        return self._future[-1].name if self._future else None

    def commit(self, name: str, project: Project) -> None:
        """An edit that changes nothing leaves no step."""
        if project != self.project:
            self._past.append(
                _Step(name, self.project, len(self.project.cuts_before), len(project.cuts_before))
            )
            self._future.clear()
            self.project = project

    def amend(self, project: Project) -> None:
        """Replace the result of the last step, without adding an undo step."""
        self.project = project

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _step(self, source: list[_Step], other: list[_Step]) -> None:
        if source:
            name, project, cut, cut_on_return = source.pop()
            other.append(_Step(name, self.project, cut_on_return, cut))
            self.project = (
                project if len(project.cuts_before) == cut else project.with_cuts(project.cuts, cut)
            )
