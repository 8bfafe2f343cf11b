import pytest

from inference.backbones.hub import SIGLIP2, ModelUnavailableError


def folder_of(model):
    try:
        return model.fetch(lambda _: None)
    except ModelUnavailableError:
        if model is not SIGLIP2:
            raise
        pytest.skip(f"{model.name} cannot be downloaded")
