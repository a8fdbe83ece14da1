"""From a 21-cm power spectrum, and other data, to the parameters of the first galaxies."""

VARIANTS = ("all_modes", "mu_cut", "denoised")
