"""Fourier transforms between images and visibilities that do not lie on a grid."""

FEWEST_CHANNELS = 8  # that are worth gridding together
