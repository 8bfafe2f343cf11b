import pytest

from app.edit.curves import Curves, Score, Term
from tests.app.edit.angles.hand_made import camera, cut_by


@pytest.mark.parametrize(("for_wide", "reason"), [(0.45, "The style."), (0.3, "The hands.")])
def test_a_style_is_named_where_the_other_cues_alone_would_have_chosen_otherwise(for_wide, reason):
    def term(text, value, cue):
        return Term(text, (value,) * 60, cue)

    head = Score((term("The hands.", 0.4, "hands_at_work"), term("The style.", 0.15, "style_close")))
    front = Score((term("Talk.", for_wide, "narration_to_viewer"), term("The style.", 0, "style_wide")))
    project = cut_by(
        [camera("head", 60), camera("front", 60)], Curves(head, frozendict(head=head, front=front))
    )
    (first_sentence,) = {angle.reason[: len(reason)] for angle in project.angles if angle.camera == "head"}
    assert first_sentence == reason
