# Liu, de Lera Acedo and Sims at full size, with their programs and priors.
#   dawnsift check --configfile config/paper-gpr.yaml my-cluster.yaml
#   snakemake gpr --profile slurm --configfile config/paper-gpr.yaml my-cluster.yaml
# my-cluster.yaml holds your `cluster` and `programs` settings: see docs/cluster.md.
name: paper-gpr
engines: {visibilities: oskar, imaging: wsclean}
observation: {time_samples: 1440, core_radius_m: null, max_baseline_m: null}
snapshot: {max_baseline_m: null}
sky:
  pixel_arcsec: 32
  sources: {catalogue: gleam, outer_count: null}
  diffuse: {map: gsm2016}
lightcone: {box_mpc: 1223, cells: 512, depth_cells: null, refinement: 3}
imaging: # Table 2
  natural: &image
    size: 1024
    pixel_arcsec: 32
    taper_arcsec: 60
    taper_edge: 100
    padding: 2
    w_layers: 1000
  uniform: {<<: *image, size: 2048, pixel_arcsec: 16}
subtraction:
  extended: {auto_mask: 4}
  count_loss: false # the paper does not count it, and here it would add 500 jobs and a third CLEAN
cube: {bin_width: 20} # the paper states no baseline range; these are ps_eor's defaults
spectrum: {draws: [50, 50, 100]}
vae:
  models: null
  jobs: 48
  box: {box_mpc: 400, cells: 160, refinement: 3} # the paper states no size
  training: {epochs: 20000}
jobs: {channels: 1, threads: 16, keep_visibilities: false}
programs:
  oskar: {gpu: true}
  polychord: {ranks: 16}

gpr:
  fit: [wedge, alpha_noise, alpha_varl, analytic, unibaseline]
  sampler: {engine: polychord, live_points: 1500} # an error of about 0.15 in log Z
  models: # Tables A1 to A5
    wedge:
      intrinsic: &intrinsic
        variance: [log10_uniform, -0.6, 1.6]
        length_mhz: [uniform, 10, 100]
      mixing: &wedge
        variance: [log10_uniform, -4, -0.2]
        wedge_angle_rad: [uniform, 0, 0.2]
        wedge_buffer_us: [uniform, 0, 0.1]
      signal: &signal
        variance: [log10_uniform, -8, 2]
    alpha_noise:
      intrinsic: *intrinsic
      mixing: *wedge
      signal: *signal
      noise:
        scale: [uniform, 0.8, 1.2]
    alpha_varl:
      intrinsic: *intrinsic
      mixing:
        variance: [log10_uniform, -4, -0.2]
        variance_index: [uniform, -2, 0]
        length_mhz: [uniform, 2, 6]
        length_index: [uniform, 0.5, 1.5]
      signal: *signal
    analytic:
      intrinsic: *intrinsic
      mixing: *wedge
      signal:
        variance: [log10_uniform, -8, 2]
        length_mhz: [uniform, 0.1, 0.25]
    unibaseline:
      intrinsic: *intrinsic
      mixing:
        variance: [log10_uniform, -4, -0.2]
        length_mhz: [uniform, 2, 6]
      signal: *signal
validation: {realisations: 100}
