"""The mean cylindrical power spectrum from that of one simulation."""

from dawnsift.denoise.estimate import Estimate, denoise, denoise_cube

__all__ = ["Estimate", "denoise", "denoise_cube"]
