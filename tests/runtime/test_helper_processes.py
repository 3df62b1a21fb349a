import os
import subprocess
import sys

import pytest

from wordlab.runtime.helper_processes import helper_processes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are copied only on Linux")

SCRIPT = """
import os, signal
from wordlab.runtime.helper_processes import helper_processes

ready = []
def square(number):
    return number * number, ready == [os.getpid()]

with helper_processes(lambda: ready.append(os.getpid())) as spread:
    print(list(spread(square, [2, 3])), ready, flush=True)
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_helpers_prepare_work_in_order_and_end_with_a_killed_parent():
    environment = os.environ | {"WORDLAB_THREADS": "2"}
    # This waits for every process that holds the output's pipe, so a helper that lived on would time it out.
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("[(4, True), (9, True)] []\n", "")


def test_with_one_thread_there_are_no_helpers(monkeypatch):
    monkeypatch.setenv("WORDLAB_THREADS", "1")
    with helper_processes(pytest.fail) as spread:
        assert list(spread(lambda _: os.getpid(), [1])) == [os.getpid()]
