import numpy as np
import pytest

from app.base.errors import ModelError
from app.workflows.scoring import taught_models

MODEL = taught_models.TaughtModel({"w": np.arange(6.0).reshape(2, 3).T}, 0.25, {"backbone": "dinov2"})


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTAWAY_HOME", str(tmp_path))


@pytest.mark.parametrize("name", ["Crème & 寿司 #1 100%", "../up", "a/b\\c:d", ".", "%2F", "v1.2"])
def test_any_name_comes_back_and_stays_in_its_folder(tmp_path, name):
    assert taught_models.save("views", name, MODEL, version="1").parent == tmp_path / "models" / "views"
    assert (taught_models.names("views"), taught_models.names("highlights")) == ([name], [])
    found = taught_models.load("views", name, version="1")
    assert (found.weight, found.about) == (MODEL.weight, MODEL.about)
    assert np.array_equal(found.tensors["w"], MODEL.tensors["w"])


@pytest.mark.parametrize("name", [" ", "x" * 61, "a\0b"])
def test_a_name_that_cannot_be_is_refused(name):
    with pytest.raises(ModelError, match="cannot name"):
        taught_models.checked_name(name)


def test_a_model_that_cannot_be_used_says_why():
    path = taught_models.save("views", "mine", MODEL, version="1")
    with pytest.raises(ModelError, match="choose one of: mine"):
        taught_models.load("views", "other", version="1")
    with pytest.raises(ModelError, match="another version"):
        taught_models.load("views", "mine", version="2")
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(ModelError, match="damaged"):
        taught_models.load("views", "mine", version="1")


def test_a_training_that_diverged_leaves_the_old_model():
    taught_models.save("views", "mine", MODEL, version="1")
    with pytest.raises(ModelError, match="nothing was saved"):
        taught_models.save(
            "views", "mine", taught_models.TaughtModel({"w": np.array([np.nan])}, 1), version="1"
        )
    assert taught_models.load("views", "mine", version="1").weight == MODEL.weight


def test_merit_grows_with_accuracy_and_with_evidence():
    assert (
        taught_models.earned_weight(0.5, 1000)
        == taught_models.earned_weight(0.6, 6)
        == taught_models.earned_weight(1, 0)
        == 0
    )
    assert (
        0
        < taught_models.earned_weight(0.8, 10)
        < taught_models.earned_weight(0.8, 100)
        < taught_models.earned_weight(0.95, 100)
        < 0.9
    )


def test_a_newer_model_is_neither_read_nor_replaced():
    newer = (path := taught_models.save("views", "mine", MODEL, version="2 backbone")).read_bytes()
    with pytest.raises(ModelError, match="newer Cutaway"):
        taught_models.load("views", "mine", version="1 backbone")
    with pytest.raises(ModelError, match="newer Cutaway"):
        taught_models.save("views", "mine", MODEL, version="1 backbone")
    assert path.read_bytes() == newer


def test_the_copy_of_an_earlier_format_can_be_loaded_whatever_its_name():
    for version in ("1", "2"):
        taught_models.save("views", "é" * 60, MODEL, version=version)
    (copy,) = set(taught_models.names("views")) - {"é" * 60}
    assert taught_models.load("views", copy, version="2", earlier=["1"]).weight == MODEL.weight
