PYTHON ?= python3
BIN := .venv/bin
UV_PIP := $(BIN)/uv --quiet --system-certs pip
NEWEST := 3.14
RUNTIME := src/clew/compiler/runtime.clew-code

.PHONY: run test test-newest test-lowest lint docs bench clean

run: .venv/runs $(RUNTIME)
	$(BIN)/clew edge solve

# The tests start hundreds of Pythons. Under PYTHONDONTWRITEBYTECODE, each would compile clew's source again.
test: .venv/tests $(RUNTIME)
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n 2

# uv takes that Python from the PATH, or else downloads it. Where there is micromamba, conda-forge's is used.
test-newest: $(BIN)/uv
	if ! $(BIN)/uv python find $(NEWEST) >/dev/null 2>&1 && [ ! -d .venv/conda ] && command -v micromamba; then \
		micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/conda" --channel conda-forge python=$(NEWEST); fi
	PATH="$$PATH:$(CURDIR)/.venv/conda/bin" $(BIN)/uv venv --quiet --clear --python $(NEWEST) .venv/newest
	$(UV_PIP) install --python .venv/newest --editable '.[dev]'
	.venv/newest/bin/pytest -n 2

# Each dependency that pyproject.toml declares for users is at its lower bound. The rest are as new as can be.
test-lowest: $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(UV_PIP) compile --python .venv/lowest --resolution lowest-direct --no-deps --extra cluster --extra ilp \
		pyproject.toml --output-file .venv/lowest/pins.txt
	$(UV_PIP) install --python .venv/lowest --constraint .venv/lowest/pins.txt --editable '.[dev]'
	.venv/lowest/bin/pytest -n 2

lint: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: .venv/docs
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --doctree-dir build/doctrees docs build/site
	@echo "The manual is at build/site/index.html"

bench: .venv/tests $(RUNTIME)
	$(BIN)/python benchmarks/speed.py

clean:
	rm -rf .venv build .hypothesis .mypy_cache .pytest_cache .ruff_cache $(RUNTIME)

# Installing builds it too. After an edit clew ignores the old one, and compiles the runtime once for each cache.
$(RUNTIME): $(shell find src/clew/compiler -name '*.py') src/clew/native/machine.py
	$(BIN)/python -m clew.compiler.prebuilding

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --quiet 'uv>=0.11'

.venv/runs: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/docs: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[docs]'
	touch $@ .venv/runs

.venv/tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/runs
