import os
import subprocess
import sys

import pytest
from numba.core import caching

from wordlab.runtime.compiled import kernel

HELPERS = """
from numba import types
from numba.extending import intrinsic
from wordlab.runtime.compiled import kernel

@intrinsic
def combine(_, a, b):
    return types.int64(types.int64, types.int64), lambda context, builder, signature, args: builder.add(*args)
"""
MAIN = """
from constants import STEP
from helpers import combine
from wordlab.runtime.compiled import kernel

@kernel(inline="always")
def inner(x):
    return combine(x, STEP)

@kernel
def outer(x):
    return inner(x)

print(outer(5), len(outer.stats.cache_hits))
"""


@pytest.mark.slow
def test_machine_code_is_kept_until_an_intrinsic_or_a_constant_in_another_file_changes(tmp_path):
    def run(helpers, step):
        for name, source in {"main": MAIN, "helpers": helpers, "constants": f"STEP = {step}"}.items():
            (tmp_path / f"{name}.py").write_text(source)
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        return subprocess.check_output([sys.executable, "-B", tmp_path / "main.py"], env=environment, text=True).split()

    assert run(HELPERS, 3) == ["8", "0"]
    assert run(HELPERS, 3) == ["8", "1"]
    assert run(HELPERS.replace("builder.add", "builder.mul"), 3) == ["15", "0"]
    assert run(HELPERS, 4) == ["9", "0"]


def test_a_kernel_runs_where_no_folder_can_be_written(monkeypatch):
    def refuse(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    assert kernel(lambda x: x + 1)(1) == 2
