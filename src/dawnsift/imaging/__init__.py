"""Gridding, deconvolution and source finding."""
