# The whole chain at a size that only tests the plumbing. Its results mean nothing.
name: tiny
band: {channels: 16, channel_mhz: 0.3}
observation: {time_samples: 2, core_radius_m: 200, max_baseline_m: 400}
snapshot: {max_baseline_m: 1200}
sky:
  pixel_arcsec: 480
  sources: {faintest_jy: 1, outer_count: 5}
lightcone: {cells: 32, depth_cells: 8}
imaging:
  natural: {size: 64, pixel_arcsec: 480}
  uniform: {size: 256, pixel_arcsec: 128, taper_arcsec: 240}
  clean: {major_cycles: 4}
subtraction:
  extended: {subbands: 4}
cube: {min_baseline: 30, max_baseline: 110, bin_width: 40}
spectrum: {draws: [10, 10, 10]}
vae:
  models: 8
  jobs: 1
  box: {box_mpc: 96, cells: 16}
  training: {epochs: 100}
gpr:
  fit: [wedge, analytic]
  sampler: {live_points: 150, effective_samples: 300}
validation:
  realisations: 4
  jobs: 2
  strengths: [1]
  shapes: {flat: null, knee: null}
denoiser:
  ensembles:
    training: {box_mpc: 80, cells: 16, redshifts: [8, 10], sets: 2, realisations: 1, jobs: 2}
    unseen: {box_mpc: 80, cells: 16, redshifts: [9], sets: 1, realisations: 4, pairs: 1, jobs: 1}
    toy: {cells: 16, sets: 2, realisations: 10}
  spline: {width: 32, rounds: 1, steps: 20}
  score: {channels: 4, levels: 1, steps: 10, draws: 4, solver_steps: 3}
  test_rows: 4
inference:
  model: {physics: toy, box_mpc: 160, cells: 24, redshifts: [5.6, 7, 8, 10, 13]}
  fixed: {log_f_esc: -1.0}
  likelihoods: {optical_depth: false, dark_fraction: false}
  mock: {redshifts: [7, 8], realisations: 30, jobs: 1}
  design: {rounds: [16, 12], scatter: 8, jobs: 1}
  sampler: {live_points: 100, effective_samples: 300}
  coverage: {mocks: 20, initial_conditions: 2}
jobs: {channels: 8}
