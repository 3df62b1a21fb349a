PYTHON ?= python3
# DVC starts each stage with `python`, which must be the environment's.
RUN = PATH="$(CURDIR)/.venv/bin:$$PATH"

.PHONY: repro test

repro: .venv/.installed
	@git rev-parse --git-dir >/dev/null 2>&1 || git init --quiet  # a zip download has no repository; DVC needs one
	$(RUN) dvc repro

test: .venv/.installed
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) pytest -n auto --maxprocesses 4 --dist loadfile

.venv/.installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "wordlab needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement requirements.lock
	.venv/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
