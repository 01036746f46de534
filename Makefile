PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST_ARGS ?= -n 4 --dist worksteal

# The tests start hundreds of processes, and each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-all set-up lint

demo: $(VENV)/.app
	$(BIN)/mcp-jobs demo

test: set-up
	$(BIN)/pytest -m "not slow and not alone" $(PYTEST_ARGS)

test-slow: set-up
	$(BIN)/pytest -m "slow and not alone" $(PYTEST_ARGS)
	$(BIN)/pytest -m alone

test-all: test
	@$(MAKE) --no-print-directory test-slow

set-up:
	@$(MAKE) --no-print-directory --jobs 3 $(VENV)/.dev .venv-sdk1/.installed js

lint: $(VENV)/.dev js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/check_row_state.py
	npm --prefix tests/js run lint

# For example: make chaos CHAOS_ARGS="--back-end postgres --jobs 500 --faults 10 --seed 7"
.PHONY: chaos
chaos: $(VENV)/.dev
	$(BIN)/python -m tests.chaos $(CHAOS_ARGS)

# For example: make replay REPLAY_ARGS="--handlers 500 --back-end postgres --kind blocking --seed 7"
.PHONY: replay
replay: $(VENV)/.dev
	$(BIN)/python -m tests.laws.replay $(REPLAY_ARGS)

# For example: make transparency TRANSPARENCY_ARGS="--scripts 200 --seed 7000"
.PHONY: transparency
transparency: $(VENV)/.dev
	$(BIN)/python -m tests.laws.transparency $(TRANSPARENCY_ARGS)

# For example: make identity IDENTITY_ARGS="--sequences 200 --framework fastmcp --without parallel --seed 7"
.PHONY: identity
identity: $(VENV)/.dev
	$(BIN)/python -m tests.laws.identity $(IDENTITY_ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

# Most modules of these packages are never imported, so they are not compiled ahead.
$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	touch $@ $(VENV)/.app

# The 1.x SDK, whose client knows nothing of our notifications.
.venv-sdk1/.installed:
	$(PYTHON) -m venv .venv-sdk1
	.venv-sdk1/bin/python -m pip install --quiet mcp==1.30.0 mcp-server-time==2026.10.10
	touch $@

.PHONY: bench
bench: .venv-bench/.installed
	.venv-bench/bin/python -m bench $(BENCH_ARGS)

.venv-bench/.installed: pyproject.toml bench/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --requirement bench/requirements.txt pytest --editable '.[postgres]'
	touch $@

# Without Node, the tests that need it skip and say so.
.PHONY: js
js: $(if $(shell command -v npm),tests/js/node_modules/.installed)

tests/js/node_modules/.installed: tests/js/package.json
	npm --prefix tests/js install --silent --no-audit --no-fund
	touch $@

# The conformance suite and the hosts need Node 22. Where the machine's is older, micromamba fetches one.
NODE_22 := $(shell node -e 'parseInt(process.versions.node) >= 22 && console.log(process.execPath)' 2>/dev/null)
NODE_22 := $(or $(NODE_22),$(CURDIR)/.tools/node/bin/node)

.PHONY: conformance
conformance: $(VENV)/.dev tests/conformance/node_modules/.installed | $(NODE_22)
	$(BIN)/python -m tests.conformance $(NODE_22)

tests/conformance/node_modules/.installed: tests/conformance/package.json | $(NODE_22)
	PATH="$(dir $(NODE_22)):$$PATH" npm --prefix tests/conformance install --silent --no-audit --no-fund
	touch $@

# For example: make hosts HOSTS_ARGS="--host codex gemini-cli --scenario large"
HOSTS_FOLDER ?= .tools/hosts

.PHONY: hosts
hosts: $(VENV)/.dev | $(NODE_22)
	$(BIN)/python -m tests.hosts --node $(NODE_22) --folder $(HOSTS_FOLDER) $(HOSTS_ARGS)
	$(if $(HOSTS_ARGS),,$(BIN)/python -m tests.hosts.public_servers --node $(NODE_22) --folder $(HOSTS_FOLDER))

# Needs Wine 8 or later, ld and micromamba. For example: make windows WINDOWS_ARGS="tests/worker -x"
WINDOWS_FOLDER ?= .tools/windows

.PHONY: windows
windows: $(VENV)/.dev
	$(BIN)/python -m tests.windows --folder $(WINDOWS_FOLDER) $(WINDOWS_ARGS)

$(CURDIR)/.tools/node/bin/node:
	@command -v micromamba >/dev/null || { echo "Install Node 22 or later, or micromamba to fetch it."; exit 1; }
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools/node --channel conda-forge nodejs=22
