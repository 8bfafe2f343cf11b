"""Whether a take gets the same cut however it was saved, and how good those cuts are.

CUTAWAY_TEST_DATA=FOLDER python -m benchmarks.views_steadiness

Each take is cut with weights that were fitted without it. The first run encodes and analyses every way of
saving, which takes about half an hour of one core. Later runs use the cache.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from app.base.arrays import FloatArray
from app.edit.project import Project
from app.workflows.analysis.transcripts import read_transcript
from benchmarks.views_built import Line, share_following, write_captions
from benchmarks.views_fit import left_out, using
from benchmarks.views_labels import CELL_SECONDS, MARKS, WORDING
from benchmarks.views_ways import WAYS, Way, cut_of, file_name, scored_again, shown

SAME = "The same camera"
_LINE_SECONDS = 6

Cuts = Mapping[str, Project]  # Of one take, by the way of saving.
Figure = tuple[str, str, float]  # The measure, the way of saving, and a share of the time.


def moments(name: str) -> FloatArray:
    """Ten a second, of the labelled time that every way of saving has."""
    cells = len(next(iter(MARKS[name].values())))
    return np.arange(max(way.late_seconds for way in WAYS.values()) + 0.05, cells * CELL_SECONDS[name], 0.1)


def agreement(name: str, cuts: Cuts, of_what: str) -> Iterator[Figure]:
    """For each way, how often it shows the same camera as each of the others. This needs no labels."""
    files = np.array([shown(project, WAYS[way], moments(name)) for way, project in cuts.items()])
    for row, way in enumerate(cuts):
        yield f"{SAME}, {of_what}", way, float((np.delete(files, row, axis=0) == files[row]).mean())


def poor_share(name: str, project: Project, way: Way, kind: str) -> float:
    """Of the time that has a good tripod, how much is on a poor camera of this kind."""
    cells = (moments(name) // CELL_SECONDS[name]).astype(int)
    marks, files = MARKS[name], shown(project, way, moments(name))
    has_good = [any(marks[file][cell] == "+" for file in marks if file.startswith("exo")) for cell in cells]
    is_poor = [
        file.startswith(kind) and marks[file][cell] == "-" for file, cell in zip(files, cells, strict=True)
    ]
    return float(np.mean(is_poor, where=has_good))


def scripts(name: str, talk: Iterator[str], work: Iterator[str]) -> Iterator[list[Line]]:
    """Two scripts whose lines alternate between talk and work, one starting with each."""
    starts = range(0, round(moments(name)[-1]) - _LINE_SECONDS + 1, _LINE_SECONDS)
    for first_is_work in (False, True):
        kinds = zip(starts, cycle([first_is_work, not first_is_work]), strict=False)
        yield [
            Line(at, at + _LINE_SECONDS, next(work if is_work else talk), is_work) for at, is_work in kinds
        ]


def narrated(name: str, way: Way, script: Sequence[Line], scratch: Path) -> tuple[Project, list[Line]]:
    """The take cut with the script as its captions, and the script on that cut's clock."""
    project, late = cut_of(name, way), way.late_seconds
    lines = [line._replace(start=max(line.start - late, 0), end=line.end - late) for line in script]
    words = read_transcript(write_captions(scratch / "said.srt", lines), float(project.take_duration))
    return scored_again(replace(project, words=words)), lines


def silent_figures(name: str) -> Iterator[Figure]:
    for kind, of_what in (("", "whole take"), ("exo", "tripods alone")):
        cuts = {way: scored_again(cut_of(name, WAYS[way], kind)) for way in WAYS}
        yield from agreement(name, cuts, of_what)
        for way, project in cuts.items():
            yield f"On a poor tripod, {of_what}", way, poor_share(name, project, WAYS[way], "exo")
            if not kind:
                yield "On a head camera with no work in it", way, poor_share(name, project, WAYS[way], "ego")
            roles = [camera.role == file_name(camera)[:3] for camera in project.cameras]
            yield f"Roles right, {of_what}", way, float(np.mean(roles))


def narrated_figures(name: str, scratch: Path, languages: Sequence[str] = tuple(WORDING)) -> Iterator[Figure]:
    for language in languages:
        for script in scripts(name, *map(cycle, WORDING[language])):
            cuts = {}
            for way, how in WAYS.items():
                cuts[way], lines = narrated(name, how, script, scratch)
                yield "On the fitting kind, narrated", way, share_following(cuts[way], lines)
                yield "On a poor tripod, narrated", way, poor_share(name, cuts[way], how, "exo")
            yield from agreement(name, cuts, "narrated")


def print_table(figures: Mapping[str, Sequence[Figure]]) -> None:
    """`figures` are by take. Each cell is the mean over the ways of saving, and the worst way."""
    values: dict[str, dict[tuple[str, str], list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, of_take in figures.items():
        for measure, way, value in of_take:
            values[measure][name, way].append(value)
    print("| Mean (worst way) | All |", " | ".join(figures), "|\n" + "|---" * (len(figures) + 2) + "|")
    for measure, found in sorted(values.items()):
        table = np.array([[np.mean(found[name, way]) for way in WAYS] for name in figures])
        worst = np.max if "poor" in measure or "no work" in measure else np.min
        cells = (f"{row.mean():.0%} ({worst(row):.0%})" for row in (table.mean(axis=0), *table))
        print(f"| {measure} |", " | ".join(cells), "|")


def main() -> None:
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in MARKS:
            with using(left_out(name)):
                figures[name] = [*silent_figures(name), *narrated_figures(name, Path(scratch))]
    print_table(figures)


if __name__ == "__main__":
    main()
