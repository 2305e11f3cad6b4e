# Needs only Python 3.11 or later, and make. Everything is installed into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
TORCH := torch==2.13.0

.PHONY: setup demo test test-neural test-reader test-wheel test-windows test-windows-zip windows lint

setup: $(VENV)/.base

$(VENV)/.base: setup.cfg pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.base
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/pip install --quiet --editable ".[kenlm]" >$(VENV)/kenlm.log 2>&1 \
		|| echo "kenlm could not be built (see $(VENV)/kenlm.log), so the tests against it will skip."
	touch $@

$(VENV)/.neural: $(VENV)/.dev
	$(BIN)/pip install --quiet $(TORCH) --editable ".[neural]"
	touch $@

demo: $(VENV)/.base
	mkdir -p demo
	$(BIN)/clsi fit examples/essays.csv -o demo/clsi.model
	$(BIN)/clsi score examples/essay.txt -m demo/clsi.model --explain
	$(BIN)/clsi score examples/class.csv -m demo/clsi.model --roster examples/roster.csv \
		--report demo/class.html --hand-back demo/hand-back
	$(BIN)/clsi evaluate -m demo/clsi.model --metric fairness
	@echo "The essays and their marks are model-written samples."
	@echo "Open the class report, demo/class.html, and the Word files in demo/hand-back."

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-neural: $(VENV)/.neural
	$(BIN)/pytest -m neural

# Not part of .ci/run. It needs micromamba, and downloads a small model.
test-reader: $(VENV)/.neural
	$(BIN)/pip install --quiet gguf
	test -d build/llama || micromamba create --yes --quiet --prefix $(abspath build/llama) -c conda-forge "llama.cpp=*=cpu*"
	CLSI_LLAMA_SERVER=$(abspath build/llama)/bin/llama-server $(BIN)/pytest tests/reader/test_llama_server.py

test-wheel: $(VENV)/.dev
	bash .ci/wheel $(abspath $(BIN))/python

# Not part of .ci/run. It needs micromamba, and Debian's wine, wine64, locales and binutils.
test-windows: $(VENV)/.base
	bash tests/windows/wine $(abspath $(BIN))/python

# The zip for a laptop with no Python, in build/zip. It needs micromamba, and Python 3.11.
windows: $(VENV)/.base
	$(BIN)/python windows/build.py build/zip

test-windows-zip: windows $(VENV)/.dev
	bash tests/windows/wine-zip $(abspath $(BIN))/python build/zip/clsi-*-windows.zip

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
