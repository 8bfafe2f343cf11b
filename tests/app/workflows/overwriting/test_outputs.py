"""What an output may replace, and what becomes of it when it cannot."""

import errno
import json
import os
import shutil
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from app.base.errors import NameTakenError, OutputError
from app.base.files import free_name
from app.base.progress import Notice, Progress
from app.cli import cutting, exporting
from app.edit import operations, project_file
from app.edit.project import Word
from app.edit.words import correct_words
from app.workflows.export import export
from tests.footage import frame_numbers, make_clip, make_project

cli = typer.Typer()
for command in (cutting.auto, exporting.export, exporting.read_back):
    cli.command()(command)

SONY = '<?xml version="1.0"?>\n<NonRealTimeMeta xmlns="urn:schemas-professionalDisc:nonRealTimeMeta"/>'


def subrip(*texts):
    return "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n, text in enumerate(texts, 1))


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("footage") / "clip.mp4", 2)


@pytest.fixture
def project(clip, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = make_project(tmp_path / shutil.copy(clip, "clip.mp4"), keeps=[(0, 1)])
    made = replace(made, words=(Word(0.1, 0.5, " 1, 2, 3 at ISO 100, by 10:30."),))
    project_file.save(made, tmp_path / "take.cutaway")
    return made


@pytest.fixture
def quick_auto(project, monkeypatch):
    """`auto` without its models."""

    def first_cut(cameras, brief, on_progress):
        return replace(project, length=brief.length)

    monkeypatch.setattr(cutting, "first_cut", first_cut)


def written(project, path):
    """What the user is told."""
    events = []
    export(project, path, overwrite=True, on_progress=events.append)
    return " ".join(event.message for event in events if isinstance(event, Notice))


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def refuse_renames(monkeypatch, is_held):
    """As Windows does for a file that another program has open."""

    def rename(allowed, source, target):
        if is_held(Path(target).name):
            raise PermissionError(errno.EACCES, "Access is denied")
        allowed(source, target)

    for name in ("replace", "rename"):
        monkeypatch.setattr(os, name, partial(rename, getattr(os, name)))


@pytest.mark.parametrize(
    "command", ["auto clip.mp4", "export take.cutaway", "read-back take.cutaway cut.xml"]
)
def test_every_command_keeps_a_reviewed_project_and_refuses_a_newer_one(
    project, quick_auto, tmp_path, command
):
    written(project, tmp_path / "cut.xml")
    project_file.save(
        operations.toggle_marker(project, Fraction(1), "Mine"), mine := tmp_path / "mine.cutaway"
    )
    before = mine.read_bytes()
    done = CliRunner().invoke(cli, f"{command} -o mine.cutaway --overwrite", catch_exceptions=False)
    assert "mine backup.cutaway" in " ".join(done.stderr.split())
    assert (tmp_path / "mine backup.cutaway").read_bytes() == before and not project_file.load(mine).markers

    mine.write_text(newer := json.dumps({"cameras": {}, "version": 99, "format": "cutaway"}))
    done = CliRunner().invoke(cli, f"{command} -o mine.cutaway --overwrite")
    assert "mine.cutaway is a project of a newer format" in str(done.exception) and mine.read_text() == newer


@pytest.mark.parametrize("has_links", [True, False])
def test_each_replaced_project_gets_a_backup_of_its_own(project, tmp_path, monkeypatch, has_links):
    def refuse(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    path = tmp_path / "take.cutaway"
    project_file.save(correct_words(project, slice(0, 1), "Corrected"), path)
    corrected = path.read_bytes()
    olds = [corrected, corrected[:500], b"\xff\0"]
    for old, name in zip(olds, ("backup", "backup 2", "backup 3"), strict=True):
        path.write_bytes(old)
        assert f"take {name}.cutaway" in written(project, path)
    assert sorted(one.read_bytes() for one in tmp_path.glob("take backup*")) == sorted(olds)
    assert written(project, path) == ""  # The same project again.


def test_a_first_cut_is_replaced_without_a_backup_until_it_is_edited(quick_auto, tmp_path):
    def auto(length):
        CliRunner().invoke(
            cli, f"auto clip.mp4 --length {length} -o cut.cutaway --overwrite", catch_exceptions=False
        )

    auto(1)
    auto(2)
    assert names_in(tmp_path) == ["clip.mp4", "cut.cutaway", "take.cutaway"]
    edited = operations.split(project_file.load(path := tmp_path / "cut.cutaway"), Fraction(1, 2))
    project_file.save(edited, path)
    auto(3)
    assert project_file.load(tmp_path / "cut backup.cutaway") == edited


def test_a_link_does_not_let_a_video_replace_a_project(project, tmp_path):
    (tmp_path / "link.mp4").symlink_to("take.cutaway")
    with pytest.raises(OutputError, match="link to the project"):
        written(project, tmp_path / "link.mp4")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("C0001M01.XML", SONY),
        ("renamed.xml", SONY),
        ("clipM01.XML", "<Unknown/>"),
        ("clip.mp4.xml", "<Unknown/>"),
        ("clip.xml", '<xmeml version="5"><bin><name>A001</name></bin></xmeml>'),
        ("PRIVATE/M4ROOT/STATUS.XML", "<Unknown/>"),
        ("DJI_0001.SRT", "not even captions"),
        ("clip.SRT", subrip('<font size="28">FrameCnt: 1, DiffTime: 33ms\n[iso: 100] [fnum: 2.8]</font>')),
        (
            "flight.srt",
            subrip("F/2.8, SS 320, ISO 100, GPS (8.5, 47.3, 19), D 1.2m", "F/2.8, GPS (8.5, 47.3, 19)"),
        ),
        (
            "clip.srt",
            subrip("Signal:4 CH:1 FlightTime:0", "Signal:4 CH:1 FlightTime:1").replace("\n", "\r\n"),
        ),
        ("clip.vtt", "WEBVTT\n\n" + subrip("2024/05/01 N47.37690 E8.54170 50km/h")),
        ("PRIVATE/M4ROOT/SUB/A001S03.MP4", None),
        ("Proxy/clip.mov", None),
        ("DCIM/100MEDIA/another.mp4", "a recording with no index"),
    ],
)
def test_a_cameras_own_files_are_never_replaced(project, quick_auto, clip, tmp_path, name, text):
    (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(before := text.encode() if text else clip.read_bytes())
    for command in (["auto", "clip.mp4"], ["export", "take.cutaway"]):
        done = CliRunner().invoke(cli, [*command, "-o", name, "--overwrite"])
        assert "is one of the camera's own files" in str(done.exception)
    (link := tmp_path / "link.edl").symlink_to(path)
    with pytest.raises(OutputError, match="camera's own files"):
        written(project, link)
    assert path.read_bytes() == before


def test_a_damaged_recording_in_a_folder_of_footage_is_never_replaced(quick_auto, clip, tmp_path):
    (tmp_path / "flat battery.mp4").write_bytes(clip.read_bytes()[:2000])
    done = CliRunner().invoke(cli, ["auto", ".", "-o", "flat battery.mp4", "--overwrite"])
    assert "is one of the camera's own files" in str(done.exception)


@pytest.mark.parametrize(
    "name", ["clip.srt", "clip.vtt", "clip.xml", "clip.fcpxml", "clip.mov", "C0001M01.XML"]
)
def test_an_earlier_export_is_replaced_whatever_its_name(project, tmp_path, name):
    written(project, path := tmp_path / name)
    before = path.read_bytes()
    written(replace(make_project(tmp_path / "clip.mp4"), words=(Word(0, 1, " Other"),)), path)
    assert path.read_bytes() != before


@pytest.mark.parametrize("suffix", [".mp4", ".xml", ".srt", ".cutaway"])
@pytest.mark.parametrize("every_rename", [False, True])
def test_an_output_whose_rename_fails_is_kept_and_named(project, tmp_path, monkeypatch, suffix, every_rename):
    (old := tmp_path / f"cut{suffix}").write_text("the old one")
    refuse_renames(monkeypatch, lambda name: every_rename or name == old.name)
    with pytest.raises(NameTakenError, match=f"kept as .*cut new{suffix}"):
        written(project, old)
    new = old.with_stem("cut new")
    assert old.read_text() == "the old one" and new.stat().st_size
    assert names_in(tmp_path) == ["clip.mp4", new.name, old.name, "take.cutaway"]
    assert suffix != ".mp4" or frame_numbers(new) == list(range(30))


def test_the_other_outputs_are_written_after_a_failed_rename(project, tmp_path, monkeypatch):
    refuse_renames(monkeypatch, lambda name: name == "cut.xml")
    done = CliRunner().invoke(cli, "export take.cutaway -o cut.xml -o cut.srt")
    assert "cut new.xml" in " ".join(done.stderr.split()) and "Not replaced: cut.xml" in str(done.exception)
    assert names_in(tmp_path) == ["clip.mp4", "cut new.xml", "cut.srt", "take.cutaway"]


def test_a_name_being_written_is_taken_and_two_writers_both_keep_their_work(project, tmp_path):
    path, suggested = tmp_path / "cut.mp4", []

    def another_program(event):
        if isinstance(event, Progress) and not suggested:
            suggested.append(free_name(path))
            written(make_project(tmp_path / "clip.mp4"), path)

    with pytest.raises(NameTakenError, match="something else wrote it"):
        export(project, path, overwrite=False, on_progress=another_program)
    assert suggested == [tmp_path / "cut 2.mp4"]
    assert [len(frame_numbers(one)) for one in (path, tmp_path / "cut new.mp4")] == [60, 30]
