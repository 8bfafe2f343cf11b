"""A file that is edited at the same size, between the blocks that its identity reads, is a new file."""

import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from app.base import contents
from app.base.errors import MediaError
from app.base.progress import ignore_progress
from app.edit import project_file
from app.edit.project import SoundSource
from app.edit.propose import propose
from app.media.reading.probe import probe
from app.workflows import proxies
from app.workflows.analysis import features
from app.workflows.analysis.features import picture_features
from app.workflows.analysis.narration import narration
from app.workflows.export import export
from app.workflows.first_cut import cut_again, first_cut
from app.workflows.importing.brief import Brief
from app.workflows.importing.relink import missing_or_changed, relinked
from app.workflows.importing.takes import find_takes
from app.workflows.runtime import cache
from resources import SAMPLE_TAKE
from tests.footage import ffmpeg

QUIETLY = {"on_progress": ignore_progress}
pytestmark = pytest.mark.xdist_group("sources")


def overwrite(path, start, data):
    """As an editor that keeps the file's size and date would."""
    identity, before = contents.file_identity(path), path.stat()
    with path.open("rb+") as file:
        file.seek(start)
        file.write(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert contents.file_identity(path) == identity


def cut(folder):
    (take,) = find_takes([folder], **QUIETLY)
    return first_cut(take.cameras, Brief(), **QUIETLY)


@pytest.fixture
def card(tmp_path):
    """A camera, and a recorder whose file has 1.6 s between the blocks of its identity."""
    (folder := tmp_path / "card").mkdir()
    ffmpeg("-i", SAMPLE_TAKE[0], "-t 24 -s 160x90 -af volume=0.2 -preset ultrafast", folder / "camera.mp4")
    ffmpeg("-i", SAMPLE_TAKE[0], "-t 24 -ar 96000 -ac 2 -c:a pcm_s32le", folder / "recorder.wav")
    return folder


def mute(recorder):
    """From 3.3 s to 4.7 s."""
    overwrite(recorder, 8 * round(3.3 * 96000), bytes(8 * round(1.4 * 96000)))


def test_a_muted_word_comes_neither_from_the_cache_nor_from_the_project(card, tmp_path):
    def heard():
        (take,) = find_takes([card], **QUIETLY)
        project = first_cut(take.cameras, Brief(sound=SoundSource("recorder")), **QUIETLY)
        return replace(project, words=narration(project, None, **QUIETLY))

    def muted_words(project):
        return [word.text for word in project.words if word.start > 3.5 and word.end < 4.5]

    project = heard()
    assert muted_words(project)
    mute(card / "recorder.wav")
    assert not muted_words(heard())
    assert missing_or_changed(project, **QUIETLY) == [card / "recorder.wav"]
    for suffix in (".srt", ".vtt", ".mp4"):
        with pytest.raises(MediaError, match=r"recorder\.wav has changed"):
            export(project, tmp_path / f"cut{suffix}", overwrite=False, **QUIETLY)
    cache.trim(0)
    with pytest.raises(MediaError, match=r"recorder\.wav has changed"):
        cut_again(project, **QUIETLY)
    assert not list(tmp_path.glob("cut.*"))


@pytest.mark.parametrize("when", ["never", "before the cut", "after the cut"])
def test_a_project_without_digests_is_refused_only_if_words_were_muted_since(card, tmp_path, when):
    if when == "before the cut":
        mute(card / "recorder.wav")
    (take,) = find_takes([card], **QUIETLY)
    brief = Brief(sound=SoundSource("recorder"), transcript=SAMPLE_TAKE[0].with_name("narration.srt"))
    project = first_cut(take.cameras, brief, **QUIETLY).with_media(lambda media: replace(media, digest=""))
    project = propose(replace(project, length=None))
    if when == "after the cut":
        mute(card / "recorder.wav")
        with pytest.raises(MediaError, match=r"recorder\.wav has changed"):
            export(project, tmp_path / "cut.srt", overwrite=False, **QUIETLY)
    else:
        assert "Today" in export(project, tmp_path / "cut.srt", overwrite=False, **QUIETLY).read_text()


def test_a_painted_picture_gets_new_scores_and_a_new_proxy(tmp_path, monkeypatch):
    ffmpeg(
        "-i",
        SAMPLE_TAKE[0],
        "-t 30 -r 1 -an -s 320x180 -c:v rawvideo -pix_fmt gray",
        path := tmp_path / "a.avi",
    )
    monkeypatch.setattr(proxies, "needs_proxy", lambda _: True)

    def made():
        project, found = cut(path), []
        proxies.make_proxies(project.cameras, on_proxy=found.append, **QUIETLY)
        return picture_features(project.videos, ignore_progress)[path].thumbnails, found[0].media.identity

    thumbnails, proxy = made()
    overwrite(path, 60_000, b"\xff" * 40_000)
    after, new_proxy = made()
    assert not np.array_equal(thumbnails, after) and proxy != new_proxy


def test_a_file_that_changes_during_its_analysis_leaves_nothing_under_its_new_content(card):
    media, once = probe(card / "camera.mp4"), iter([True])
    picture_features([media], ignore_progress, lambda _: next(once, False) and media.path.touch())
    seen_again = []
    picture_features([media], ignore_progress, seen_again.append)
    assert seen_again


@pytest.mark.parametrize("accident", ["touched", "moved", "copied"])
def test_the_same_content_still_relinks_and_is_not_analysed_again(card, tmp_path, monkeypatch, accident):
    project, place = cut(card), card if accident == "touched" else tmp_path / "elsewhere"
    if accident == "touched":
        for path in card.iterdir():
            os.utime(path, (10**9, 10**9))
    elif accident == "moved":
        card.rename(place)
    else:
        shutil.copytree(card, place)
        shutil.rmtree(card)
    monkeypatch.delattr(features, "_analyse")
    project = relinked(project, place, **QUIETLY)
    assert not missing_or_changed(project, **QUIETLY) and {media.path.parent for media in project.media} == {
        place
    }
    assert cut_again(project, **QUIETLY).shots == cut(place).shots


@pytest.mark.parametrize(
    "spoil", [mute, lambda path: path.write_bytes(b"Another file")], ids=["muted", "other"]
)
def test_a_project_copied_with_its_footage_uses_the_files_beside_it(card, tmp_path, spoil):
    project_file.save(cut(card), card / "cut.cutaway")
    copy = shutil.copytree(card, tmp_path / "copy")
    spoil(card / "recorder.wav")
    project = project_file.load(copy / "cut.cutaway")
    assert project.camera("recorder").clips[0].media.path == copy / "recorder.wav"
    assert not missing_or_changed(project, **QUIETLY)
    original = project_file.load(card / "cut.cutaway")
    assert not missing_or_changed(relinked(original, tmp_path, **QUIETLY), **QUIETLY)


def test_a_copied_project_does_not_go_back_to_the_original_of_a_file_that_was_muted(card, tmp_path):
    project_file.save(cut(card), card / "cut.cutaway")
    copy = shutil.copytree(card, tmp_path / "copy")
    mute(copy / "recorder.wav")
    assert missing_or_changed(project_file.load(copy / "cut.cutaway"), **QUIETLY) == [copy / "recorder.wav"]

    (alone := tmp_path / "alone").mkdir()
    (alone / "camera.mp4").write_bytes(b"Other footage of the same name")
    project = project_file.load(shutil.copyfile(card / "cut.cutaway", alone / "cut.cutaway"))
    assert {media.path.parent for media in project.media} == {card}


def test_a_source_that_is_edited_during_an_export_stops_it(card, tmp_path):
    project, once = cut(card), iter([True])

    def mute_meanwhile(event):
        if getattr(event, "stage", "") == "Exporting" and next(once, False):
            mute(card / "recorder.wav")

    with pytest.raises(MediaError, match=r"recorder\.wav has changed"):
        export(project, tmp_path / "cut.mp4", overwrite=False, on_progress=mute_meanwhile)
    assert not list(tmp_path.glob("*.mp4"))


def test_listing_a_card_reads_no_file_whole(card, monkeypatch):
    monkeypatch.setattr(contents, "xxhash", None)
    monkeypatch.setenv("CUTAWAY_HOME", str(card.parent / "new home"))
    (take,) = find_takes([card], **QUIETLY)
    assert len(take.cameras) == 2
