PREFIX := $(CURDIR)/.conda
export PATH := $(PREFIX)/bin:$(PATH)

.PHONY: demo quick test test-cluster bench lint settings env

demo: env
	snakemake gpr

quick: env
	python -m pytest -n 2 tests/settings tests/planning tests/stages tests/formats tests/released \
		tests/nufft tests/report tests/gpr/test_kernels.py tests/test_cosmology.py tests/test_docs.py

test: env
	python -m pytest -n 2 --dist loadgroup --ignore tests/workflow/test_slurm.py

test-cluster: env
	python -m pytest tests/workflow/test_slurm.py

bench: env
	python benchmarks/run.py $(if $(FULL),--full)

lint: env
	ruff check .
	ruff format --check .
	mypy
	lint-imports
	snakefmt --check Snakefile rules
	snakemake --lint

settings: env
	python -m dawnsift.settings.pages

env:
	@sh envs/install.sh "$(PREFIX)"
