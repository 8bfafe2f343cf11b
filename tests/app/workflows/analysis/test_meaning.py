"""The narration is parted into sentences as people punctuate it."""

import pytest

from app.edit.project import Word
from app.workflows.analysis.meaning import sentences


@pytest.mark.parametrize("ending", [".", '."', ".”", ".’", ".)", "؟", "。"])
def test_a_sentence_ends_at_a_stop_inside_any_quotation_marks(ending):
    texts = [" The", " cooks’", f" rule{ending}", " Now", " stir"]
    words = [Word(second, second + 1, text) for second, text in enumerate(texts)]
    assert sentences(words) == [words[:3], words[3:]]
