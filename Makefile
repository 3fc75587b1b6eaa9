# Each target sets up .venv by itself. All that it needs is Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: certificates test lint benchmarks mutation fuzz clean

certificates: .venv/.base ## Build the certificates that are not up to date, and verify all
	$(BIN)/cacsym build certificates/parameters.toml
	$(BIN)/python -m cacsym.check certificates

test: .venv/.test ## Run the tests, the docs' examples among them
	$(BIN)/pytest -q -n auto

lint: .venv/.test .venv/.lint ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmarks: .venv/.test ## Measure everything, and rewrite docs/performance.md
	$(BIN)/python -m benchmarks

mutation: .venv/.test ## Mutation testing of the checker
	$(BIN)/python -m tools.mutate

fuzz: .venv/.test ## Fuzz the checker and every parser
	$(BIN)/python -m tools.fuzz

clean:
	rm -rf .venv

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.test .venv/.lint: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
