import numpy as np

from app.workflows.scoring.query_search import as_matches, similarities


def test_a_search_of_two_hours_finds_three_seconds_with_few_frames():
    random = np.random.default_rng(0)
    scenes = np.repeat(random.integers(100, size=240), 30)
    scenes[5000:5003] = 100
    embeddings = random.standard_normal((101, 768))[scenes] + 0.4 * random.standard_normal((7200, 768))
    compared = []

    def compare(rows, _):
        compared.extend(rows)
        return np.where(scenes[rows] == 100, 0.15, random.uniform(0, 0.04, len(rows)))

    assert np.flatnonzero(as_matches(similarities(embeddings, compare)) > 0.5).tolist() == [5000, 5001, 5002]
    assert len(set(compared)) == len(compared) < 7200 / 15
