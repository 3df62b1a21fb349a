"""A small invented corpus, and the command and stages run in this process."""

import csv
import random
from contextlib import chdir, contextmanager
from pathlib import Path

from typer.testing import CliRunner

from tests.support.in_process import run_stages as run_stages
from wordlab.cli.main import app

TELLING = {
    "good": ["lovely", "sturdy", "bright", "perfect", "delighted"],
    "=bad": ["broken", "flimsy", "dim", "awful", "refund"],
    "007": ["gadget", "secret", "agent", "martini", "tuxedo"],
}
COMMON = ["lamp", "box", "cable", "shade", "desk", "bulb", "switch", "parcel", "week", "room", "stand", "cord", "base"]
HEADER = ["Ref", "Title", "Body", "Mood", "Tags", "Price", "Brand", "Part"]


def reviews(count, seed=0):
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        mood, brand = chance.choice(list(TELLING)), chance.choice(["Acme", "Zed"])
        words = chance.sample(COMMON, 7) + chance.sample(TELLING[mood], 2)
        chance.shuffle(words)
        tags = ";".join(word for word in ("lamp", "box") if word in words)
        price = (10 if mood == "good" else 5) * (10 if brand == "Zed" else 1)
        part = "test" if number % 4 == 0 else "train"
        rows.append([f"{number:04}", " ".join(words[:2]), " ".join(words[2:]), mood, tags, price, brand, part])
    return rows


def write_table(path, rows, header=HEADER):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def wordlab(*arguments, stdin=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@contextmanager
def trained_project(root, rows, studies):
    """Inside a new project that holds `rows` as r.csv. `studies` gives the options of `add` for each name."""
    wordlab("init", root, "--empty")
    with chdir(root):
        write_table(Path("r.csv"), rows)
        for name, options in studies.items():
            wordlab("add", name, "r.csv", "--no-encoder", *options.split())
            run_stages(name)
        yield root
