"""The scripts of the top-level stages/ folder, under the name by which a project outside the checkout runs them.

A wheel carries that folder as wordlab/stages/, and Python prefers a package to this module. So this serves only an
editable install, where the one copy lies beside the library.
"""

from pathlib import Path

from wordlab.runtime.garbage import collect_rarely

__path__ = [str(Path(__file__).resolve().parents[1] / "stages")]
collect_rarely()  # as that folder's __init__.py does
