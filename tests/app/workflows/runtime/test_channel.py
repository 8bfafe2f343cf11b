import pickle
import socket
import threading

import numpy as np
import pytest

from app.workflows.runtime import channel
from app.workflows.runtime.channel import Channel, ChannelLost


@pytest.fixture
def ends(monkeypatch):
    monkeypatch.setattr(channel, "CHECK_EVERY_SECONDS", 0.02)
    ours, theirs = socket.socketpair()
    with ours, theirs:
        yield ours, theirs


def test_messages_of_any_size_arrive_whole_and_in_order(ends):
    sender, receiver = (Channel(end, lambda: None) for end in ends)
    picture = np.random.default_rng(0).integers(256, size=(720, 1280, 3), dtype=np.uint8)
    messages = [picture, None, np.asfortranarray(picture), picture[::2], "x" * 10**6, b"y" * 10**6]
    threading.Thread(target=lambda: [sender.send(message) for message in messages]).start()
    assert all(np.array_equal(receiver.receive(), message) for message in messages)


@pytest.mark.parametrize("fate", ["freezes", "dies"])
def test_an_end_that_stops_in_the_middle_of_a_message_is_lost(ends, fate):
    checks = []
    receiver = Channel(ends[0], lambda: checks.append(1))
    receiver.set_timeout(0.1)
    ends[1].sendall(pickle.dumps(b"x" * 1000)[:500])
    if fate == "dies":
        ends[1].close()
    with pytest.raises(ChannelLost) as lost:
        receiver.receive()
    assert lost.value.timed_out == bool(checks) == (fate == "freezes")


def test_sending_to_an_end_that_does_not_read_times_out(ends):
    sender = Channel(ends[0], lambda: None)
    sender.set_timeout(0.1)
    with pytest.raises(ChannelLost) as lost:
        sender.send(b"x" * 10**8)
    assert lost.value.timed_out
