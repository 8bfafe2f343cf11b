"""From the command line's file arguments to cameras on one clock."""

import shlex
from collections.abc import Sequence

from app.base.errors import SyncError
from app.workflows.importing.takes import Order, Take

_MOST_LISTED = 30


def order_of(synced: bool, sequence: bool, separate: bool = False) -> Order:
    if sequence and synced:
        raise SyncError(
            "Files cannot both start together and follow one another. Leave out --synced or --sequence."
        )
    if separate and (synced or sequence):
        raise SyncError("--synced and --sequence place every file. Leave out --separate.")
    if synced or sequence:
        return Order.TOGETHER if synced else Order.ONE_AFTER_ANOTHER
    return Order.SEPARATE if separate else Order.FIND_OUT


def chosen_take(takes: Sequence[Take], number: int | None) -> Take:
    """The number is of the list that the user is shown: what does not line up, or else the shoot's takes."""
    if number is None:
        if len(takes) > 1:
            raise SyncError(unsure_message(takes))
        return takes[0]
    choices = takes if len(takes) > 1 else takes[0].one_by_one()
    if not 1 <= number <= len(choices):
        raise SyncError(f"There is no take {number}. Choose from these:\n{_listed(choices)}")
    return choices[number - 1]


def unsure_message(takes: Sequence[Take]) -> str:
    path, names = takes[-1].paths[0], [path.name for take in takes for path in take.paths]
    example = shlex.quote(f"{path.name if names.count(path.name) == 1 else path}=SECONDS")
    return (
        f"Unsure how these line up. They may be separate takes:\n{_listed(takes)}\n"
        "Pass --synced if they start together, --sequence if they follow one another, "
        "--separate if these are the takes of one film, "
        f"--offset {example} to place one by hand, or --take N to cut just one."
    )


def _listed(takes: Sequence[Take]) -> str:
    lines = [f"  {number}. {take}" for number, take in enumerate(takes[:_MOST_LISTED], 1)]
    return "\n".join(lines + [f"  and {len(takes) - _MOST_LISTED} more"] * (len(takes) > _MOST_LISTED))
