# The demo: the experiment of Liu, de Lera Acedo and Sims at a size that suits a laptop.
# Settings marked REDUCED differ from the paper's, and the report lists them.
# `snakemake --configfile mine.yaml` overlays this file, so yours holds only what it changes.
# `make settings` generates this file from the declarations in src/dawnsift/settings/.

# The run's name. Its results go to results/<name>/.
name: demo

# Every random draw of the run follows from this seed.
seed: 1

# The folder of what runs share: downloads, ensembles and the trained VAE.
cache: cache

# Your own observation, in place of the simulated one: see docs/own-data.md.
data:
  # Gridded visibilities in HDF5, from ps_eor or from dawnsift. Set only one of cube, images,
  # visibilities and nights.
  cube: null
  # Dirty FITS images: one cube, or a file for each channel. Files are a path, a list of paths, or a
  # pattern such as sb*.fits.
  images: null
  # Calibrated Measurement Sets, UVFITS, UVH5 or MIRIAD files, which are averaged.
  visibilities: null
  # The PSFs of the images.
  psf: null
  # A noise cube or noise images; {even: FILES, odd: FILES}; or one of stokes_v, time_differences,
  # night_differences and channel_differences. null takes time_differences for visibilities, the
  # noise that a cube of dawnsift's holds, or else night_differences.
  noise: null
  # The column of a Measurement Set. null takes CORRECTED_DATA if it is there, or else DATA.
  column: null
  # The name or the number of a field, for visibilities that have several.
  field: null
  # Nights that are kept apart: see docs/nights.md. Each has a cube, images or visibilities, and may
  # have a psf, noise, column and field of its own.
  nights: null
  # The fractional error of the noise's variance, which one night's upper limits allow for. null
  # gives 0.03 for time_differences, 1 for channel_differences, and 0.1 otherwise.
  noise_error: null
  # The primary beam: none, a telescope's name such as hera or lofar_hba, {gaussian_fwhm_deg: 9.3},
  # a FITS image, or a file that pyuvdata's UVBeam reads.
  beam: null
  # [MHz] The [low, high] of each band to analyse. With none, all the channels are one band.
  bands_mhz: []
  # [MHz] Channels to leave out. Each entry is a frequency, or [low, high].
  flagged_mhz: []
  # Also leave out any channel, cell or night that has far more power than the others.
  flag_outliers: true
  # How visibilities are analysed. null takes baselines for drift scans and sparse arrays, and
  # images otherwise.
  transform: null
  # Whether Stokes I is the average or the sum of XX and YY, for files that do not say. null takes
  # the average.
  pol_convention: null
  # Find, CLEAN and subtract the sources in the visibilities first.
  subtract: false
  # Accept restored images, although the PSF does not describe them.
  treat_as_dirty: false
  # Accept visibilities that are labelled uncalibrated, and take them to be in Jy.
  treat_as_calibrated: false
  # With a name here, the export has the tables of the SKA Science Data Challenge 3a.
  team: null

# A flat universe with no radiation, for the simulations and for every conversion to k.
cosmology:
  # One of astropy's cosmologies. null takes Planck 2018's values as 21cmFAST has them.
  name: null
  # [100 km/s/Mpc] The Hubble constant. null takes that of the named cosmology.
  h: null
  # The density of all matter today, over the critical density. null takes that of the named
  # cosmology.
  omega_matter: null
  # The same, of the baryons. null takes that of the named cosmology.
  omega_baryon: null
  # The rms linear overdensity today, in spheres of radius 8 Mpc/h. null takes that of the named
  # cosmology.
  sigma_8: null
  # The spectral index of the primordial power spectrum. null takes that of the named cosmology.
  tilt: null

# Both engines of each pair read and write the same files, so any mix works.
engines:
  # What simulates the visibilities.
  visibilities: embedded
  # What images and CLEANs them.
  imaging: embedded

# The phase centre.
field:
  # [deg] Its right ascension, in J2000.
  ra_deg: 0
  # [deg] Its declination, in J2000.
  dec_deg: -30

# The simulated channels. They lie within 50 to 350 MHz, which the sensitivity table covers.
band:
  # [MHz] The centre of the first channel.
  start_mhz: 122
  # [MHz] The width and the spacing of the channels.
  channel_mhz: 0.1
  # The number of channels.
  channels: 121

# The simulated telescope.
telescope:
  # A layout that tools21cm ships: SKA1 or AA4, with 512 stations, or AAstar. Or your own OSKAR
  # telescope folder, which also sets the site, the antennas and the stations' diameter.
  layout: SKA1
  # The antennas of each station, which lie on a Vogel spiral.
  antennas: 256
  # [m] A station's diameter. It sets the beam, and so the radius of the inner sky.
  station_diameter_m: 38
  # The pattern of each antenna.
  element: dipole
  # [Jy] One station's system-equivalent flux density. null takes SKA-Low's at each frequency.
  sefd_jy: null

# One track, which is centred on the field's transit.
observation:
  # [MJD] The day of the track.
  date_mjd: 59478
  # [h] The length of the track.
  track_hours: 4
  # [h] The time spent over all nights, which sets the thermal noise.
  total_hours: 1000
  # The samples of the track. Each has a beam of its own. REDUCED: the full setting is 1440.
  time_samples: 8
  # [m] Only stations this near the centre are used. null uses all. REDUCED: the full setting is all
  # stations.
  core_radius_m: 500
  # [m] The longest baseline that is used. null uses all. REDUCED: the full setting is all
  # baselines.
  max_baseline_m: 750
  # Store a few weighted times that give the same images as all the samples do: see
  # docs/performance.md.
  condensed: false
  # Average the fringes of catalogue sources over the width of each channel.
  bandwidth_smearing: false

# The central moment of the track, with every station. Sources are found in its image.
snapshot:
  # [s] The length of the snapshot.
  seconds: 10
  # The parts that the band is split into, which give the sources' spectral indices.
  subbands: 4
  # [m] The longest baseline that is used. null uses all. REDUCED: the full setting is all
  # baselines.
  max_baseline_m: 6000

# The simulated sky.
sky:
  # [arcsec] The side of a pixel of the diffuse and the 21-cm skies. REDUCED: the full setting is
  # 32.
  pixel_arcsec: 120
  # Your own brightness cube, in FITS or .npy, in place of the lightcone.
  signal: null
  # The point sources.
  sources:
    # counts draws them from the source counts of Franzen et al. 2019, and gleam downloads GLEAM
    # once. Or give your own file: see docs/own-data.md. REDUCED: the full setting is gleam.
    catalogue: counts
    # [Jy] The faintest source that is drawn, at 154 MHz.
    faintest_jy: 0.05
    # Beyond the beam's first null, only so many of the brightest are kept. null keeps all. REDUCED:
    # the full setting is all.
    outer_count: 200
    # The factor on the flux of those outer sources.
    outer_attenuation: 0.001
  # The Galaxy's emission. A random field adds the small scales to any map.
  diffuse:
    # uniform is 390 K at 128 MHz, and gsm2016 downloads that model once. Or give your own copy.
    # REDUCED: the full setting is gsm2016.
    map: uniform

# The 21-cm signal: 21cmFAST, with a saturated spin temperature and no recombinations.
lightcone:
  # [Mpc] The comoving side of the box. It must span cube.field_deg. REDUCED: the full setting is
  # 1223.
  box_mpc: 700
  # The cells along one side of the box. REDUCED: the full setting is 512.
  cells: 192
  # The cells along the line of sight, which must span the band. null gives a cube.
  depth_cells: 72
  # The cells of the initial conditions along one cell. REDUCED: the full setting is 3.
  refinement: 2
  # The first galaxies, as in Park et al. 2019. The defaults are from Table 1 of Liu et al.
  astrophysics:
    # log10 of the share of gas that is in stars, in haloes of 1e10 solar masses.
    log_f_star: -1.509
    # The power-law index of that share in halo mass.
    alpha_star: 0.496
    # log10 of the share of ionising photons that escape from such haloes.
    log_f_esc: -1.046
    # The power-law index of that share in halo mass.
    alpha_esc: 0.043
    # log10 of the halo mass below which few stars form, in solar masses.
    log_m_turn: 8.277
    # [Hubble times] The star-formation time. It has no effect while the spin temperature is
    # saturated.
    t_star: 0.152

# The images, whichever engine makes them.
imaging:
  # The naturally weighted images, for CLEAN and for the power spectrum. They are REDUCED from 1024
  # pixels of 32 arcsec.
  natural:
    # [pixels] The side of the image.
    size: 128
    # [arcsec] The side of a pixel.
    pixel_arcsec: 240
    # [arcsec] The FWHM of the Gaussian beam that the weights are tapered to.
    taper_arcsec: 0
    # [wavelengths] The width of the border that is cut off the uv grid.
    taper_edge: 0
    # WSClean's padding. In both engines it also makes the cells of the weights finer.
    padding: 1
    # The relative accuracy of the gridding.
    accuracy: 1.0e-05
    # A number makes WSClean use w-stacking, as the paper does, in place of its w-gridder.
    w_layers: null
  # The uniformly weighted image, in which sources are found. It is REDUCED from 2048 pixels of 16
  # arcsec.
  uniform:
    # [pixels] The side of the image.
    size: 1024
    # [arcsec] The side of a pixel.
    pixel_arcsec: 32
    # [arcsec] The FWHM of the Gaussian beam that the weights are tapered to.
    taper_arcsec: 60
    # [wavelengths] The width of the border that is cut off the uv grid.
    taper_edge: 100
    # WSClean's padding. In both engines it also makes the cells of the weights finer.
    padding: 1
    # The relative accuracy of the gridding.
    accuracy: 0.0001
    # A number makes WSClean use w-stacking, as the paper does, in place of its w-gridder.
    w_layers: null
  # When CLEAN stops.
  clean:
    # The most minor iterations.
    iterations: 1000000
    # The most major cycles.
    major_cycles: 12
    # The share of the peak that one major cycle removes.
    major_gain: 0.8
    # [sigma of the residual] The level down to which peaks join the mask.
    auto_mask: 4
    # [sigma of the residual] The level at which CLEAN stops within the mask.
    auto_threshold: 1

# The subtraction of the foregrounds that can be found in images.
subtraction:
  # PyBDSF, on the image of the snapshot after it is corrected for the beam.
  points:
    # [pixels] The size and the step of the box in which the noise is measured.
    rms_box: [30, 10]
    # [sigma] The threshold of an island. The paper sets it above that of a peak.
    thresh_isl: 20
    # [sigma] The threshold of a peak.
    thresh_pix: 15
    # [deg] Pixels beyond this radius are blanked.
    radius_deg: 3.8
    # Pixels where the beam is weaker than this are blanked.
    min_beam: 0.002
    # [beams] A source whose area is smaller than this is a point.
    resolved_above: 1.1
    # Sources whose spectral index is outside this range are not subtracted.
    index_range: [-2.5, 2.7]
  # The multiscale, joined-channel CLEAN of what the sources leave.
  extended:
    # The parts of the band that the channels are joined in.
    subbands: 11
    # The terms of each component's polynomial in frequency.
    terms: 3
    # [sigma of the residual] As in imaging.clean. The paper's 4 stops early here, where the
    # residual is sky and not noise.
    auto_mask: 2.5
  # Subtract again with a known sky added, and raise the upper limits by the share of that sky which
  # is lost.
  count_loss: true

# The gridded visibilities that are fitted.
cube:
  # [deg] The side of the central square that is transformed.
  field_deg: 4
  # [deg] The width of a cosine taper on that square's edge. null gives 0.2 if the images hold
  # baselines far beyond max_baseline, which a sharp edge would leak into the spectrum, and
  # otherwise 0.
  edge_deg: null
  # [wavelengths] The shortest baseline. For this and the next two, null gives 50 to 250 in bins of
  # 25. Single baselines, and cubes that do not reach that range, get their own range, in bins about
  # as wide as their shortest baseline.
  min_baseline: null
  # [wavelengths] The longest baseline.
  max_baseline: null
  # [wavelengths] The width of the bins whose cells share a covariance.
  bin_width: null
  # A cell is dropped where the PSF's transform is below this share of its local level.
  min_sampling: 0.3

# The power spectrum.
spectrum:
  # The taper along frequency.
  taper: hann
  # [h/Mpc] The edges of the spherical bins. null gives [0.07, 0.1, 0.14, 0.19, 0.26, 0.36, 0.5,
  # 0.7, 1], which for single baselines is continued over all of their delays.
  k_edges_h_mpc: null
  # The points drawn from the posterior, the signal cubes drawn for each point, and the draws of
  # sample variance for each cube.
  draws: [200, 5, 50]

# The learned 21-cm kernel. It is trained once for each band, and kept in the cache.
vae:
  # The seed of its simulations and training, apart from the run's.
  seed: 1
  # The models that the VAE learns from: the paper's Table 4, less t_star, which has no effect.
  grid:
    # The values that this parameter of lightcone.astrophysics takes.
    log_f_star: [-3, -2, -1, 0]
    # The values that this parameter of lightcone.astrophysics takes.
    alpha_star: [-0.5, 0, 0.5, 1]
    # The values that this parameter of lightcone.astrophysics takes.
    log_f_esc: [-3, -2, -1, 0]
    # The values that this parameter of lightcone.astrophysics takes.
    alpha_esc: [-1, -0.5, 0, 0.5]
    # The values that this parameter of lightcone.astrophysics takes.
    log_m_turn: [8, 9, 10]
  # So many of the grid's models are chosen at random. null takes all. REDUCED: the full setting is
  # 768.
  models: 384
  # The jobs that share them. Each has initial conditions of its own.
  jobs: 6
  # Each model is one small coeval box, which is REDUCED from a lightcone.
  box:
    # [Mpc] The comoving side of the box.
    box_mpc: 192
    # The cells along one side of the box.
    cells: 48
    # The cells of the initial conditions along one cell.
    refinement: 2
  # The network and its training, as in the paper's Table 5.
  training:
    # The widths of the encoder's layers, and of the decoder's.
    hidden: [20, 20, 20]
    # The passes over all the spectra. REDUCED: the full setting is 20000.
    epochs: 5000
    # The spectra in each step of the training.
    batch_size: 128
    # The learning rate of Adagrad.
    learning_rate: 0.005
    # The weight of the regularisation.
    beta: 0.001

# The Gaussian-process models, and which of them are compared.
gpr:
  # The models to compare. For a simulation, null gives the paper's five and layered. For your own
  # data it gives single_night or multi_night, with a reflection and, unless single baselines are
  # analysed, without one.
  fit: null
  # The sampler, which gives the posterior and the evidence.
  sampler:
    # hamiltonian uses the likelihood's gradient, and importance is another name for it. nautilus
    # and polychord are nested samplers. grid serves only an inference with one free parameter, and
    # needs 48 calls.
    engine: hamiltonian
    # The live points of a nested sampler, or the draws of the prior that hamiltonian chooses its
    # starts from.
    live_points: 400
    # The least that the posterior has. The error of ln Z is at most 1.5 over its root.
    effective_samples: 400
    # A fit stops, and fails its convergence check, after so many calls of the likelihood. null
    # gives 500,000 for hamiltonian, 5 million for nautilus and 500 million for polychord.
    max_calls: null
  # A model is a set of components, of which signal is the 21-cm one: see docs/models.md. Variances
  # are relative to the data's, and noise - 4 is 1e-4 of the mean noise variance.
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

# See docs/validation.md. Only k_h_mpc matters outside `snakemake validate`.
validation:
  # [h/Mpc] The range over which injections and error bars are judged.
  k_h_mpc: [0.1, 0.5]
  # The fitted models to validate. If none is recommended, that word stands for the best.
  models: [recommended, wedge]
  # The realisations with the signal. There are as many without it. REDUCED: the full setting is
  # 100, which counts a coverage to about 2%.
  realisations: 32
  # The jobs that share each model's realisations.
  jobs: 4
  # The null test is repeated with these middle shares of the prior of the 21-cm variance.
  narrower_priors: [0.8, 0.6]
  # The strengths of the injections, relative to the one that every run makes.
  strengths: [0.4, 1, 5]
  # The shapes of the injections. Each also passes through the subtraction, at one strength. The
  # knee is unlike any spectrum that the VAE learns from. null removes a shape.
  shapes:
    rising:
      k_h_mpc: [0.05, 1]
      delta2: [1, 20]
    flat:
      k_h_mpc: [0.05, 1]
      delta2: [1, 1]
    knee:
      k_h_mpc: [0.05, 0.25, 1]
      delta2: [1, 25, 3]

# The networks that remove sample variance: see docs/denoiser.md.
denoiser:
  # The seed of the ensembles, which are kept in the cache, and of the training.
  seed: 1
  # The uniform ranges that the ensembles' parameters are drawn from.
  priors:
    # The range of this parameter, which inference.fixed explains.
    log_f_star: [-1.5, -1.1]
    # The range of this parameter, which inference.fixed explains.
    log_f_esc: [-1.7, -0.7]
    # The range of this parameter, which inference.fixed explains.
    log_m_turn: [8, 9.2]
    # The range of this parameter, which inference.fixed explains.
    log_l_x: [38, 42]
    # [eV] The range of this parameter, which inference.fixed explains.
    e0_ev: [200, 1500]
  # A table of samples, or external for those of the inference without 21-cm data. They replace the
  # priors of the parameters that they have.
  posterior: null
  # The simulations to train on and to test on. null removes one.
  ensembles:
    training:
      use: train
      physics: coeval
      box_mpc: 128
      cells: 32
      refinement: 2
      redshifts: [6.5, 7.5, 9, 11]
      sets: 24
      realisations: 2
      chunks: 8
      pairs: 0
      bins: box
      jobs: 4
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
  # A file of the paper's spectra, to train and to test on as well.
  spectra: null
  # So many of that file's parameter sets are kept for the test, the paper's mock first.
  held_out: 8
  # The fast network, which is the kind that dawnsift ships.
  spline:
    # The networks that are trained apart, and then averaged.
    members: 1
    # The width of its layers.
    width: 256
    # The rounds in which it corrects the spline.
    rounds: 2
    # The steps of the training.
    steps: 3000
    # The spectra in each step of the training.
    batch_size: 128
    # The learning rate at its peak.
    learning_rate: 0.002
  # The paper's diffusion model. null trains none.
  score:
    # The channels of the U-Net's first level. REDUCED: the full setting is 32.
    channels: 16
    # The levels of the U-Net. REDUCED: the full setting is 4.
    levels: 2
    # The steps of the training.
    steps: 1200
    # The spectra in each step of the training.
    batch_size: 32
    # The learning rate at its peak.
    learning_rate: 0.002
    # The draws that give one spectrum's mean. REDUCED: the full setting is 200.
    draws: 8
    # The calls of the network for each draw.
    solver_steps: 10
  # Models to test beside those trained here: shipped, published, or files.
  compare: [shipped]
  # At most so many spectra of each test set go through a diffusion model.
  test_rows: 100

# From a 21-cm spectrum to the parameters of the first galaxies: see docs/inference.md.
inference:
  # hera_mock, gpr for this run's own spectrum, or your own table.
  data: hera_mock
  # [h/Mpc] The highest k of the GPR spectrum's bins that are used.
  k_max_h_mpc: 0.5
  # A .npy matrix [datum, datum]. null gives the mock an approximate window, and other data none.
  window: null
  # The cut in k_par / k.
  mu_min: 0.97
  # shipped, trained for this run's own, or the file of a spline network.
  denoiser: shipped
  # Which measurements are fitted.
  likelihoods:
    # The 21-cm data.
    spectrum: true
    # The luminosity function of galaxies, from HST.
    luminosity_function: true
    # The optical depth of the CMB.
    optical_depth: true
    # The dark fraction of quasars' spectra, which bounds the neutral fraction at z = 5.9.
    dark_fraction: true
  # The priors of the parameters that are fitted.
  free:
    # The prior of this parameter, or null to keep it fixed.
    log_f_star: [uniform, -2, -0.5]
    # The prior of this parameter, or null to keep it fixed.
    alpha_star: null
    # The prior of this parameter, or null to keep it fixed.
    log_f_esc: [uniform, -3, 0]
    # The prior of this parameter, or null to keep it fixed.
    alpha_esc: null
    # The prior of this parameter, or null to keep it fixed.
    log_m_turn: [uniform, 8, 10]
    # The prior of this parameter, or null to keep it fixed.
    t_star: null
    # The prior of this parameter, or null to keep it fixed.
    log_l_x: null
    # The prior of this parameter, or null to keep it fixed.
    e0_ev: null
  # The values of the parameters that are not fitted. All of them are the mock's truth.
  fixed:
    # log10 of the share of gas that is in stars, in haloes of 1e10 solar masses.
    log_f_star: -1.23
    # The power-law index of that share in halo mass.
    alpha_star: 0.5
    # log10 of the share of ionising photons that escape from such haloes.
    log_f_esc: -1.36
    # The power-law index of that share in halo mass.
    alpha_esc: -0.5
    # log10 of the halo mass below which few stars form, in solar masses.
    log_m_turn: 8.26
    # [Hubble times] The star-formation time. It has no effect while the spin temperature is
    # saturated.
    t_star: 0.5
    # log10 of the X-ray luminosity over the star-formation rate, in erg/s per solar mass a year.
    # This and the next matter only to `physics: lightcone`.
    log_l_x: 40.59
    # [eV] The least energy of the X-rays that escape a galaxy.
    e0_ev: 1395
  # What every simulation is, the mock's too.
  model:
    # As for a denoiser's ensemble. REDUCED: the full setting is lightcone.
    physics: coeval
    # [Mpc] The comoving side of the box. REDUCED: the full setting is 300.
    box_mpc: 224
    # The cells along one side of the box. REDUCED: the full setting is 200.
    cells: 32
    # The cells of the initial conditions along one cell.
    refinement: 2
    # The redshifts that are simulated. They span the data, and give the history.
    redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8, 14]
  # The mock observation with HERA.
  mock:
    # The redshifts that are observed. REDUCED: the full setting is these and also 16.8 and 22.7.
    redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8]
    # The mock is the mean of so many simulations. REDUCED: the full setting is 200.
    realisations: 48
    # The jobs that share those simulations.
    jobs: 2
    # The antennas of each season.
    antennas: [140, 180]
    # [h] The time spent over all the seasons.
    hours: 2256
  # The simulations that the forward model is interpolated between.
  design:
    # The simulations of each round. The first covers the prior, and the others follow the
    # posterior.
    rounds: [32, 24, 24]
    # So many simulations of one model, on other initial conditions, measure its errors and their
    # correlation.
    scatter: 12
    # The jobs that share each of those batches.
    jobs: 2
  # The name of a finished run whose simulations are used, in place of new ones.
  simulations_from: null
  # direct runs one simulation for each call of the likelihood.
  mode: interpolated
  # The sampler, which gives the posterior and the evidence.
  sampler:
    # hamiltonian uses the likelihood's gradient, and importance is another name for it. nautilus
    # and polychord are nested samplers. grid serves only an inference with one free parameter, and
    # needs 48 calls.
    engine: hamiltonian
    # The live points of a nested sampler, or the draws of the prior that hamiltonian chooses its
    # starts from.
    live_points: 300
    # The least that the posterior has. The error of ln Z is at most 1.5 over its root.
    effective_samples: 2000
    # A fit stops, and fails its convergence check, after so many calls of the likelihood. null
    # gives 500,000 for hamiltonian, 5 million for nautilus and 500 million for polychord.
    max_calls: null
  # For `snakemake inference_coverage`.
  coverage:
    # The mocks for each set of initial conditions.
    mocks: 200
    # The forward model's sets of initial conditions. Each has simulations of its own.
    initial_conditions: 3

# How the simulation is split into jobs.
jobs:
  # The channels of each Measurement Set, and so of each job that simulates or images.
  channels: 121
  # The threads of each job of OSKAR or WSClean. The embedded engines use one.
  threads: 1
  # false deletes each component's visibilities once nothing needs them.
  keep_visibilities: true

# Where the outside programs are. These settings change no result, so they rerun nothing.
programs:
  # OSKAR is taken from PATH, unless a container or a module is named.
  oskar:
    # An Apptainer image file.
    container: null
    # An environment module to load first.
    module: null
    # Run on a GPU, and ask the scheduler for one.
    gpu: false
  # The program is taken from PATH, unless a container or a module is named.
  wsclean:
    # An Apptainer image file.
    container: null
    # An environment module to load first.
    module: null
  # PolyChord runs in the Python environment that you built it in.
  polychord:
    # The interpreter of that environment.
    python: python
    # An environment module to load first, such as the MPI that it was built with.
    module: null
    # The MPI processes of each fit.
    ranks: 2
    # What starts those processes. Under SLURM it is srun.
    launcher: mpiexec

# For `--profile slurm`. null leaves the choice to SLURM. These settings rerun nothing.
cluster:
  # The account that jobs are charged to.
  account: null
  # The partition of the jobs that need no GPU.
  partition: null
  # The partition of the jobs that ask for a GPU.
  gpu_partition: null
  # Ask for a GPU, and use the CUDA environment, to train networks.
  train_on_gpu: false

# These are fetched on the login node, into the cache. These settings rerun nothing.
downloads:
  # VizieR's table of GLEAM.
  gleam: 'https://cdsarc.cds.unistra.fr/ftp/VIII/100/gleamegc.dat.gz'
  # pygdsm's file of GSM2016.
  gsm2016: 'https://zenodo.org/record/3835582/files/gsm2016_components.h5?download=1'
