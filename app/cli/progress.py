"""Progress on standard error: a bar in a terminal, and a line for each stage elsewhere."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from app.base.progress import Notice, OnProgress, Progress


@contextmanager
def reporting() -> Iterator[OnProgress]:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    said: set[Notice] = set()
    with Bar(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Starting", total=1)

        def report(event: Progress | Notice) -> None:
            if isinstance(event, Notice):
                if event not in said:
                    said.add(event)
                    console.print(event.message)
            elif event.device:
                report(Notice(f"The models run on {event.device}."))
            elif event.stage != bar.tasks[0].description:
                bar.reset(task, description=event.stage, completed=0)
                # The "Reading" stages are not printed, so that bad input gets only its error message.
                if bar.disable and not event.stage.startswith("Reading"):
                    console.print(f"{event.stage}...")
            else:
                bar.update(task, completed=event.fraction)

        yield report
