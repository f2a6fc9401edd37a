PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint bench lock

run: .venv/running
	$(BIN)/mlscope serve $(ARGS)

test: .venv/developing
	$(BIN)/python -m pytest -n auto --maxprocesses 4 $(ARGS)

lint: .venv/developing node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run --silent check

bench: .venv/developing
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv.
COMPILE = uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(COMPILE) -o requirements.lock
	$(COMPILE) --all-extras -c requirements.lock -o requirements-dev.lock

.venv/running: requirements.lock pyproject.toml
.venv/developing: requirements-dev.lock pyproject.toml
.venv/running .venv/developing:
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r $(filter %.lock,$^) -e .
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --silent
