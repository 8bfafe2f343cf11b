"""This checkout beside another, in turns, to see what a change has cost.

python -m benchmarks.speed.earlier FOLDER CHECKOUT [RUNS]

FOLDER keeps the inputs. CHECKOUT has been set up by its own `./run`. The window needs a display.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.inputs import Inputs, real_speech
from benchmarks.speed.bench import HEADING, Bench, Cost, median, show

HERE = Path(__file__).parents[2]


def python(bench: Bench, checkout: Path, *arguments: object) -> Cost:
    return bench.run("env", "-C", checkout, checkout / ".venv/bin/python", *arguments)


def command_line(file: Path, bench: Bench, checkout: Path) -> Cost:
    project = bench.scratch / f"{checkout.name}.cutaway"
    project.unlink(missing_ok=True)
    return python(bench, checkout, "-m", "app.cli.main", "auto", file, "-o", project)


def speech(bench: Bench, checkout: Path) -> Cost:
    return python(bench, checkout, "-m", "benchmarks.speed.listen", "ours", real_speech())


def in_window(file: Path, bench: Bench, checkout: Path) -> Cost:
    """From the drop to the cut, in a window that has been open for a while."""
    keeps_a_warm_worker = "def rest(" in (checkout / "benchmarks/speed/in_window.py").read_text()
    steps = json.dumps([["rest"]] * keeps_a_warm_worker + [["drop", str(file)], ["cut"]])
    printed = python(bench, checkout, "-m", "benchmarks.speed.in_window", steps).printed
    return Cost(json.loads(printed.splitlines()[-1])[1])


def launch(bench: Bench, checkout: Path) -> Cost:
    """To the first picture of the project that `command_line` made last."""
    script = python(bench, checkout, "-c", "from benchmarks.window import LAUNCH; print(LAUNCH)").printed
    return python(bench, checkout, "-c", script, bench.scratch / f"{checkout.name}.cutaway")


def main(folder: Path, earlier: Path, runs: int) -> None:
    inputs = Inputs(folder)
    cases: dict[str, Callable[[Bench, Path], Cost]] = {
        "Ten minutes of 1080p": partial(command_line, inputs.full_hd()),
        "A clip of 10 s": partial(command_line, inputs.phone()),
        "208 s of speech": speech,
        "Launch": launch,
        "Window, ten minutes of 1080p": partial(in_window, inputs.full_hd()),
        "Window, a clip of 10 s": partial(in_window, inputs.phone()),
    }
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(inputs, Path(scratch))
        bench.run("cksum", inputs.full_hd())  # So that neither waits for the disk.
        for label, case in cases.items():
            turns = [[bench.forget() or case(bench, one) for one in (HERE, earlier)] for _ in range(runs)]
            ours, theirs = map(median, zip(*turns, strict=True))
            show(label, ours)
            show(f"  in {earlier.name}", theirs, ours)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute(), int((*sys.argv[3:], 3)[0]))
