import subprocess
import sys

SCRIPT = """
import pickle, sys
from dataclasses import fields
from ui import tasks

kinds = tasks.Task.__subclasses__()
assert tasks.FirstCut in kinds
for kind in kinds:
    pickle.dumps(kind(*[None] * len(fields(kind))))
print(*sorted({"cv2", "torch", "transformers", "PySide6", "app.workflows.first_cut"} & set(sys.modules)))
"""


def test_making_and_sending_any_task_imports_neither_the_analysis_nor_qt():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split() == []
