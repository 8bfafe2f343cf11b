"""Downloads, from a server on this machine that answers as the hub does."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random

import pytest
from huggingface_hub import constants

from app.base.errors import ModelError
from app.base.progress import ignore_progress
from app.workflows import model_folders
from inference.backbones.hub import HubModel, ModelUnavailableError

MODEL = HubModel("some/model", "a" * 40)
FILES = {"config.json": b"{}", "model.safetensors": Random(0).randbytes(3_000_000)}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        data = FILES[name := self.path.rpartition("/")[2]]
        tag = hashlib.sha256(data) if len(data) > 100 else hashlib.sha1(b"blob %d\0" % len(data) + data)
        about = {
            "X-Repo-Commit": MODEL.revision,
            "X-Linked-Etag": tag.hexdigest(),
            "X-Linked-Size": len(data),
        }
        self.answer(302, about | {"Location": f"http://127.0.0.1:{self.server.server_port}/store/{name}"})

    def do_GET(self):
        if not self.path.startswith("/store/"):
            return self.answer(302, {"Location": f"/store/{self.path.rpartition('/')[2]}"})
        data, start = FILES[self.path[7:]], int(self.headers.get("Range", "bytes=0-")[6:-1])
        if self.path[7:] == self.server.spoiled:
            data = bytes(len(data))
        if self.server.is_down and start:
            return self.answer(403, {})
        end = start + self.server.bytes_a_connection
        within = {"Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"} if start else {}
        self.answer(206 if start else 200, within | {"Content-Length": len(data) - start})
        self.server.sent += self.wfile.write(data[start:end])
        return None

    def answer(self, code, headers):
        self.server.tokens += self.headers.get_all("Authorization", [])
        self.server.agents += self.headers.get_all("User-Agent", [])
        self.send_response_only(code)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.sent, server.tokens, server.agents = 0, [], []
        server.bytes_a_connection, server.is_down, server.spoiled = 10**9, False, None
        address = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "ENDPOINT": address,
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "DOWNLOAD_CHUNK_SIZE": 10_000,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv("HF_TOKEN", "the user's own")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
    assert not server.tokens and not any("torch" in agent for agent in server.agents)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_broken_connection_is_resumed_with_progress(hub):
    hub.bytes_a_connection, fractions = 2_000_000, []
    assert contents(MODEL.fetch(fractions.append)) == FILES and hub.sent == 3_000_002
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert MODEL.fetch(fractions.append) == MODEL.local_folder() and hub.sent == 3_000_002


def test_a_download_that_fails_keeps_only_its_whole_files(hub, tmp_path):
    hub.bytes_a_connection, hub.is_down = 2_000_000, True
    with pytest.raises(ModelUnavailableError, match="some/model"):
        MODEL.fetch(lambda _: None)
    assert not MODEL.local_folder() and sum(path.stat().st_size for path in tmp_path.rglob("*.*")) < 1000
    hub.sent, hub.is_down = 0, False
    assert contents(MODEL.fetch(lambda _: None)) == FILES and hub.sent == 3_000_000


@pytest.mark.parametrize("file", FILES)
def test_a_damaged_download_never_passes_for_the_model(hub, file):
    hub.spoiled = file
    with pytest.raises(ModelUnavailableError, match="Damaged"):
        MODEL.fetch(lambda _: None)
    assert not MODEL.local_folder()
    hub.spoiled = None
    assert contents(MODEL.fetch(lambda _: None)) == FILES


def test_a_model_asked_for_by_its_branch_is_found_again_without_the_network(hub):
    model = HubModel(MODEL.name, "main")
    assert contents(model.fetch(lambda _: None)) == contents(model.local_folder()) == FILES


def test_a_folder_carries_the_models_to_a_machine_with_no_network(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(model_folders, "USES", {MODEL: "tests"})
    model_folders.fetch_all(tmp_path / "stick", on_progress=ignore_progress)
    shutil.rmtree(tmp_path / "hub")
    hub.bytes_a_connection, hub.is_down = 1, True
    with pytest.raises(ModelError, match="holds no model"):
        model_folders.take_from(tmp_path, on_progress=ignore_progress)
    model_folders.take_from(tmp_path / "stick", on_progress=ignore_progress)
    assert contents(MODEL.fetch(lambda _: None)) == FILES
