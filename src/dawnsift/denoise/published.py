"""The network of Breitman et al., from their optional package 21cmPSDenoiser, with our solver."""

from importlib.resources import files

import numpy as np
import torch

from dawnsift.core.units import Array
from dawnsift.denoise import diffusion
from dawnsift.denoise.basis import Basis
from dawnsift.denoise.filling import fill_between
from dawnsift.denoise.sde import marginal
from dawnsift.denoise.training import best_device
from dawnsift.errors import InputError, ProgramError
from dawnsift.spectra.cylindrical import CylindricalGrid

# The solver starts from the realisation, with no noise added, in place of 200 draws of the prior.
START, STEPS = 0.1, 6
TIME_SCALE = 999
SIGMA_PER_MEDIAN_ERROR = 1.4826
SPECTRA_AT_ONCE = 64


class PublishedDenoiser:
    """The published diffusion model of Breitman et al., which takes only their paper's grid."""

    def __init__(self) -> None:
        try:
            import psdenoiser
        except ImportError as error:
            raise ProgramError(
                f"The published model needs `pip install 21cmPSDenoiser einops`: {error}."
            ) from None
        self._constants = psdenoiser.denoiser_csts
        self._network = psdenoiser.UNet(dim=(32, 16), channels=2, dim_mults=(1, 2, 4, 8))
        with (files("psdenoiser") / "denoiser_model.pt").open("rb") as file:
            self._network.load_state_dict(torch.load(file, map_location="cpu", weights_only=True))
        self._network.to(best_device()).eval()

    def _estimate(self, log_delta2: Array) -> Array:
        constants = self._constants

        def scaled(bias: Array, scale: Array) -> torch.Tensor:
            return torch.tensor(
                2 * (log_delta2[:, None] - bias) / scale - 1,
                dtype=torch.float32,
                device=best_device(),
            )

        condition = scaled(constants.noisy_bias, constants.noisy_scale)
        kept, _ = marginal(START, np)
        solved = diffusion.solve(
            lambda x, t: self._network(x, TIME_SCALE * t, x_cdn=condition),
            float(kept) * scaled(constants.mean_bias, constants.mean_scale),
            STEPS,
            START,
        )
        return (solved[:, 0].cpu().numpy() + 1) / 2 * constants.mean_scale + constants.mean_bias

    def __call__(self, basis: Basis, delta2: Array) -> tuple[Array, Array]:
        """Estimate the mean Delta^2 and its error, both [spectrum, measured bin] in mK^2.

        The error is the one that the authors measured in each bin, on their test set.
        """
        if not basis.grid.matches(CylindricalGrid.of_paper()):
            raise InputError(
                "The published model knows only its paper's grid: 300 Mpc, 200 cells and 32 by 16 "
                "bins. The shipped model takes any."
            )
        logarithm = np.log10(fill_between(basis, delta2))
        parts = [
            self._estimate(logarithm[start : start + SPECTRA_AT_ONCE])
            for start in range(0, len(delta2), SPECTRA_AT_ONCE)
        ]
        mean = 10 ** np.concatenate(parts).astype(float)[:, basis.measured]
        percent = self._constants.denoiser_median_on_test_mean_percent[basis.measured]
        return mean, mean * SIGMA_PER_MEDIAN_ERROR * percent / 100
