"""The `cutaway` command. Each subcommand imports its workflow late, so that --help is instant."""

import io
import multiprocessing
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import typer

from app.base.errors import CutawayError
from app.base.files import is_disk_full, unwritable
from app.base.log import note, note_error, start_log
from app.cli import cutting, exporting, footage, highlights, inspecting, setup, views
from app.cli.plain_help import PlainHelp
from app.workflows.runtime.worker import Worker

_NORMAL_EXIT_CODES = 0, 1, 2
_INTERRUPTED = 130
_SHOW_CURSOR = "\x1b[?25h"

cli = typer.Typer(
    description="Make the first cut of a video on this machine, and show why it cut there.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    cutting.auto,
    footage.add,
    footage.remove,
    exporting.export,
    exporting.read_back,
    inspecting.show,
    inspecting.sync,
    inspecting.score,
    setup.demo,
    setup.doctor,
    setup.models,
):
    cli.command(cls=PlainHelp)(command)
for name, about, of_views, of_highlights in (
    ("learn", "Teach a cutting style, or a taste in highlights.", views.learn, highlights.learn),
    ("evaluate", "Measure a model on videos that it was not taught.", views.evaluate, highlights.evaluate),
):
    group = typer.Typer(description=about, no_args_is_help=True)
    group.command("views", cls=PlainHelp)(of_views)
    group.command("highlights", cls=PlainHelp)(of_highlights)
    cli.add_typer(group, name=name)


def main() -> None:
    """Run the command in a worker, so that this process can explain and tidy up if a decoder fails."""
    multiprocessing.freeze_support()
    worker = Worker(run_command, forked=sys.platform == "linux" and threading.active_count() == 1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    code = _INTERRUPTED
    try:
        with suppress(KeyboardInterrupt):
            code = worker.wait()
    finally:
        worker.close()
        if code not in _NORMAL_EXIT_CODES and sys.stderr.isatty():
            print(_SHOW_CURSOR, file=sys.stderr)  # The progress bar hid it.
    if code not in (*_NORMAL_EXIT_CODES, _INTERRUPTED):
        start_log("the parent of a command")
        print(worker.explain_death(), file=sys.stderr)
        code = 2 if worker.suspect_files else 1
    sys.exit(code)


def run_command() -> None:
    """Run the command that `sys.argv` gives, in this process."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A camera's name may have characters that the terminal's encoding lacks.
        # With line buffering, a full disk or a closed pipe raises here, and not as the process exits.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    note("Running a command", " ".join(sys.argv[1:]))
    try:
        with _full_disk_explained():
            cli(prog_name="cutaway")
    except CutawayError as error:
        note_error(error)
        print(error, file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        note_error(error)
        raise


@contextmanager
def _full_disk_explained() -> Iterator[None]:
    """Explains a full disk under standard output. Code that writes a file gives its own message."""
    try:
        yield
    except OSError as error:
        if not is_disk_full(error):
            raise
        with suppress(OSError):
            sys.stdout.close()  # Or what is left in its buffer fails again as the process ends.
        raise unwritable("the results", error) from error


if __name__ == "__main__":
    main()
