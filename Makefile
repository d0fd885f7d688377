PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint rehearse bundle reference

# Solve the 400 ARC-AGI-1 evaluation tasks, write submission/ and print the score.
run: $(VENV)/.installed
	$(BIN)/arc-evolve solve arc1-eval --seconds-per-task 1.5

test: lint
	$(BIN)/pytest

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The slow checks: new environments with Kaggle's library versions, installs, cold caches and the manual's examples.
rehearse: $(VENV)/.installed-dev
	$(BIN)/pytest -m rehearsal --durations=5

bundle: $(VENV)/.installed
	$(BIN)/python build_kernel.py

# Write the generated part of docs/language.md again.
reference: $(VENV)/.installed
	{ sed '/^<!-- generated/q' docs/language.md && echo && $(BIN)/arc-evolve grammar --reference; } > docs/.language.md
	mv docs/.language.md docs/language.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed
