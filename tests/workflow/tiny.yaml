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
jobs: {channels: 8}
