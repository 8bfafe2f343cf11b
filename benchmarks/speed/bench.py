"""Running whole processes, and printing what each cost."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.inputs import Inputs

PROGRAMS = Path(sys.executable).parent
HEADING = f"{'':52}{'clock':>10}{'CPU':>10}{'peak':>9}  its time over that of Cutaway's row"
_LOOK_EVERY_SECONDS = 0.1


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float | None = None
    megabytes: float | None = None  # The peaks of the processes that ran at once, added up.
    printed: str = ""


def show(label: str, cost: Cost, beside: Cost | None = None, note: str = "") -> Cost:
    cpu = "" if cost.cpu_seconds is None else f"{cost.cpu_seconds:.2f} s"
    peak = f"{cost.megabytes:.0f} MB" if cost.megabytes else ""
    ratio = f"{cost.seconds / beside.seconds:.2f}×" if beside else ""
    print(f"  {label:50}{cost.seconds:8.2f} s{cpu:>10}{peak:>9}{ratio:>9}  {note}".rstrip(), flush=True)
    return cost


def one_after_another(costs: Sequence[Cost]) -> Cost:
    seconds, cpu_seconds, megabytes, printed = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(cpu_seconds), max(megabytes), "".join(printed))


def median(costs: Sequence[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]


def script(name: str, *arguments: object, plain: bool = False) -> list[object]:
    """`plain` runs it as on a processor without bfloat16."""
    return [sys.executable, "-m", *["benchmarks.speed.plain_processor"] * plain, name, *arguments]


@dataclass(frozen=True)
class Bench:
    inputs: Inputs
    scratch: Path
    peers: Path | None = None
    peer_model: str = "base"

    def forget(self) -> None:
        """Empty the cache."""
        shutil.rmtree(self.scratch / "home", ignore_errors=True)

    def run(self, *command: object) -> Cost:
        environment = os.environ | {"CUTAWAY_HOME": str(self.scratch / "home")}
        peaks, ended = [0.0], threading.Event()

        def watch() -> None:
            while not ended.wait(_LOOK_EVERY_SECONDS):
                peaks.append(sum(_peak_megabytes(process.pid)))

        with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as said:
            began = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), env=environment, stdout=printed, stderr=said)
            threading.Thread(target=watch, daemon=True).start()
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            ended.set()
            for file in (printed, said):
                file.seek(0)
            if process.returncode:
                raise ChildProcessError(f"{' '.join(map(str, command[:8]))}\n{said.read()[-2000:]}")
            return Cost(seconds, usage.ru_utime + usage.ru_stime, max(peaks), printed.read())

    def cutaway(self, *arguments: object, plain: bool = False) -> Cost:
        return self.run(
            *(script("app.cli.main", plain=True) if plain else [PROGRAMS / "cutaway"]), *arguments
        )

    def auto(self, *arguments: object, plain: bool = False) -> Cost:
        return self.cutaway(
            "auto", *arguments, "-o", self.scratch / "cut.cutaway", "--overwrite", plain=plain
        )

    def scenedetect(self, files: Sequence[Path]) -> Cost:
        program = PROGRAMS / "scenedetect"
        return one_after_another([self.run(program, "-q", "-i", file, "detect-content") for file in files])

    def show_limit(self, label: str, part: str, files: Sequence[Path], beside: Cost) -> None:
        """A part of the work alone. It stops after a few seconds, and the rest is reckoned at that pace."""
        cost = self.run(*script("benchmarks.speed.alone", part, *files))
        seconds, cpu_seconds, share = json.loads(cost.printed)
        rest = 1 / share - 1
        whole = Cost(cost.seconds + seconds * rest, cost.cpu_seconds + cpu_seconds * rest, cost.megabytes)
        show(label, whole, beside, f"scaled from the first {share:.0%}" if rest else "")

    def show_window(self, label: str, *steps: Sequence[object], note: str = "") -> None:
        """Each step is the name of one of `in_window.User`'s methods, and its arguments."""
        cost = self.run(*script("benchmarks.speed.in_window", json.dumps(steps, default=str)))
        show(f"Window: {label}, launch to exit", cost)
        for line in cost.printed.splitlines():
            step, seconds, stall_seconds = json.loads(line)
            show(f"  {step}", Cost(seconds), note=f"longest stall {1000 * stall_seconds:.0f} ms{note}")


def _peak_megabytes(process_id: int) -> Iterator[float]:
    """Of a process and all below it. The kernel's own figure for a child starts from its parent's."""
    folder = Path("/proc", str(process_id))
    with suppress(OSError):
        for kilobytes in re.findall(r"VmHWM:\s*(\d+)", (folder / "status").read_text()):
            yield int(kilobytes) * 1024 / 10**6
        for children in folder.glob("task/*/children"):
            for child in children.read_text().split():
                yield from _peak_megabytes(int(child))
