"""A take of three cameras that take turns at being best, and a user who overrides its shots."""

from dataclasses import replace

import numpy as np

from app.edit import places
from app.edit.following import followed
from app.edit.operations import choose_camera
from app.edit.propose import propose
from app.edit.switching import ViewTaste
from tests.app.edit.angles.hand_made import cut, talking

SECONDS = 240


def take(names=("Front", "Side", "head"), **fields):
    """Each is best for 8 s in turn, and the next in the list is then second."""
    turn = np.arange(SECONDS) // 8
    scores = {name: np.take([0.9, 0.4, 0.1], (row - turn) % 3) for row, name in enumerate(names)}
    fields = {"words": talking(SECONDS), "view_taste": ViewTaste(learns=True)} | fields
    return propose(cut(scores, SECONDS, **fields))


def edited(project, after, at=0):
    return followed(project, after, places.in_film(project, at))


def overridden(project, span, name):
    return edited(project, choose_camera(project, span, name), span.start)


def avoiding_front(project, count=4):
    for shot in [shot for shot in project.shots if shot.camera == "Front"][:count]:
        project = overridden(project, shot.span, "Side")
    return project


def cameras(project):
    """In each second."""
    return np.array([project.angle_at(second + 0.5).camera for second in range(int(project.take_duration))])


def with_taste(project, **changes):
    return replace(project, view_taste=replace(project.view_taste, **changes))
