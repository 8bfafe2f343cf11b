"""Teaching and measuring highlight models."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli import options
lazy from app.cli.progress import reporting
lazy from app.workflows.learning.evaluate_highlights import evaluate_highlights
lazy from app.workflows.learning.highlight_examples import Lengths
lazy from app.workflows.learning.learn_highlights import learn_highlights
lazy from app.workflows.scoring.highlight_model import Backbone


def learn(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            description="Folders of videos, one for each topic, and projects.",
            readable=False,
        ),
    ],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", description="What to call the model of everything given.")
    ] = "general",
    short: Annotated[
        str, typer.Option(metavar="FROM-TO", description="The length of a short video.")
    ] = "8-15",
    long: Annotated[
        str, typer.Option(metavar="FROM-TO", description="The length of a long video.")
    ] = "45-60",
    follow_library: Annotated[
        bool, typer.Option("--follow-library", description="Take both lengths from the videos found.")
    ] = False,
    backbone: Annotated[
        Literal["dinov2", "xclip"],
        typer.Option(description="The features to learn from. xclip is far slower."),
    ] = "dinov2",
    as_json: options.Json = False,
) -> None:
    """Learn what to keep: short videos outrank long ones, and keeps outrank drops.

    Run the same command again to go on after a stop.
    """
    lengths = Lengths(_range(short, "--short"), _range(long, "--long"), follow_library)
    with reporting() as report:
        models = learn_highlights(paths, name, lengths, Backbone(backbone), on_progress=report)
    if as_json:
        print(json.dumps([asdict(model) for model in models]))
        return
    for model in models:
        sources = [f"{model.short_videos} short and {model.long_videos} long videos"] * bool(
            model.short_videos
        )
        sources += [f"{model.keeps} keeps and {model.drops} drops"] * bool(model.keeps)
        print(
            f"{model.name}: from {', and '.join(sources)}. It put {model.accuracy:.0%} of held-out pairs in "
            f"order (chance is 50%), and counts for {model.weight:.0%}."
        )
    if any(model.weight for model in models):
        print("Choose one with --model NAME.")
    else:
        print("At 0%, a model changes nothing. Teach it again with more examples.")


def evaluate(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            description="Videos or folders, with ratings in NAME.json beside each.",
            readable=False,
        ),
    ],
    model: options.Model = None,
    as_json: options.Json = False,
) -> None:
    """Compare the highlight score with each rater's, beside simple rules and the other raters."""
    with reporting() as report:
        found = evaluate_highlights(paths, model or "", on_progress=report)
    if as_json:
        scorers = {name: agreement._asdict() for name, agreement in found.scorers.items()}
        print(json.dumps({"videos": found.videos, "scorers": scorers}))
        return
    width = max(map(len, found.scorers))
    print(f"{'':{width}}  Kendall tau  Spearman rho  Precision at 5  Top-5 mAP")
    for name, (tau, rho, precision, mean_ap) in found.scorers.items():
        print(f"{name:{width}}  {tau:11.3f}  {rho:12.3f}  {precision:14.3f}  {mean_ap:9.3f}")
    print(
        f"\nMeans over each rater, and then over {found.videos} video(s). A segment is relevant to a rater "
        "who puts it above their median.\nTop-5 AP = sum over k <= 5 of (precision at k x relevant at k) / "
        "min(5, relevant segments)."
    )


def _range(text: str, option: str) -> tuple[float, float]:
    ends = re.split(r"\s*(?:[-–,]|\.\.)\s*", text.strip())
    if len(ends) != 2:
        raise typer.BadParameter(f"{text} is not a range. Write it as 8-15, or 1:00-5:00.", param_hint=option)
    least, most = (float(options.seconds(end)) for end in ends)
    return least, most
