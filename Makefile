# Needs only Python 3.11 or later and make. What it installs stays in .venv, .tools and node_modules.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
INSTALL := $(BIN)/python -m uv pip install --quiet --python $(BIN)/python
COMPILE := $(BIN)/python -m uv pip compile --quiet --universal --python-version 3.11 --no-header pyproject.toml
# Runs a command with MicroPython, Node.js and ngspice on its PATH.
WITH_TOOLS := $(BIN)/python .ci/tools.py run
PYTEST := $(WITH_TOOLS) $(BIN)/pytest --numprocesses auto --dist worksteal

# KiCad's pcbnew is a module of the system's Python, not of .venv.
KICAD_PYTHON ?= /usr/bin/python3
CARRIER := PYTHONPATH=firmware:protocol:host $(KICAD_PYTHON) -m board.carrier

.PHONY: play deploy test e2e integration lint bench fuzz board carrier check-carrier lock

play: .venv/.flash
	$(BIN)/slaptarget play $(ARGS)

deploy: .venv/.flash
	$(BIN)/slaptarget flash $(ARGS)

test: .tools/.ready
	$(PYTEST) --ignore tests/e2e $(ARGS)

# The whole product, in real time: games in Chromium, an installed package, a killed daemon.
e2e: .tools/.ready
	$(BIN)/python .ci/tools.py browser
	$(PYTEST) -o testpaths=tests/e2e $(ARGS)

# Linux only. In a network of their own, the browsers can reach nothing but the daemon.
integration: .tools/.ready
	unshare --net --map-root-user $(BIN)/pytest -o addopts=--import-mode=importlib tests/integration $(ARGS)

lint: .tools/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/mypy board .ci/tools.py
	$(BIN)/mypy --config-file .ci/mypy-device.ini
	$(WITH_TOOLS) npx biome ci --colors=off --error-on-warnings

bench: .tools/.ready
	$(WITH_TOOLS) $(BIN)/pytest --timeout 1800 -o addopts=--import-mode=importlib tests/benchmarks $(ARGS)

fuzz: .tools/.ready
	$(BIN)/python -m tests.fuzz $(ARGS)

board: .tools/.ready
	$(WITH_TOOLS) $(BIN)/python -m board

carrier:
	$(CARRIER)

check-carrier:
	$(CARRIER) --check

lock: .venv/.uv
	$(COMPILE) --extra flash --extra voice --group dev --output-file requirements-dev.lock
	$(COMPILE) --constraint requirements-dev.lock --no-annotate --output-file requirements.lock

.venv/.uv:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11))" || { echo "slaptarget needs Python 3.11 or later. Install it, or name it: make PYTHON=python3.12" >&2; exit 2; }
	@$(PYTHON) -m venv .venv || { echo "Python's venv module is missing. On Debian or Ubuntu: sudo apt install python3-venv" >&2; exit 2; }
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements-dev.lock uv
	@touch $@

.venv/.product: .venv/.uv pyproject.toml requirements.lock
	$(INSTALL) --requirement requirements.lock --editable .
	@touch $@

# Only a new board needs esptool, so failing to fetch it stops no game.
.venv/.flash: .venv/.product
	-$(INSTALL) --constraint requirements-dev.lock esptool && touch $@

.tools/.ready: .venv/.product requirements-dev.lock package-lock.json .ci/tools.py
	$(INSTALL) --requirement requirements-dev.lock
	$(INSTALL) --target .tools/stubs micropython-esp32-stubs==1.29.0.post1
	$(BIN)/python .ci/tools.py install
	$(WITH_TOOLS) npm ci --silent
	@touch $@
