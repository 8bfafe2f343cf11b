import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fixtures import RELEASED
from tests.footage import make_clip, make_sound, noise


@pytest.fixture
def clip(tmp_path):
    return make_clip(tmp_path / "clip.mp4", 2, first=777)


def test_each_bad_file_gets_one_message_that_names_it(cutaway, clip, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "unfinished.mp4").write_bytes(clip.read_bytes()[:2000])
    (tmp_path / "notes.txt").write_text("These are only notes.\n" * 200)
    make_sound(tmp_path / "sound.wav", noise(1))
    for name in ("missing.mp4", "empty.mp4", "unfinished.mp4", "notes.txt", "sound.wav"):
        (message,) = cutaway("auto", name, "-o", "cut.mp4", code=2).stderr.splitlines()
        assert name in message
    assert "notes.txt" in cutaway("show", "notes.txt", code=2).stderr
    assert not (tmp_path / "cut.mp4").exists()


def test_a_source_is_never_overwritten_under_any_name(cutaway, clip, tmp_path):
    before = clip.read_bytes()
    (tmp_path / "link.mp4").symlink_to(clip)
    os.link(clip, tmp_path / "twin.mp4")
    for source, output in (
        ("clip.mp4", "./clip.mp4"),
        ("clip.mp4", "link.mp4"),
        ("clip.mp4", "twin.mp4"),
        (".", "clip.mp4"),
    ):
        assert "never overwritten" in cutaway("auto", source, "-o", output, "--overwrite", code=2).stderr
    assert clip.read_bytes() == before


def test_outputs_are_checked_before_any_work(cutaway, clip, tmp_path):
    (tmp_path / "old.mp4").write_text("an earlier export")
    assert "--overwrite" in cutaway("auto", clip, "-o", "old.mp4", code=2).stderr
    assert "cut.gif" in cutaway("auto", clip, "-o", "cut.gif", code=2).stderr
    assert "does not exist" in cutaway("auto", clip, "-o", "nowhere/cut.mp4", code=2).stderr
    assert "above zero" in cutaway("auto", clip, "--length", "0", code=2).stderr
    assert (tmp_path / "old.mp4").read_text() == "an earlier export"


def shown_to(output):
    command = [sys.executable, "-m", "app.cli.main", "show", RELEASED / "take.cutaway"]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, env=buffered)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_results_sent_to_a_full_disk_get_one_message():
    with Path("/dev/full").open("w") as full:
        done = shown_to(full)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 2 and "Free some space" in message


def test_results_that_nobody_reads_to_the_end_are_no_fault():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert not shown_to(pipe).stderr


def test_a_take_past_the_limit_is_refused(cutaway, clip, tmp_path):
    make_clip(tmp_path / "late.mp4")
    assert "over 100 hours" in cutaway("auto", clip, "late.mp4", "--offset", "late=999999999", code=2).stderr


def test_a_model_that_cannot_be_downloaded_is_named(cutaway, clip, tmp_path):
    no_models = {
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "1",
    }
    said = cutaway("auto", clip, code=2, **no_models).stderr
    assert "facebook/dinov2-small" in said and "check the connection" in said


def test_help_loads_nothing_heavy(cutaway):
    done = cutaway("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"av", "numpy", "torch", "PySide6"}
    assert all(
        command in done.stdout for command in ("auto", "export", "show", "sync", "score", "demo", "doctor")
    )


def test_the_doctor_says_what_to_do_about_a_card_that_torch_cannot_use(cutaway, tmp_path):
    (tool := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho GeForce RTX 4070\n")
    tool.chmod(0o755)
    said = cutaway(
        "doctor", PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}", CUDA_VISIBLE_DEVICES=""
    ).stdout
    assert all(
        word in said for word in ("Device", "libx264", "libVLC", "dinov2-small", "your GeForce RTX 4070")
    )
