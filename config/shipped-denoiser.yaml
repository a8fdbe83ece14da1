# Rebuilds the denoiser that dawnsift ships, and measures the figures in docs/denoiser.md:
#   snakemake denoiser --configfile config/shipped-denoiser.yaml --config 'denoiser={spectra: FILE}'
# FILE holds test spectra published with 21cmPSDenoiser: docs/denoiser.md gives its layout.
# `compare` needs that package too: pip install 21cmPSDenoiser einops.
name: shipped-denoiser
denoiser:
  ensembles:
    training: null
    deep-128: &deep
      use: train
      physics: coeval
      box_mpc: 128
      cells: 32
      refinement: 2
      redshifts: [6, 7, 8, 9.5, 11, 14]
      sets: 14
      realisations: 2
      chunks: 8
      pairs: 0
      bins: box
      jobs: 2
    deep-64: {<<: *deep, physics: real_space, box_mpc: 64, sets: 12}
    deep-320: {<<: *deep, box_mpc: 320, sets: 12}
    deep-96: {<<: *deep, physics: real_space, box_mpc: 96, cells: 64, chunks: 4, sets: 8}
    deep-240: {<<: *deep, box_mpc: 240, cells: 48, chunks: 6, sets: 8}
    periodic-96: {<<: *deep, physics: real_space, box_mpc: 96, chunks: 1, sets: 8, realisations: 10}
    periodic-150: {<<: *deep, box_mpc: 150, cells: 24, chunks: 1, sets: 8, realisations: 10}
    periodic-288: {<<: *deep, box_mpc: 288, cells: 64, chunks: 1, sets: 12, realisations: 4}
    periodic-140: {<<: *deep, physics: real_space, box_mpc: 140, cells: 56, chunks: 1, sets: 10, realisations: 4}
    unseen: &unseen # neither this box's size nor the next's is trained on
      use: test
      physics: coeval
      box_mpc: 180
      cells: 40
      refinement: 2
      redshifts: [7, 8.5, 11]
      sets: 3
      realisations: 40
      chunks: 1
      pairs: 5
      bins: box
      jobs: 3
    unseen-small: {<<: *unseen, physics: real_space, box_mpc: 78, cells: 28}
    toy: {box_mpc: 200, cells: 64, sets: 6, realisations: 100}
  spline: {members: 2, width: 320, rounds: 3, steps: 24000}
  score: null
  compare: [published]
