PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test test-slow bench lint install

run: $(INSTALLED)
	$(BIN)/pa3 demo

test: $(INSTALLED)
	$(BIN)/pytest -m "not slow" --numprocesses 2 --dist loadgroup

test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow

bench: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ONLY)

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
