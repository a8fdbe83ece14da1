# Sky models, visibilities, images and source subtraction.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip=26.2
  - numpy=2.3.5
  - scipy=1.18.1
  - astropy-base=8.0.1
  - h5py=3.16.0
  - matplotlib-base=3.11.2
  - pandas=2.3.3
  - numba=0.62.1
  - pip:
      - astropy-healpix==2.0.1
      - ducc0==0.42.0
      - finufft==2.6.0
      - python-casacore==3.8.1
      - pyuvdata==3.2.9
      - radler==1.2.0
      - bdsf==1.14.1
      - tools21cm==2.4.3
      - setuptools-scm==9.2.2
