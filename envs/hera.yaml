# The forecast of HERA's noise.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip=26.2
  - numpy=2.3.5
  - scipy=1.18.1
  - astropy-base=8.0.1
  - h5py=3.16.0
  - numba=0.62.1
  - pip:
      - 21cmSense==3.0.0
      - setuptools-scm==9.2.2
