"""From a 21-cm power spectrum, and other data, to the parameters of the first galaxies."""

VARIANTS = ("all_modes", "mu_cut", "denoised")
BUFFER_S = 300e-9  # HERA's margin beyond the horizon, for the foregrounds' leakage
