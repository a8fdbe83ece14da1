# `make settings` generates this file from the declarations in src/dawnsift/settings/.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Astrophysics:
    additionalProperties: false
    description: The first galaxies, as in Park et al. 2019. The defaults are from Table 1 of Liu et al.
    properties:
      log_f_star: {default: -1.509, description: 'log10 of the share of gas that is in stars, in haloes
          of 1e10 solar masses.', maximum: 0, type: number}
      alpha_star: {default: 0.496, description: The power-law index of that share in halo mass., type: number}
      log_f_esc: {default: -1.046, description: log10 of the share of ionising photons that escape from
          such haloes., maximum: 0, type: number}
      alpha_esc: {default: 0.043, description: The power-law index of that share in halo mass., type: number}
      log_m_turn: {default: 8.277, description: 'log10 of the halo mass below which few stars form, in
          solar masses.', maximum: 12, minimum: 5, type: number}
      t_star: {default: 0.152, description: The star-formation time. It has no effect while the spin temperature
          is saturated., exclusiveMinimum: 0, maximum: 1, type: number}
    title: Astrophysics
    type: object
  BandSettings:
    additionalProperties: false
    description: The simulated channels. They lie within 50 to 350 MHz, which the sensitivity table covers.
    properties:
      start_mhz: {default: 122, description: The centre of the first channel., exclusiveMinimum: 0, type: number}
      channel_mhz: {default: 0.1, description: The width and the spacing of the channels., exclusiveMinimum: 0,
        type: number}
      channels: {default: 121, description: The number of channels., maximum: 1024, minimum: 8, type: integer}
    title: BandSettings
    type: object
  CleanSettings:
    additionalProperties: false
    description: When CLEAN stops.
    properties:
      iterations: {default: 1000000, description: The most minor iterations., minimum: 1, type: integer}
      major_cycles: {default: 12, description: The most major cycles., minimum: 1, type: integer}
      major_gain: {default: 0.8, description: The share of the peak that one major cycle removes., exclusiveMinimum: 0,
        maximum: 1, type: number}
      auto_mask: {default: 4, description: The level down to which peaks join the mask., exclusiveMinimum: 0,
        type: number}
      auto_threshold: {default: 1, description: The level at which CLEAN stops within the mask., exclusiveMinimum: 0,
        type: number}
    title: CleanSettings
    type: object
  ClusterSettings:
    additionalProperties: false
    description: For `--profile slurm`. null leaves the choice to SLURM. These settings rerun nothing.
    properties:
      account:
        anyOf:
        - {pattern: '^[A-Za-z0-9][A-Za-z0-9_.,@-]*$', type: string}
        - {type: 'null'}
        default: null
        description: The account that jobs are charged to.
      partition:
        anyOf:
        - {pattern: '^[A-Za-z0-9][A-Za-z0-9_.,@-]*$', type: string}
        - {type: 'null'}
        default: null
        description: The partition of the jobs that need no GPU.
      gpu_partition:
        anyOf:
        - {pattern: '^[A-Za-z0-9][A-Za-z0-9_.,@-]*$', type: string}
        - {type: 'null'}
        default: null
        description: The partition of the jobs that ask for a GPU.
      train_on_gpu: {default: false, description: 'Ask for a GPU, and use the CUDA environment, to train
          networks.', type: boolean}
    title: ClusterSettings
    type: object
  CosmologySettings:
    additionalProperties: false
    description: A flat universe with no radiation, for the simulations and for every conversion to k.
    properties:
      name:
        anyOf:
        - enum: [Planck18, Planck15, Planck13, WMAP9, WMAP7, WMAP5]
          type: string
        - {type: 'null'}
        default: null
        description: One of astropy's cosmologies. null takes Planck 2018's values as 21cmFAST has them.
      h:
        anyOf:
        - {maximum: 1, minimum: 0.4, type: number}
        - {type: 'null'}
        default: null
        description: The Hubble constant. null takes that of the named cosmology.
      omega_matter:
        anyOf:
        - {maximum: 1, minimum: 0.1, type: number}
        - {type: 'null'}
        default: null
        description: The density of all matter today, over the critical density. null takes that of the
          named cosmology.
      omega_baryon:
        anyOf:
        - {exclusiveMaximum: 0.1, minimum: 0.01, type: number}
        - {type: 'null'}
        default: null
        description: The same, of the baryons. null takes that of the named cosmology.
      sigma_8:
        anyOf:
        - {maximum: 1.5, minimum: 0.4, type: number}
        - {type: 'null'}
        default: null
        description: The rms linear overdensity today, in spheres of radius 8 Mpc/h. null takes that of
          the named cosmology.
      tilt:
        anyOf:
        - {maximum: 1.3, minimum: 0.7, type: number}
        - {type: 'null'}
        default: null
        description: The spectral index of the primordial power spectrum. null takes that of the named
          cosmology.
    title: CosmologySettings
    type: object
  CoverageSettings:
    additionalProperties: false
    description: For `snakemake inference_coverage`.
    properties:
      mocks: {default: 200, description: The mocks for each set of initial conditions., minimum: 1, type: integer}
      initial_conditions: {default: 3, description: The forward model's sets of initial conditions. Each
          has simulations of its own., minimum: 1, type: integer}
    title: CoverageSettings
    type: object
  CubeSettings:
    additionalProperties: false
    description: The gridded visibilities that are fitted.
    properties:
      field_deg: {default: 4, description: The side of the central square that is transformed., exclusiveMinimum: 0,
        type: number}
      edge_deg:
        anyOf:
        - {minimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: The width of a cosine taper on that square's edge. null gives 0.2 if the images hold
          baselines far beyond max_baseline, which a sharp edge would leak into the spectrum, and otherwise
          0.
      min_baseline:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: The shortest baseline. For this and the next two, null gives 50 to 250 in bins of
          25. Single baselines, and cubes that do not reach that range, get their own range, in bins about
          as wide as their shortest baseline.
      max_baseline:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: The longest baseline.
      bin_width:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: The width of the bins whose cells share a covariance.
      min_sampling: {default: 0.3, description: A cell is dropped where the PSF's transform is below this
          share of its local level., exclusiveMaximum: 1, minimum: 0, type: number}
    title: CubeSettings
    type: object
  DataSettings:
    additionalProperties: false
    description: 'Your own observation, in place of the simulated one: see docs/own-data.md.'
    properties:
      cube:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: Gridded visibilities in HDF5, from ps_eor or from dawnsift. Set only one of cube,
          images, visibilities and nights.
      images:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: 'Dirty FITS images: one cube, or a file for each channel. Files are a path, a list
          of paths, or a pattern such as sb*.fits.'
      visibilities:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: Calibrated Measurement Sets, UVFITS, UVH5 or MIRIAD files, which are averaged.
      psf:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: The PSFs of the images.
      noise:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {$ref: '#/$defs/EvenAndOdd'}
        - {type: 'null'}
        default: null
        description: 'A noise cube or noise images; {even: FILES, odd: FILES}; or one of stokes_v, time_differences,
          night_differences and channel_differences. null takes time_differences for visibilities, the
          noise that a cube of dawnsift''s holds, or else night_differences.'
      column:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: The column of a Measurement Set. null takes CORRECTED_DATA if it is there, or else
          DATA.
      field:
        anyOf:
        - {type: string}
        - {minimum: 0, type: integer}
        - {type: 'null'}
        default: null
        description: The name or the number of a field, for visibilities that have several.
      nights:
        anyOf:
        - items: {$ref: '#/$defs/NightSettings'}
          maxItems: 1000
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: 'Nights that are kept apart: see docs/nights.md. Each has a cube, images or visibilities,
          and may have a psf, noise, column and field of its own.'
      noise_error:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: The fractional error of the noise's variance, which one night's upper limits allow
          for. null gives 0.03 for time_differences, 1 for channel_differences, and 0.1 otherwise.
      beam:
        anyOf:
        - {minLength: 1, type: string}
        - {$ref: '#/$defs/GaussianBeamSettings'}
        - {type: 'null'}
        default: null
        description: 'The primary beam: none, a telescope''s name such as hera or lofar_hba, {gaussian_fwhm_deg:
          9.3}, a FITS image, or a file that pyuvdata''s UVBeam reads.'
      bands_mhz:
        default: []
        description: The [low, high] of each band to analyse. With none, all the channels are one band.
        items:
          maxItems: 2
          minItems: 2
          prefixItems:
          - {exclusiveMinimum: 0, type: number}
          - {exclusiveMinimum: 0, type: number}
          type: array
        maxItems: 32
        type: array
      flagged_mhz:
        default: []
        description: Channels to leave out. Each entry is a frequency, or [low, high].
        items:
          anyOf:
          - {exclusiveMinimum: 0, type: number}
          - maxItems: 2
            minItems: 2
            prefixItems:
            - {exclusiveMinimum: 0, type: number}
            - {exclusiveMinimum: 0, type: number}
            type: array
        type: array
      flag_outliers: {default: true, description: 'Also leave out any channel, cell or night that has
          far more power than the others.', type: boolean}
      transform:
        anyOf:
        - enum: [images, baselines]
          type: string
        - {type: 'null'}
        default: null
        description: How visibilities are analysed. null takes baselines for drift scans and sparse arrays,
          and images otherwise.
      pol_convention:
        anyOf:
        - enum: [avg, sum]
          type: string
        - {type: 'null'}
        default: null
        description: Whether Stokes I is the average or the sum of XX and YY, for files that do not say.
          null takes the average.
      subtract: {default: false, description: 'Find, CLEAN and subtract the sources in the visibilities
          first.', type: boolean}
      treat_as_dirty: {default: false, description: 'Accept restored images, although the PSF does not
          describe them.', type: boolean}
      treat_as_calibrated: {default: false, description: 'Accept visibilities that are labelled uncalibrated,
          and take them to be in Jy.', type: boolean}
      team:
        anyOf:
        - {maxLength: 64, pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]*$', type: string}
        - {type: 'null'}
        default: null
        description: With a name here, the export has the tables of the SKA Science Data Challenge 3a.
    title: DataSettings
    type: object
  DenoiserSettings:
    additionalProperties: false
    description: 'The networks that remove sample variance: see docs/denoiser.md.'
    properties:
      seed: {default: 1, description: 'The seed of the ensembles, which are kept in the cache, and of
          the training.', minimum: 0, type: integer}
      priors:
        $ref: '#/$defs/EnsemblePriors'
        default:
          log_f_star: [-1.5, -1.1]
          log_f_esc: [-1.7, -0.7]
          log_m_turn: [8, 9.2]
          log_l_x: [38, 42]
          e0_ev: [200, 1500]
      posterior:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: A table of samples, or external for those of the inference without 21-cm data. They
          replace the priors of the parameters that they have.
      ensembles:
        description: The simulations to train on and to test on. null removes one.
        patternProperties:
          ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
            anyOf:
            - {$ref: '#/$defs/Ensemble'}
            - {type: 'null'}
        propertyNames: {maxLength: 64}
        type: object
      spectra:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: A file of the paper's spectra, to train and to test on as well.
      held_out: {default: 8, description: 'So many of that file''s parameter sets are kept for the test,
          the paper''s mock first.', minimum: 1, type: integer}
      spline:
        $ref: '#/$defs/SplineSettings'
        default: {members: 1, width: 256, rounds: 2, steps: 3000, batch_size: 128, learning_rate: 0.002}
      score:
        anyOf:
        - {$ref: '#/$defs/ScoreSettings'}
        - {type: 'null'}
        default: {channels: 16, levels: 2, steps: 1200, batch_size: 32, learning_rate: 0.002, draws: 8,
          solver_steps: 10}
      compare:
        default: [shipped]
        description: 'Models to test beside those trained here: shipped, published, or files.'
        items: {minLength: 1, type: string}
        type: array
      test_rows: {default: 100, description: At most so many spectra of each test set go through a diffusion
          model., minimum: 1, type: integer}
    title: DenoiserSettings
    type: object
  DesignSettings:
    additionalProperties: false
    description: The simulations that the forward model is interpolated between.
    properties:
      rounds:
        default: [32, 24, 24]
        description: The simulations of each round. The first covers the prior, and the others follow
          the posterior.
        items: {minimum: 3, type: integer}
        minItems: 1
        type: array
      scatter: {default: 12, description: 'So many simulations of one model, on other initial conditions,
          measure its errors and their correlation.', minimum: 4, type: integer}
      jobs: {default: 2, description: The jobs that share each of those batches., minimum: 1, type: integer}
    title: DesignSettings
    type: object
  DiffuseSettings:
    additionalProperties: false
    description: The Galaxy's emission. A random field adds the small scales to any map.
    properties:
      map: {default: uniform, description: 'uniform is 390 K at 128 MHz, and gsm2016 downloads that model
          once. Or give your own copy.', minLength: 1, type: string}
    title: DiffuseSettings
    type: object
  DownloadSettings:
    additionalProperties: false
    description: These are fetched on the login node, into the cache. These settings rerun nothing.
    properties:
      gleam: {default: 'https://cdsarc.cds.unistra.fr/ftp/VIII/100/gleamegc.dat.gz', description: VizieR's
          table of GLEAM., pattern: '^https?://', type: string}
      gsm2016: {default: 'https://zenodo.org/record/3835582/files/gsm2016_components.h5?download=1', description: pygdsm's
          file of GSM2016., pattern: '^https?://', type: string}
    title: DownloadSettings
    type: object
  EngineSettings:
    additionalProperties: false
    description: Both engines of each pair read and write the same files, so any mix works.
    properties:
      visibilities:
        default: embedded
        description: What simulates the visibilities.
        enum: [embedded, oskar]
        type: string
      imaging:
        default: embedded
        description: What images and CLEANs them.
        enum: [embedded, wsclean]
        type: string
    title: EngineSettings
    type: object
  Ensemble:
    additionalProperties: false
    description: Simulations of many initial conditions, at each of many sets of parameters.
    properties:
      use:
        description: What the ensemble is for.
        enum: [train, test]
        type: string
      physics:
        description: 'lightcone has the spin temperature, recombinations and redshift-space distortions.
          The others are REDUCED, with a saturated spin temperature: coeval has the distortions, gradient
          moves no cell, and real_space has no velocities. toy is not 21cmFAST.'
        enum: [lightcone, coeval, gradient, real_space, toy]
        type: string
      box_mpc: {description: The comoving side of the box., exclusiveMinimum: 0, type: number}
      cells: {description: The cells along one side of the box., maximum: 2048, minimum: 16, multipleOf: 2,
        type: integer}
      refinement: {description: The cells of the initial conditions along one cell., minimum: 1, type: integer}
      redshifts:
        description: The redshifts whose spectra are kept.
        items: {maximum: 34, minimum: 5, type: number}
        minItems: 1
        type: array
      sets: {description: The sets of parameters., minimum: 1, type: integer}
      realisations: {description: The initial conditions of each set., minimum: 1, type: integer}
      chunks: {description: 'The cubes that are cut from each coeval box, which is made so many times
          as deep.', minimum: 1, type: integer}
      pairs: {description: The fixed-and-paired couples of each set., minimum: 0, type: integer}
      bins:
        description: box gives 32 by 16 bins, from the box's longest wave to its Nyquist limit.
        enum: [box, paper]
        type: string
      jobs: {description: The jobs that share the simulations., minimum: 1, type: integer}
    required: [use, physics, box_mpc, cells, refinement, redshifts, sets, realisations, chunks, pairs,
      bins, jobs]
    title: Ensemble
    type: object
  EnsemblePriors:
    additionalProperties: false
    description: The uniform ranges that the ensembles' parameters are drawn from.
    properties:
      log_f_star:
        default: [-1.5, -1.1]
        description: The range of this parameter, which inference.fixed explains.
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 0, type: number}
        - {maximum: 0, type: number}
        type: array
      log_f_esc:
        default: [-1.7, -0.7]
        description: The range of this parameter, which inference.fixed explains.
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 0, type: number}
        - {maximum: 0, type: number}
        type: array
      log_m_turn:
        default: [8, 9.2]
        description: The range of this parameter, which inference.fixed explains.
        maxItems: 2
        minItems: 2
        prefixItems:
        - {type: number}
        - {type: number}
        type: array
      log_l_x:
        default: [38, 42]
        description: The range of this parameter, which inference.fixed explains.
        maxItems: 2
        minItems: 2
        prefixItems:
        - {type: number}
        - {type: number}
        type: array
      e0_ev:
        default: [200, 1500]
        description: The range of this parameter, which inference.fixed explains.
        maxItems: 2
        minItems: 2
        prefixItems:
        - {exclusiveMinimum: 0, type: number}
        - {exclusiveMinimum: 0, type: number}
        type: array
    title: EnsemblePriors
    type: object
  EvenAndOdd:
    additionalProperties: false
    description: Two halves of one night, whose difference is noise.
    properties:
      even:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        description: The cube or the images of the even time steps.
      odd:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        description: The same, of the odd time steps.
    required: [even, odd]
    title: EvenAndOdd
    type: object
  ExtendedCleanSettings:
    additionalProperties: false
    description: The multiscale, joined-channel CLEAN of what the sources leave.
    properties:
      subbands: {default: 11, description: The parts of the band that the channels are joined in., minimum: 1,
        type: integer}
      terms: {default: 3, description: The terms of each component's polynomial in frequency., minimum: 1,
        type: integer}
      auto_mask: {default: 2.5, description: 'As in imaging.clean. The paper''s 4 stops early here, where
          the residual is sky and not noise.', exclusiveMinimum: 0, type: number}
    title: ExtendedCleanSettings
    type: object
  FieldSettings:
    additionalProperties: false
    description: The phase centre.
    properties:
      ra_deg: {default: 0, description: 'Its right ascension, in J2000.', maximum: 360, minimum: 0, type: number}
      dec_deg: {default: -30, description: 'Its declination, in J2000.', maximum: 90, minimum: -90, type: number}
    title: FieldSettings
    type: object
  FixedParameters:
    additionalProperties: false
    description: The values of the parameters that are not fitted. All of them are the mock's truth.
    properties:
      log_f_star: {default: -1.509, description: 'log10 of the share of gas that is in stars, in haloes
          of 1e10 solar masses.', maximum: 0, type: number}
      alpha_star: {default: 0.496, description: The power-law index of that share in halo mass., type: number}
      log_f_esc: {default: -1.046, description: log10 of the share of ionising photons that escape from
          such haloes., maximum: 0, type: number}
      alpha_esc: {default: 0.043, description: The power-law index of that share in halo mass., type: number}
      log_m_turn: {default: 8.277, description: 'log10 of the halo mass below which few stars form, in
          solar masses.', maximum: 12, minimum: 5, type: number}
      t_star: {default: 0.152, description: The star-formation time. It has no effect while the spin temperature
          is saturated., exclusiveMinimum: 0, maximum: 1, type: number}
      log_l_x: {default: 40.59, description: 'log10 of the X-ray luminosity over the star-formation rate,
          in erg/s per solar mass a year. This and the next matter only to `physics: lightcone`.', exclusiveMinimum: 0,
        type: number}
      e0_ev: {default: 1395, description: The least energy of the X-rays that escape a galaxy., exclusiveMinimum: 0,
        type: number}
    title: FixedParameters
    type: object
  ForwardModelSettings:
    additionalProperties: false
    description: What every simulation is, the mock's too.
    properties:
      physics:
        default: coeval
        description: As for a denoiser's ensemble.
        enum: [lightcone, coeval, gradient, real_space, toy]
        type: string
      box_mpc: {default: 224, description: The comoving side of the box., exclusiveMinimum: 0, type: number}
      cells: {default: 32, description: The cells along one side of the box., maximum: 2048, minimum: 16,
        multipleOf: 2, type: integer}
      refinement: {default: 2, description: The cells of the initial conditions along one cell., minimum: 1,
        type: integer}
      redshifts:
        default: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8, 14]
        description: The redshifts that are simulated. They span the data, and give the history.
        items: {maximum: 34, minimum: 5, type: number}
        minItems: 2
        type: array
    title: ForwardModelSettings
    type: object
  FreeParameters:
    additionalProperties: false
    description: The priors of the parameters that are fitted.
    properties:
      log_f_star:
        anyOf:
        - items: {}
          type: array
        - {type: 'null'}
        default: [uniform, -2, -0.5]
        description: The prior of this parameter, or null to keep it fixed.
      alpha_star:
        anyOf:
        - items: {}
          type: array
        - {type: 'null'}
        default: null
        description: The prior of this parameter, or null to keep it fixed.
      log_f_esc:
        anyOf:
        - items: {}
          type: array
        - {type: 'null'}
        default: [uniform, -3, 0]
        description: The prior of this parameter, or null to keep it fixed.
      alpha_esc:
        anyOf:
        - items: {}
          type: array
        - {type: 'null'}
        default: null
        description: The prior of this parameter, or null to keep it fixed.
      log_m_turn:
        anyOf:
        - items: {}
          type: array
        - {type: 'null'}
        default: [uniform, 8, 10]
        description: The prior of this parameter, or null to keep it fixed.
      t_star:
        anyOf:
        - items: {}
          type: array
        - {type: 'null'}
        default: null
        description: The prior of this parameter, or null to keep it fixed.
      log_l_x:
        anyOf:
        - items: {}
          type: array
        - {type: 'null'}
        default: null
        description: The prior of this parameter, or null to keep it fixed.
      e0_ev:
        anyOf:
        - items: {}
          type: array
        - {type: 'null'}
        default: null
        description: The prior of this parameter, or null to keep it fixed.
    title: FreeParameters
    type: object
  GaussianBeamSettings:
    additionalProperties: false
    description: A Gaussian power beam, the same in every channel.
    properties:
      gaussian_fwhm_deg: {description: The full width at half maximum of a Gaussian power beam., exclusiveMinimum: 0,
        maximum: 180, type: number}
    required: [gaussian_fwhm_deg]
    title: GaussianBeamSettings
    type: object
  GprSettings:
    additionalProperties: false
    description: The Gaussian-process models, and which of them are compared.
    properties:
      fit:
        anyOf:
        - items: {maxLength: 64, pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]*$', type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: The models to compare. For a simulation, null gives the paper's five and layered.
          For your own data it gives single_night or multi_night, with a reflection and, unless single
          baselines are analysed, without one.
      sampler:
        $ref: '#/$defs/SamplerSettings'
        default: {engine: hamiltonian, live_points: 400, effective_samples: 400, max_calls: null}
      models:
        description: 'A model is a set of components, of which signal is the 21-cm one: see docs/models.md.
          Variances are relative to the data''s, and noise - 4 is 1e-4 of the mean noise variance.'
        patternProperties:
          ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
            patternProperties:
              ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
                anyOf:
                - additionalProperties:
                    anyOf:
                    - {}
                    - {type: 'null'}
                  type: object
                - {type: 'null'}
            propertyNames: {maxLength: 64}
            type: object
        propertyNames: {maxLength: 64}
        type: object
    title: GprSettings
    type: object
  ImageSettings:
    additionalProperties: false
    description: 'The naturally weighted images, for CLEAN and for the power spectrum.


      They are REDUCED from 1024 pixels of 32 arcsec.'
    properties:
      size: {default: 128, description: The side of the image., maximum: 16384, minimum: 32, multipleOf: 2,
        type: integer}
      pixel_arcsec: {default: 240, description: The side of a pixel., exclusiveMinimum: 0, type: number}
      taper_arcsec: {default: 0, description: The FWHM of the Gaussian beam that the weights are tapered
          to., minimum: 0, type: number}
      taper_edge: {default: 0, description: The width of the border that is cut off the uv grid., minimum: 0,
        type: number}
      padding: {default: 1, description: WSClean's padding. In both engines it also makes the cells of
          the weights finer., maximum: 4, minimum: 1, type: integer}
      accuracy: {default: 1.0e-05, description: The relative accuracy of the gridding., maximum: 0.01,
        minimum: 1.0e-12, type: number}
      w_layers:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: A number makes WSClean use w-stacking, as the paper does, in place of its w-gridder.
    title: ImageSettings
    type: object
  ImagingSettings:
    additionalProperties: false
    description: The images, whichever engine makes them.
    properties:
      natural:
        $ref: '#/$defs/ImageSettings'
        default: {size: 128, pixel_arcsec: 240, taper_arcsec: 0, taper_edge: 0, padding: 1, accuracy: 1.0e-05,
          w_layers: null}
      uniform:
        $ref: '#/$defs/UniformImageSettings'
        default: {size: 1024, pixel_arcsec: 32, taper_arcsec: 60, taper_edge: 100, padding: 1, accuracy: 0.0001,
          w_layers: null}
      clean:
        $ref: '#/$defs/CleanSettings'
        default: {iterations: 1000000, major_cycles: 12, major_gain: 0.8, auto_mask: 4, auto_threshold: 1}
    title: ImagingSettings
    type: object
  InferenceSettings:
    additionalProperties: false
    description: 'From a 21-cm spectrum to the parameters of the first galaxies: see docs/inference.md.'
    properties:
      data: {default: hera_mock, description: 'hera_mock, gpr for this run''s own spectrum, or your own
          table.', minLength: 1, type: string}
      k_max_h_mpc: {default: 0.5, description: The highest k of the GPR spectrum's bins that are used.,
        exclusiveMinimum: 0, type: number}
      window:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: A .npy matrix [datum, datum]. null gives the mock an approximate window, and other
          data none.
      mu_min: {default: 0.97, description: The cut in k_par / k., exclusiveMaximum: 1, minimum: 0, type: number}
      denoiser: {default: shipped, description: 'shipped, trained for this run''s own, or the file of
          a spline network.', minLength: 1, type: string}
      likelihoods:
        $ref: '#/$defs/Likelihoods'
        default: {spectrum: true, luminosity_function: true, optical_depth: true, dark_fraction: true}
      free:
        $ref: '#/$defs/FreeParameters'
        default:
          log_f_star: [uniform, -2, -0.5]
          alpha_star: null
          log_f_esc: [uniform, -3, 0]
          alpha_esc: null
          log_m_turn: [uniform, 8, 10]
          t_star: null
          log_l_x: null
          e0_ev: null
      fixed:
        $ref: '#/$defs/FixedParameters'
        default: {log_f_star: -1.23, alpha_star: 0.5, log_f_esc: -1.36, alpha_esc: -0.5, log_m_turn: 8.26,
          t_star: 0.5, log_l_x: 40.59, e0_ev: 1395}
      model:
        $ref: '#/$defs/ForwardModelSettings'
        default:
          physics: coeval
          box_mpc: 224
          cells: 32
          refinement: 2
          redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8, 14]
      mock:
        $ref: '#/$defs/MockSettings'
        default:
          redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8]
          realisations: 48
          jobs: 2
          antennas: [140, 180]
          hours: 2256
      design:
        $ref: '#/$defs/DesignSettings'
        default:
          rounds: [32, 24, 24]
          scatter: 12
          jobs: 2
      simulations_from:
        anyOf:
        - {maxLength: 64, pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]*$', type: string}
        - {type: 'null'}
        default: null
        description: The name of a finished run whose simulations are used, in place of new ones.
      mode:
        default: interpolated
        description: direct runs one simulation for each call of the likelihood.
        enum: [interpolated, direct]
        type: string
      sampler:
        $ref: '#/$defs/SamplerSettings'
        default: {engine: hamiltonian, live_points: 300, effective_samples: 2000, max_calls: null}
      coverage:
        $ref: '#/$defs/CoverageSettings'
        default: {mocks: 200, initial_conditions: 3}
    title: InferenceSettings
    type: object
  InjectionShape:
    additionalProperties: false
    description: A spectrum of power laws between some points. Beyond them it is flat.
    properties:
      k_h_mpc:
        description: The k of each point.
        items: {exclusiveMinimum: 0, type: number}
        minItems: 2
        type: array
      delta2:
        description: The relative power at each point.
        items: {exclusiveMinimum: 0, type: number}
        minItems: 2
        type: array
    required: [k_h_mpc, delta2]
    title: InjectionShape
    type: object
  JobSettings:
    additionalProperties: false
    description: How the simulation is split into jobs.
    properties:
      channels: {default: 121, description: 'The channels of each Measurement Set, and so of each job
          that simulates or images.', minimum: 1, type: integer}
      threads: {default: 1, description: The threads of each job of OSKAR or WSClean. The embedded engines
          use one., minimum: 1, type: integer}
      keep_visibilities: {default: true, description: false deletes each component's visibilities once
          nothing needs them., type: boolean}
    title: JobSettings
    type: object
  LightconeSettings:
    additionalProperties: false
    description: 'The 21-cm signal: 21cmFAST, with a saturated spin temperature and no recombinations.'
    properties:
      box_mpc: {default: 700, description: The comoving side of the box. It must span cube.field_deg.,
        exclusiveMinimum: 0, type: number}
      cells: {default: 192, description: The cells along one side of the box., maximum: 2048, minimum: 8,
        multipleOf: 2, type: integer}
      depth_cells:
        anyOf:
        - {maximum: 2048, minimum: 8, multipleOf: 2, type: integer}
        - {type: 'null'}
        default: 72
        description: The cells along the line of sight, which must span the band. null gives a cube.
      refinement: {default: 2, description: The cells of the initial conditions along one cell., minimum: 1,
        type: integer}
      astrophysics:
        $ref: '#/$defs/Astrophysics'
        default: {log_f_star: -1.509, alpha_star: 0.496, log_f_esc: -1.046, alpha_esc: 0.043, log_m_turn: 8.277,
          t_star: 0.152}
    title: LightconeSettings
    type: object
  Likelihoods:
    additionalProperties: false
    description: Which measurements are fitted.
    properties:
      spectrum: {default: true, description: The 21-cm data., type: boolean}
      luminosity_function: {default: true, description: 'The luminosity function of galaxies, from HST.',
        type: boolean}
      optical_depth: {default: true, description: The optical depth of the CMB., type: boolean}
      dark_fraction: {default: true, description: 'The dark fraction of quasars'' spectra, which bounds
          the neutral fraction at z = 5.9.', type: boolean}
    title: Likelihoods
    type: object
  MockSettings:
    additionalProperties: false
    description: The mock observation with HERA.
    properties:
      redshifts:
        default: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8]
        description: The redshifts that are observed.
        items: {maximum: 34, minimum: 5, type: number}
        minItems: 1
        type: array
      realisations: {default: 48, description: The mock is the mean of so many simulations., minimum: 2,
        type: integer}
      jobs: {default: 2, description: The jobs that share those simulations., minimum: 1, type: integer}
      antennas:
        default: [140, 180]
        description: The antennas of each season.
        items: {maximum: 331, minimum: 7, type: integer}
        minItems: 1
        type: array
      hours: {default: 2256, description: The time spent over all the seasons., exclusiveMinimum: 0, type: number}
    title: MockSettings
    type: object
  NightSettings:
    additionalProperties: false
    description: What one night may set for itself. It takes anything else from `data`.
    properties:
      cube:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: Gridded visibilities in HDF5, from ps_eor or from dawnsift. Set only one of cube,
          images, visibilities and nights.
      images:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: 'Dirty FITS images: one cube, or a file for each channel. Files are a path, a list
          of paths, or a pattern such as sb*.fits.'
      visibilities:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: Calibrated Measurement Sets, UVFITS, UVH5 or MIRIAD files, which are averaged.
      psf:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: The PSFs of the images.
      noise:
        anyOf:
        - {minLength: 1, type: string}
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {$ref: '#/$defs/EvenAndOdd'}
        - {type: 'null'}
        default: null
        description: 'A noise cube or noise images; {even: FILES, odd: FILES}; or one of stokes_v, time_differences,
          night_differences and channel_differences. null takes time_differences for visibilities, the
          noise that a cube of dawnsift''s holds, or else night_differences.'
      column:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: The column of a Measurement Set. null takes CORRECTED_DATA if it is there, or else
          DATA.
      field:
        anyOf:
        - {type: string}
        - {minimum: 0, type: integer}
        - {type: 'null'}
        default: null
        description: The name or the number of a field, for visibilities that have several.
    title: NightSettings
    type: object
  ObservationSettings:
    additionalProperties: false
    description: One track, which is centred on the field's transit.
    properties:
      date_mjd: {default: 59478, description: The day of the track., maximum: 90000, minimum: 40000, type: number}
      track_hours: {default: 4, description: The length of the track., exclusiveMinimum: 0, maximum: 24,
        type: number}
      total_hours: {default: 1000, description: 'The time spent over all nights, which sets the thermal
          noise.', exclusiveMinimum: 0, type: number}
      time_samples: {default: 8, description: The samples of the track. Each has a beam of its own., minimum: 1,
        type: integer}
      core_radius_m:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: 500
        description: Only stations this near the centre are used. null uses all.
      max_baseline_m:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: 750
        description: The longest baseline that is used. null uses all.
      condensed: {default: false, description: 'Store a few weighted times that give the same images as
          all the samples do: see docs/performance.md.', type: boolean}
      bandwidth_smearing: {default: false, description: Average the fringes of catalogue sources over
          the width of each channel., type: boolean}
    title: ObservationSettings
    type: object
  OskarSettings:
    additionalProperties: false
    description: OSKAR is taken from PATH, unless a container or a module is named.
    properties:
      container:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: An Apptainer image file.
      module:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: An environment module to load first.
      gpu: {default: false, description: 'Run on a GPU, and ask the scheduler for one.', type: boolean}
    title: OskarSettings
    type: object
  PolyChordSettings:
    additionalProperties: false
    description: PolyChord runs in the Python environment that you built it in.
    properties:
      python: {default: python, description: The interpreter of that environment., minLength: 1, type: string}
      module:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: An environment module to load first, such as the MPI that it was built with.
      ranks: {default: 2, description: The MPI processes of each fit., minimum: 2, type: integer}
      launcher: {default: mpiexec, description: What starts those processes. Under SLURM it is srun.,
        minLength: 1, type: string}
    title: PolyChordSettings
    type: object
  ProgramSettings:
    additionalProperties: false
    description: The program is taken from PATH, unless a container or a module is named.
    properties:
      container:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: An Apptainer image file.
      module:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: An environment module to load first.
    title: ProgramSettings
    type: object
  ProgramsSettings:
    additionalProperties: false
    description: Where the outside programs are. These settings change no result, so they rerun nothing.
    properties:
      oskar:
        $ref: '#/$defs/OskarSettings'
        default: {container: null, module: null, gpu: false}
      wsclean:
        $ref: '#/$defs/ProgramSettings'
        default: {container: null, module: null}
      polychord:
        $ref: '#/$defs/PolyChordSettings'
        default: {python: python, module: null, ranks: 2, launcher: mpiexec}
    title: ProgramsSettings
    type: object
  SamplerSettings:
    additionalProperties: false
    description: The sampler, which gives the posterior and the evidence.
    properties:
      engine:
        default: hamiltonian
        description: hamiltonian uses the likelihood's gradient, and importance is another name for it.
          nautilus and polychord are nested samplers. grid serves only an inference with one free parameter,
          and needs 48 calls.
        enum: [hamiltonian, importance, nautilus, polychord, grid]
        type: string
      live_points: {default: 400, description: 'The live points of a nested sampler, or the draws of the
          prior that hamiltonian chooses its starts from.', minimum: 50, type: integer}
      effective_samples: {default: 400, description: The least that the posterior has. The error of ln
          Z is at most 1.5 over its root., maximum: 10000, minimum: 100, type: integer}
      max_calls:
        anyOf:
        - {minimum: 1000, type: integer}
        - {type: 'null'}
        default: null
        description: A fit stops, and fails its convergence check, after so many calls of the likelihood.
          null gives 500,000 for hamiltonian, 5 million for nautilus and 500 million for polychord.
    title: SamplerSettings
    type: object
  ScoreSettings:
    additionalProperties: false
    description: The paper's diffusion model. null trains none.
    properties:
      channels: {default: 16, description: The channels of the U-Net's first level., minimum: 4, multipleOf: 4,
        type: integer}
      levels: {default: 2, description: The levels of the U-Net., maximum: 4, minimum: 1, type: integer}
      steps: {default: 1200, description: The steps of the training., minimum: 1, type: integer}
      batch_size: {default: 32, description: The spectra in each step of the training., minimum: 1, type: integer}
      learning_rate: {default: 0.002, description: The learning rate at its peak., exclusiveMinimum: 0,
        type: number}
      draws: {default: 8, description: The draws that give one spectrum's mean., minimum: 2, type: integer}
      solver_steps: {default: 10, description: The calls of the network for each draw., minimum: 1, type: integer}
    title: ScoreSettings
    type: object
  SkySettings:
    additionalProperties: false
    description: The simulated sky.
    properties:
      pixel_arcsec: {default: 120, description: The side of a pixel of the diffuse and the 21-cm skies.,
        exclusiveMinimum: 0, type: number}
      signal:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: Your own brightness cube, in FITS or .npy, in place of the lightcone.
      sources:
        $ref: '#/$defs/SourceSettings'
        default: {catalogue: counts, faintest_jy: 0.05, outer_count: 200, outer_attenuation: 0.001}
      diffuse:
        $ref: '#/$defs/DiffuseSettings'
        default: {map: uniform}
    title: SkySettings
    type: object
  SnapshotSettings:
    additionalProperties: false
    description: The central moment of the track, with every station. Sources are found in its image.
    properties:
      seconds: {default: 10, description: The length of the snapshot., exclusiveMinimum: 0, type: number}
      subbands: {default: 4, description: 'The parts that the band is split into, which give the sources''
          spectral indices.', minimum: 3, type: integer}
      max_baseline_m:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: 6000
        description: The longest baseline that is used. null uses all.
    title: SnapshotSettings
    type: object
  SourceFindingSettings:
    additionalProperties: false
    description: PyBDSF, on the image of the snapshot after it is corrected for the beam.
    properties:
      rms_box:
        default: [30, 10]
        description: The size and the step of the box in which the noise is measured.
        maxItems: 2
        minItems: 2
        prefixItems:
        - {minimum: 1, type: integer}
        - {minimum: 1, type: integer}
        type: array
      thresh_isl: {default: 20, description: The threshold of an island. The paper sets it above that
          of a peak., exclusiveMinimum: 0, type: number}
      thresh_pix: {default: 15, description: The threshold of a peak., exclusiveMinimum: 0, type: number}
      radius_deg: {default: 3.8, description: Pixels beyond this radius are blanked., exclusiveMinimum: 0,
        type: number}
      min_beam: {default: 0.002, description: Pixels where the beam is weaker than this are blanked.,
        exclusiveMinimum: 0, maximum: 1, type: number}
      resolved_above: {default: 1.1, description: A source whose area is smaller than this is a point.,
        minimum: 1, type: number}
      index_range:
        default: [-2.5, 2.7]
        description: Sources whose spectral index is outside this range are not subtracted.
        maxItems: 2
        minItems: 2
        prefixItems:
        - {type: number}
        - {type: number}
        type: array
    title: SourceFindingSettings
    type: object
  SourceSettings:
    additionalProperties: false
    description: The point sources.
    properties:
      catalogue: {default: counts, description: 'counts draws them from the source counts of Franzen et
          al. 2019, and gleam downloads GLEAM once. Or give your own file: see docs/own-data.md.', minLength: 1,
        type: string}
      faintest_jy: {default: 0.05, description: 'The faintest source that is drawn, at 154 MHz.', maximum: 50,
        minimum: 0.005, type: number}
      outer_count:
        anyOf:
        - {minimum: 0, type: integer}
        - {type: 'null'}
        default: 200
        description: Beyond the beam's first null, only so many of the brightest are kept. null keeps
          all.
      outer_attenuation: {default: 0.001, description: The factor on the flux of those outer sources.,
        maximum: 1, minimum: 0, type: number}
    title: SourceSettings
    type: object
  SpectrumSettings:
    additionalProperties: false
    description: The power spectrum.
    properties:
      taper:
        default: hann
        description: The taper along frequency.
        enum: [hann, blackmanharris, none]
        type: string
      k_edges_h_mpc:
        anyOf:
        - items: {exclusiveMinimum: 0, type: number}
          minItems: 2
          type: array
        - {type: 'null'}
        default: null
        description: The edges of the spherical bins. null gives [0.07, 0.1, 0.14, 0.19, 0.26, 0.36, 0.5,
          0.7, 1], which for single baselines is continued over all of their delays.
      draws:
        default: [200, 5, 50]
        description: The points drawn from the posterior, the signal cubes drawn for each point, and the
          draws of sample variance for each cube.
        maxItems: 3
        minItems: 3
        prefixItems:
        - {minimum: 2, type: integer}
        - {minimum: 2, type: integer}
        - {minimum: 2, type: integer}
        type: array
    title: SpectrumSettings
    type: object
  SplineSettings:
    additionalProperties: false
    description: The fast network, which is the kind that dawnsift ships.
    properties:
      members: {default: 1, description: 'The networks that are trained apart, and then averaged.', minimum: 1,
        type: integer}
      width: {default: 256, description: The width of its layers., minimum: 1, type: integer}
      rounds: {default: 2, description: The rounds in which it corrects the spline., minimum: 1, type: integer}
      steps: {default: 3000, description: The steps of the training., minimum: 1, type: integer}
      batch_size: {default: 128, description: The spectra in each step of the training., minimum: 1, type: integer}
      learning_rate: {default: 0.002, description: The learning rate at its peak., exclusiveMinimum: 0,
        type: number}
    title: SplineSettings
    type: object
  SubtractionSettings:
    additionalProperties: false
    description: The subtraction of the foregrounds that can be found in images.
    properties:
      points:
        $ref: '#/$defs/SourceFindingSettings'
        default:
          rms_box: [30, 10]
          thresh_isl: 20
          thresh_pix: 15
          radius_deg: 3.8
          min_beam: 0.002
          resolved_above: 1.1
          index_range: [-2.5, 2.7]
      extended:
        $ref: '#/$defs/ExtendedCleanSettings'
        default: {subbands: 11, terms: 3, auto_mask: 2.5}
      count_loss: {default: true, description: 'Subtract again with a known sky added, and raise the upper
          limits by the share of that sky which is lost.', type: boolean}
    title: SubtractionSettings
    type: object
  TelescopeSettings:
    additionalProperties: false
    description: The simulated telescope.
    properties:
      layout: {default: SKA1, description: 'A layout that tools21cm ships: SKA1 or AA4, with 512 stations,
          or AAstar. Or your own OSKAR telescope folder, which also sets the site, the antennas and the
          stations'' diameter.', minLength: 1, type: string}
      antennas: {default: 256, description: 'The antennas of each station, which lie on a Vogel spiral.',
        minimum: 2, type: integer}
      station_diameter_m: {default: 38, description: 'A station''s diameter. It sets the beam, and so
          the radius of the inner sky.', exclusiveMinimum: 0, type: number}
      element:
        default: dipole
        description: The pattern of each antenna.
        enum: [dipole, isotropic]
        type: string
      sefd_jy:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: One station's system-equivalent flux density. null takes SKA-Low's at each frequency.
    title: TelescopeSettings
    type: object
  UniformImageSettings:
    additionalProperties: false
    description: 'The uniformly weighted image, in which sources are found.


      It is REDUCED from 2048 pixels of 16 arcsec.'
    properties:
      size: {default: 128, description: The side of the image., maximum: 16384, minimum: 32, multipleOf: 2,
        type: integer}
      pixel_arcsec: {default: 240, description: The side of a pixel., exclusiveMinimum: 0, type: number}
      taper_arcsec: {default: 0, description: The FWHM of the Gaussian beam that the weights are tapered
          to., minimum: 0, type: number}
      taper_edge: {default: 0, description: The width of the border that is cut off the uv grid., minimum: 0,
        type: number}
      padding: {default: 1, description: WSClean's padding. In both engines it also makes the cells of
          the weights finer., maximum: 4, minimum: 1, type: integer}
      accuracy: {default: 1.0e-05, description: The relative accuracy of the gridding., maximum: 0.01,
        minimum: 1.0e-12, type: number}
      w_layers:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: A number makes WSClean use w-stacking, as the paper does, in place of its w-gridder.
    title: UniformImageSettings
    type: object
  VaeBox:
    additionalProperties: false
    description: Each model is one small coeval box, which is REDUCED from a lightcone.
    properties:
      box_mpc: {default: 192, description: The comoving side of the box., exclusiveMinimum: 0, type: number}
      cells: {default: 48, description: The cells along one side of the box., maximum: 2048, minimum: 8,
        multipleOf: 2, type: integer}
      refinement: {default: 2, description: The cells of the initial conditions along one cell., minimum: 1,
        type: integer}
    title: VaeBox
    type: object
  VaeGrid:
    additionalProperties: false
    description: 'The models that the VAE learns from: the paper''s Table 4, less t_star, which has no
      effect.'
    properties:
      log_f_star:
        default: [-3, -2, -1, 0]
        description: The values that this parameter of lightcone.astrophysics takes.
        items: {maximum: 0, type: number}
        minItems: 1
        type: array
      alpha_star:
        default: [-0.5, 0, 0.5, 1]
        description: The values that this parameter of lightcone.astrophysics takes.
        items: {type: number}
        minItems: 1
        type: array
      log_f_esc:
        default: [-3, -2, -1, 0]
        description: The values that this parameter of lightcone.astrophysics takes.
        items: {maximum: 0, type: number}
        minItems: 1
        type: array
      alpha_esc:
        default: [-1, -0.5, 0, 0.5]
        description: The values that this parameter of lightcone.astrophysics takes.
        items: {type: number}
        minItems: 1
        type: array
      log_m_turn:
        default: [8, 9, 10]
        description: The values that this parameter of lightcone.astrophysics takes.
        items: {type: number}
        minItems: 1
        type: array
    title: VaeGrid
    type: object
  VaeSettings:
    additionalProperties: false
    description: The learned 21-cm kernel. It is trained once for each band, and kept in the cache.
    properties:
      seed: {default: 1, description: 'The seed of its simulations and training, apart from the run''s.',
        minimum: 0, type: integer}
      grid:
        $ref: '#/$defs/VaeGrid'
        default:
          log_f_star: [-3, -2, -1, 0]
          alpha_star: [-0.5, 0, 0.5, 1]
          log_f_esc: [-3, -2, -1, 0]
          alpha_esc: [-1, -0.5, 0, 0.5]
          log_m_turn: [8, 9, 10]
      models:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: 384
        description: So many of the grid's models are chosen at random. null takes all.
      jobs: {default: 6, description: The jobs that share them. Each has initial conditions of its own.,
        minimum: 1, type: integer}
      box:
        $ref: '#/$defs/VaeBox'
        default: {box_mpc: 192, cells: 48, refinement: 2}
      training:
        $ref: '#/$defs/VaeTraining'
        default:
          hidden: [20, 20, 20]
          epochs: 5000
          batch_size: 128
          learning_rate: 0.005
          beta: 0.001
    title: VaeSettings
    type: object
  VaeTraining:
    additionalProperties: false
    description: The network and its training, as in the paper's Table 5.
    properties:
      hidden:
        default: [20, 20, 20]
        description: The widths of the encoder's layers, and of the decoder's.
        items: {minimum: 1, type: integer}
        minItems: 1
        type: array
      epochs: {default: 5000, description: The passes over all the spectra., minimum: 1, type: integer}
      batch_size: {default: 128, description: The spectra in each step of the training., minimum: 1, type: integer}
      learning_rate: {default: 0.005, description: The learning rate of Adagrad., exclusiveMinimum: 0,
        type: number}
      beta: {default: 0.001, description: The weight of the regularisation., minimum: 0, type: number}
    title: VaeTraining
    type: object
  ValidationSettings:
    additionalProperties: false
    description: See docs/validation.md. Only k_h_mpc matters outside `snakemake validate`.
    properties:
      k_h_mpc:
        default: [0.1, 0.5]
        description: The range over which injections and error bars are judged.
        maxItems: 2
        minItems: 2
        prefixItems:
        - {exclusiveMinimum: 0, type: number}
        - {exclusiveMinimum: 0, type: number}
        type: array
      models:
        default: [recommended, wedge]
        description: The fitted models to validate. If none is recommended, that word stands for the best.
        items: {maxLength: 64, pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]*$', type: string}
        minItems: 1
        type: array
      realisations: {default: 32, description: The realisations with the signal. There are as many without
          it., maximum: 100000, minimum: 2, type: integer}
      jobs: {default: 4, description: The jobs that share each model's realisations., minimum: 1, type: integer}
      narrower_priors:
        default: [0.8, 0.6]
        description: The null test is repeated with these middle shares of the prior of the 21-cm variance.
        items: {exclusiveMinimum: 0, maximum: 1, type: number}
        type: array
      strengths:
        default: [0.4, 1, 5]
        description: The strengths of the injections, relative to the one that every run makes.
        items: {exclusiveMinimum: 0, type: number}
        minItems: 1
        type: array
      shapes:
        description: The shapes of the injections. Each also passes through the subtraction, at one strength.
          The knee is unlike any spectrum that the VAE learns from. null removes a shape.
        patternProperties:
          ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
            anyOf:
            - {$ref: '#/$defs/InjectionShape'}
            - {type: 'null'}
        propertyNames: {maxLength: 64}
        type: object
    title: ValidationSettings
    type: object
additionalProperties: false
description: Everything that a config can hold. The defaults are the demo's.
properties:
  name: {default: demo, description: The run's name. Its results go to results/<name>/., maxLength: 64,
    pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]*$', title: Name, type: string}
  seed: {default: 1, description: Every random draw of the run follows from this seed., minimum: 0, title: Seed,
    type: integer}
  cache: {default: cache, description: 'The folder of what runs share: downloads, ensembles and the trained
      VAE.', minLength: 1, title: Cache, type: string}
  data:
    $ref: '#/$defs/DataSettings'
    default:
      cube: null
      images: null
      visibilities: null
      psf: null
      noise: null
      column: null
      field: null
      nights: null
      noise_error: null
      beam: null
      bands_mhz: []
      flagged_mhz: []
      flag_outliers: true
      transform: null
      pol_convention: null
      subtract: false
      treat_as_dirty: false
      treat_as_calibrated: false
      team: null
  cosmology:
    $ref: '#/$defs/CosmologySettings'
    default: {name: null, h: null, omega_matter: null, omega_baryon: null, sigma_8: null, tilt: null}
  engines:
    $ref: '#/$defs/EngineSettings'
    default: {visibilities: embedded, imaging: embedded}
  field:
    $ref: '#/$defs/FieldSettings'
    default: {ra_deg: 0, dec_deg: -30}
  band:
    $ref: '#/$defs/BandSettings'
    default: {start_mhz: 122, channel_mhz: 0.1, channels: 121}
  telescope:
    $ref: '#/$defs/TelescopeSettings'
    default: {layout: SKA1, antennas: 256, station_diameter_m: 38, element: dipole, sefd_jy: null}
  observation:
    $ref: '#/$defs/ObservationSettings'
    default: {date_mjd: 59478, track_hours: 4, total_hours: 1000, time_samples: 8, core_radius_m: 500,
      max_baseline_m: 750, condensed: false, bandwidth_smearing: false}
  snapshot:
    $ref: '#/$defs/SnapshotSettings'
    default: {seconds: 10, subbands: 4, max_baseline_m: 6000}
  sky:
    $ref: '#/$defs/SkySettings'
    default:
      pixel_arcsec: 120
      signal: null
      sources: {catalogue: counts, faintest_jy: 0.05, outer_attenuation: 0.001, outer_count: 200}
      diffuse: {map: uniform}
  lightcone:
    $ref: '#/$defs/LightconeSettings'
    default:
      box_mpc: 700
      cells: 192
      depth_cells: 72
      refinement: 2
      astrophysics: {alpha_esc: 0.043, alpha_star: 0.496, log_f_esc: -1.046, log_f_star: -1.509, log_m_turn: 8.277,
        t_star: 0.152}
  imaging:
    $ref: '#/$defs/ImagingSettings'
    default:
      natural: {accuracy: 1.0e-05, padding: 1, pixel_arcsec: 240, size: 128, taper_arcsec: 0, taper_edge: 0,
        w_layers: null}
      uniform: {accuracy: 0.0001, padding: 1, pixel_arcsec: 32, size: 1024, taper_arcsec: 60, taper_edge: 100,
        w_layers: null}
      clean: {auto_mask: 4, auto_threshold: 1, iterations: 1000000, major_cycles: 12, major_gain: 0.8}
  subtraction:
    $ref: '#/$defs/SubtractionSettings'
    default:
      points:
        index_range: [-2.5, 2.7]
        min_beam: 0.002
        radius_deg: 3.8
        resolved_above: 1.1
        rms_box: [30, 10]
        thresh_isl: 20
        thresh_pix: 15
      extended: {auto_mask: 2.5, subbands: 11, terms: 3}
      count_loss: true
  cube:
    $ref: '#/$defs/CubeSettings'
    default: {field_deg: 4, edge_deg: null, min_baseline: null, max_baseline: null, bin_width: null, min_sampling: 0.3}
  spectrum:
    $ref: '#/$defs/SpectrumSettings'
    default:
      taper: hann
      k_edges_h_mpc: null
      draws: [200, 5, 50]
  vae:
    $ref: '#/$defs/VaeSettings'
    default:
      seed: 1
      grid:
        alpha_esc: [-1, -0.5, 0, 0.5]
        alpha_star: [-0.5, 0, 0.5, 1]
        log_f_esc: [-3, -2, -1, 0]
        log_f_star: [-3, -2, -1, 0]
        log_m_turn: [8, 9, 10]
      models: 384
      jobs: 6
      box: {box_mpc: 192, cells: 48, refinement: 2}
      training:
        batch_size: 128
        beta: 0.001
        epochs: 5000
        hidden: [20, 20, 20]
        learning_rate: 0.005
  gpr: {$ref: '#/$defs/GprSettings', description: ''}
  validation:
    $ref: '#/$defs/ValidationSettings'
    default:
      k_h_mpc: [0.1, 0.5]
      models: [recommended, wedge]
      realisations: 32
      jobs: 4
      narrower_priors: [0.8, 0.6]
      strengths: [0.4, 1, 5]
      shapes:
        flat:
          delta2: [1, 1]
          k_h_mpc: [0.05, 1]
        knee:
          delta2: [1, 25, 3]
          k_h_mpc: [0.05, 0.25, 1]
        rising:
          delta2: [1, 20]
          k_h_mpc: [0.05, 1]
  denoiser:
    $ref: '#/$defs/DenoiserSettings'
    default:
      seed: 1
      priors:
        e0_ev: [200, 1500]
        log_f_esc: [-1.7, -0.7]
        log_f_star: [-1.5, -1.1]
        log_l_x: [38, 42]
        log_m_turn: [8, 9.2]
      posterior: null
      ensembles:
        toy:
          bins: box
          box_mpc: 128
          cells: 32
          chunks: 1
          jobs: 1
          pairs: 5
          physics: toy
          realisations: 60
          redshifts: [7, 8, 10]
          refinement: 1
          sets: 4
          use: test
        training:
          bins: box
          box_mpc: 128
          cells: 32
          chunks: 8
          jobs: 4
          pairs: 0
          physics: coeval
          realisations: 2
          redshifts: [6.5, 7.5, 9, 11]
          refinement: 2
          sets: 24
          use: train
        unseen:
          bins: box
          box_mpc: 128
          cells: 32
          chunks: 1
          jobs: 4
          pairs: 3
          physics: coeval
          realisations: 24
          redshifts: [7.5, 9, 11]
          refinement: 2
          sets: 3
          use: test
      spectra: null
      held_out: 8
      spline: {batch_size: 128, learning_rate: 0.002, members: 1, rounds: 2, steps: 3000, width: 256}
      score: {batch_size: 32, channels: 16, draws: 8, learning_rate: 0.002, levels: 2, solver_steps: 10,
        steps: 1200}
      compare: [shipped]
      test_rows: 100
  inference:
    $ref: '#/$defs/InferenceSettings'
    default:
      data: hera_mock
      k_max_h_mpc: 0.5
      window: null
      mu_min: 0.97
      denoiser: shipped
      likelihoods: {dark_fraction: true, luminosity_function: true, optical_depth: true, spectrum: true}
      free:
        alpha_esc: null
        alpha_star: null
        e0_ev: null
        log_f_esc: [uniform, -3, 0]
        log_f_star: [uniform, -2, -0.5]
        log_l_x: null
        log_m_turn: [uniform, 8, 10]
        t_star: null
      fixed: {alpha_esc: -0.5, alpha_star: 0.5, e0_ev: 1395, log_f_esc: -1.36, log_f_star: -1.23, log_l_x: 40.59,
        log_m_turn: 8.26, t_star: 0.5}
      model:
        box_mpc: 224
        cells: 32
        physics: coeval
        redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8, 14]
        refinement: 2
      mock:
        antennas: [140, 180]
        hours: 2256
        jobs: 2
        realisations: 48
        redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8]
      design:
        jobs: 2
        rounds: [32, 24, 24]
        scatter: 12
      simulations_from: null
      mode: interpolated
      sampler: {effective_samples: 2000, engine: hamiltonian, live_points: 300, max_calls: null}
      coverage: {initial_conditions: 3, mocks: 200}
  jobs:
    $ref: '#/$defs/JobSettings'
    default: {channels: 121, threads: 1, keep_visibilities: true}
  programs:
    $ref: '#/$defs/ProgramsSettings'
    default:
      oskar: {container: null, gpu: false, module: null}
      wsclean: {container: null, module: null}
      polychord: {launcher: mpiexec, module: null, python: python, ranks: 2}
  cluster:
    $ref: '#/$defs/ClusterSettings'
    default: {account: null, partition: null, gpu_partition: null, train_on_gpu: false}
  downloads:
    $ref: '#/$defs/DownloadSettings'
    default: {gleam: 'https://cdsarc.cds.unistra.fr/ftp/VIII/100/gleamegc.dat.gz', gsm2016: 'https://zenodo.org/record/3835582/files/gsm2016_components.h5?download=1'}
title: Settings
type: object
