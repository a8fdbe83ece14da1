"""The array, its beam and its noise, and the visibilities that it records."""
