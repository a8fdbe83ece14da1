"""Gaussian-process separation of the 21-cm signal from foregrounds and noise."""
