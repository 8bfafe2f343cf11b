"""From the command line's file arguments to one take."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from app.base.errors import SyncError
from app.base.progress import OnProgress
from app.cli import options
from app.workflows.importing.takes import Order, Take, find_takes

_MOST_LISTED = 30


def takes_in(
    files: Sequence[Path], synced: bool, sequence: bool, offsets: list[str] | None, on_progress: OnProgress
) -> list[Take]:
    if sequence and synced:
        raise SyncError(
            "Files cannot both start together and follow one another. Leave out --synced or --sequence."
        )
    order = Order.TOGETHER if synced else Order.ONE_AFTER_ANOTHER if sequence else Order.FIND_OUT
    return find_takes(files, order, options.offsets(offsets), on_progress=on_progress)


def chosen_take(takes: Sequence[Take], number: int | None) -> Take:
    if number is not None and not 1 <= number <= len(takes):
        raise SyncError(f"There is no take {number}. Choose from these:\n{_listed(takes)}")
    if number is None and len(takes) > 1:
        raise SyncError(unsure_message(takes))
    return takes[(number or 1) - 1]


def unsure_message(takes: Sequence[Take]) -> str:
    path, names = takes[-1].paths[0], [path.name for take in takes for path in take.paths]
    example = shlex.quote(f"{path.name if names.count(path.name) == 1 else path}=SECONDS")
    return (
        f"Unsure how these line up. They may be separate takes:\n{_listed(takes)}\n"
        "Pass --synced if they start together, --sequence if they follow one another, "
        f"--offset {example} to place one by hand, or --take N to cut just one."
    )


def _listed(takes: Sequence[Take]) -> str:
    lines = [f"  {number}. {take}" for number, take in enumerate(takes[:_MOST_LISTED], 1)]
    return "\n".join(lines + [f"  and {len(takes) - _MOST_LISTED} more"] * (len(takes) > _MOST_LISTED))
