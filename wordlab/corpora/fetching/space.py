"""Whether the disks have room for a download, before it starts."""

import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from wordlab.corpora.limits import MB
from wordlab.runtime.errors import WordlabError


def require_space(needs: Iterable[tuple[Path, int]], remedy: str) -> None:
    """`needs` gives folders with the bytes that each will take. Folders on one disk share its room."""
    needed, folders = Counter[int](), {}
    for folder, size in needs:
        folder = folder.absolute()
        existing = next(each for each in (folder, *folder.parents) if each.exists())
        disk = existing.stat().st_dev
        needed[disk] += size
        folders[disk] = existing
    for disk, folder in folders.items():
        if (free := shutil.disk_usage(folder).free) < needed[disk]:
            raise WordlabError(
                f"This needs about {size_in_words(needed[disk])} on the disk that holds {folder}, "
                f"which has {size_in_words(free)} free. {remedy}"
            )


def size_in_words(size: float) -> str:
    return f"{size / MB / 1000:.1f} GB" if size >= 1000 * MB else f"{size / MB:.0f} MB"
