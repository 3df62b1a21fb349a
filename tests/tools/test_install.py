import re
import subprocess
import sys
import tomllib
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tools.check_system import fault

CHECKOUT = Path(__file__).parents[2]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize(
    "system",
    [("Linux", "x86_64", "2.36"), ("Linux", "aarch64", "2.28"), ("Darwin", "arm64", "15.1"), ("Windows", "AMD64", "")],
)
def test_a_supported_system_passes(system):
    assert fault((3, 12), *system) == ""


@pytest.mark.parametrize(
    "system",
    [
        ("Darwin", "x86_64", "15.1"),
        ("Darwin", "arm64", "12.6"),
        ("Linux", "x86_64", "2.17"),
        ("Linux", "x86_64", ""),  # musl
        ("Linux", "armv7l", "2.36"),
        ("Windows", "ARM64", ""),
        ("FreeBSD", "amd64", ""),
    ],
)
def test_another_is_told_what_is_supported(system):
    assert "Apple silicon" in fault((3, 12), *system)


@pytest.mark.parametrize("minor", range(9, 17))
def test_make_and_pip_accept_the_same_pythons(minor):
    accepted = f"3.{minor}" in SpecifierSet(PROJECT["requires-python"])
    assert ("make PYTHON=" in fault((3, minor), "Linux", "x86_64", "2.36")) != accepted


def test_this_system_passes():
    assert subprocess.run([sys.executable, CHECKOUT / "tools/check_system.py"]).returncode == 0


def test_the_lock_pins_all_that_make_installs_within_the_declared_bounds():
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)$", (CHECKOUT / "requirements.lock").read_text("utf-8"), re.M))
    extras = [line for extra in ("dev", "dask", "korean") for line in PROJECT["optional-dependencies"][extra]]
    for declared in map(Requirement, PROJECT["dependencies"] + extras):
        assert pins[canonicalize_name(declared.name)] in declared.specifier
        for needed in map(Requirement, distribution(declared.name).requires or ()):
            assert needed.marker or canonicalize_name(needed.name) in pins
