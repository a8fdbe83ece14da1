# 21cmFAST, and the samplers that call it directly. The compilers build it.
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
  - gsl=2.8
  - fftw=3.3.11
  - c-compiler=2.0.0
  - cxx-compiler=2.0.0
  - make=4.4.1
  - pip:
      - 21cmFAST==4.3.1
      - tools21cm==2.4.3
      - nautilus-sampler==1.0.6
      - safetensors==0.8.0
