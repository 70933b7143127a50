# Each command sets up its own virtual environment. `make` alone lists them.
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= $(shell command -v python$(PYTHON_VERSION) || echo python3)
VENV ?= .venv
PORT = 8000
BIN = $(VENV)/bin
PARALLEL = --quiet --numprocesses auto --maxprocesses 4
PYTEST = -m pytest $(PARALLEL)
# uv compiles nothing, so without a bytecode cache each of hundreds of kernels would compile pandas.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help book serve lab setup setup-book check-python test test-fast lint refresh outputs
.PHONY: renumber merge bench stacks stack-colab stack-pyodide repository

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1: \2/p' Makefile

book: setup-book ## build the site and slides in _build/html
	rm -rf _build/html _build/.doctrees _build/jupyter_execute
	$(BIN)/jupyter-book build --warningiserror --keep-going .

serve: setup-book ## open the site on this computer, where its cells can run (PORT=8000)
	@test -f _build/html/index.html || $(MAKE) book
	$(BIN)/python -m tools.site.run.serve _build/html --port $(PORT)

lab: setup ## open the notebooks in JupyterLab
	$(BIN)/jupyter lab

test: lint ## re-run every notebook, and test the package, the prose and the site
	$(BIN)/python $(PYTEST)

test-fast: setup ## test the package alone, with no browser, notebook, Weka or R
	$(BIN)/python $(PYTEST) -m "not slow" tests lessontools --ignore tests/tools --ignore tests/browser

lint: setup ## check style, types and the import layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

refresh: setup ## re-run notebooks and store their outputs (all, or NOTEBOOKS="...")
	$(BIN)/python -m tools.refresh $(NOTEBOOKS)
	@$(BIN)/python -m tools.prose $(NOTEBOOKS) || echo "That is advice on our house rules. None of it stops you from publishing."

outputs: setup ## check the published notebooks' outputs, which publishing waits for
	$(BIN)/python -m tools.outputs $(PARALLEL)

renumber: setup-book ## number the chapters as _toc.yml orders them, and mend the references
	$(BIN)/python -m tools.renumber

merge: setup-book ## merge later changes into a fork, in its own numbers (FROM=upstream/main)
	$(BIN)/python -m tools.merge "$${FROM:-upstream/main}"

bench: setup ## time the package and the build beside the usual alternatives
	$(BIN)/python -m benchmarks $(TOPICS)

stacks: stack-colab stack-pyodide ## test on Colab's and Pyodide's versions

stack-colab:
	python=$$(.ci/python 3.13) && "$$python" tools/environment.py .venv-colab .ci/$@.txt
	.venv-colab/bin/python $(PYTEST) tests lessontools book labs --ignore tests/tools --ignore tests/browser

stack-pyodide:
	python=$$(.ci/python 3.14) && "$$python" tools/environment.py .venv-pyodide .ci/$@.txt
	.venv-pyodide/bin/python .ci/replay.py $(NOTEBOOKS)

repository: setup-book ## stamp URL=https://github.com/OWNER/REPOSITORY (and BRANCH=) for Colab
	@test "$(origin URL)" = "command line" || { echo "Usage: make repository URL=https://github.com/OWNER/REPOSITORY"; exit 1; }
	$(BIN)/python -m tools.repository "$$URL" $${BRANCH:+--branch "$$BRANCH"}

setup: check-python ## install everything in requirements.txt, and the JavaScript linters
	@$(PYTHON) tools/environment.py $(VENV) all

setup-book: check-python
	@$(PYTHON) tools/environment.py $(VENV) book

check-python:
	@$(PYTHON) -V 2>/dev/null | grep -qF "Python $(PYTHON_VERSION)." || { echo "Install Python $(PYTHON_VERSION) from https://www.python.org, or pass its path as PYTHON=... ($(PYTHON) is missing or another version)." >&2; exit 1; }
