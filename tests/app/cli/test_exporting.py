"""`cutaway export`, run as a user runs it."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from collections import namedtuple
from dataclasses import replace
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from app.base.errors import CutawayError
from app.base.progress import Progress
from app.cli import exporting
from app.edit import cuts, project_file
from app.edit.finish import Codec, Music, Preset
from app.edit.project import Word
from app.media.reading.probe import probe
from app.workflows.export import export
from tests.footage import frame_numbers, make_clip, make_project, make_sound, noise

cli = typer.Typer()
cli.command()(exporting.export)
cli.command()(exporting.read_back)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    make_clip(folder / "a.mp4", 4, sound=noise(4))
    make_sound(folder / "music.mov", noise(1, seed=1))
    return folder


@pytest.fixture
def project(originals, tmp_path, monkeypatch):
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    made = replace(make_project(tmp_path / "a.mp4", keeps=[(2, 4), (0.5, 1.5)]), words=(Word(2.5, 3, " Hi"),))
    project_file.save(made, tmp_path / "a.cutaway")
    (tmp_path / "old.mp4").write_text("an earlier export")
    return made


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_one_command_writes_every_kind_without_loading_a_model(project, tmp_path):
    names = [
        f"cut.{kind}" for kind in ("mp4", "MOV", "fcpxml", "xml", "otio", "edl", "srt", "vtt", "cutaway")
    ]
    command = [sys.executable, "-X", "importtime", "-m", "app.cli.main", "export", "a.cutaway"]
    done = subprocess.run(
        [*command, *(f"-o{name}" for name in names)], capture_output=True, text=True, check=True
    )
    assert all((tmp_path / name).stat().st_size for name in names)
    assert frame_numbers(tmp_path / "cut.MOV") == [*range(60, 120), *range(15, 45)]
    assert "torch" not in done.stderr and "Copied " in done.stderr


def test_options_replace_the_projects_own_settings(project, tmp_path):
    options = "--preset square --codec hevc --loudness -16 --music music.mov --music-level -6 --dissolve 0.5"
    done = CliRunner().invoke(
        cli, f"export a.cutaway -o b.cutaway -o b.otio {options} --burn-captions --shift 2=-.1"
    )
    assert "without its crops, dissolves, music, burned captions" in done.stderr
    finish = project_file.load(tmp_path / "b.cutaway").finish
    assert (finish.preset, finish.codec, finish.loudness_lufs, finish.music.level_db) == (
        Preset.SQUARE,
        Codec.HEVC,
        -16,
        -6,
    )
    assert [shift.span for shift in finish.shifts] == [project.shots[1].span]
    CliRunner().invoke(
        cli, "export b.cutaway -o c.cutaway --no-music --no-burn-captions", catch_exceptions=False
    )
    assert project_file.load(tmp_path / "c.cutaway").finish == replace(
        finish, music=None, burn_captions=False
    )
    done = CliRunner().invoke(cli, "read-back a.cutaway b.otio --json -o a.cutaway --overwrite")
    assert [shot["locked"] for shot in json.loads(done.stdout)["shots"]] == [True, True]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o new.mp4 --preset prores", "new.mp4 cannot hold ProRes"),
        ("-o new.mp4 --loudness 14", "from -36 to -8"),
        ("-o new.mp4 --dissolve nan", "from 0 to 5"),
        ("-o new.mp4 --music-level -3", "There is no music"),
        ("-o new.mp4 --music gone.mp3", "gone.mp3 does not exist"),
        ("-o new.mp4 --shift 3=0.1", "from 1 to 2"),
        ("-o new.mp4 --shift 1=0.1", "Nothing is cropped"),
        ("-o music.mov --music music.mov --overwrite", "music.mov is a source"),
        ("-o old.mp4", "old.mp4 exists already"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(project, tmp_path, options, message):
    before = files_in(tmp_path)
    done = CliRunner().invoke(cli, f"export a.cutaway {options}", env={"COLUMNS": "200"})
    assert done.exit_code == 2 or isinstance(done.exception, CutawayError)
    assert message in done.stderr + str(done.exception)
    assert files_in(tmp_path) == before


def test_a_named_cut_needs_only_its_own_music_and_harms_no_other_cut(project, tmp_path):
    scored = replace(project, finish=replace(project.finish, music=Music(probe(tmp_path / "music.mov"))))
    short = replace(cuts.duplicate_cut(scored, "Short one"), keeps=project.keeps[1:], finish=project.finish)
    project_file.save(cuts.open_cut(short, "Main"), tmp_path / "a.cutaway")

    def run(*options):
        return CliRunner().invoke(cli, ["export", "a.cutaway", "--overwrite", *options])

    assert "Choose from Main, Short one" in str(run("--cut", "Long", "-o", "cut.mp4").exception)
    assert "is a source" in str(run("--cut", "Short one", "-o", "music.mov").exception)
    (tmp_path / "music.mov").unlink()
    assert "music.mov" in str(run("-o", "cut.mp4").exception)
    assert run("--cut", "short one", "-o", "cut.mp4", "-o", "cut.edl", "-o", "b.cutaway").exit_code == 0
    assert frame_numbers(tmp_path / "cut.mp4") == list(range(15, 45))
    assert project_file.load(tmp_path / "b.cutaway") == short


def test_replacing_a_project_of_format_1_says_where_it_is_kept(project, tmp_path):
    old = Path(__file__).parents[2] / "fixtures" / "format-1" / "take.cutaway"
    shutil.copyfile(old, tmp_path / "old.cutaway")
    done = CliRunner().invoke(cli, ["export", "a.cutaway", "-o", "old.cutaway", "--overwrite"])
    assert "old.format-1.cutaway" in done.output
    assert (tmp_path / "old.format-1.cutaway").read_bytes() == old.read_bytes()


def test_a_full_disk_a_missing_source_or_a_cancel_leaves_the_earlier_export(project, tmp_path, monkeypatch):
    before, old = files_in(tmp_path), tmp_path / "old.mp4"

    def cancel(event):
        if isinstance(event, Progress) and event.stage == "Exporting" and event.fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export(project, old, overwrite=True, on_progress=cancel)

    def fill_up_part_way():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    command = [
        sys.executable,
        "-B",
        "-m",
        "app.cli.main",
        "export",
        "a.cutaway",
        "-o",
        "old.mp4",
        "--overwrite",
    ]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=fill_up_part_way)
    assert done.returncode == 2 and "Cannot write old.mp4" in done.stderr and "Traceback" not in done.stderr

    with monkeypatch.context() as patched:
        patched.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(50_000))
        with pytest.raises(CutawayError, match=r"old\.mp4 needs about 0\.1 MB"):
            export(project, old, overwrite=True, on_progress=lambda _: None)
    assert files_in(tmp_path) == before

    (tmp_path / "a.mp4").unlink()
    with pytest.raises(CutawayError, match=r"a\.mp4 does not exist"):
        export(project, old, overwrite=True, on_progress=lambda _: None)
    assert old.read_text() == "an earlier export"


def test_without_opentimelineio_only_its_format_is_refused(cutaway, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['opentimelineio'] = None\n")
    without = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    refused = cutaway("auto", "not read yet.mp4", "-o", "cut.otio", code=2, **without)
    assert "cut.otio needs OpenTimelineIO" in refused.stderr
    assert "pip install opentimelineio" in refused.stderr
    project = Path(__file__).parents[2] / "fixtures/format-1/take.cutaway"
    assert "needs OpenTimelineIO" in cutaway("read-back", project, "cut.otio", code=2, **without).stderr
    cutaway("export", project, "-o", "cut.xml", "-o", "cut.fcpxml", **without)
    assert "<xmeml" in (tmp_path / "cut.xml").read_text()
