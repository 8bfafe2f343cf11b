import json
import shutil
import sys
from random import Random

import pytest

from app.base.errors import OutputError, ProjectError
from app.edit import project_file
from tests.app.edit.takes import random_project


@pytest.fixture
def saved(tmp_path):
    project_file.save(random_project(Random(5)), path := tmp_path / "take.cutaway")
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_project_that_a_text_editor_saved_is_the_same(saved, encoding):
    project = project_file.load(saved)
    saved.write_bytes(saved.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert project_file.load(saved) == project


def test_a_file_name_that_is_not_unicode_comes_back_the_same(saved):
    project = project_file.load(saved).with_paths(lambda media: saved.parent / "caf\udce9" / media.path.name)
    project_file.save(project, saved)
    assert project_file.load(saved) == project


def test_a_newer_project_is_refused_untouched(saved):
    newer = saved.read_text("utf-8").replace(f'"version": {project_file.VERSION}', '"version": 99')
    saved.write_text(newer, "utf-8")
    with pytest.raises(ProjectError, match=r"take\.cutaway.*Update Cutaway"):
        project_file.load(saved)
    assert saved.read_text("utf-8") == newer


def test_a_project_moved_with_its_footage_finds_it(tmp_path):
    (old := tmp_path / "old").mkdir()
    project = random_project(Random(2)).with_paths(lambda media: old / media.path.name)
    for media in project.media:
        media.path.touch()
    project_file.save(project, old / "take.cutaway")
    shutil.move(old, tmp_path / "new")
    assert {media.path.parent for media in project_file.load(tmp_path / "new/take.cutaway").media} == {
        tmp_path / "new"
    }


@pytest.mark.parametrize("root", ["D:\\Videos", "\\\\nas\\films", "/Volumes/Card"])
def test_a_project_from_another_system_finds_what_came_with_it_and_names_the_rest(tmp_path, root):
    project, slash = random_project(Random(5)), "/" if root.startswith("/") else "\\"
    project_file.save(project, path := tmp_path / "take.cutaway")
    document = json.loads(path.read_bytes()) | {"saved_in": slash.join([root, "edits"])}
    for clip in (clip for camera in document["cameras"] for clip in camera["clips"]):
        clip["media"]["path"] = slash.join([root, "footage", clip["media"]["identity"]])
    (tmp_path / "footage").mkdir()
    (came := tmp_path / "footage" / project.media[0].path.name).touch()
    (tmp_path / "edits").mkdir()
    (path := tmp_path / "edits/take.cutaway").write_text(json.dumps(document))

    first, *rest = project_file.load(path).media
    assert first.path == came and rest
    assert all(media.path.is_absolute() and media.path.name == media.identity for media in rest)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on the size of files")
def test_a_disk_that_fills_up_leaves_the_last_good_file(saved):
    import resource

    before, limits = saved.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OutputError, match=r"take\.cutaway.*Free some space"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            project_file.save(random_project(Random(6)), saved)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


def test_a_read_only_project_is_left_alone_and_a_private_one_stays_private(saved, monkeypatch):
    saved.chmod(0o600)
    mode = saved.stat().st_mode
    project_file.save(random_project(Random(6)), saved)
    assert saved.stat().st_mode == mode
    monkeypatch.setattr("os.access", lambda *_: False)  # Since root may write anything.
    with pytest.raises(OutputError, match="read-only"):
        project_file.save(random_project(Random(7)), saved)
    assert project_file.load(saved) == random_project(Random(6))
