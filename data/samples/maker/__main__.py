"""Writes the invented samples: python -m data.samples.maker [FOLDER]"""

import shutil
import sys
from pathlib import Path
from random import Random

from . import books, nsmc, opinions, toxic, tweets

SEED = 0

root = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent
for maker in (books, nsmc, opinions, toxic, tweets):
    folder = root / maker.__name__.rpartition(".")[2]
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in maker.files(Random(SEED)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
