import numpy as np
import pytest

from app.media.analysis.bitrate_peaks import unsampled_peaks


@pytest.mark.parametrize("restlessness", [0.02, 0.4])
def test_a_peak_between_two_samples_is_found_in_a_still_scene_and_in_a_busy_one(restlessness):
    times = np.arange(300) / 30
    sizes = 1000 * (1 + restlessness * np.sin(2 * times))
    sampled = list(range(11))
    assert unsampled_peaks(list(zip(times, sizes, strict=True)), sampled) == []
    sizes[(times > 4.25) & (times < 4.75)] += 1200
    assert unsampled_peaks(list(zip(times, sizes, strict=True)), sampled) == [pytest.approx(4.5, abs=0.2)]
