"""Learning from overrides: how far simulated users disagree with the rest of a take, and how long it takes.

CUTAWAY_TEST_DATA=FOLDER python -m benchmarks.views_overrides [users pace random speed]

The weights were set on seeds below 100, and this reports on others.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np

from app.base.arrays import runs
from app.base.progress import ignore_progress
from app.edit import locks, places
from app.edit.following import followed, with_learning
from app.edit.learning.lessons import lessons_of
from app.edit.operations import choose_camera
from app.edit.project import Project
from app.edit.propose import propose, propose_angles
from app.edit.take import Camera, Clip
from app.workflows.analysis.file_facts import cached_probe
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from benchmarks.speed.choosing import hour_of_four_cameras
from benchmarks.views_simulated import SECONDS, Take, Wish, built, seconds, shown, tiled, wishes
from resources import SAMPLE_TAKE
from tests.footage import data_folder

SEEDS, OVERRIDES, SLIP_SHARE, RANDOM_TRIES = (100, 101), 10, 0.2, 6
REAL = "cooking", "basketball", "bouldering", "table_group"
WAYS = "in order", "accepting too", "scattered", "slipping"


@cache
def real_takes() -> list[Project]:
    shoots = [SAMPLE_TAKE, *(sorted((data_folder() / "takes" / name).glob("*.mp4")) for name in REAL)]
    cameras = ([Camera(path.stem, (Clip(cached_probe(path)),)) for path in files] for files in shoots)
    return [first_cut(of_take, Brief(), on_progress=ignore_progress) for of_take in cameras]


@cache
def takes(seed: int) -> list[Take]:
    random = np.random.default_rng(seed)
    return [*(tiled(short, random) for short in real_takes()), *(built(count, random) for count in (2, 3, 4))]


def overridden(project: Project, start: float, end: float, camera: int) -> Project:
    """As the window does it, with the playhead on the shot."""
    span = seconds(start, end)
    changed = choose_camera(project, span, project.cameras[camera].name)
    return followed(project, changed, places.in_footage(project, span.start))


def complaints(project: Project, wish: Wish) -> Iterator[tuple[float, float, int]]:
    """Each unlocked stretch of 2 s or more that the user dislikes, and the camera that they want for it."""
    is_wrong = ~wish.is_fine[shown(project), np.arange(SECONDS)]
    for angle in project.angles:
        start, end = float(angle.span.start), float(angle.span.end)
        found = [] if angle.status.locked else runs(is_wrong[round(start) : round(end)]) + round(start)
        for first, last in (run.tolist() for run in found if run[1] - run[0] >= 2):
            camera = (10 * wish.is_fine + wish.liking)[:, first:last].mean(axis=1).argmax()
            yield start if first < start + 2 else first, end if last > end - 2 else last, int(camera)


def reviewed(project: Project, wish: Wish, way: str, random: np.random.Generator) -> tuple[Project, float]:
    """After ten overrides, or as many as the user wants. Also, up to when they have reviewed."""
    done = 0.0
    for _ in range(OVERRIDES):
        ahead = (one for one in complaints(project, wish) if one[0] >= done)
        if not (found := list(ahead) if way == "scattered" else list(filter(None, [next(ahead, None)]))):
            break
        start, end, camera = found[random.integers(len(found))]
        if way == "slipping" and random.random() < SLIP_SHARE:
            slip = next(shot for shot in project.shots if shot.span.end > done + 1)
            start, end = max(float(slip.span.start), done), float(slip.span.end)
            camera = _another(project, start, random)
        if way == "accepting too":
            passed = [shot for shot in project.shots if done <= shot.span.start and shot.span.end <= start]
            place = places.in_footage(project, seconds(start, end).start)
            project = followed(project, locks.accept(project, passed), place)
        project, done = overridden(project, start, end, camera), 0 if way == "scattered" else end
    return project, done


def disagreement(project: Project, wish: Wish, rest: np.ndarray) -> float:
    return float(np.mean(~wish.is_fine[shown(project), np.arange(SECONDS)], where=rest))


def unlocked_after(project: Project, start: float) -> np.ndarray:
    rest = np.arange(SECONDS) >= start
    for angle in (angle for angle in project.angles if angle.status.locked):
        rest[round(angle.span.start) : round(angle.span.end)] = False
    return rest


def users() -> None:
    """A user who is nearly content with the first cut has nothing to teach, and is left out."""
    found = defaultdict(list)
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        for take in takes(seed):
            for (user, wish), way in product(list(wishes(take, random)), WAYS):
                if len(list(complaints(take.project, wish))) < 2 * OVERRIDES:
                    continue
                after, done = reviewed(take.project, wish, way, random)
                if (rest := unlocked_after(after, done)).sum() < SECONDS / 10:
                    continue
                row = disagreement(take.project, wish, rest), disagreement(after, wish, rest)
                for key in product((user, "All"), (way, "all")):
                    found[key].append(row)
    print("| Disagreement, before → after | Runs |", " | ".join(WAYS), "| all | Runs that got worse |")
    for user in sorted({user for user, _ in found}, key=lambda user: (user == "All", "*" in user, user)):
        cells = ("{:.0%} → {:.0%}".format(*np.mean(found[user, way], axis=0)) for way in (*WAYS, "all"))
        every = np.array(found[user, "all"])
        print(
            f"| {user} | {len(every)} |",
            " | ".join(cells),
            f"| {np.mean(every[:, 1] > every[:, 0] + 0.01):.0%} |",
        )


def pace() -> None:
    """The user cuts ten shots of about their own length. They disagree with any that is 1.6 times off."""
    for wanted in (3, 14):
        found = []
        for seed in SEEDS:
            random = np.random.default_rng(seed)
            for take in takes(seed):
                project, start, camera = take.project, 0.0, -1
                scores = np.array([project.curves.views[one.name].total() for one in project.cameras])
                for length in wanted * np.exp(random.normal(0, 0.25, OVERRIDES)):
                    ranked = np.argsort(-scores[:, round(start) : round(start + length)].mean(axis=1))
                    camera = next(other for other in ranked if other != camera)
                    project, start = overridden(project, start, start + length, camera), start + length
                lengths = [
                    np.array([float(shot.span.duration) for shot in one.shots if shot.span.start > start])
                    for one in (take.project, project)
                ]
                off = [np.mean(np.abs(np.log(one / wanted)) > np.log(1.6)) for one in lengths]
                found.append(
                    [
                        lessons_of(project).shot_seconds or project.view_taste.shot_seconds,
                        *off,
                        *map(np.median, lengths),
                    ]
                )
        text = "{} s, median run: pace {:g} s, disagreement {:.0%} → {:.0%}, shots {:.1f} → {:.1f} s"
        print(text.format(wanted, *np.median(found, axis=0)))


def random_overrides() -> None:
    """Of whole shots, scattered or in a row, or of a few seconds anywhere. Every user judges the result."""
    found = []
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        for take, attempt in product(takes(seed), range(RANDOM_TRIES)):
            project, end = take.project, 0.0
            for _ in range(OVERRIDES):
                free = [shot.span for shot in project.shots if not shot.angle.status.locked]
                if not free:
                    break
                at = random.uniform(0, SECONDS - 10)
                span = (
                    free[random.integers(len(free))],
                    next((span for span in free if span.end > end + 1), free[0]),
                    seconds(at, at + random.uniform(3, 8)),
                )[attempt % 3]
                start, end = float(span.start), float(span.end)
                project = overridden(project, start, end, _another(project, start, random))
            rest, judges = unlocked_after(project, 0), [wish for _, wish in wishes(take, random)]
            if rest.sum() < SECONDS / 10:  # The take was a few long shots, and they are all locked.
                continue
            judged = [
                np.mean([disagreement(one, w, rest) for w in judges]) for one in (take.project, project)
            ]
            changed = np.mean(shown(project) != shown(take.project), where=rest)
            found.append([*judged, bool(lessons_of(project)), changed])
    text = "{} random runs: disagreement {:.1%} → {:.1%}. {:.0%} taught anything, and {:.1%} changed"
    print(text.format(len(found), *np.mean(found, axis=0)))


def speed() -> None:
    """An hour of four cameras, in which the user avoids one. By processor time."""
    project = with_learning(hour_of_four_cameras(), is_on=False)
    avoided = [angle.span for angle in project.angles if angle.camera == "b"]
    for span in avoided[:2]:
        project = choose_camera(project, span, "c")
    two = with_learning(project, is_on=True)
    ten = two
    for span in avoided[2:OVERRIDES]:
        ten = choose_camera(ten, span, "c")
    assert lessons_of(ten)
    place, off = places.in_film(two, 0), with_learning(ten, is_on=False)
    _time("The cameras, without learning", partial(propose_angles, off))
    _time("The refit alone", partial(lessons_of, ten))
    _time("The cameras, with the refit", partial(propose_angles, ten))
    _time("The whole proposal, with the refit", partial(propose, ten))
    _time("Following an override that teaches", lambda: followed(two, replace(ten), place))


def _time(label: str, run: Callable[[], object]) -> None:
    costs = []
    for _ in range(7):
        began = time.thread_time()
        run()
        costs.append(time.thread_time() - began)
    print(f"{label:40}{1000 * np.median(costs):5.0f} ms")


def _another(project: Project, start: float, random: np.random.Generator) -> int:
    return int(
        random.choice(
            np.delete(np.arange(len(project.cameras)), shown(project)[min(int(start + 1), SECONDS - 1)])
        )
    )


def main(parts: Sequence[str]) -> None:
    every = {"users": users, "pace": pace, "random": random_overrides, "speed": speed}
    for part in parts or every:
        every[part]()


if __name__ == "__main__":
    main(sys.argv[1:])
