# Training on a GPU. PyPI's torch brings its own CUDA libraries.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip=26.2
  - numpy=2.3.5
  - scipy=1.18.1
  - pip:
      - torch==2.13.0
      - safetensors==0.8.0
