PYTHON ?= python3
OUT ?= out
INPUT ?=

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile
PACKAGES := analysis cli core models reports survey

.PHONY: report example test test-slow lint types

# The example needs no model; a file of free-text answers does.
report: .venv/installed-$(if $(INPUT),models,base)
	$(BIN)/culturestat report $(if $(INPUT),"$(INPUT)") -o "$(OUT)"

# The pages that a plain `quarto render` needs.
example: .venv/installed-base
	$(BIN)/python scripts/stage_example.py

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev
	$(PYTEST) -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot see through the editable install, so it reads the packages through links.
types: .venv/installed-dev
	mkdir -p build/types/culturestat
	for name in $(PACKAGES); do ln -sfn ../../../$$name build/types/culturestat/$$name; done
	for file in api/*.*; do ln -sfn ../../../$$file build/types/culturestat/; done
	cd build/types && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p culturestat

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/installed-models: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[models]"
	touch $@ .venv/installed-base

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[models,dev]"
	touch $@ .venv/installed-base .venv/installed-models
