# Each target first installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: example test test-browser lint docs picture benchmark chromium

example: .venv/.installed
	$(BIN)/tosalint-opt examples/classifier.mlir --tosalint-infer-shapes --tosalint-verify

test: .venv/.installed-dev
	$(BIN)/python -m compileall -q python
	$(BIN)/lit --succinct --verbose test
	$(BIN)/pytest --numprocesses=auto

test-browser: .venv/.installed-dev chromium
	$(BIN)/pytest test/browser --import-mode=prepend

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.installed
	$(BIN)/python -c 'from tosalint.diagnostics import explain; print(explain.reference_page(), end="")' > docs/codes.md
	$(BIN)/python -c 'from tosalint.build.stub import stub; print(stub(), end="")' > python/tosalint/build/__init__.pyi

picture: .venv/.installed-dev chromium
	$(BIN)/python test/browser/picture.py docs/view.png

benchmark: .venv/.installed-dev
	$(BIN)/python -m benchmarks

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

# Debian's, unless one is on PATH or CHROMIUM names a browser.
chromium:
	command -v "$${CHROMIUM:-chromium}" || { $(AS_ROOT) apt-get update -qq && \
	  $(AS_ROOT) apt-get install -y -qq --no-install-recommends chromium fonts-liberation; }
