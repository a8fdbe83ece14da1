"""The simulated 21-cm sky: a 21cmFAST lightcone, as the telescope's channels see it."""

from dawnsift.core.cosmology import redshift
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import Array
from dawnsift.settings.plain import plain
from dawnsift.settings.sky import Astrophysics, Box
from dawnsift.sky.lightcone import observed_sky
from dawnsift.sky.reionisation import Universe


def simulate_signal(
    box: Box, astrophysics: Astrophysics, seed: int, grid: Grid, freq_hz: Array, inner_radius: float
) -> ImageCube:
    """Simulate the 21-cm sky [channel, y, x] in K, out to `inner_radius` in radians."""
    low_z, high_z = redshift(freq_hz[[-1, 0]])
    cells, _, z = Universe(box, seed).lightcone(low_z, high_z, plain(astrophysics))
    distances = box.cosmology.comoving_distance(z)  # 21cmFAST's own distances include radiation
    return observed_sky(cells, distances, box.box_mpc, box.cosmology, grid, freq_hz, inner_radius)
