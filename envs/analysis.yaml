# Cubes, fits, spectra and the report.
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
      - nautilus-sampler==1.0.6
      - anesthetic==2.16.0
      - jinja2==3.1.6
      - pygraphviz==2.0.4
      - safetensors==0.8.0
