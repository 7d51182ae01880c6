# Every target does its own set-up. ARGS goes to Snakemake: make ARGS="--cores 4".

BIN := .venv/bin
READY := .venv/.installed
SNAKEMAKE := $(BIN)/python -m snakemake
RESULTS := results
# GraKeL needs 3.12 or older, so those come first.
PYTHON ?= python3.12 python3.11 python3 python3.13 python
SUITABLE := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))

.PHONY: all setup paper figures verify record report test lint test-slurm
.NOTPARALLEL:

all: setup
	$(SNAKEMAKE) $(ARGS)

paper: setup
	$(SNAKEMAKE) --configfile=config/paper.yaml $(ARGS)

# Snakemake heeds only the last --config, so one in ARGS must ask for the record too.
figures: setup
	$(SNAKEMAKE) --configfile=config/paper.yaml --config=from_record=true \
		$(subst --config ,--config from_record=true ,$(ARGS))

verify: setup
	$(SNAKEMAKE) verify $(ARGS)

record: setup
	$(BIN)/python -m graphgram.papers.pipeline.record --results "$(RESULTS)" $(SETS)

report: all
	$(SNAKEMAKE) --report results/report.html $(ARGS)

test: lint
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

lint: setup
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports
	PATH="$$PWD/$(BIN):$$PATH" snakefmt --check Snakefile workflow
	$(SNAKEMAKE) --lint

test-slurm: setup
	tests/workflow/slurm/run $(BIN)/python -m pytest tests/workflow/slurm/on_slurm.py

setup: $(READY)

$(BIN)/pip:
	@for python in $(PYTHON); do \
		if "$$python" -c '$(SUITABLE)' 2>/dev/null; then \
			echo "Creating .venv with $$("$$python" --version)"; \
			"$$python" -m venv .venv && exit 0; \
			echo "error: $$python cannot create a virtual environment in .venv." \
				"On Debian and Ubuntu, install the package python3-venv." >&2; \
			exit 1; \
		fi; \
	done; \
	echo "error: graphgram needs Python 3.11, 3.12 or 3.13, and none of these is one: $(PYTHON)." \
		"Install one, or name it: make PYTHON=/path/to/python" >&2; \
	exit 1

$(READY): envs/requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r envs/requirements.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check \
		--no-deps --no-build-isolation --editable .
	touch $@
