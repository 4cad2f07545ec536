# ONNX Runtime has no build for a later Python yet.
VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
KAFKA_PORT ?= 9092
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: install demo test lint bench kafka pins

install: .venv/installed

# The demo has a queue of its own, so it never mixes with real work.
demo: .venv/installed
	$(BIN)/upstander replay examples/posts.csv --queue demo
	@echo
	$(BIN)/upstander queue list --queue demo --count 10
	@echo
	@echo "To review these posts in a browser, run: $(BIN)/upstander serve --queue demo"

# Each process starts its own Kafka, Redis and browser.
test: .venv/installed-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(if $(DATA),--data $(DATA)) $(if $(SETS),--sets $(SETS))

kafka:
	@KAFKA_PORT=$(KAFKA_PORT) exec deploy/kafka/run.sh

# After a change to the dependencies in pyproject.toml. Needs uv.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version $(VERSION) \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) --version 2>&1 | grep -qF 'Python $(VERSION).' || { echo "Upstander needs Python $(VERSION); install it, or set PYTHON to it." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@ .venv/installed
