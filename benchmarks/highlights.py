"""The quality of the first reel, of queries and of a taught highlight model.

python -m benchmarks.highlights [tvsum] [summe] [planted] [raw] [brief] [taste]
python -m benchmarks.highlights --without-each-cue [tvsum] [tvsum-shipped] [summe] [planted] [brief]

CUTAWAY_TEST_DATA names the folder of real footage. The second form takes each cue out of the score in turn.
"""

import json
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from app.base.folders import cache_folder
from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit import operations, project_file
from app.edit.keeps.choose import choose_keeps
from app.edit.moments import ReelTaste
from app.edit.project import Project
from app.media.reading.probe import probe
from app.workflows.analysis.features import picture_features
from app.workflows.first_cut import file_scores
from app.workflows.importing.brief import Brief
from app.workflows.learning.evaluate_highlights import Agreement, evaluate_highlights
from app.workflows.learning.learn_highlights import learn_highlights
from app.workflows.scoring import highlight_curves, taught_models
from benchmarks.highlights_cues import agreement_without_each_cue, reels_without_each_cue, show_changes
from benchmarks.highlights_footage import Piece, cut, pieces_of, planted, share_kept
from benchmarks.inputs import ffmpeg
from inference.learning.metrics import kendall_tau
lazy from app.workflows.analysis.embeddings import FrameVectors, text_vectors

RECIPE = Path(__file__).parents[1] / "packaging" / "recipes" / "highlights"
QUERIES = {
    "clean_and_jerk.mp4": "a weightlifter lifts a barbell",
    "dog_walk.mp4": "walking the dog",
    "pancake_flip.mkv": "flipping a pancake",
}
SPOILED = {
    "the ground": "crop=iw/3:ih/5:iw/3:ih*4/5",
    "a pocket": "gblur=sigma=25,lutyuv=y=16+val/6,noise=alls=8:allf=t",
    "a covered lens": "gblur=sigma=40,colorchannelmixer=0.9:0:0:0:0.4:0:0:0:0.3",
    "fumbling": "rotate=4*sin(2*t)+2*t,crop=iw/3:ih/3:iw/3+iw/5*sin(9*t):ih/3+ih/5*cos(7*t),tmix=3",
}
BACKGROUNDS = {
    "Tripods": ("takes/table_group/exo_1", "takes/cooking/exo_cam03", "takes/basketball/exo_cam04"),
    "Moving": ("views/clips/ego_painting", "takes/table_group/ego_4", "takes/basketball/ego_aria"),
}
BRIEF_REEL = Brief(length=Fraction(6))
# Each of ten rankers is trained without three of the 30 videos, which are in order of topic.
FOLDS = {
    "three videos of different topics": [slice(first, None, 10) for first in range(10)],
    "a whole topic": [slice(first, first + 3) for first in range(0, 30, 3)],
}


def show(rows: dict[str, list[Agreement]]) -> None:
    print(f"{'':22} tau    rho    P@5    mAP    (standard error of tau)")
    for name, found in rows.items():
        error = np.std([row.kendall_tau for row in found]) / max(len(found) - 1, 1) ** 0.5
        print(f"{name:22}", *(f"{mean:6.3f}" for mean in np.mean(found, axis=0)), f" ({error:.3f})")


def held_out(
    data: Path, folds: list[slice], measure: Callable[[Path], dict[str, Agreement]]
) -> dict[str, list[Agreement]]:
    """Each TVSum video is measured with a ranker that never saw it."""
    sys.path.insert(0, str(RECIPE))
    import build

    videos, rows = build.labelled_videos(data / "tvsum"), defaultdict(list)
    for names in ([video.name for video in videos[fold]] for fold in folds):
        ranker = build.fit([video for video in videos if video.name not in names])
        with patch.object(highlight_curves, "shipped", return_value=ranker):
            for name in names:
                for scorer, agreement in measure(data / "tvsum" / f"{name}.mp4").items():
                    rows[scorer].append(agreement)
    return rows


def tvsum(data: Path) -> None:
    for left_out, folds in FOLDS.items():
        rows = held_out(
            data, folds, lambda path: evaluate_highlights([path], on_progress=ignore_progress).scorers
        )
        print(f"Left out of training: {left_out}")
        show(rows)


def tvsum_without_each_cue(data: Path) -> None:
    show_changes(held_out(data, FOLDS["three videos of different topics"], agreement_without_each_cue))


def summe(data: Path) -> None:
    scorers = evaluate_highlights([data / "summe"], on_progress=ignore_progress).scorers
    show({name: [agreement] for name, agreement in scorers.items()})


def shipped_without_each_cue(folder: Path) -> None:
    """With the ranker that ships. It was trained on TVSum's pictures, though not on their ratings."""
    found = [agreement_without_each_cue(path) for path in sorted(folder.glob("*.mp4"))]
    show_changes({name: [video[name] for video in found] for name in found[0]})


def built(name: str, dull: list[Piece], clips: list[Piece], seed: int) -> tuple[Path, list]:
    """Kept in the cache, with where its clips lie."""
    path = cache_folder() / "benchmarks" / f"{name}-{seed}.mp4"
    if not (places := path.with_suffix(".json")).exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        places.write_text(json.dumps(planted(dull, clips, path, seed)))
    return path, json.loads(places.read_text())


def planted_files(data: Path) -> Iterator[tuple[str, Path, list]]:
    """The three action clips, in one file ten times as long as they are together."""
    clips = [Piece(data / "action" / name) for name in QUERIES]
    # Yoga on a mountain is arguably not dull, so the first footage is tried without it too.
    for seed, folder in enumerate(("views/clips/*", "takes/table_group/*", "views/clips/*[!a].mp4")):
        dull = pieces_of(sorted(data.glob(folder)), 400, seed)
        yield folder, *built("planted", dull, clips, seed)


def planted_without_each_cue(data: Path) -> None:
    for folder, path, places in planted_files(data):
        print(f"{folder}: share in the reel of", *QUERIES)
        for name, reel in reels_without_each_cue(cut(path, Brief(length=probe(path).duration / 10))).items():
            print(f"  {name:22}", *(f"{share_kept(reel, *place):4.0%}" for place in places), flush=True)


def planted_clips(data: Path) -> None:
    for folder, path, places in planted_files(data):
        length = probe(path).duration / 10
        reel = cut(path, Brief(length=length))
        print(f"{folder}: {float(length * 10):.0f} s, cut to {float(reel.output_duration):.1f} s")
        for (name, query), place in zip(QUERIES.items(), places, strict=True):
            found = cut(path, Brief(length=Fraction(10), reel_taste=ReelTaste(query)))
            best = int(found.curves.highlight.total().argmax()) + 0.5
            print(
                f"  {name:20} in the reel: {share_kept(reel, *place):4.0%}   first for its query: "
                f"{place[0] <= best < place[1]}   share of a 10 s reel for it: "
                f"{share_kept(found, *place) * (place[1] - place[0]) / float(found.output_duration):.0%}"
            )


def raw(data: Path) -> None:
    """Spoiled stretches, made from other footage and by other means than the ranker's own examples."""
    clips = [
        Piece(data / "summe" / "playing_ball.mp4", 20 * at, 15, how)
        for at, how in enumerate(SPOILED.values())
    ]
    path, places = built("raw", pieces_of(sorted((data / "views/clips").glob("*.mp4")), 110, 0), clips, 0)
    (scores,) = file_scores([probe(path)], ReelTaste(), on_progress=ignore_progress)
    steps = [np.arange(int(start) + 1, int(end)) for start, end in places]
    ordinary = np.delete(scores, np.concatenate(steps))
    reel = cut(path, Brief(length=probe(path).duration / 3))
    for name, place, within in zip(SPOILED, places, steps, strict=True):
        below = np.mean(scores[within, None] < ordinary)
        print(
            f"{name:15} below {below:4.0%} of dull footage; "
            f"{share_kept(reel, *place):.0%} of it in a reel a third as long"
        )


def brief_events(data: Path, backgrounds: tuple[str, ...]) -> Iterator[tuple[Path, Path, float]]:
    """Half a second of an action clip crosses a minute of dull footage, between two keyframes.

    Yields a silent file, the same with a bang, and when the event starts.
    """
    random = np.random.default_rng(0)
    for dull, action in product(backgrounds, QUERIES):
        start = int(random.integers(5, 55)) + 0.25
        crossing = f"overlay=x='(t-{start})*600':y=50:enable='between(t,{start},{start + 0.5})'"
        graph = f"[0]fps=30,scale=480:270[a];[1]fps=30,scale=-2:160[b];[a][b]{crossing}"
        bang = f"anoisesrc=seed=1,volume='0.02+0.6*between(t,{start},{start + 0.5})':eval=frame"
        with tempfile.TemporaryDirectory() as folder:
            silent, loud = Path(folder, "silent.mp4"), Path(folder, "loud.mp4")
            sources = data / f"{dull}.mp4", data / "action" / action
            looped = [part for source in sources for part in ("-stream_loop -1 -i", source)]
            encoding = "-t 60 -an -g 30 -sc_threshold 0 -preset veryfast"
            ffmpeg(*looped, "-lavfi", graph, encoding, silent)
            ffmpeg("-i", silent, "-f lavfi -i", bang, "-t 60 -c:v copy", loud)
            yield silent, loud, start


def holds_event(reel: Project, start: float) -> bool:
    return share_kept(reel, start, start + 0.5) > 0.95  # To within a frame.


def brief(data: Path) -> None:
    for kind, backgrounds in BACKGROUNDS.items():
        rows = []
        for silent, loud, start in brief_events(data, backgrounds):
            kept = [holds_event(cut(path, BRIEF_REEL), start) for path in (silent, loud)]
            (pictures,) = picture_features([probe(silent)], ignore_progress).values()
            rows.append([np.abs(pictures.times - start - 0.25).min() <= 0.25, *kept])
        sampled, in_silence, with_bang = np.sum(rows, 0)
        print(
            f"{kind}, of {len(rows)}: sampled {sampled}; "
            f"in a reel a tenth as long {in_silence}, and with a bang {with_bang}"
        )


def brief_without_each_cue(data: Path) -> None:
    for kind, backgrounds in BACKGROUNDS.items():
        found = defaultdict(lambda: [0, 0])
        for *paths, start in brief_events(data, backgrounds):
            for column, path in enumerate(paths):
                for name, reel in reels_without_each_cue(cut(path, BRIEF_REEL)).items():
                    found[name][column] += holds_event(reel, start)
        print(f"{kind}, of {len(backgrounds) * len(QUERIES)}: in the reel in silence, and with a bang")
        for name, counts in found.items():
            print(f"  {name:22}", *counts, flush=True)


def taste(data: Path) -> None:
    """A simulated user makes 30 decisions in five videos. The model then ranks five videos of other topics.

    What the user likes is a sentence, as SigLIP2 understands it: the model is given only DINOv2's features.
    """
    wishes = ("a person's face, talking", "a wide view of a street or a landscape", "a close-up of hands")
    paths, frames = sorted((data / "tvsum").glob("*.mp4")), FrameVectors(ignore_progress)
    for wish, vector in zip(wishes, text_vectors(wishes, ignore_progress), strict=True):

        def liking(path: Path, vector: np.ndarray = vector) -> tuple[np.ndarray, np.ndarray]:
            media = probe(path)
            times = picture_features([media], ignore_progress)[media.path].times[::2]
            return times, frames.at([(media, time) for time in times.tolist()], "") @ vector

        rows = []
        for seed in range(3):
            random = np.random.default_rng(seed)
            topics = random.permutation(10) * 3
            taught, held = (
                [paths[t + random.integers(3)] for t in part] for part in (topics[:5], topics[5:])
            )
            with (
                tempfile.TemporaryDirectory() as folder,
                patch.object(taught_models, "data_folder", return_value=Path(folder)),
            ):
                projects = [decided(path, *liking(path), Path(folder), random) for path in taught]
                (model,) = learn_highlights(projects, "mine", on_progress=ignore_progress)
                for path in held:
                    times, liked = liking(path)
                    curves = [
                        file_scores([probe(path)], ReelTaste(model=name), on_progress=ignore_progress)[0]
                        for name in ("", "mine")
                    ]
                    rows.append(
                        [*(kendall_tau(curve[times.astype(int)], liked) for curve in curves), model.weight]
                    )
        default, mine, weight = np.mean(rows, axis=0)
        wins = sum(row[1] > row[0] for row in rows)
        print(
            f"{wish:40} tau {default:5.2f} by default, {mine:5.2f} taught; "
            f"better on {wins} of {len(rows)}; weight {weight:.2f}"
        )


def decided(
    path: Path, times: np.ndarray, liked: np.ndarray, folder: Path, random: np.random.Generator
) -> Path:
    """Three keeps from the best-liked quarter of its 4 s pieces, and three drops from the least liked."""
    project = replace(choose_keeps(cut(path, Brief(length=Fraction(10**6))), None), keeps=())
    pieces = np.argsort(liked[: len(liked) // 2 * 2].reshape(-1, 2).mean(axis=1))
    quarter = len(pieces) // 4
    for decide, among in ((operations.keep, pieces[-quarter:]), (operations.drop, pieces[:quarter])):
        for start in times[2 * random.choice(among, 3, replace=False)].tolist():
            project = decide(project, Span(Fraction(start), Fraction(start + 3.5)))
    project_file.save(project, saved := folder / f"{path.stem}.cutaway")
    return saved


if __name__ == "__main__":
    parts = {
        "tvsum": tvsum,
        "summe": summe,
        "planted": planted_clips,
        "raw": raw,
        "brief": brief,
        "taste": taste,
    }
    if "--without-each-cue" in sys.argv:
        sys.argv.remove("--without-each-cue")
        parts = {
            "tvsum": tvsum_without_each_cue,
            "tvsum-shipped": lambda data: shipped_without_each_cue(data / "tvsum"),
            "summe": lambda data: shipped_without_each_cue(data / "summe"),
            "planted": planted_without_each_cue,
            "brief": brief_without_each_cue,
        }
    for part in sys.argv[1:] or parts:
        print(f"\n{part}", flush=True)
        parts[part](Path(os.environ["CUTAWAY_TEST_DATA"]))
