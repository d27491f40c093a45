# Each target first installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: example test lint docs benchmark

example: .venv/.installed
	$(BIN)/tosalint-opt examples/classifier.mlir --tosalint-infer-shapes --tosalint-verify

test: .venv/.installed-dev
	$(BIN)/lit --succinct --verbose test
	$(BIN)/pytest

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.installed
	$(BIN)/python -c 'from tosalint.diagnostics import explain; print(explain.reference_page(), end="")' > docs/codes.md

benchmark: .venv/.installed
	$(BIN)/python benchmarks/run.py

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q python
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
