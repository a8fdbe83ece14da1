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
