"""The server of docs/serving.md, run with no packages but those that the page lists."""

import re
import socket
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, packages_distributions, requires

import pytest
import requests
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import wordlab
from tests.support.docs import blocks
from tests.support.encoders import tiny_encoder
from tests.support.supervised import made_rows

pytestmark = pytest.mark.slow

# A module that is None in sys.modules cannot be imported, as if it were not installed.
START = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[2:]))
import uvicorn
uvicorn.run("server:app", fd=int(sys.argv[1]), log_level="warning")
"""


def with_requirements(names):
    found, waiting = set(), list(names)
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found.add(name)
            try:
                needed = map(Requirement, requires(name) or [])
            except PackageNotFoundError:
                continue
            waiting += [each.name for each in needed if not each.marker or each.marker.evaluate({"extra": ""})]
    return found


@pytest.mark.skipif(sys.platform == "win32", reason="the server inherits its socket")
@pytest.mark.parametrize("with_encoder", [False, True])
def test_the_server_answers_with_only_the_listed_packages(tmp_path, with_encoder):
    rows = made_rows(60)
    encoder = tiny_encoder(tmp_path / "encoder") if with_encoder else None
    model = wordlab.TextClassifier(encoder=encoder, language="en")
    if with_encoder:  # the default search might leave so poor an encoder out
        views = {"meaning": {"encoder": str(encoder)}, "words": {}}
        model = wordlab.TextClassifier(settings={"views": views, "model": {"view": "words+meaning"}})
    model.fit([row["text"] for row in rows], [row["labels"][0] for row in rows]).save(tmp_path / "model")
    (tmp_path / "server.py").write_text(blocks("serving.md", "python")[0])

    lines = re.findall(r"requirements.lock ([\w -]+)", blocks("serving.md", "sh")[0])[: 1 + with_encoder]
    installed = with_requirements([*" ".join(lines).split(), "fastapi", "uvicorn"]) | {"wordlab"}
    # tokenizers requires huggingface-hub only to download, and a saved model must not need that.
    installed -= {"huggingface-hub"}
    owners = packages_distributions().items()
    absent = [module for module, names in owners if installed.isdisjoint(map(canonicalize_name, names))]
    assert {"sklearn", "pandas", "dvc"} <= set(absent)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/predict"
        command = [sys.executable, "-c", START, str(listener.fileno()), *absent]
        server = subprocess.Popen(command, cwd=tmp_path, pass_fds=[listener.fileno()])
    try:
        with requests.Session() as session:
            session.trust_env = False
            answers = session.post(address, json={"texts": ["cat1 cat2", "dog1 dog2", ""]}, timeout=300).json()
    finally:
        server.terminate()
        server.wait()
    assert [answer["label"] for answer in answers] == ["cat", "dog", None]
    assert answers[0]["confidence"] == pytest.approx(model.predict_proba(["cat1 cat2"]).max())
