"""A script that imports the user's code, calls it on one text, and reports which files it opened.

It runs in a process of its own, with the standard library alone: the caller may have imported that code already, and an
audit hook cannot be removed. Its arguments are the report's file, then modules and "module:function" names.
"""

import atexit
import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import FrameType
from typing import Any

TEXT = "An example, to see which files are read."
_WRITING = os.O_WRONLY | os.O_RDWR
_GO_BETWEENS = ("pathlib", "codecs", "glob", "gzip", "os")  # these open a file on their caller's behalf


def _caller(frame: FrameType) -> str:
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _GO_BETWEENS:
        frame = frame.f_back
    return frame.f_code.co_filename


def main(report: str, *names: str) -> None:
    events: set[tuple[str, str, str]] = set()  # what was done, to which path, by the code in which file

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir") and isinstance(arguments[0], str | bytes | os.PathLike):
            action = "list" if event != "open" else "write" if arguments[2] & _WRITING else "read"
            events.add((action, os.path.abspath(os.fsdecode(arguments[0])), _caller(sys._getframe(1))))  # noqa: PTH100

    # Registered first, it runs last, and so sees what the user's code writes on exit.
    atexit.register(lambda: Path(report).write_text(json.dumps(sorted(events)), "ascii"))
    sys.path.insert(0, str(Path.cwd()))
    sys.addaudithook(watch)
    for name in names:
        module, _, function = name.partition(":")
        with suppress(Exception):  # the stage that runs this code reports its faults
            imported = import_module(module)
            if function:
                list(getattr(imported, function)(TEXT))  # a generator runs only when it is read


if __name__ == "__main__":
    main(*sys.argv[1:])
