"""Power spectra of simulated cubic boxes. Wavenumbers here are in 1/Mpc."""

import numpy as np

from dawnsift.units import Array


def spherical_spectrum(box: Array, box_mpc: float, edges: Array) -> tuple[Array, Array]:
    """The mean k and Delta^2 of each shell that holds any mode."""
    cells = len(box)
    across, along = (
        2 * np.pi * f(cells, box_mpc / cells) for f in (np.fft.fftfreq, np.fft.rfftfreq)
    )
    k = np.sqrt(across[:, None, None] ** 2 + across[:, None] ** 2 + along**2)
    power = np.abs(np.fft.rfftn(box.astype(float))) ** 2 * box_mpc**3 / cells**6
    # The half-space stands for both signs of the last wavenumber, but for its two real planes.
    copies = np.broadcast_to(np.where(2 * np.arange(len(along)) % cells == 0, 1.0, 2.0), k.shape)
    modes, k_sum, delta2_sum = (
        np.histogram(k, edges, weights=copies * values)[0]
        for values in (1, k, k**3 * power / (2 * np.pi**2))
    )
    filled = modes > 0
    return k_sum[filled] / modes[filled], delta2_sum[filled] / modes[filled]
