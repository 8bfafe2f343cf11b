"""The detector, the selector and the narration cue: on a planted style, and on real edits.

CUTAWAY_TEST_DATA=FOLDER python -m benchmarks.views_learning [planted ablations real_edits narration]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from app.base.folders import data_folder as home
from app.base.progress import ignore_progress
from app.workflows.first_cut import cut_again
from app.workflows.learning.learn_views import Report
from app.workflows.learning.view_examples import from_videos
from app.workflows.scoring.styles import DETECTOR_INPUTS
from benchmarks import views_built as built
from benchmarks.views import narration_trials
from benchmarks.views_wording import NEW_WORDING
from inference.view_switch.network import ego_log_odds, train_network
from inference.view_switch.scoring import Figures, figures
from inference.view_switch.simple_model import has_wording, simple_log_odds
from inference.view_switch.windows import Windows, joined
from tests.footage import data_folder

# The narrated edits of TVSum that cut between a presenter and close-ups.
HOW_TOS = ("VT1", "VT2", "VT3", "GA2", "GA3", "MS1", "MS3", "BT1", "BT2", "BT3")
NEWS_AND_VLOGS = ("GA1", "MS2", "BK1", "BK3", "VU2", "VU3")

# The planted style goes close for food and wide for equipment, whether the sentence is talk or work.
# Of each list, the first two thirds are for teaching and the rest for measuring.
FOOD = (
    "onion cheese butter carrot salmon rice bread garlic tomato chocolate apple sausage "
    "lentils honey spinach peach bacon yoghurt"
)
TOOLS = (
    "knife blender oven grater scales ladle mixer timer sieve kettle spatula freezer "
    "tongs toaster thermometer colander microwave scissors"
)
PHRASES = (
    "Now take the {}.|I bought the {} last week.|Put the {} down here.|People always ask about the {}."
    "|Look at the {}.|My mother never liked the {}.|Next we need the {}.|Let me tell you about the {}."
    "|Move the {} to one side.|I nearly forgot the {}.|Bring the {} over.|The {} was a present."
)
NAME = "planted-benchmark"


def wording(held_out: bool) -> list[list[str]]:
    def part(items: list[str]) -> list[str]:
        return items[len(items) * 2 // 3 :] if held_out else items[: len(items) * 2 // 3]

    return [
        [p.format(w) for p in part(PHRASES.split("|")) for w in part(words.split())]
        for words in (TOOLS, FOOD)
    ]


def stock(held_out: bool) -> built.Stock:
    data = data_folder()
    exo, ego = (
        (["views/clips/exo_home1", "views/clips/exo_yoga"], ["views/clips/ego_kitchen"])
        if held_out
        else (
            ["takes/cooking/exo_cam03", "takes/basketball/exo_cam01"],
            ["takes/cooking/ego_aria", "takes/table_group/ego_2"],
        )
    )
    return built.Stock(*(built.frames_of(*(data / f"{name}.mp4" for name in kind)) for kind in (exo, ego)))


def build(scratch: Path) -> None:
    """Held-out examples have other rooms, other nouns and other phrases."""
    if (scratch / "held-out videos").exists():
        return
    random = np.random.default_rng(1)
    for side, videos, projects, seconds in (("taught", 8, 1, 90), ("held-out", 4, 3, 60)):
        frames, texts = stock(side == "held-out"), wording(side == "held-out")
        for number in range(videos):
            path = scratch / f"{side} videos" / f"{number}.mp4"
            built.write_video(path, frames, built.script(random, *texts, seconds), random)
        for number in range(projects):
            path = scratch / f"{side} projects" / f"{number}.cutaway"
            built.write_project(path, frames, built.script(random, *texts, seconds), random)


def cutaway(*arguments: object) -> object:
    command = [sys.executable, "-m", "app.cli.main", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def row(name: str, found: Figures) -> None:
    print(f"  {name:<44} accuracy {found.accuracy:.2f}  AUC {found.auc:.2f}  AP {found.ap:.2f}")


def planted(scratch: Path) -> None:
    build(scratch)
    random = np.random.default_rng(2)
    lines = built.script(random, *wording(True), 90)
    take = built.unedited(scratch / "new", stock(True), lines, random)
    print(f"Planted style. With no style, {built.share_following(take, lines):.0%} of a new take follows it.")
    for title, kind, options in (
        ("detector", "videos", []),
        ("selector, from that detector", "projects", []),
        ("selector, no pre-training", "projects", ["--from-scratch"]),
    ):
        result = cutaway("learn", "views", scratch / f"taught {kind}", "--name", NAME, *options)
        (report,) = cutaway("evaluate", "views", scratch / f"held-out {kind}", "--style", NAME)
        share = built.share_following(
            cut_again(built.unlocked(take, NAME), on_progress=ignore_progress), lines
        )
        row(title, Figures(**report["figures"]["model"]))
        row("  built-in cues", Figures(**report["figures"]["built-in cues"]))
        print(
            f"    {report['windows']} windows, {report['switches']} switches; weight {result['weight']}; "
            f"{share:.0%} of the new take follows"
        )
    (home() / "models" / "views" / f"{NAME}.safetensors").unlink()


def ablations(scratch: Path) -> None:
    build(scratch)
    taught, held_out = (
        joined([s.examples for s in from_videos(sorted((scratch / side).glob("*.mp4")), "", ignore_progress)])
        for side in ("taught videos", "held-out videos")
    )
    print("The detector on the planted style, trained from nothing on some of its inputs:")
    for inputs in (*([name] for name in DETECTOR_INPUTS), DETECTOR_INPUTS):
        log_odds = ego_log_odds(train_network(taught.only(inputs), None), held_out.only(inputs))
        row(", ".join(inputs), figures(log_odds, held_out))


def narrated_edits(tvsum: Path) -> list[Path]:
    return [tvsum / f"{name}.mp4" for name in (*HOW_TOS, *NEWS_AND_VLOGS)]


def left_out_in_turn(videos: Sequence[Windows]) -> Report:
    """Prints how the detector does on each of the narrated edits when it is trained on the others."""
    trained = [train_network(joined([v for v in videos if v is not left_out]), None) for left_out in videos]
    pairs = list(zip(trained, videos, strict=True))
    log_odds = [ego_log_odds(*pair) for pair in pairs]
    variants = {
        "the simple model alone": [simple_log_odds(model["simple"], video) for model, video in pairs],
        "the rhythm alone": [simple_log_odds(model["simple"], video.only([])) for model, video in pairs],
    }
    for title, chosen in _groups().items():
        examples = joined(videos[chosen])
        report = Report.of("detector", np.concatenate(log_odds[chosen]), examples)
        print(f"{title}, one left out at a time: {report.windows} windows, {report.switches} switches")
        for name, found in report.figures.items():
            row(name, found)
        for name, found in variants.items():
            row(name, figures(np.concatenate(found[chosen]), examples))
    each = [figures(*pair).auc for pair in zip(log_odds, videos, strict=True)]
    print(f"AUC within each video, {np.mean(each):.2f} on average:", *(f"{auc:.2f}" for auc in each))
    print("Trust in the transformer:", *(model["trust"][0] for model in trained))
    print(f"Trainings that took up the wording: {sum(has_wording(model['simple']) for model in trained)}")
    return report


def _groups() -> dict[str, slice]:
    return {"How-tos": slice(len(HOW_TOS)), "News and vlogs": slice(len(HOW_TOS), None), "All": slice(None)}


def _real_examples() -> list[Windows]:
    return [s.examples for s in from_videos(narrated_edits(data_folder() / "tvsum"), "", ignore_progress)]


def real_edits(_: Path) -> None:
    left_out_in_turn(_real_examples())


def narration(scratch: Path) -> None:
    """The cue was trained on none of these videos, and none of this wording."""

    def agreement(examples: Windows) -> float:
        """The mean over close and wide windows, of those in which the narration has a say."""
        agrees, spoken = (examples.baseline > 0) == examples.is_ego, examples.baseline != 0
        return float(np.mean([agrees[spoken & (examples.is_ego == kind)].mean() for kind in (False, True)]))

    videos = _real_examples()
    for title, chosen in _groups().items():
        pooled, each = agreement(joined(videos[chosen])), np.mean(list(map(agreement, videos[chosen])))
        print(f"{title}: the narration agrees with the editor {pooled:.0%}, and {each:.0%} within a video")
    talk, work = ([line for trade in NEW_WORDING.values() for line in trade[kind]] for kind in (0, 1))
    shares = [
        trial.measure(trial.project)
        for half in (slice(len(talk) // 2), slice(len(talk) // 2, None))
        for trial in narration_trials(scratch, (talk[half], work[half]))
    ]
    print(f"Fitting kind of camera, in new wording: {np.mean(shares):.0%} (worst {min(shares):.0%})")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (planted, ablations, real_edits, narration)}
    with tempfile.TemporaryDirectory() as folder:
        for chosen in sys.argv[1:] or parts:
            parts[chosen](Path(folder))
