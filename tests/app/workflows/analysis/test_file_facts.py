import os
from dataclasses import replace

import pytest

from app.base.errors import MediaError
from app.edit.take import Border
from app.media.reading.probe import probe
from app.workflows.analysis import file_facts
from tests.footage import make_clip, noise


def test_a_known_file_is_not_opened_again_and_keeps_the_name_that_it_is_given(tmp_path, monkeypatch):
    clip = make_clip(tmp_path / "a.mp4", 1, size=(96, 64), sound=noise(1))
    (link := tmp_path / os.fsdecode(b"caf\xe9.mp4")).symlink_to(clip)
    media = file_facts.cached_probe(link)
    assert media == probe(link) and file_facts.shown_size(media) == (96, 64)
    monkeypatch.delattr(file_facts, "probe")
    monkeypatch.delattr(file_facts, "appearance")
    assert file_facts.cached_probe(clip) == replace(media, path=clip) and file_facts.shown_size(media) == (
        96,
        64,
    )


def test_a_file_that_was_replaced_or_removed_is_not_taken_for_the_old_one(tmp_path):
    clip = make_clip(tmp_path / "a.mp4", 1)
    assert file_facts.cached_probe(clip).duration == 1
    written = clip.stat().st_mtime_ns
    os.utime(make_clip(tmp_path / "b.mp4", 2).replace(clip), ns=(written, written))
    assert file_facts.cached_probe(clip).duration == 2
    clip.unlink()
    with pytest.raises(MediaError, match="does not exist"):
        file_facts.cached_probe(clip)


def test_an_older_project_s_reading_of_a_file_shares_no_cached_result_with_a_new_one(tmp_path):
    media = probe(make_clip(tmp_path / "a.mp4", 1, size=(96, 64)))
    cropped = replace(media, picture=replace(media.picture, border=Border(left=16)))
    assert [file_facts.shown_size(one) for one in (media, cropped)] == [(96, 64), (80, 64)]
