from dataclasses import replace

from app.edit.propose import propose
from app.edit.take import Sync
from app.workflows.scoring.unsynced import unsynced
from tests.app.edit.shoots import plain_shoot


def test_an_unsure_clip_is_not_suggested_and_its_camera_still_is_in_other_takes():
    project = plain_shoot("a", "b", takes=2)
    a, b = project.cameras
    project = replace(
        project, cameras=(a, replace(b, clips=(b.clips[0], replace(b.clips[1], sync=Sync.UNSURE))))
    )
    views = {
        name: replace(score, faults=tuple(unsynced(project, name)))
        for name, score in project.curves.views.items()
    }
    shots = propose(replace(project, curves=replace(project.curves, views=frozendict(views)))).shots
    assert {project.take_at(shot.span.start) for shot in shots if shot.camera == "b"} == {0}
