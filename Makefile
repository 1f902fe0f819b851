PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PTBVEC := $(BIN)/ptbvec

OLDER_PYTHON ?= python3.13
PEERS := $(VENV)/peers
export PEERS_PYTHON := $(abspath $(PEERS))/bin/python

WINDOW ?= 2
DIM ?= 100
OUT := build/reproduce
COUNTS := $(OUT)/cooccur-window$(WINDOW).npz
PPMI := $(OUT)/ppmi-window$(WINDOW).npz
VECTORS := $(OUT)/vectors-window$(WINDOW)-dim$(DIM).npz

.PHONY: demo test gensim lint reproduce bench peers
.DELETE_ON_ERROR:
.PRECIOUS: $(VENV)/with-%

demo: $(VENV)/with-offline
	$(PTBVEC) query you year car toyota

test: $(VENV)/with-test
	$(BIN)/pytest -n auto

# After this, `make test` also runs the comparisons with gensim.
gensim: $(PEERS)/has-gensim

lint: $(VENV)/with-test $(VENV)/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reproduce: $(VECTORS)
	@$(BIN)/python scripts/beside_published.py $<

# make bench CORPUS=wiki.txt [ARGS="--glove GloVe/build counting"]
bench: $(VENV)/with-test gensim
	$(BIN)/python scripts/benchmark.py $(or $(CORPUS),$(error give CORPUS=FILE)) $(ARGS)

peers: $(VENV)/with-offline $(PEERS)/has-peers
	$(BIN)/python scripts/compare_peers.py $(or $(CORPUS),$(error give CORPUS=FILE)) $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@

$(PEERS)/bin/python: | $(BIN)/python
	$(OLDER_PYTHON) -m venv --without-pip $(PEERS)

$(PEERS)/has-%: pyproject.toml | $(PEERS)/bin/python
	$(BIN)/python -m pip --python $(PEERS) install --quiet --group $*
	@touch $@

$(OUT)/ptb.train.txt: | $(VENV)/with-offline
	$(PTBVEC) download -o $(OUT)

$(COUNTS): $(OUT)/ptb.train.txt
	$(PTBVEC) cooccur $< --window $(WINDOW) -o $@

$(PPMI): $(COUNTS)
	$(PTBVEC) ppmi $< -o $@

$(VECTORS): $(PPMI)
	$(PTBVEC) svd $< --dim $(DIM) -o $@
