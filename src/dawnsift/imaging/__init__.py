"""Gridding, deconvolution and source finding."""

CHUNK_VALUES = 2**23  # visibilities that are read at once
