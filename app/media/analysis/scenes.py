"""The cuts that edited footage already has, found with PySceneDetect."""

from contextlib import closing
from fractions import Fraction

import cv2
from scenedetect import AdaptiveDetector, ContentDetector, FrameTimecode
from scenedetect.detector import FlashFilter

from app.base.time import ZERO, Span
from app.edit.take import MediaFile
from app.media.picture.conform import Conformer, Fit, Target, to_image
from app.media.reading.decoder import VideoDecoder

_ROUNDING_SECONDS = Fraction(1, 10**6)  # A frame's time may have passed through a float.
_CONTEXT_FRAMES = 4  # The adaptive detector compares a change with those on both sides of it.
_CONTENT_THRESHOLD = 40.0  # PySceneDetect's default, 27, also fires whenever an action camera swings.


def scene_cuts(media: MediaFile, source_span: Span, earliest: Fraction = ZERO) -> list[Fraction]:
    """The source times, within the span, of the first frames of new shots.

    A few frames on each side of the span are compared too, but none before `earliest`.
    """
    assert media.picture is not None
    context = _CONTEXT_FRAMES / media.picture.rate
    decoded_span = Span(
        max(source_span.start - context, earliest) - _ROUNDING_SECONDS, source_span.end + context
    )
    # The adaptive detector finds cuts between similar scenes. The content detector finds cuts next to fast
    # motion.
    detectors = [
        AdaptiveDetector(min_scene_len=0),
        ContentDetector(threshold=_CONTENT_THRESHOLD, min_scene_len=0, filter_mode=FlashFilter.Mode.SUPPRESS),
    ]
    times: list[Fraction] = []
    cuts: set[Fraction] = set()
    with closing(VideoDecoder(media, draft=True)) as decoder:
        conform = Conformer(Target(192, 144, Fit.FILL, rgb=True), decoder.pixel_aspect)
        for source_time, frame in decoder.frames_from(
            decoded_span.start + 2 * _ROUNDING_SECONDS, lambda time: time >= decoded_span.start
        ):
            if source_time >= decoded_span.end:
                break
            if source_time >= decoded_span.start:
                image = cv2.cvtColor(to_image(conform(frame)), cv2.COLOR_RGB2BGR)
                position = FrameTimecode(len(times), float(media.picture.rate))
                times.append(source_time)
                cuts.update(
                    times[cut.frame_num] for d in detectors for cut in d.process_frame(position, image)
                )
    return sorted(cut for cut in cuts if cut in source_span)
