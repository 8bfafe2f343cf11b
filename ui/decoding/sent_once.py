"""Sending a camera or a project down a channel only once. Hundreds of clips are too many for every frame."""

import threading
from dataclasses import fields
from typing import Any

from app.edit.project import Project
from app.edit.take import Camera
from app.workflows.runtime.channel import Reducers

# What each channel has received, in the worker. Unpickling can call only module-level functions, so no owner
# can be passed to them. Each channel has its own thread, which keeps the channels apart.
_RECEIVED = threading.local()


def sending_once() -> Reducers:
    """For one channel's `send`. A camera or a project that was sent before is replaced by a reference."""
    sent: dict[str, object] = {}

    def reduce(value: Camera | Project) -> tuple[Any, ...]:
        key = f"camera {value.name}" if isinstance(value, Camera) else "project"
        if sent.get(key) is value:
            return _recall, (key,)
        sent[key] = value
        return _remember, (key, type(value), {f.name: getattr(value, f.name) for f in fields(value)})

    return dict.fromkeys((Camera, Project), reduce)


def _remember(key: str, kind: type, values: dict[str, object]) -> object:
    vars(_RECEIVED)[key] = value = kind(**values)
    return value


def _recall(key: str) -> object:
    return vars(_RECEIVED)[key]
