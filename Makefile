PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint ops/constraints.txt
# Tests and benchmarks start the command hundreds of times, and some machines never write bytecode by themselves.
COMPILE := $(BIN)/python -m compileall -q cli engine ledger migrations ops
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal

.PHONY: demo test test-all check bench studies docs freeze

demo: .venv/product
	@$(BIN)/pitbook demo

test: .venv/tools
	@$(COMPILE)
	$(PYTEST) -m "not long"

test-all: .venv/tools
	@$(COMPILE)
	$(PYTEST)

check: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/tools
	@$(COMPILE)
	$(BIN)/python -m ops.bench

studies: .venv/tools
	$(BIN)/python -m ops.studies

docs: .venv/tools
	$(BIN)/python -m ops.reference

freeze: .venv/tools
	$(BIN)/python -m tests.frozen.freeze

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Pitbook needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml ops/constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --editable .
	@touch $@

.venv/tools: pyproject.toml ops/constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/product
