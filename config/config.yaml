# The demo: the experiment of Liu, de Lera Acedo and Sims at a size that suits a laptop.
# Settings marked STAND-IN differ from the paper's, and the report lists them.
# `snakemake --configfile mine.yaml` overlays this file, so yours holds only what it changes.

name: demo # results go to results/<name>/
seed: 1 # every random draw of the run follows from it
cache: cache # folder for what runs share: downloads, the 21cmFAST grid, the trained VAE

data: # your own observation, in place of the simulated one: see docs/own-data.md
  # Set one of the first four. Files are a path, a list of paths, or a pattern such as sb*.ms
  cube: null # gridded visibilities in HDF5: ps_eor's, or dawnsift's
  images: null # dirty FITS images: one cube, or a file a channel
  visibilities: null # calibrated Measurement Sets, UVFITS, UVH5 or MIRIAD files, which are averaged
  # Nights that are kept apart: see docs/nights.md. Each has a cube, images or visibilities, and may
  # have a psf, noise, column and field of its own
  nights: null
  psf: null # the images' PSFs
  # A noise cube or noise images; {even: FILES, odd: FILES}, of alternate time steps; or stokes_v,
  # time_differences, night_differences or channel_differences. null takes time_differences for
  # visibilities, the noise that a cube of dawnsift's holds, or else night_differences
  noise: null
  # The fractional error of the noise's variance, which one night's upper limits allow for. null gives
  # 0.03 for time_differences, 1 for channel_differences, and 0.1 otherwise
  noise_error: null
  # none, a telescope's name such as hera or lofar_hba, {gaussian_fwhm_deg: 9.3}, a FITS image, or a
  # file that pyuvdata's UVBeam reads
  beam: null
  bands_mhz: [] # [low, high] of each band to analyse; by default, all the channels are one band
  flagged_mhz: [] # channels to leave out: each a frequency, or [low, high]
  flag_outliers: true # also leave out channels, cells and nights with far more power than their like
  transform: null # of visibilities; null takes baselines for drift scans and sparse arrays, or else images
  pol_convention: null # for files that do not say: I is the avg of XX and YY (as null takes it), or their sum
  column: null # of Measurement Sets; by default CORRECTED_DATA if it is there, or else DATA
  field: null # the name or number of a field, for visibilities that have several
  subtract: false # find, CLEAN and subtract the sources in the visibilities first
  treat_as_dirty: false # accept restored images, although the PSF does not describe them
  treat_as_calibrated: false # accept visibilities that are labelled uncalibrated, as Jy
  team: null # a name here writes the tables of the SKA Science Data Challenge 3a

engines: # both of each pair read and write the same files, so any mix works
  visibilities: embedded # or oskar
  imaging: embedded # or wsclean

field: # the phase centre
  ra_deg: 0 # J2000
  dec_deg: -30 # J2000

band: # within 50 to 350 MHz, which the sensitivity table covers
  start_mhz: 122 # centre of the first channel
  channel_mhz: 0.1 # width and spacing
  channels: 121 # their number

telescope:
  # Your own OSKAR telescope folder also sets the site, the antennas and the stations' diameter
  layout: SKA1 # a layout that tools21cm ships: SKA1 or AA4 (512 stations), or AAstar; or a folder
  antennas: 256 # in each station, on a Vogel spiral
  station_diameter_m: 38 # sets the beam, and so the radius of the inner sky
  element: dipole # each antenna's pattern: dipole or isotropic
  sefd_jy: null # one station's system-equivalent flux density; null for SKA-Low's at each frequency

observation: # one track, centred on the field's transit
  date_mjd: 59478 # the day of the track
  track_hours: 4 # its length
  total_hours: 1000 # sets the thermal noise
  time_samples: 8 # STAND-IN for 1440; each has a beam of its own
  core_radius_m: 500 # STAND-IN: only the stations this near the centre; null for all
  max_baseline_m: 750 # STAND-IN; null for all
  condensed: false # store a few weighted times that image as all the samples do: see docs/performance.md
  bandwidth_smearing: false # average the fringes of catalogue sources over each channel

snapshot: # the central moment of the track, with every station, in which sources are found
  seconds: 10 # its length
  subbands: 4 # across the band, for the sources' spectral indices
  max_baseline_m: 6000 # STAND-IN; null for all

sky:
  pixel_arcsec: 120 # of the diffuse and 21-cm skies; STAND-IN for 32
  signal: null # your own brightness cube (FITS or .npy), in place of the lightcone
  sources:
    # gleam (downloaded once), or your own file: see docs/own-data.md
    catalogue: counts # STAND-IN for GLEAM: drawn from the counts of Franzen et al. 2019
    faintest_jy: 0.05 # of those drawn, at 154 MHz
    outer_count: 200 # STAND-IN: the brightest so many beyond the beam's first null; null for all
    outer_attenuation: 0.001 # the factor on their flux
  diffuse:
    # gsm2016 (downloaded once), or your own copy. A random field adds the small scales to any
    map: uniform # STAND-IN for GSM2016: 390 K at 128 MHz

lightcone: # 21cmFAST, with saturated spin temperature and no recombinations
  box_mpc: 700 # must span cube.field_deg; STAND-IN for 1223
  cells: 192 # along a side; STAND-IN for 512
  depth_cells: 72 # along the line of sight; must span the band. null for a cube
  refinement: 2 # cells of the initial conditions along one cell; STAND-IN for 3
  astrophysics: # the paper's Table 1
    log_f_star: -1.509 # log10 of the share of gas in stars, in haloes of 1e10 solar masses
    alpha_star: 0.496 # its power-law index in halo mass
    log_f_esc: -1.046 # log10 of the share of ionising photons that escape from such haloes
    alpha_esc: 0.043 # its power-law index in halo mass
    log_m_turn: 8.277 # log10 of the halo mass, in solar masses, below which few stars form
    t_star: 0.152 # has no effect while the spin temperature is saturated

imaging:
  natural: # for CLEAN and the power spectrum
    size: 128 # pixels; STAND-IN for 1024 of 32 arcsec
    pixel_arcsec: 240 # the side of a pixel
    taper_arcsec: 0 # FWHM of a Gaussian taper on the weights
    taper_edge: 0 # width, in wavelengths, of the border that is cut off the uv grid
    padding: 1 # WSClean's; in both engines it also makes the cells of the weights finer
    accuracy: 1.0e-5 # of the gridding
    w_layers: null # a number makes WSClean use w-stacking, as the paper does, not its w-gridder
  uniform: # for source finding; the keys are the same
    size: 1024 # STAND-IN for 2048 of 16 arcsec
    pixel_arcsec: 32 # the side of a pixel
    taper_arcsec: 60
    taper_edge: 100
    padding: 1
    accuracy: 1.0e-4
    w_layers: null
  clean:
    iterations: 1000000 # minor ones, at most
    major_cycles: 12 # at most
    major_gain: 0.8 # share of the peak that one major cycle removes
    auto_mask: 4 # in units of the residual's noise
    auto_threshold: 1 # where CLEAN stops within the mask, in the same units

subtraction:
  points: # PyBDSF, on the beam-corrected snapshot
    rms_box: [30, 10] # size and step, in pixels
    thresh_isl: 20 # in sigma; the paper sets it above the peak threshold
    thresh_pix: 15 # the peak threshold, in sigma
    radius_deg: 3.8 # pixels beyond this are blanked,
    min_beam: 0.002 # as are those where the beam is weaker than this
    resolved_above: 1.1 # a source whose area is under this many beams is a point
    index_range: [-2.5, 2.7] # sources with other spectral indices are not subtracted
  extended: # multiscale, joined-channel CLEAN of what is left
    subbands: 11 # that the channels are joined in
    terms: 3 # of each component's polynomial in frequency
    auto_mask: 2.5 # the paper's 4 stops early here, where the residual is sky and not noise
  # Subtract again with a known sky added, and raise the upper limits by the share of it that is lost
  count_loss: true

cube:
  field_deg: 4 # side of the central square that is transformed
  # Width of a cosine taper on its edge. null gives 0.2 if the images hold baselines far beyond
  # max_baseline, which a sharp edge would leak into the spectrum, and else 0
  edge_deg: null
  # In wavelengths. For these three, null gives 50 to 250 in bins of 25. Single baselines, and cubes
  # that do not reach that range, get their own, in bins about as wide as the shortest
  min_baseline: null
  max_baseline: null # in wavelengths
  bin_width: null # of the bins that share a covariance
  min_sampling: 0.3 # drop cells where FFT(PSF) is below this share of its local level

spectrum:
  taper: hann # along frequency: hann, blackmanharris or none
  # Of the spherical bins. null gives [0.07, 0.1, 0.14, 0.19, 0.26, 0.36, 0.5, 0.7, 1], which for single
  # baselines is continued over all of their delays
  k_edges_h_mpc: null
  draws: [200, 5, 50] # posterior points; signal cubes for each; draws of sample variance for each

vae: # the learned 21-cm kernel, trained once for each band and kept in the cache
  seed: 1 # of its simulations and training, apart from the run's
  grid: # the paper's Table 4, less t_star, which has no effect
    log_f_star: [-3, -2, -1, 0]
    alpha_star: [-0.5, 0, 0.5, 1]
    log_f_esc: [-3, -2, -1, 0]
    alpha_esc: [-1, -0.5, 0, 0.5]
    log_m_turn: [8, 9, 10]
  models: 384 # STAND-IN: a random half of the grid; null for all of it
  jobs: 6 # each has initial conditions of its own
  box: # STAND-IN: one small coeval box a model
    box_mpc: 192 # its side
    cells: 48 # along a side
    refinement: 2 # cells of the initial conditions along one cell
  training: # the paper's Table 5
    hidden: [20, 20, 20] # widths of the encoder's layers, and of the decoder's
    epochs: 5000 # STAND-IN for 20000
    batch_size: 128 # spectra in each step of the training
    learning_rate: 0.005 # of Adagrad
    beta: 0.001 # weight of the regularisation

gpr:
  # The models to compare. For a simulation, null gives the paper's five and layered. For your own data
  # it gives single_night or multi_night with a reflection and, but for single baselines, without
  fit: null
  sampler:
    engine: hamiltonian # which uses the gradient, and is also named importance; or nautilus, or polychord
    live_points: 400 # of a nested sampler, or the draws of the prior that hamiltonian chooses its starts from
    effective_samples: 400 # the error of log Z is at most 1.5 over the root of this
    # A fit stops, and fails its convergence check, after so many calls of the likelihood. null gives
    # 500,000 for hamiltonian, 5 million for nautilus and 500 million for polychord
    max_calls: null
  # A model is a set of components, of which `signal` is the 21-cm one: see docs/models.md.
  # Variances are relative to the data's. `noise - 4` is 1e-4 of the mean noise variance.
  models:
    wedge:
      intrinsic:
        kernel: matern52
        variance: [log10_uniform, -2, 3]
        length_mhz: [uniform, 5, 300]
      mixing:
        kernel: rbf
        variance: [log10_uniform, -7, 0.5]
        wedge_angle_rad: [uniform, 0, 0.5]
        wedge_buffer_us: [uniform, 0, 0.5]
      signal:
        kernel: vae
        variance: [log10_uniform, noise - 4, 0]
        x1: [uniform, -6, 6]
        x2: [uniform, -6, 6]
    alpha_noise:
      intrinsic:
        kernel: matern52
        variance: [log10_uniform, -2, 3]
        length_mhz: [uniform, 5, 300]
      mixing:
        kernel: rbf
        variance: [log10_uniform, -7, 0.5]
        wedge_angle_rad: [uniform, 0, 0.5]
        wedge_buffer_us: [uniform, 0, 0.5]
      signal:
        kernel: vae
        variance: [log10_uniform, noise - 4, 0]
        x1: [uniform, -6, 6]
        x2: [uniform, -6, 6]
      noise:
        kernel: noise
        scale: [uniform, 0.5, 2]
    alpha_varl:
      intrinsic:
        kernel: matern52
        variance: [log10_uniform, -2, 3]
        length_mhz: [uniform, 5, 300]
      mixing:
        kernel: rbf
        variance: [log10_uniform, -7, 0.5]
        variance_index: [uniform, -5, 6]
        length_mhz: [uniform, 0.5, 10]
        length_index: [uniform, 0, 3]
      signal:
        kernel: vae
        variance: [log10_uniform, noise - 4, 0]
        x1: [uniform, -6, 6]
        x2: [uniform, -6, 6]
    analytic:
      intrinsic:
        kernel: matern52
        variance: [log10_uniform, -2, 3]
        length_mhz: [uniform, 5, 300]
      mixing:
        kernel: rbf
        variance: [log10_uniform, -7, 0.5]
        wedge_angle_rad: [uniform, 0, 0.5]
        wedge_buffer_us: [uniform, 0, 0.5]
      signal:
        kernel: exponential
        variance: [log10_uniform, noise - 4, 0]
        length_mhz: [uniform, 0.05, 3]
    unibaseline:
      intrinsic:
        kernel: matern52
        variance: [log10_uniform, -2, 3]
        length_mhz: [uniform, 5, 300]
      mixing:
        kernel: rbf
        variance: [log10_uniform, -7, 0.5]
        length_mhz: [uniform, 0.5, 10]
      signal:
        kernel: vae
        variance: [log10_uniform, noise - 4, 0]
        x1: [uniform, -6, 6]
        x2: [uniform, -6, 6]
    layered: # ours: four layers of foreground, far sidelobes, and a signal of free shape
      intrinsic:
        kernel: rbf
        variance: [log10_uniform, -2, 3]
        variance_index: [uniform, -5, 6]
        wedge_angle_rad: 0
        wedge_buffer_us: [uniform, 0, 0.1]
      mixing:
        kernel: rbf
        variance: [log10_uniform, -7, 1]
        variance_index: [uniform, -5, 6]
        variance_bend: [uniform, -8, 8]
        wedge_angle_rad: [uniform, 0, 0.5]
        wedge_buffer_us: [uniform, 0, 0.25]
      tail:
        kernel: rational
        variance: [log10_uniform, -9, -1]
        variance_index: [uniform, -5, 6]
        wedge_angle_rad: [uniform, 0, 0.5]
        wedge_buffer_us: [uniform, 0, 0.8]
        spread: [uniform, 0, 0.3]
      edge:
        kernel: rbf
        variance: [log10_uniform, noise - 5, noise + 1.5] # its lower half is as good as none
        variance_index: -2
        length_mhz: 1.6
      sidelobes:
        kernel: horizon
        variance: [log10_uniform, noise - 3, noise + 2]
        variance_index: 1
        wedge_buffer_us: 0.15
      signal: &free_shape
        kernel: smooth
        k_h_mpc: [0.05, 1]
        variance: [log10_uniform, noise - 4, 0]
        slope: [normal, 0.6, 1]
        wiggle: 1.1
        wiggle_length: 0.7
        transverse_ratio: [log10_normal, 0, 0.5]
        transverse_index: [normal, 0, 1.2]
    excess_variance: # an example: `analytic` with a term for what calibration leaves, as LOFAR uses
      intrinsic:
        kernel: matern52
        variance: [log10_uniform, -2, 3]
        length_mhz: [uniform, 5, 300]
      mixing:
        kernel: rbf
        variance: [log10_uniform, -7, 0.5]
        wedge_angle_rad: [uniform, 0, 0.5]
        wedge_buffer_us: [uniform, 0, 0.5]
      excess:
        kernel: matern52
        variance: [log10_uniform, noise - 4, 0]
        length_mhz: [uniform, 0.1, 1]
      signal:
        kernel: exponential
        variance: [log10_uniform, noise - 4, 0]
        length_mhz: [uniform, 0.05, 3]
    single_night: &single_night # for real data. Its signal stands for any excess variance too
      intrinsic: &intrinsic
        kernel: rbf
        variance: [log10_uniform, noise - 2, 3]
        length_mhz: [log10_normal, 1.3, 0.5]
      mixing: &mixing
        kernel: rbf
        variance: [log10_uniform, noise - 2, 3]
        variance_index: [normal, 0, 3]
        length_mhz: [log10_normal, 0.6, 0.4]
        length_index: [log10_normal, 0, 0.7]
      signal: &signal
        <<: *free_shape
        k_h_mpc: [0.04, 3]
        variance: [log10_uniform, noise - 4, 1]
        slope: [normal, 1, 1.2]
        wiggle_length: 1
      noise: {kernel: noise, scale: noise_error}
    single_night_reflection:
      <<: *single_night
      reflection: &reflection # in a cable, or coupling between antennas
        kernel: reflection
        variance: [log10_uniform, noise - 3, 0]
        noise_index: 1 # it differs between baselines, so it averages down as their noise does
        delay_us: [log10_normal, 0, 0.35]
        length_mhz: [log10_normal, 0.6, 0.3]
    multi_night: &multi_night # for real data of several nights
      # Gains and the ionosphere make a share of each foreground change between nights
      intrinsic: {<<: *intrinsic, incoherent_share: [log10_uniform, -10, 0]}
      mixing: {<<: *mixing, incoherent_share: [log10_uniform, -10, 0]}
      excess:
        kernel: matern32
        coherent: false
        variance: [log10_uniform, noise - 3, 1]
        length_mhz: [log10_normal, -0.3, 0.4]
      signal: *signal
      noise: {kernel: noise, scale: [log10_normal, 0, 0.1]}
    multi_night_reflection:
      <<: *multi_night
      reflection: {<<: *reflection, incoherent_share: [log10_uniform, -4, 0]}

validation: # see docs/validation.md. Only `k_h_mpc` matters outside `snakemake validate`
  k_h_mpc: [0.1, 0.5] # the range over which injections and error bars are judged
  models: [recommended, wedge] # of those that are fitted; `recommended` is the best if none passes
  realisations: 32 # with the signal, and as many without; STAND-IN for 100, to count coverage to 2%
  jobs: 4 # for each model
  narrower_priors: [0.8, 0.6] # middle shares of the 21-cm variance's prior, for the null test
  strengths: [0.4, 1, 5] # of injections, in units of the one that every run makes
  shapes: # of injections; each also passes through the subtraction, at one strength. null drops one
    rising:
      k_h_mpc: [0.05, 1] # the points that power laws join; beyond them it is flat
      delta2: [1, 20] # relative, at each
    flat: {k_h_mpc: [0.05, 1], delta2: [1, 1]}
    knee: {k_h_mpc: [0.05, 0.25, 1], delta2: [1, 25, 3]} # unlike any that the VAE learns from
denoiser: # see docs/denoiser.md
  seed: 1 # of the ensembles, which are kept in the cache, and of the training
  priors: # uniform ranges that the ensembles' parameters are drawn from
    log_f_star: [-1.5, -1.1]
    log_f_esc: [-1.7, -0.7]
    log_m_turn: [8.0, 9.2]
    log_l_x: [38, 42] # this and the next matter only to `physics: lightcone`
    e0_ev: [200, 1500] # the least energy of the X-rays that escape a galaxy
  # A table of samples, or `external` for those of the inference without 21-cm data. They replace
  # the priors of the parameters that they have.
  posterior: null
  ensembles: # set one to null to drop it
    training:
      use: train # or test
      # lightcone: spin temperature, recombinations and redshift-space distortions. STAND-INS:
      # coeval (saturated, with the distortions), real_space (without), toy (not 21cmFAST)
      physics: coeval
      box_mpc: 128 # STAND-IN for 300
      cells: 32 # STAND-IN for 200
      refinement: 2 # cells of the initial conditions along one cell
      redshifts: [6.5, 7.5, 9, 11] # of the spectra that are kept
      sets: 24 # of parameters; STAND-IN for 900
      realisations: 2 # initial conditions for each set; STAND-IN for 100
      chunks: 8 # cubes cut from each coeval box, which is made this many times as deep
      pairs: 0 # fixed-and-paired couples for each set
      bins: box # 32 by 16, from the box's longest wave to its Nyquist limit; or paper
      jobs: 4 # that the simulations are shared between
    unseen:
      use: test
      physics: coeval
      box_mpc: 128
      cells: 32
      refinement: 2
      redshifts: [7.5, 9, 11]
      sets: 3
      realisations: 24
      chunks: 1
      pairs: 3
      bins: box
      jobs: 4
    toy:
      use: test
      physics: toy
      box_mpc: 128
      cells: 32
      refinement: 1
      redshifts: [7, 8, 10]
      sets: 4
      realisations: 60
      chunks: 1
      pairs: 5
      bins: box
      jobs: 1
  spectra: null # a file of the paper's spectra, to train and test on as well
  held_out: 8 # of its parameter sets, the paper's mock first, are kept for the test
  spline: # the fast network, which is the kind that dawnsift ships
    members: 1 # networks that are trained apart, and averaged
    width: 256 # of its layers
    rounds: 2 # in which it corrects the spline
    steps: 3000 # of training
    batch_size: 128 # spectra in each step of the training
    learning_rate: 0.002 # at its peak
  score: # the paper's diffusion model; null for none
    channels: 16 # STAND-IN for 32
    levels: 2 # STAND-IN for 4
    steps: 1200 # of training
    batch_size: 32 # spectra in each step of the training
    learning_rate: 0.002 # at its peak
    draws: 8 # STAND-IN for 200
    solver_steps: 10 # calls of the network for each draw
  compare: [shipped] # models to test beside those trained here: shipped, published, or files
  test_rows: 100 # at most so many spectra of each test set go through a diffusion model

inference: # see docs/inference.md
  data: hera_mock # or gpr, for this run's best GPR spectrum; or your own table
  k_max_h_mpc: 0.5 # of the GPR spectrum's bins that are used
  window: null # a .npy matrix [datum, datum]; null gives the mock an approximate one, and others none
  mu_min: 0.97 # the cut in k_par / k
  denoiser: shipped # or trained, for this run's own; or the file of a spline network
  likelihoods: # which measurements are fitted
    spectrum: true # the 21-cm data
    luminosity_function: true # of galaxies, from HST
    optical_depth: true # of the CMB
    dark_fraction: true # of quasars' spectra, which bounds the neutral fraction at z = 5.9
  free: # priors, of any of the parameters under `fixed`; null fixes one again
    log_f_star: [uniform, -2, -0.5]
    log_f_esc: [uniform, -3, 0]
    log_m_turn: [uniform, 8, 10]
  fixed: # the others' values, and the mock's truth; the first five are as in lightcone.astrophysics
    log_f_star: -1.23
    alpha_star: 0.5
    log_f_esc: -1.36
    alpha_esc: -0.5
    log_m_turn: 8.26
    t_star: 0.5 # star-formation time, in Hubble times
    log_l_x: 40.59 # log10 of X-ray luminosity over star-formation rate, in erg/s per Msun/yr
    e0_ev: 1395 # the least energy of X-rays that escape a galaxy
  model: # of every simulation, the mock's too
    physics: coeval # as for an ensemble, or gradient; STAND-IN for lightcone
    box_mpc: 224 # STAND-IN for 300
    cells: 32 # STAND-IN for 200
    refinement: 2 # cells of the initial conditions along one cell
    redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8, 14] # they span the data, and give the history
  mock:
    redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8] # STAND-IN: the paper adds 16.8 and 22.7
    realisations: 48 # that it is the mean of; STAND-IN for 200
    jobs: 2 # that those are shared between
    antennas: [140, 180] # in each season
    hours: 2256 # of observation, over all the seasons
  design:
    rounds: [32, 24, 24] # simulations over the prior, then in each round that follows the posterior
    scatter: 12 # of one model on other initial conditions, to measure its errors and their correlation
    jobs: 2 # for each of those batches
  simulations_from: null # the name of a finished run whose simulations to use, in place of new ones
  mode: interpolated # or direct, with one simulation a call
  sampler: # as for gpr; with one free parameter, the engine `grid` needs only 48 calls
    engine: hamiltonian
    live_points: 300
    effective_samples: 2000
    max_calls: null
  coverage: # for `snakemake inference_coverage`
    mocks: 200 # for each set of initial conditions
    initial_conditions: 3 # of the forward model, each with simulations of its own

jobs:
  channels: 121 # in each Measurement Set, and so in each job that simulates or images
  threads: 1 # for each job of OSKAR or WSClean; the embedded engines use one
  keep_visibilities: true # false deletes each component's once nothing needs them

# Nothing below changes a result, so changing it reruns nothing.
programs: # each is taken from PATH unless a container or a module is named
  oskar:
    container: null # an Apptainer image file
    module: null # an environment module to load first
    gpu: false # run on a GPU, and ask the scheduler for one
  wsclean:
    container: null # an Apptainer image file
    module: null # an environment module to load first
  polychord:
    python: python # the interpreter of the environment that you built it in
    module: null # such as the MPI that it was built with
    ranks: 2 # MPI processes for each fit
    launcher: mpiexec # away from SLURM, where srun is used

cluster: # for `--profile slurm`; null leaves the choice to SLURM
  account: null # that jobs are charged to
  partition: null # for the jobs that need no GPU
  gpu_partition: null # for jobs that ask for a GPU
  train_on_gpu: false # ask for a GPU, and use the CUDA environment, to train networks

downloads: # fetched on the login node, into the cache
  gleam: https://cdsarc.cds.unistra.fr/ftp/VIII/100/gleamegc.dat.gz # VizieR's table
  gsm2016: https://zenodo.org/record/3835582/files/gsm2016_components.h5?download=1 # pygdsm's file
