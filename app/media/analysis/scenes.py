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

_CONTEXT_FRAMES = 4  # The adaptive detector compares a change with those on both sides of it.
_SURE_CHANGE = 40.0  # The usual threshold, 27, also fires on an action camera's every swing.


def scene_cuts(media: MediaFile, source_span: Span) -> list[Fraction]:
    """The source times, within the span, of the first frames of new shots."""
    assert media.picture is not None
    context = _CONTEXT_FRAMES / media.picture.rate
    looked_at = Span(max(source_span.start - context, ZERO), source_span.end + context)
    # The adaptive one sees cuts between like scenes. The plain one sees those beside fast motion.
    detectors = [
        AdaptiveDetector(min_scene_len=0),
        ContentDetector(threshold=_SURE_CHANGE, min_scene_len=0, filter_mode=FlashFilter.Mode.SUPPRESS),
    ]
    times: list[Fraction] = []
    cuts: set[Fraction] = set()
    with closing(VideoDecoder(media, draft=True)) as decoder:
        conform = Conformer(Target(192, 144, Fit.FILL, rgb=True), decoder.pixel_aspect)
        for source_time, frame in decoder.frames_from(looked_at.start, lambda time: time >= looked_at.start):
            if source_time >= looked_at.end:
                break
            if source_time >= looked_at.start:
                image = cv2.cvtColor(to_image(conform(frame)), cv2.COLOR_RGB2BGR)
                position = FrameTimecode(len(times), float(media.picture.rate))
                times.append(source_time)
                cuts.update(
                    times[cut.frame_num] for d in detectors for cut in d.process_frame(position, image)
                )
    return sorted(cut for cut in cuts if cut in source_span)
