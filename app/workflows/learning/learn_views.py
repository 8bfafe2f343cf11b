"""Teaching a cutting style from finished videos and from projects, and measuring one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from app.base.arrays import FloatArray
from app.base.errors import ModelError
from app.base.progress import Notice, OnProgress, Progress
from app.workflows.learning.view_examples import (
    Source,
    from_projects,
    from_videos,
    require_switches,
    videos_and_projects,
)
from app.workflows.runtime import cache
from app.workflows.scoring import taught_models
from app.workflows.scoring.styles import VERSION, Style, digest, load_style, save_style, style_names
from inference.view_switch.scoring import Figures, baselines, figures
from inference.view_switch.windows import Windows, joined
lazy from inference.view_switch.network import train_network, without_sentence_layer

LEAST_SWITCHES = 8
_HELD_OUT_ONE_IN = 4


@dataclass(frozen=True)
class Report:
    """How a model did on examples that it was not trained on."""

    stage: str  # "detector" on videos, "selector" on projects.
    windows: int
    switches: int
    figures: dict[str, Figures]  # "model", and then each baseline.

    @classmethod
    def of(cls, stage: str, log_odds: FloatArray, examples: Windows) -> Report:
        rows = {"model": figures(log_odds, examples)} | baselines(examples)
        return cls(stage, len(examples), int(examples.switches.sum()), rows)

    @property
    def earned_weight(self) -> float:
        """By the model's lead over the built-in cues, which it would displace.

        A cut to ego and the cut back are not independent, so two switches count as one example.
        """
        auc, to_beat = self.figures["model"].auc, max(self.figures["built-in cues"].auc, 0.5)
        return round(taught_models.earned_weight(auc, self.switches // 2, chance=to_beat), 2)


@dataclass(frozen=True)
class TeachingResult:
    name: str
    weight: float
    reports: tuple[Report, ...]

    @property
    def summary(self) -> str:
        model, cues = (self.reports[-1].figures[row].auc for row in ("model", "built-in cues"))
        measured = (
            f"On {self.reports[-1].switches} cuts that it was not taught, its AUC was {model:.2f}, "
            f"against {cues:.2f} for the built-in cues and 0.50 for chance."
        )
        if self.weight:
            return f'"{self.name}" counts for {self.weight:.0%} in the choice of view. {measured}'
        return f'"{self.name}" is saved, but needs more examples before it changes the cut. {measured}'


def learn_views(
    paths: Sequence[Path],
    name: str,
    *,
    encoder: str = "",
    from_scratch: bool = False,
    on_progress: OnProgress,
) -> TeachingResult:
    """Videos train the detector, and projects the selector. If stopped, the same call goes on from there.

    Projects alone add to the detector of the style called `name`, if there is one.
    """
    name = taught_models.checked_name(name)
    videos, projects = videos_and_projects(paths)
    if not videos and not projects:
        raise ModelError("There is nothing to learn from. Choose finished videos, or projects.")
    style = (
        Style({}, {}, 0)
        if from_scratch
        else _starting_style(name, has_videos=bool(videos), on_progress=on_progress)
    )
    encoder = str(Path(encoder).resolve()) if encoder and Path(encoder).is_dir() else encoder or style.encoder
    stages = {}
    for stage, files, read in (("selector", projects, from_projects), ("detector", videos, from_videos)):
        if files:
            stages[stage] = read(files, encoder, on_progress)
            require_switches(stages[stage], LEAST_SWITCHES, files)

    if encoder != style.encoder and any(
        len(s.examples.sentences) for found in stages.values() for s in found
    ):
        detector, selector = map(without_sentence_layer, (style.detector, style.selector))
        style = replace(style, detector=detector, selector=selector, weight=0, encoder=encoder)

    reports, checkpoints = [], []
    for stage, sources in reversed(stages.items()):
        training, held_out, identities = _split(sources)
        start = style.detector if stage == "detector" else style.selector or style.detector
        checkpoints.append(cache.entry("training", digest(vars(training).values(), start), VERSION))

        def report(fraction: float, stage: str = stage) -> None:
            on_progress(Progress(f"Training the {stage}", fraction))

        trained = train_network(training, start, checkpoint=checkpoints[-1], on_fraction=report)
        if stage == "detector":
            style = replace(style, detector=trained, selector={}, from_videos=True)
        else:
            style = replace(style, selector=trained)
        style = replace(style, seen=style.seen | identities)
        reports.append(_report(stage, style, held_out))
    style = replace(style, weight=reports[-1].earned_weight)
    save_style(name, style, on_progress)
    for checkpoint in checkpoints:
        checkpoint.unlink(missing_ok=True)
    return TeachingResult(name, style.weight, tuple(reports))


def evaluate_views(paths: Sequence[Path], name: str = "", *, on_progress: OnProgress) -> list[Report]:
    """The style called `name`, or the shipped one, on those of `paths` that it was not trained on."""
    style, reports = load_style(name), []
    videos, projects = videos_and_projects(paths)
    for stage, files, read in (("detector", videos, from_videos), ("selector", projects, from_projects)):
        if files:
            sources = read(files, style.encoder, on_progress)
            for source in (source for source in sources if source.identity in style.seen):
                on_progress(Notice(f"The style was trained on {source.path}, so it is left out."))
            sources = [source for source in sources if source.identity not in style.seen]
            require_switches(sources, 2, files)
            reports.append(_report(stage, style, joined([source.examples for source in sources])))
    return reports


def _starting_style(name: str, *, has_videos: bool, on_progress: OnProgress) -> Style:
    shipped = load_style("")
    if has_videos or name not in style_names():
        return shipped
    try:
        earlier = load_style(name)
    except ModelError:
        on_progress(Notice(f'The earlier "{name}" cannot be read, so teaching starts afresh.'))
        return shipped
    return replace(earlier, selector={}) if earlier.from_videos else shipped


def _split(sources: Sequence[Source]) -> tuple[Windows, Windows, frozenset[str]]:
    """The examples to train on, those to hold out, and the identities of the sources that are trained on.

    With too few sources to hold out a whole one, the last third of each is held out.
    """
    if len(sources) >= _HELD_OUT_ONE_IN:
        ordered = sorted(sources, key=lambda source: (-source.examples.switches.sum(), source.identity))
        held = ordered[1::_HELD_OUT_ONE_IN]
        training = [source for index, source in enumerate(ordered) if index % _HELD_OUT_ONE_IN != 1]
        # Training holds back the last of its examples, which should not be those with the fewest switches.
        training.sort(key=lambda source: source.identity)
        identities = frozenset(source.identity for source in training)
        return joined([s.examples for s in training]), joined([s.examples for s in held]), identities
    parts = [(source.examples, len(source.examples) * 2 // 3) for source in sources]
    return (
        joined([examples.rows(slice(end)) for examples, end in parts]),
        joined([examples.rows(slice(end, None)) for examples, end in parts]),
        frozenset(source.identity for source in sources),
    )


def _report(stage: str, style: Style, examples: Windows) -> Report:
    return Report.of(stage, style.log_odds(examples), examples)
