# make setup EXTRAS=accurate,dask PIPELINES=de_core_news_md   adds extras and spaCy pipelines
# make test TESTS=tests/corpora WORKERS=0                     runs some tests, in one process
PYTHON ?= python3
EXTRAS ?=
PIPELINES ?=
TESTS ?=
WORKERS ?= 2
LATENTCOREF_ASSETS ?= $(CURDIR)/.venv/corpora

BIN := .venv/bin
UNPACK := ../shared/corpora/unpack
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 BLIS_NUM_THREADS=1

.PHONY: demo setup test lint fresh-installs

demo: setup
	$(BIN)/python -m scripts.setup.demo

setup:
	@$(PYTHON) -m scripts.setup.environment $(EXTRAS)
	@$(BIN)/python -m scripts.setup.pipelines en_core_web_sm $(PIPELINES)

# The workers share the compiled loops and the unpacked corpora, so both are made first.
# Without ../shared, the tests use what `spacy project run fetch` has put in assets/.
test: setup
	$(ONE_THREAD) $(BIN)/python -m scripts.setup.warm_cache
	@if [ -f $(UNPACK) ]; then bash $(UNPACK) "$(LATENTCOREF_ASSETS)"; fi
	$(ONE_THREAD) LATENTCOREF_ASSETS="$(LATENTCOREF_ASSETS)" \
		$(BIN)/python -m pytest -n $(WORKERS) --dist $(if $(filter 0,$(WORKERS)),no,loadfile) $(TESTS)

fresh-installs: setup
	$(ONE_THREAD) $(BIN)/python -m scripts.setup.fresh_installs

lint: setup
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports --no-cache
