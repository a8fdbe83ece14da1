"""Gridded visibilities and power spectra."""
