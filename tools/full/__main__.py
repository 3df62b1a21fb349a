"""Run the built-in studies on their real corpora in runs/full, which is an ordinary project, and commit the results."""

from argparse import ArgumentParser

from tools.full.run import run_full
from wordlab.runtime.errors import plain_errors

parser = ArgumentParser(prog="python -m tools.full", description=__doc__)
parser.add_argument("--mirror", help="a folder or URL to read instead of the upstream sites")
parser.add_argument("--study", help="run only this study, or several joined by commas")
parser.add_argument("--books", type=int, help="fetch only so many books")
with plain_errors():
    run_full(**vars(parser.parse_args()))
