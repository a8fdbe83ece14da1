# The type and range of every setting. config.yaml says what each means.
# An object takes no keys beyond its `properties`: dawnsift.config.schema adds that rule.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  positive: &positive {type: number, exclusiveMinimum: 0}
  optional_positive: &optional_positive {type: [number, "null"], exclusiveMinimum: 0}
  not_negative: &not_negative {type: number, minimum: 0}
  fraction: &fraction {type: number, exclusiveMinimum: 0, maximum: 1}
  number: &number {type: number}
  logarithm: &logarithm {type: number, maximum: 0}
  count: &count {type: integer, minimum: 1}
  optional_count: &optional_count {type: [integer, "null"], minimum: 1}
  seed: &seed {type: integer, minimum: 0}
  text: &text {type: string, minLength: 1}
  optional_text: &optional_text {type: [string, "null"], minLength: 1}
  url: &url {type: string, pattern: "^https?://"}
  name: &name {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$", maxLength: 64}
  numbers: &numbers {type: array, items: *number, minItems: 1, uniqueItems: true}
  logarithms: &logarithms {type: array, items: *logarithm, minItems: 1, uniqueItems: true}
  positives: &positives {type: array, items: *positive, minItems: 2}
  cells: &cells {type: integer, minimum: 8, maximum: 2048, multipleOf: 2}
  range: &range {type: array, items: *number, minItems: 2, maxItems: 2}
  band_mhz: &band_mhz {<<: *range, items: *positive}
  files: &files {type: [string, array, "null"], minLength: 1, minItems: 1, items: *text}
  image: &image
    type: object
    properties:
      size: {type: integer, minimum: 32, maximum: 16384, multipleOf: 2}
      pixel_arcsec: *positive
      taper_arcsec: *not_negative
      taper_edge: *not_negative
      accuracy: {type: number, minimum: 1.0e-12, maximum: 0.01}
      padding: {type: integer, minimum: 1, maximum: 4}
      w_layers: *optional_count

type: object
properties:
  name: *name
  seed: *seed
  cache: *text
  data:
    type: object
    properties:
      <<: &night
        cube: *optional_text
        images: *files
        visibilities: *files
        psf: *files
        noise:
          <<: *files
          type: [string, array, object, "null"]
          required: [even, odd]
          properties: {even: &some_files {<<: *files, type: [string, array]}, odd: *some_files}
        column: *optional_text
        field: {type: [string, integer, "null"]}
      nights: {type: [array, "null"], minItems: 1, maxItems: 1000, items: {type: object, properties: *night}}
      noise_error: {type: [number, "null"], minimum: 0, maximum: 1}
      beam:
        <<: *optional_text
        type: [string, object, "null"]
        required: [gaussian_fwhm_deg]
        properties: {gaussian_fwhm_deg: {<<: *positive, maximum: 180}}
      bands_mhz: {type: array, items: *band_mhz, maxItems: 32}
      flagged_mhz: {type: array, items: {<<: *band_mhz, type: [number, array]}}
      flag_outliers: {type: boolean}
      transform: {enum: [images, baselines, null]}
      pol_convention: {enum: [avg, sum, null]}
      treat_as_calibrated: {type: boolean}
      subtract: {type: boolean}
      treat_as_dirty: {type: boolean}
      team: {<<: *name, type: [string, "null"]}
  engines:
    type: object
    properties:
      visibilities: {enum: [embedded, oskar]}
      imaging: {enum: [embedded, wsclean]}
  field:
    type: object
    properties:
      ra_deg: {type: number, minimum: 0, maximum: 360}
      dec_deg: {type: number, minimum: -90, maximum: 90}
  band:
    type: object
    properties:
      start_mhz: *positive
      channel_mhz: *positive
      channels: {type: integer, minimum: 8, maximum: 1024}
  telescope:
    type: object
    properties:
      layout: *text
      antennas: {type: integer, minimum: 2}
      station_diameter_m: *positive
      element: {enum: [dipole, isotropic]}
      sefd_jy: *optional_positive
  observation:
    type: object
    properties:
      date_mjd: {type: number, minimum: 40000, maximum: 90000}
      track_hours: {type: number, exclusiveMinimum: 0, maximum: 24}
      total_hours: *positive
      time_samples: *count
      core_radius_m: *optional_positive
      max_baseline_m: *optional_positive
      condensed: {type: boolean}
      bandwidth_smearing: {type: boolean}
  snapshot:
    type: object
    properties:
      seconds: *positive
      subbands: {type: integer, minimum: 3}
      max_baseline_m: *optional_positive
  sky:
    type: object
    properties:
      pixel_arcsec: *positive
      signal: *optional_text
      sources:
        type: object
        properties:
          catalogue: *text
          faintest_jy: {type: number, minimum: 0.005, maximum: 50}
          outer_count: {type: [integer, "null"], minimum: 0}
          outer_attenuation: {type: number, minimum: 0, maximum: 1}
      diffuse:
        type: object
        properties:
          map: *text
  lightcone:
    type: object
    properties:
      box_mpc: *positive
      cells: *cells
      depth_cells: {<<: *cells, type: [integer, "null"]}
      refinement: *count
      astrophysics:
        type: object
        properties: &astrophysics
          log_f_star: *logarithm
          alpha_star: *number
          log_f_esc: *logarithm
          alpha_esc: *number
          log_m_turn: {type: number, minimum: 5, maximum: 12}
          t_star: *fraction
  imaging:
    type: object
    properties:
      natural: *image
      uniform: *image
      clean:
        type: object
        properties:
          iterations: *count
          major_cycles: *count
          major_gain: *fraction
          auto_mask: *positive
          auto_threshold: *positive
  subtraction:
    type: object
    properties:
      points:
        type: object
        properties:
          rms_box: {type: array, items: *count, minItems: 2, maxItems: 2}
          thresh_isl: *positive
          thresh_pix: *positive
          radius_deg: *positive
          min_beam: *fraction
          resolved_above: {type: number, minimum: 1}
          index_range: *range
      extended:
        type: object
        properties:
          subbands: *count
          terms: *count
          auto_mask: *positive
      count_loss: {type: boolean}
  cube:
    type: object
    properties:
      field_deg: *positive
      min_baseline: *optional_positive
      max_baseline: *optional_positive
      bin_width: *optional_positive
      edge_deg: {type: [number, "null"], minimum: 0}
      min_sampling: {type: number, minimum: 0, exclusiveMaximum: 1}
  spectrum:
    type: object
    properties:
      taper: {enum: [hann, blackmanharris, none]}
      k_edges_h_mpc: {<<: *positives, type: [array, "null"]}
      draws: {type: array, items: {type: integer, minimum: 2}, minItems: 3, maxItems: 3}
  vae:
    type: object
    properties:
      seed: *seed
      grid:
        type: object
        properties:
          log_f_star: *logarithms
          alpha_star: *numbers
          log_f_esc: *logarithms
          alpha_esc: *numbers
          log_m_turn: *numbers
      models: *optional_count
      jobs: *count
      box:
        type: object
        properties:
          box_mpc: *positive
          cells: *cells
          refinement: *count
      training:
        type: object
        properties:
          hidden: {type: array, items: *count, minItems: 1}
          epochs: *count
          batch_size: *count
          learning_rate: *positive
          beta: *not_negative
  gpr:
    type: object
    properties:
      fit: {type: [array, "null"], items: *name, minItems: 1, uniqueItems: true}
      sampler:
        type: object
        properties: &sampler
          engine: {enum: [hamiltonian, importance, nautilus, polychord]}
          live_points: {type: integer, minimum: 50}
          effective_samples: {type: integer, minimum: 100, maximum: 10000}
          max_calls: {type: [integer, "null"], minimum: 1000}
      models: # dawnsift.gpr.specification checks kernels, parameters and priors
        type: object
        propertyNames: *name
        additionalProperties:
          type: object
          propertyNames: *name
          additionalProperties:
            type: [object, "null"]
            properties:
              coherent: {type: [boolean, "null"]}
              k_h_mpc: *positives
              delta2: *positives
            additionalProperties: true
  validation:
    type: object
    properties:
      k_h_mpc: {<<: *range, items: *positive}
      models: {type: array, items: *name, minItems: 1, uniqueItems: true}
      realisations: {type: integer, minimum: 2, maximum: 100000}
      jobs: *count
      narrower_priors: {type: array, items: *fraction, uniqueItems: true}
      strengths: {type: array, items: *positive, minItems: 1, uniqueItems: true}
      shapes:
        type: object
        propertyNames: *name
        additionalProperties:
          type: [object, "null"]
          required: [k_h_mpc, delta2]
          properties: {k_h_mpc: *positives, delta2: *positives}
  denoiser:
    type: object
    properties:
      seed: *seed
      priors:
        type: object
        properties:
          log_f_star: {<<: *range, items: *logarithm}
          log_f_esc: {<<: *range, items: *logarithm}
          log_m_turn: *range
          log_l_x: *range
          e0_ev: {<<: *range, items: *positive}
      posterior: *optional_text
      ensembles:
        type: object
        propertyNames: *name
        additionalProperties:
          type: [object, "null"]
          required:
            [use, physics, box_mpc, cells, refinement, redshifts, sets, realisations, chunks, pairs,
             bins, jobs]
          properties:
            use: {enum: [train, test]}
            physics: &physics {enum: [lightcone, coeval, gradient, real_space, toy]}
            box_mpc: *positive
            cells: {<<: *cells, minimum: 16}
            refinement: *count
            redshifts: &redshifts {<<: *numbers, items: {type: number, minimum: 5, maximum: 34}}
            sets: *count
            realisations: *count
            chunks: *count
            pairs: {type: integer, minimum: 0}
            bins: {enum: [box, paper]}
            jobs: *count
      spectra: *optional_text
      held_out: *count
      spline:
        type: object
        properties:
          members: *count
          width: *count
          rounds: *count
          steps: *count
          batch_size: *count
          learning_rate: *positive
      score:
        type: [object, "null"]
        properties:
          channels: {type: integer, minimum: 4, multipleOf: 4}
          levels: {type: integer, minimum: 1, maximum: 4}
          steps: *count
          batch_size: *count
          learning_rate: *positive
          draws: {type: integer, minimum: 2}
          solver_steps: *count
      compare: {type: array, items: *text, uniqueItems: true}
      test_rows: *count
  inference:
    type: object
    properties:
      data: *text
      k_max_h_mpc: *positive
      window: *optional_text
      mu_min: {type: number, minimum: 0, exclusiveMaximum: 1}
      denoiser: *text
      likelihoods:
        type: object
        properties:
          spectrum: &switch {type: boolean}
          luminosity_function: *switch
          optical_depth: *switch
          dark_fraction: *switch
      free:
        type: object
        properties:
          log_f_star: &prior {type: [array, "null"]}
          alpha_star: *prior
          log_f_esc: *prior
          alpha_esc: *prior
          log_m_turn: *prior
          t_star: *prior
          log_l_x: *prior
          e0_ev: *prior
      fixed:
        type: object
        properties: {<<: *astrophysics, log_l_x: *positive, e0_ev: *positive}
      model:
        type: object
        properties:
          physics: *physics
          box_mpc: *positive
          cells: {<<: *cells, minimum: 16}
          refinement: *count
          redshifts: {<<: *redshifts, minItems: 2}
      mock:
        type: object
        properties:
          redshifts: *redshifts
          realisations: {type: integer, minimum: 2}
          jobs: *count
          antennas: {type: array, minItems: 1, items: {type: integer, minimum: 7, maximum: 331}}
          hours: *positive
      design:
        type: object
        properties:
          rounds: {type: array, minItems: 1, items: {type: integer, minimum: 3}}
          scatter: {type: integer, minimum: 4}
          jobs: *count
      simulations_from: {<<: *name, type: [string, "null"]}
      mode: {enum: [interpolated, direct]}
      sampler:
        type: object
        properties: {<<: *sampler, engine: {enum: [hamiltonian, importance, nautilus, polychord, grid]}}
      coverage:
        type: object
        properties: {mocks: *count, initial_conditions: *count}
  jobs:
    type: object
    properties:
      channels: *count
      threads: *count
      keep_visibilities: {type: boolean}
  programs:
    type: object
    properties:
      oskar:
        type: object
        properties: {container: *optional_text, module: *optional_text, gpu: {type: boolean}}
      wsclean:
        type: object
        properties: {container: *optional_text, module: *optional_text}
      polychord:
        type: object
        properties:
          python: *text
          module: *optional_text
          ranks: {type: integer, minimum: 2}
          launcher: *text
  cluster:
    type: object
    properties:
      account: &label {type: [string, "null"], pattern: "^[A-Za-z0-9][A-Za-z0-9_.,@-]*$"}
      partition: *label
      gpu_partition: *label
      train_on_gpu: {type: boolean}
  downloads:
    type: object
    properties: {gleam: *url, gsm2016: *url}
