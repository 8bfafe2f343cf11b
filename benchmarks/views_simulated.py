"""Long takes, and simulated users who override their shots, for benchmarks/views_overrides.py."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit.curves import Curves, Score, Term
from app.edit.project import Project, Timeline, Word
from app.edit.propose import propose
from app.edit.switching import ViewTaste
from app.edit.take import Camera, Clip, MediaFile, Picture, Role
from app.workflows.scoring.sentence_kinds import sentence_kinds

SECONDS, RATE = 1200, Fraction(25)

# Model-written and model-labelled, about trades that the product's examples leave out.
LINES = {
    "warning": [
        "Mind your eyes, this stuff stings.",
        "Keep children well away from the kiln.",
        "If you force the clay it will crack, so go gently.",
        "Don't breathe the dust, it's toxic.",
        "That wire can give you a nasty cut.",
        "Take care not to burn yourself on the shelf.",
    ],
    "amount": [
        "That's about a kilo and a half of clay.",
        "The wall wants to be six millimetres thick.",
        "Leave it for two full days.",
        "Three parts water to one part powder.",
        "We fire to twelve hundred degrees.",
        "Plant them thirty centimetres apart.",
    ],
    "other": [
        "Evening all, nice to be back in the shed.",
        "My uncle had a wheel just like it in his barn.",
        "Clay shrinks since the water leaves it.",
        "I centre the lump and open it with my thumbs.",
        "Now I draw the wall upwards.",
        "The seedling goes into the pot, and I firm the soil.",
        "See that ridge along the rim?",
        "Grab a sponge, a rib and a bucket.",
        "Well, that came out lovely.",
        "Why bother with a handle at all?",
        "I dip the sponge and smooth the lip.",
        "We trim the foot and turn it over.",
        "The sponge soaks up what is left inside.",
        "People have made pots for thousands of years.",
        "Water it in and move it to the light.",
        "I scratch both faces and join them.",
        "So long, and enjoy your week.",
        "A damp sponge takes the marks off.",
    ],
}


class Take(NamedTuple):
    project: Project  # Its first cut. The cameras are in the order of their names.
    lines: np.ndarray  # What is being said in each second.


class Wish(NamedTuple):
    """Both are (cameras, seconds)."""

    is_fine: np.ndarray
    liking: np.ndarray  # Decides among the cameras that are fine.


def tiled(short: Project, random: np.random.Generator) -> Take:
    """A real take's curves, in stretches from random places, under built narration."""
    count, steps = len(short.curves.highlight.total()) - 1, []
    while len(steps) < SECONDS:
        steps += ((random.integers(count) + np.arange(random.integers(8, 25))) % count).tolist()
    views = {
        name: [
            replace(term, values=tuple(np.take(term.values, steps[:SECONDS]).tolist())) for term in view.cues
        ]
        for name, view in short.curves.views.items()
    }
    return _narrated(views, {camera.name: camera.role for camera in short.picture_cameras}, random)


def built(cameras: int, random: np.random.Generator) -> Take:
    """One close-up and some tripods, whose cues are smoothed noise."""

    def curve(weight: float) -> np.ndarray:
        noise = np.convolve(random.normal(size=SECONDS + 19), np.hanning(20), "valid")
        return weight / (1 + np.exp(-noise / 1.5))

    def term(cue: str, values: np.ndarray) -> Term:
        return Term(f"It is {cue}.", tuple(values.round(3).tolist()), cue)

    work = curve(0.8)
    among = np.array([[curve(0.6), curve(0.6)] for _ in range(cameras - 1)])
    among -= np.take_along_axis(among, among.sum(axis=1).argmax(axis=0)[None, None], 0)
    views = {"close": [term("work", work)]} | {
        f"tripod {n}": [term("no work", 0.8 - work), term("front", front), term("large", large)]
        for n, (front, large) in enumerate(among, 1)
    }
    return _narrated(views, {name: Role.EGO if name == "close" else Role.EXO for name in views}, random)


def _narrated(
    views: dict[str, list[Term]], roles: dict[str, Role | None], random: np.random.Generator
) -> Take:
    every = [line for lines in LINES.values() for line in lines]
    words, said, start = [], np.full(SECONDS, "", object), 1
    while start < SECONDS - 8:
        line, seconds = str(random.choice(every)), int(random.integers(3, 7))
        edges = np.linspace(start + 0.15, start + seconds - 0.15, len(line.split()) + 1).tolist()
        words += [Word(a, b, f" {text}") for a, b, text in zip(edges, edges[1:], line.split(), strict=False)]
        said[start : start + seconds] = line
        start += seconds + int(random.choice([0, 0, 0, 1, 12]))
    media = MediaFile(Path("take.mp4"), "", Fraction(0), Fraction(SECONDS), Picture(0, 64, 36, RATE))
    scores = frozendict({name: Score(tuple(terms)) for name, terms in views.items()})
    project = Project(
        timeline=Timeline(RATE, 64, 36),
        cameras=tuple(Camera(name, (Clip(media),), roles[name]) for name in sorted(views)),
        words=tuple(words),
        view_taste=ViewTaste(learns=True),
        curves=Curves(next(iter(scores.values())), scores),
    )
    curves = replace(project.curves, sentences=sentence_kinds(project, ignore_progress))
    return Take(propose(replace(project, curves=curves)), said)


def shown(project: Project) -> np.ndarray:
    """The camera's index in each second."""
    names = [camera.name for camera in project.cameras]
    ends = [float(angle.span.end) for angle in project.angles]
    cameras = np.array([names.index(angle.camera) for angle in project.angles])
    return cameras[np.searchsorted(ends, np.arange(SECONDS) + 0.5)]


def seconds(start: float, end: float) -> Span:
    return Span(Fraction(start), Fraction(end)).snapped(RATE)


def wishes(take: Take, random: np.random.Generator) -> Iterator[tuple[str, Wish]]:
    """The users that suit this take. Those marked * have a rule that no habit can express."""
    project, first_cut = take.project, shown(take.project)
    views = [project.curves.views[camera.name] for camera in project.cameras]
    scores, rows = np.array([view.total() for view in views]), np.arange(len(views))[:, None]
    is_close = np.array([camera.role is Role.EGO for camera in project.cameras])[:, None]
    always, most = np.ones(scores.shape, bool), np.bincount(first_cut).argmax()
    other = random.choice(np.delete(rows, most))

    def only(cameras: np.ndarray, when: np.ndarray | bool) -> Wish:
        """Where the rule has no say, they want the first cut or what is nearly as good."""
        allowed = always & (cameras | ~np.asarray(when))
        return Wish(by(np.where(allowed, scores, -9)).is_fine | (allowed & (rows == first_cut)), scores)

    def during(test: Callable[[str], bool]) -> np.ndarray:
        return np.array([test(line) for line in take.lines])

    def by(liking: np.ndarray) -> Wish:
        return Wish(liking > liking.max(axis=0) - 0.3, liking)

    yield "Avoids the most shown camera", only(rows != most, True)
    yield "Favours a camera", by(scores + 0.7 * (rows == other))
    if len(views) > 2:
        swapped = np.where(first_cut == most, rows == other, only(rows != most, True).is_fine)
        yield "Swaps one camera for another", Wish(swapped, scores)
    for kind in ("warning", "amount"):
        yield "Close for a kind of sentence", only(is_close, during(LINES[kind].__contains__))
    yield "Close when a thing is named", only(is_close, during(lambda line: "sponge" in line))
    yield "Close in silences", only(is_close, during(lambda line: not line))
    cues = sorted({term.cue for view in views for term in view.cues})
    factors = dict(zip(cues, random.choice([-0.5, 1, 3], len(cues)), strict=True))
    weighted = [sum(factors[term.cue] * np.array(term.values) for term in view.cues) for view in views]
    yield "Weighs the cues otherwise", by(np.array(weighted))
    lead = np.where(is_close, scores, -9).max(axis=0) - np.where(is_close, -9, scores).max(axis=0)
    yield "Close at the least sign of work *", only(is_close, lead > np.quantile(lead, 0.35))
    if len(views) > 2:
        tripod = random.choice(np.flatnonzero(~is_close))
        yield "Only ever one tripod *", only(is_close | (rows == tripod), True)
    yield "Avoids a camera but for silences *", only(rows != most, during(bool))
