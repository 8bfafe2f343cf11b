"""The commands that teach a cutting style, and measure one."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from app.cli import options
lazy from app.cli.progress import reporting
lazy from app.workflows.learning.learn_views import Report, evaluate_views, learn_views

Examples = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", description="Finished videos, projects, or folders of either.", readable=False
    ),
]


def learn(
    paths: Examples,
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", description="What to call the style.")
    ] = "mine",
    encoder: Annotated[
        str,
        typer.Option(
            metavar="MODEL", description="Another sentence encoder: its name on the hub, or its folder."
        ),
    ] = "",
    from_scratch: Annotated[
        bool,
        typer.Option("--from-scratch", description="Start from no model, instead of the one that ships."),
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Teach a style from finished videos, or from the shots that you accepted and overrode in projects."""
    with reporting() as report:
        outcome = learn_views(paths, name, encoder=encoder, from_scratch=from_scratch, on_progress=report)
    if as_json:
        print(json.dumps(asdict(outcome)))
    else:
        print(*map(_table, outcome.reports), outcome.summary, sep="\n")
        if outcome.weight:
            print("Choose it with `cutaway auto --style`.")


def evaluate(
    paths: Examples,
    style: Annotated[
        str,
        typer.Option(
            "--style", "--name", metavar="NAME", description="A style that you taught, not the shipped one."
        ),
    ] = "",
    as_json: options.Json = False,
) -> None:
    """Measure a style on videos or projects that it was not taught from, beside chance."""
    with reporting() as report:
        reports = evaluate_views(paths, style, on_progress=report)
    print(json.dumps([asdict(found) for found in reports]) if as_json else "\n".join(map(_table, reports)))


def _table(report: Report) -> str:
    lines = [
        f"The {report.stage}, on {report.windows} held-out windows of which {report.switches} switch view:",
        f"{'':<14} accuracy   AUC    AP",
        *(f"{row:<14} {f.accuracy:8.2f} {f.auc:5.2f} {f.ap:5.2f}" for row, f in report.figures.items()),
    ]
    return "\n".join(lines) + "\n"
