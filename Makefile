# Each target sets up .venv by itself. All that it needs is Python 3.11 or later.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
INTEROP := $(BIN:.venv/%=.venv-interop/%)
# The tests and the benchmarks start cacsym hundreds of times, and should compile it once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: certificates test test-interop formal lint benchmarks mutation fuzz clean

certificates: .venv/.base ## Build the certificates that are not up to date, and verify all
	$(BIN)/cacsym build certificates/parameters.toml
	$(BIN)/python -m cacsym.check certificates

test: .venv/.test ## Run the tests, the docs' examples among them
	$(BIN)/pytest -q -n auto --dist worksteal

formal: .venv/.test ## Build and replay the Lean proofs, and test the two checkers against each other
	cd cacsym/lean && lake build && lake env leanchecker Cac Main
	$(BIN)/pytest -q -n auto tests/formal

test-interop: .venv-interop/.installed ## Test against cirkit, PyTorch and the other libraries
	OMP_NUM_THREADS=1 $(INTEROP)/pytest -q -n auto --dist loadfile tests/interop

lint: .venv/.test .venv/.lint ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmarks: .venv/.test ## Measure everything, and rewrite docs/performance.md
	$(BIN)/python -m benchmarks

mutation: .venv/.mutation ## Mutation testing of the checker
	$(BIN)/python -m tools.mutation

fuzz: .venv/.fuzz ## Fuzz the checker and every parser
	$(BIN)/python -m tools.fuzz

clean:
	rm -rf .venv .venv-interop

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.test .venv/.lint .venv/.mutation .venv/.fuzz: .venv/.%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

# An environment of its own, since cirkit holds NumPy and SciPy at older releases.
.venv-interop/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-interop
	$(INTEROP)/python -m pip install --quiet --no-compile --editable ".[interop]"
	touch $@
