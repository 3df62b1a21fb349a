"""The first stage of a project that wordlab 0.1 or 0.2 made."""

import sys

from wordlab.pipeline.format import NEEDS_UPGRADE

if __name__ == "__main__":
    sys.exit(f"error: {NEEDS_UPGRADE}")
