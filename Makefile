PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench clean

run: .venv/runs
	$(BIN)/clew edge solve

test: .venv/tests
	$(BIN)/pytest -n 2

lint: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/tests
	$(BIN)/python benchmarks/speed.py

clean:
	rm -rf .venv .hypothesis .mypy_cache .pytest_cache .ruff_cache

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/runs: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/runs
