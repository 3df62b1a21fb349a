"""The data files that the user's code reads, such as a word list. They count as part of that code.

Two ways of finding them make up for each other. Running the code shows the files whose names it computes. Reading its
strings shows those that only some texts need, and those that a compiled library opens without Python.
"""

import hashlib
import json
import os
import sys
from collections.abc import Collection
from pathlib import Path

from wordlab.runtime.layout import PIPELINE_FOLDERS, cache_folder
from wordlab.runtime.stat_cache import remembered

_PROBE = Path(__file__).with_name("file_probe.py")
_NOT_DATA = (".py", ".pyc", ".so", ".pyd", ".log")
_PROJECT_FILES = ("params.yaml", "dvc.yaml", "dvc.lock")


def data_files(sources: Collection[Path], entries: Collection[str], root: Path) -> dict[str, Path]:
    """The files that the code reads and the folders that it lists, by their paths from `root` if they lie there.

    `sources` are the code's files. `entries` are modules to import, and "module:function" names to call on a text.
    """
    from wordlab.runtime.named_paths import files_named_in, names_written_in, reachable_statements

    statements = reachable_statements(sources, [entry.partition(":")[2] for entry in entries])
    named = {_absolute(file) for file in files_named_in(statements, {root, *(source.parent for source in sources)})}
    seen = _observed(sources, entries, root)
    listed = seen["list"] - {root, *(source.parent for source in sources)}
    paths = named | seen["read"] | {file for folder in listed for file in folder.glob("*") if file.is_file()}
    written = names_written_in(statements) | {path.name for path in seen["write"]}
    paths = {path for path in paths if path.name not in written} | (listed - {path.parent for path in seen["write"]})
    names = {(path.relative_to(root) if path.is_relative_to(root) else path): path for path in paths if path.exists()}
    return {name.as_posix(): path for name, path in sorted(names.items()) if _is_data(name)}


def _observed(sources: Collection[Path], entries: Collection[str], root: Path) -> dict[str, set[Path]]:
    """The paths that the code reads, writes and lists. It is run again only after it, or what it read, has changed."""
    watched: list[Path] = []

    def probe() -> list[list[str]]:
        own = set(map(str, sources))
        events = [
            [action, path]
            for action, path, caller in _run_probe(entries, root)
            # Libraries read their own files too, and Python lists folders to find modules.
            if caller in own or (action != "list" and Path(path).is_relative_to(root) and Path(path).is_file())
        ]
        read = (Path(path) for action, path in events if action == "read" and ["write", path] not in events)
        watched.extend(path for path in read if path.is_file())
        return events

    code = hashlib.sha256(b"\0".join(source.read_bytes() for source in sorted(sources))).hexdigest()
    events = remembered(cache_folder(root), f"files of {sorted(entries)} in {root}", watched, probe, code)
    return {kind: {Path(path) for action, path in events if action == kind} for kind in ("read", "write", "list")}


def _run_probe(entries: Collection[str], root: Path) -> list[list[str]]:
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [sys.executable, "-P", "-B", str(_PROBE), str(report), *sorted(entries)]
        subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True)
        return json.loads(report.read_bytes()) if report.exists() else []


def _is_data(name: Path) -> bool:
    """False for code, for installed libraries, for what the pipeline writes, and for a cache in a hidden folder."""
    hidden = not name.is_absolute() and any(part.startswith(".") for part in name.parts)
    installed = {"site-packages", "__pycache__"} & set(name.parts) or name.is_relative_to(sys.prefix)
    ours = name.as_posix() in _PROJECT_FILES or any(map(name.is_relative_to, PIPELINE_FOLDERS))
    of_the_system = any(map(name.is_relative_to, ("/dev", "/proc", "/sys")))
    return not (hidden or installed or ours or of_the_system or name.suffix in _NOT_DATA)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  a link keeps its name
