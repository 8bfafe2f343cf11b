"""Pictures like those of unedited footage, made from TVSum's, which show no pockets and no fumbling."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction

import cv2
import numpy as np

from app.edit.take import MediaFile
from app.media.picture.conform import Fit, Target, to_image
from app.media.picture.frames import FrameReader

Random = np.random.Generator


def view(image: np.ndarray, middle: tuple[float, float], zoom: float, degrees: float) -> np.ndarray:
    height, width = image.shape[:2]
    centre = middle[0] * width, middle[1] * height
    matrix = cv2.getRotationMatrix2D(centre, degrees, zoom)
    matrix[:, 2] += np.array([width, height]) / 2 - centre
    return cv2.warpAffine(image, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)


def smeared(image: np.ndarray, pixels: float, random: Random) -> np.ndarray:
    reach = round(pixels / 2)
    kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
    angle = random.uniform(0, np.pi)
    along = np.rint(reach * np.array([np.cos(angle), np.sin(angle)])).astype(int)
    cv2.line(kernel, (reach - along).tolist(), (reach + along).tolist(), 1)
    return cv2.filter2D(image, -1, kernel / kernel.sum())


def blotches(image: np.ndarray, pixels: float, random: Random) -> np.ndarray:
    """(height, width, 1) of smooth noise, with a spread of about 1."""
    height, width = image.shape[:2]
    coarse = random.standard_normal((round(height / pixels) + 2, round(width / pixels) + 2))
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)[..., None]


def handheld(image: np.ndarray, random: Random) -> np.ndarray:
    """The same moment, filmed worse. It is worth no less, so that roughness alone is no cue."""
    image = view(image[:, ::-1], (0.5, 0.5), random.uniform(1, 1.25), random.uniform(-12, 12))
    margin = round(image.shape[1] * random.choice([0, 0, 0.125, 0.22]))  # 4:3, or square.
    lit = image[:, margin : image.shape[1] - margin] * random.uniform(0.6, 1.2) * random.uniform(0.9, 1.1, 3)
    return smeared(lit, random.uniform(0, 5), random)


def aimless(image: np.ndarray, random: Random) -> np.ndarray:
    """A corner or an edge: mostly ground, walls and sky."""
    middle = random.uniform(0.1, 0.9), random.choice([0.12, 0.88, 0.88])
    return smeared(view(image, middle, random.uniform(2.5, 4), random.uniform(-30, 30)), 2, random)


def ground(image: np.ndarray, random: Random) -> np.ndarray:
    """Grain at every scale, in the colour of the picture's lower edge."""
    grain = sum(blotches(image, size, random) * random.uniform(0, 0.14) for size in (1.5, 3, 7, 20, 70))
    colour = image[-20:].mean(axis=(0, 1)) + 25
    return smeared(colour * (1 + grain), random.uniform(0, 10), random)


def pocket(image: np.ndarray, random: Random) -> np.ndarray:
    light = np.exp(0.7 * blotches(image, random.uniform(60, 200), random))
    weave = 1 + random.uniform(0, 0.25) * blotches(image, random.uniform(2, 8), random)
    return random.uniform(5, 45) * random.uniform(0.5, 1.5, 3) * light * weave


def finger(image: np.ndarray, random: Random) -> np.ndarray:
    shape = blotches(image, 260, random)
    cover = np.clip((shape - np.quantile(shape, random.uniform(0, 0.35))) * 4 + 0.5, 0, 1)
    skin = np.array([190, 110, 85]) * random.uniform(0.25, 1.1) * (1 + 0.2 * blotches(image, 120, random))
    return cover * skin + (1 - cover) * image


def fumbled(image: np.ndarray, random: Random) -> np.ndarray:
    swung = view(image, tuple(random.uniform(0.25, 0.75, 2)), random.uniform(1.5, 3), random.uniform(35, 325))
    return smeared(swung, random.uniform(12, 40), random)


@dataclass(frozen=True)
class Kind:
    make: Callable[[np.ndarray, Random], np.ndarray]
    per_video: int
    label: str  # "source": as the picture that it was made from. "teacher": ask. "worst": by construction.


KINDS = (
    Kind(handheld, 40, "source"),
    Kind(aimless, 16, "teacher"),
    Kind(ground, 4, "worst"),
    Kind(pocket, 3, "worst"),
    Kind(finger, 4, "worst"),
    Kind(fumbled, 5, "worst"),
)


def made_pictures(media: MediaFile, times: np.ndarray) -> Iterator[tuple[Kind, int, np.ndarray]]:
    """Each with its kind, and the index in `times` of its source. The same for the same video."""
    random = np.random.default_rng(list(media.path.stem.encode()))
    kinds = [kind for kind in KINDS for _ in range(kind.per_video)]
    sources = np.sort(random.integers(len(times), size=len(kinds)))
    with closing(FrameReader(media)) as reader:
        for index, source in zip(random.permutation(len(kinds)), sources, strict=True):
            frame = reader.frame_at(Fraction(float(times[source])), Target(320, 320, Fit.OWN_SHAPE, rgb=True))
            made = kinds[index].make(to_image(frame), random)
            noisy = made + random.uniform(0, 3) * random.standard_normal(made.shape)
            yield kinds[index], int(source), np.clip(noisy, 0, 255).astype(np.uint8)
