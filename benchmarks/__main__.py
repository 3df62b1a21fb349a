"""Run benchmarks and print a Markdown table for each.

A benchmark is a module of this package with a function `run(settings)` that yields rows from `harness.race`.
A module whose rows have other columns sets its own HEADER.
One that can be run in parts says by NAMING_CELLS how many of a row's first cells tell it from the others.
The manual describes today's release, so the columns that a module lists as PAST_RELEASES are printed but not written.
"""

import argparse
import os
import re
from importlib import import_module
from pathlib import Path

from benchmarks import harness
from wordlab.runtime.errors import plain_errors

DOCS = Path(__file__).parents[1] / "docs"


def main() -> None:
    # Read, not imported: one benchmark must not need another's peers.
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    known = [file.stem for file in files if "\ndef run(" in file.read_text(encoding="utf-8")]
    parser = argparse.ArgumentParser("python -m benchmarks", description="wordlab beside its peers.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--mirror", required=True, help="the folder or URL that holds the real corpora")
    parser.add_argument("--rounds", type=int, default=3, help="timed runs of each contender (default: 3)")
    parser.add_argument("--whole", action="store_true", help="give slow peers whole corpora, not slices")
    parser.add_argument("--part", action="append", default=[], help="run only this part of a benchmark that has parts")
    parser.add_argument("--write", action="store_true", help="put each table in its place in docs/")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"no benchmark is named {unknown[0]}; choose from {', '.join(known)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")

    os.environ["WORDLAB_CACHE_MB"] = "0"  # or a second round would only look its fits up
    settings = harness.Settings(arguments.mirror, arguments.rounds, arguments.whole, tuple(arguments.part))
    print(f"{harness.hardware()}. Medians of {settings.rounds} alternating runs.")
    for name in arguments.names or known:
        try:
            module = import_module(f"benchmarks.{name}")
        except ModuleNotFoundError as error:
            parser.exit(1, f"error: {name} needs {error.name}. Run: pip install -e '.[bench]'\n")
        table = [getattr(module, "HEADER", harness.HEADER)]
        print(f"\n## {name}\n\n{table[0]}", flush=True)
        for row in module.run(settings):
            print(row, flush=True)
            table.append(row)
        if arguments.write:
            written = without_columns("\n".join(table), getattr(module, "PAST_RELEASES", ()))
            write_table(name, written, getattr(module, "NAMING_CELLS", 0) if arguments.part else 0)


def without_columns(table: str, names: tuple[str, ...]) -> str:
    rows = [line.split("|") for line in table.splitlines()]
    left_out = {place for place, name in enumerate(rows[0]) if name.strip() in names}
    return "\n".join("|".join(cell for place, cell in enumerate(row) if place not in left_out) for row in rows)


def write_table(name: str, table: str, naming_cells: int = 0) -> None:
    """Replace the table that follows the line `<!-- python -m benchmarks NAME -->`, on whichever page has it.

    With `naming_cells`, the table holds only some rows, each known by that many of its first cells; the rest stay.
    """
    marker = f"<!-- python -m benchmarks {name} -->\n"
    for page in DOCS.glob("*.md"):
        before, present, after = page.read_text("utf-8").partition(marker)
        if present:
            rest = re.sub(r"\A(\|.*\n)*", "", after)
            old = after.removesuffix(rest).splitlines() if naming_cells else []
            page.write_text(f"{before}{marker}{_merged(old, table, naming_cells)}\n{rest}", "utf-8", newline="\n")


def _merged(old: list[str], table: str, naming_cells: int) -> str:
    new = table.splitlines()
    if old[:1] != new[:1]:  # other columns
        return table
    return "\n".join({tuple(row.split("|")[1 : 1 + naming_cells]): row for row in old + new}.values())


if __name__ == "__main__":
    with plain_errors():
        main()
