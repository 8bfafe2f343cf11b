import pytest

from tests.footage import make_clip, noise


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Colour tables are written to the cache, which must not be the user's."""
    monkeypatch.setenv("CUTAWAY_HOME", str(tmp_path_factory.getbasetemp() / "media-home"))


@pytest.fixture
def output(tmp_path):
    return tmp_path / "export.mp4"


@pytest.fixture(scope="session")
def noise_clip(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("clip") / "a.mp4", 6, size=(128, 72), sound=noise(6) / 4)
