# Training on a CPU.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip=26.2
  - numpy=2.3.5
  - scipy=1.18.1
  - astropy-base=8.0.1
  - h5py=3.16.0
  - pytorch-cpu=2.13.0
  - pip:
      - safetensors==0.8.0
