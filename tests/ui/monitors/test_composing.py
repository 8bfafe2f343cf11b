"""The monitor shows the frames that the export would."""

import random
from contextlib import closing

from PySide6.QtCore import QSize

from tests.app.media.export.random_films import shared_films
from tests.footage import read_stamp
from ui.decoding.readers import Readers
from ui.monitors.composing import Composer, FinishingCache


def test_the_monitor_follows_speeds_repeats_and_takes_forwards_and_backwards(tmp_path_factory):
    films, box = shared_films(tmp_path_factory), QSize(96, 64)
    for seed in range(4):
        project = films.film(random.Random(seed))
        composer, rate, wanted = (
            Composer(project, FinishingCache()),
            project.timeline.rate,
            films.expected(project),
        )
        cameras = {camera.name: camera for camera in project.cameras}
        numbers = [*range(len(wanted)), *range(len(wanted))[::-17]]
        with closing(Readers(8)) as readers:
            found = [read_stamp(readers.picture(composer.playing(n / rate, box, cameras))) for n in numbers]
        assert found == [wanted[n] for n in numbers]
        for shot in project.shots_in_take_order:
            assert composer.at(shot.span.start, box, cameras) == composer.playing(
                shot.output_start, box, cameras
            )
