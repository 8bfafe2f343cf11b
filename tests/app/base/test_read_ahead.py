import threading

from app.base.read_ahead import read_ahead


def test_a_caller_that_leaves_early_leaves_no_producer_running():
    def endless():
        while True:
            yield 1

    before = threading.active_count()
    with read_ahead((endless() for _ in range(9)), threads=3, ahead=5) as items:
        assert next(items) == 1
    assert threading.active_count() == before
