# Snakemake itself, the tests and the linters.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip=26.2
  - numpy=2.3.5
  - scipy=1.18.1
  - astropy-base=8.0.1
  - h5py=3.16.0
  - pandas=2.3.3
  - conda=26.7.3
  - pip:
      - pydantic==2.14.1
      - snakemake==9.27.2
      - snakemake-executor-plugin-slurm==2.6.1
      - import-linter==2.18
      - hatchling==1.33.0
      - pytest==9.2.0
      - mypy==2.5.0
      - snakefmt==2.1.0
      - ruff==0.17.8
      - pytest-xdist==3.9.0
      - types-PyYAML==6.0.12.20261230
