"""Models of the sky: the 21-cm signal and its foregrounds."""
