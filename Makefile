PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test test-faults lint install

run: $(INSTALLED)
	$(BIN)/pa3 demo

test: $(INSTALLED)
	$(BIN)/pytest -m "not fault" --numprocesses 2 --dist loadfile

test-faults: $(INSTALLED)
	$(BIN)/pytest -m fault

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
