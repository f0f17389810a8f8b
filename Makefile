PYTHON ?= python3
PYTHONS ?= $(PYTHON)
BENCHMARKS ?= $(filter-out measuring,$(basename $(notdir $(wildcard benchmarks/*.py))))
BIN := .venv/bin

.PHONY: audit bench installs certificates errata notebooks test install

audit: install
	$(BIN)/symcv audit

bench: install
	$(BIN)/pip install --quiet --editable ".[bench]"
	for script in $(BENCHMARKS); do echo "== $$script"; $(BIN)/python benchmarks/$$script.py || exit; done

installs: install
	.ci/installs $(PYTHONS)

certificates: install
	$(BIN)/python -m symcv.checking.bundle $(if $(FRESH),--fresh)

errata: install
	$(BIN)/python -c "import symcv, pathlib; pathlib.Path('docs/errata.md').write_text(symcv.audit()._repr_markdown_(), 'utf-8')"

notebooks: install
	REFRESH=1 $(BIN)/pytest -q tests/test_notebooks.py

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q --numprocesses 2

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
