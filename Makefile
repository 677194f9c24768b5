PYTHON ?= python3
VENV ?= .venv
READY := $(VENV)/.ready

.PHONY: testsuites test

testsuites: $(READY)
	$(VENV)/bin/litcheck run testsuites

test: $(READY)
	$(VENV)/bin/python -m pytest -n auto $(PYTEST_FLAGS)

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --editable '.[dev]'
	$(VENV)/bin/python -m compileall -q litcheck update_checks harness
	touch $@
