# Liu, de Lera Acedo and Sims on one machine: their stations, band, track and noise.
#   snakemake gpr --configfile config/workstation.yaml
# What is not set here is the demo's. docs/performance.md gives the results, and tests the economies.
name: workstation
observation:
  time_samples: 1440
  condensed: true # an economy: a few weighted times give the image of all 1440
  core_radius_m: null
  max_baseline_m: 800 # STAND-IN for every baseline
snapshot: {max_baseline_m: null}
sky:
  sources: {catalogue: gleam, outer_count: 500} # STAND-IN for every outer source
  diffuse: {map: gsm2016}
lightcone: {box_mpc: 1223, cells: 256, depth_cells: null} # STAND-IN for 512 cells
imaging:
  uniform: {size: 2048, pixel_arcsec: 16, padding: 2} # Table 2
jobs: {keep_visibilities: false}
