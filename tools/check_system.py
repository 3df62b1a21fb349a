"""Stops an install early on a system for which wordlab's libraries have no wheels (docs/install.md).

It runs before anything is installed, on whatever Python 3 the user has, so it keeps to the standard library.
"""

import platform
import sys

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
# For each system: its processors, and the oldest release (of glibc, on Linux).
SUPPORTED = {
    "Linux": (("x86_64", "aarch64"), (2, 28)),
    "Darwin": (("arm64",), (14,)),
    "Windows": (("AMD64",), ()),
}


def fault(python: tuple, system: str, machine: str, release: str) -> str:
    """Why wordlab cannot be installed here, or nothing if it can."""
    if not OLDEST_PYTHON <= python <= NEWEST_PYTHON:
        oldest, newest, given = (_dotted(version) for version in (OLDEST_PYTHON, NEWEST_PYTHON, python))
        return f"wordlab needs Python {oldest} to {newest}, and this is {given}. Try: make PYTHON=python{newest}"
    machines, oldest_release = SUPPORTED.get(system, ((), ()))
    if machine not in machines or tuple(map(int, filter(str.isdecimal, release.split(".")))) < oldest_release:
        return (
            f"Some of wordlab's libraries have no wheels for this system ({system} on {machine}). It needs Linux with "
            "glibc 2.28 or later on x86-64 or ARM, macOS 14 or later with a Python built for Apple silicon, or Windows "
            "on x86-64. A Linux container will do: see docs/install.md."
        )
    return ""


def _dotted(version: tuple) -> str:
    return ".".join(map(str, version))


def _release() -> str:
    library, version = platform.libc_ver()
    return version if library == "glibc" else platform.mac_ver()[0]


if __name__ == "__main__":
    sys.exit(fault(sys.version_info[:2], platform.system(), platform.machine(), _release()) or None)
