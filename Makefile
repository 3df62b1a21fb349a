PYTHON ?= python3
# DVC starts each stage with `python`, which must be the environment's.
RUN = PATH="$(CURDIR)/.venv/bin:$$PATH"
INSTALL = .venv/bin/python -m pip install --quiet --constraint requirements.lock --editable

.PHONY: repro full test quick

# The quick profile, or whatever params.yaml now says.
repro: .venv/.installed
	@git rev-parse --git-dir >/dev/null 2>&1 || git init --quiet  # a zip download has no repository; DVC needs one
	$(RUN) wordlab upgrade --quiet  # mends a dvc.lock that a kill cut short
	$(RUN) dvc repro

# The full profile, in the project runs/full. Takes MIRROR=folder-or-URL, STUDY=name,... and BOOKS=number (docs/sources.md).
full: .venv/.installed $(if $(findstring nsmc,$(or $(STUDY),nsmc)),.venv/.korean)
	$(RUN) python -m tools.full $(if $(MIRROR),--mirror "$(MIRROR)") $(if $(STUDY),--study "$(STUDY)") $(if $(BOOKS),--books "$(BOOKS)")

test: .venv/.korean
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
	$(RUN) pytest -n auto --maxprocesses 4 --dist loadfile

# A first answer within a minute: the tests that are not marked slow.
quick: .venv/.korean
	$(RUN) ruff check .
	$(RUN) pytest -n auto --maxprocesses 4 --dist loadfile -m "not slow"

.venv/.installed: requirements.lock pyproject.toml
	@$(PYTHON) tools/check_system.py
	$(PYTHON) -m venv .venv
	$(INSTALL) ".[dev,dask]"
	touch $@

.venv/.korean: .venv/.installed
	$(INSTALL) ".[korean]"
	touch $@
