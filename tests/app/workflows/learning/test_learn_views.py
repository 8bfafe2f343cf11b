"""A style that is the opposite of the built-in cues, planted in the sample take's pictures."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
import typer
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from transformers import BertConfig, BertModel
from typer.testing import CliRunner

from app.base.errors import CutawayError
from app.base.progress import Notice, ignore_progress
from app.cli import views
from app.edit import project_file
from app.edit.finish import Finish, Music
from app.media.reading.probe import probe
from app.workflows.first_cut import cut_again
from app.workflows.learning.learn_views import evaluate_views, learn_views
from app.workflows.learning.view_examples import finished_videos, from_projects, from_videos
from app.workflows.scoring.styles import load_style, save_style, style_names
from benchmarks import views_built as built
from benchmarks.views_labels import WORDING
from resources import SAMPLE_TAKE
from tests.footage import make_clip, noise

TALK, WORK = WORDING["English"]


@pytest.fixture(scope="module")
def stock():
    front, head, _ = map(built.frames_of, SAMPLE_TAKE)
    return built.Stock(front[24:48], head[24:44])


def script(seed, lines):
    """Close for talk, and wide for work."""
    random = np.random.default_rng(seed)
    kinds = np.cumsum(random.random(lines) < 0.8) % 2 == 1
    return [
        built.Line(4 * i, 4 * i + 4, str(random.choice(TALK[:4] if is_ego else WORK[:4])), bool(is_ego))
        for i, is_ego in enumerate(kinds)
    ]


@pytest.fixture(scope="module")
def videos(stock, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    return [
        built.write_video(folder / name, stock, script(seed, lines), np.random.default_rng(seed))
        for seed, (name, lines) in enumerate([("taught/a.mp4", 27), ("new.mp4", 7)])
    ]


@pytest.fixture(scope="module")
def project(stock, tmp_path_factory):
    path = tmp_path_factory.mktemp("edited") / "take.cutaway"
    return built.write_project(path, stock, script(7, 13), np.random.default_rng(7))


def run(command, *arguments):
    cli = typer.Typer()
    cli.command()(command)
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def lesson(videos):
    return json.loads(run(views.learn, videos[0].parent, "--name", "Contrary / 逆", "--json"))


def test_pseudo_labels_recover_the_planted_cuts(videos):
    (source,) = from_videos(videos[1:], "", ignore_progress)
    assert source.examples.is_ego.tolist()[-1] == script(1, 7)[-1].is_ego
    assert (
        source.examples.switches.sum() == np.abs(np.diff([int(line.is_ego) for line in script(1, 7)])).sum()
    )


def test_a_title_card_gives_no_example(stock, tmp_path):
    card = np.full_like(stock.ego[0], 245)
    for row, text in enumerate(["STEP 2", "Mix the dough"], 1):
        cv2.putText(card, text, (20, 50 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (20, 60, 160), 2)
    lines = [built.Line(4 * i, 4 * i + 4, "Hello.", i == 1) for i in range(3)]
    video = built.write_video(
        tmp_path / "slides.mp4", built.Stock(stock.exo[:1], card[None]), lines, np.random.default_rng(0)
    )
    events = []
    assert not list(finished_videos([video], "", events.append))
    assert any("never cuts between" in event.message for event in events if isinstance(event, Notice))


def test_a_style_learned_from_videos_holds_on_a_new_one(lesson, videos):
    assert lesson["name"] in style_names() and lesson["weight"] > 0.25
    (report,) = json.loads(run(views.evaluate, *videos, "--style", lesson["name"], "--json"))
    assert report["windows"] < 16, "the video that it was taught from must be left out"
    assert report["figures"]["model"]["auc"] > 0.9 > report["figures"]["built-in cues"]["auc"]
    assert "hold the view" in run(views.evaluate, videos[1])


def test_a_style_counts_in_the_cut_by_its_weight(lesson, project):
    def cut(name):
        return cut_again(built.unlocked(project_file.load(project), name), on_progress=ignore_progress)

    for name, weight in (("unproven", 0), ("proven", 1)):
        save_style(name, replace(load_style(lesson["name"]), weight=weight))
    assert cut("unproven").angles == cut("").angles
    usual, earned, proven = (
        built.share_following(cut(n), script(7, 13)) for n in ("", lesson["name"], "proven")
    )
    assert usual < 0.2 < earned <= proven and proven > 0.8
    assert any("The style goes close" in angle.reason for angle in cut("proven").angles)


@pytest.mark.slow
def test_cancelled_teaching_keeps_the_old_style_and_goes_on_from_its_detector(lesson, project):
    save_style("mine", before := load_style(lesson["name"]))
    fractions = []

    def watch(event):
        if getattr(event, "stage", "") == "Training the selector":
            fractions.append(event.fraction)
            if len(fractions) == 4:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn_views([project], "mine", on_progress=watch)
    assert not load_style("mine").selector and load_style("mine").weight == before.weight

    (report,) = learn_views([project.parent], "mine", on_progress=watch).reports
    assert fractions[4] == fractions[3] > 0
    after = load_style("mine")
    assert after.selector and all(np.array_equal(after.detector[k], v) for k, v in before.detector.items())
    assert report.stage == "selector" and report.figures["model"].auc > report.figures["built-in cues"].auc


def test_a_video_that_gives_the_music_is_no_part_of_the_take(project, tmp_path):
    song = probe(make_clip(tmp_path / "song.mp4", 1, sound=noise(1)))
    scored = tmp_path / "scored.cutaway"
    project_file.save(replace(project_file.load(project), finish=Finish(music=Music(song))), scored)
    song.path.unlink()
    assert len(from_projects([project, scored], "", ignore_progress)) == 1


def test_a_file_that_cannot_be_read_is_named_and_left_out(videos, project, tmp_path):
    (tmp_path / "half copied.mp4").write_bytes(videos[1].read_bytes()[:2000])
    (tmp_path / "whole.3gp").write_bytes(videos[1].read_bytes())
    (tmp_path / "whole.srt").write_bytes(videos[1].with_suffix(".srt").read_bytes())
    (broken := tmp_path / ".projects" / "broken.cutaway").parent.mkdir()
    broken.write_text("{")
    events = []
    reports = evaluate_views([tmp_path, broken, project], on_progress=events.append)
    assert [report.stage for report in reports] == ["detector", "selector"]
    said = " ".join(event.message for event in events if isinstance(event, Notice))
    assert f"Left out: {tmp_path / 'half copied.mp4'}" in said and f"Left out: {broken}" in said


def test_too_little_to_learn_from_says_what_is_needed(stock, project, tmp_path):
    def refusal(*paths, call=learn_views, name="never"):
        events = []
        with pytest.raises(CutawayError) as caught:
            call(paths, name, on_progress=events.append)
        return " ".join(
            [*(event.message for event in events if isinstance(event, Notice)), str(caught.value)]
        )

    assert "holds no video" in refusal(tmp_path)
    assert "gone does not exist" in refusal(tmp_path / "gone")
    uncut = built.write_video(
        tmp_path / "uncut.mp4",
        stock._replace(exo=stock.exo[:1]),
        [built.Line(0, 4, "Hi.", False)],
        np.random.default_rng(0),
    )
    assert "uncut.mp4 has no cuts" in refusal(uncut) and "needs at least 8" in refusal(uncut)
    uncut.with_suffix(".srt").write_text("notes")
    assert "uncut.srt holds no timed captions" in refusal(uncut)
    untouched = cut_again(built.unlocked(project_file.load(project), ""), on_progress=ignore_progress)
    project_file.save(untouched, tmp_path / "untouched.cutaway")
    assert "Accept or override more shots" in refusal(tmp_path / "untouched.cutaway")
    assert "No model is called" in refusal(project, call=evaluate_views)
    assert "never" not in style_names()


def test_another_sentence_encoder_is_trained_in_and_remembered(videos, tmp_path):
    config = BertConfig(
        hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8, vocab_size=2
    )
    BertModel(config).save_pretrained(tmp_path)
    for wrong, cause in ((str(tmp_path), "lacks tokenizer.json"), ("./no such", "not a folder")):
        with pytest.raises(CutawayError, match=cause):
            learn_views(videos[:1], "other", encoder=wrong, on_progress=ignore_progress)
    Tokenizer(WordLevel({"[PAD]": 0, "[UNK]": 1}, "[UNK]")).save(str(tmp_path / "tokenizer.json"))
    learn_views(videos[:1], "other", encoder=str(tmp_path), on_progress=ignore_progress)
    assert load_style("other").detector["sentence.1.weight"].shape[1] == 8
    assert evaluate_views(videos[1:], "other", on_progress=ignore_progress)[0].switches > 2
