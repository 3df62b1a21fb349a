"""Downloads by the hub's own client, from a hub on loopback."""

import hashlib
import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.encoders import write
from tests.support.server import Handler, Server

pytestmark = pytest.mark.slow

NAME, COMMIT = "someone/tiny", "c0ffee00" * 5
PRINT_THE_POOLING = """
from wordlab.features.encoders import params, view
from wordlab.runtime.errors import plain_errors
with plain_errors():
    print(view.ENCODER.encoder(params.EncoderView(encoder="someone/tiny")).settings.pooling)
"""


class HubHandler(Handler):
    def do_HEAD(self):
        self.do_GET()

    def reply(self, code, body, headers=(), at_most=None):
        headers = {**dict(headers), "X-Repo-Commit": COMMIT}
        super().reply(code, body, headers, 0 if self.command == "HEAD" else at_most)


class Hub(Server):
    def __init__(self, cache):
        super().__init__()
        self.RequestHandlerClass, self.cache = HubHandler, cache

    def publish(self, folder):
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}
        siblings = [{"rfilename": name, "size": 10**6 * (name == "model.safetensors") * 7} for name in files]
        info = {"id": NAME, "sha": COMMIT, "siblings": siblings, "cardData": {"license": "mit"}}
        tree = [
            {"type": "file", "path": name, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
            for name, content in files.items()
        ]
        replies = {"": info, "/revision/main": info, f"/revision/{COMMIT}": info, f"/tree/{COMMIT}": tree}
        self.files |= {f"/api/models/{NAME}{path}": json.dumps(reply).encode() for path, reply in replies.items()}
        self.files |= {f"/{NAME}/resolve/{COMMIT}/{name}": content for name, content in files.items()}

    def open_encoder(self, offline=False):
        settings = {"HF_ENDPOINT": self.url, "HF_HUB_CACHE": str(self.cache), "HF_HUB_OFFLINE": str(int(offline))}
        environment = os.environ | settings | {"no_proxy": "127.0.0.1", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
        command = [sys.executable, "-c", PRINT_THE_POOLING]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture
def hub(tmp_path):
    with Hub(tmp_path / "hub") as running:
        yield running


def test_a_download_is_announced_and_then_works_offline(hub, folder):
    hub.publish(folder)
    first = hub.open_encoder()
    assert first.stdout == "mean\n"
    assert f"Downloading the encoder {NAME} (7 MB, licence: mit)" in first.stderr
    assert hub.open_encoder(offline=True).stdout == "mean\n"


def test_a_cache_that_another_program_half_filled_is_completed(hub, folder):
    write(folder / "1_Pooling/config.json", {"pooling_mode": "cls"})
    hub.publish(folder)
    repository = hub.cache / "models--someone--tiny"
    shutil.copytree(folder, repository / "snapshots" / COMMIT, ignore=shutil.ignore_patterns("1_Pooling"))
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(COMMIT)
    assert "may lack files" in hub.open_encoder(offline=True).stderr
    assert hub.open_encoder().stdout == "cls\n"


def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(hub, folder):
    write(folder / "config.json", {"model_type": "gpt2"})
    hub.publish(folder)
    assert "of the type gpt2" in hub.open_encoder().stderr
    assert not [request for request in hub.requests if request.path.endswith(".safetensors")]


def test_a_gated_model_is_said_to_be_gated(hub, folder):
    def refuse(handler):
        handler.reply(403, b"{}", {"X-Error-Code": "GatedRepo"})

    hub.publish(folder)
    hub.files |= {path: refuse for path in hub.files if "/resolve/" in path}
    assert "is gated" in hub.open_encoder().stderr
