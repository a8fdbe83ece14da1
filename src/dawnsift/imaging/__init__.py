"""Gridding, deconvolution and source finding."""

CHUNK_VALUES = 2**23  # visibilities that are read at once
FEWEST_CHANNELS = 8  # that are worth gridding together
