"""Opening what earlier releases saved."""

from dataclasses import fields, replace
from typing import Any

from app.edit.locks import held
from app.edit.order import RunningOrder
from app.edit.project import Cut, Project


def document_from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """Format 1 held one take and one cut, whose keys lay beside the footage's."""
    cut = {field.name: document[field.name] for field in fields(Cut) if field.name in document}
    return document | {"curves": [document.get("curves")], "cuts": [cut | {"curves": 0}], "open_cut": 0}


def project_from_format_1(project: Project) -> Project:
    """The same film, with what the user did to it locked as it is now.

    Format 1 locked a shot's camera without holding it in the film, and stored no place for a moved keep.
    """
    keeps = RunningOrder(project).as_given(project.keeps)
    reviewed = [shot.span for shot in project.shots if shot.angle.status.locked]
    return held(replace(project, keeps=keeps), reviewed)
