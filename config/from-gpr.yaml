# From the simulated visibilities to a posterior: snakemake inference --configfile config/from-gpr.yaml
# The fixed parameters and the physics are the lightcone's.
inference:
  data: gpr
  # Those three are measurements of the real sky, which the simulated one need not agree with.
  likelihoods: {luminosity_function: false, optical_depth: false, dark_fraction: false}
  model: {redshifts: [6, 7.5, 9, 12]} # the band's own is added
