PREFIX := $(CURDIR)/.conda
export PATH := $(PREFIX)/bin:$(PATH)

.PHONY: demo test bench lint settings env

demo: env
	snakemake gpr

test: env
	python -m pytest -n 2 --dist loadgroup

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
