# Liu, de Lera Acedo and Sims on one machine: their stations, band, track and noise.
#   snakemake gpr --configfile config/workstation.yaml
# What is not set here is the demo's. docs/performance.md gives the results, and tests the economies.
name: workstation
observation:
  time_samples: 1440
  condensed: true # an economy: a few weighted times give the image of all 1440
  core_radius_m: null
  max_baseline_m: 1200 # an economy: twice the longest that is analysed
snapshot: {max_baseline_m: null}
sky:
  pixel_arcsec: 120 # an economy
  sources: {catalogue: gleam, outer_count: 500} # an economy: the brightest of the outer sources
  diffuse: {map: gsm2016}
lightcone: {box_mpc: 1223, cells: 256, depth_cells: null} # REDUCED from 512 cells
imaging:
  natural: {size: 192, pixel_arcsec: 160} # an economy: they hold all of the track's baselines
  uniform: {size: 2048, pixel_arcsec: 16, padding: 2} # Table 2
validation: {realisations: 100}
jobs: {keep_visibilities: false}
