"""21cmFAST, with the model of Park et al. 2019, and no disk cache."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import py21cmfast as p21
from astropy import units
from py21cmfast import rsds
from py21cmfast.wrapper.cfuncs import get_matter_power_values

from dawnsift.core.units import Array
from dawnsift.settings.sky import Box

PARAMETERS = {
    "log_f_star": "F_STAR10_ACG",
    "alpha_star": "ALPHA_STAR_ACG",
    "log_f_esc": "F_ESC10_ACG",
    "alpha_esc": "ALPHA_ESC",
    "log_m_turn": "M_TURN_STELLAR_FEEDBACK",
    "t_star": "t_STAR",
    "log_l_x": "LX_OVER_SFR_ACG",
    "e0_ev": "NU_X_THRESH",
}
LARGEST_BUBBLE_MPC = 50.0
NODE_STEP = 1.02  # in 1 + z, between the coeval boxes that a lightcone is interpolated from
FIRST_HEATING_Z = 35.0
SIMPLE_PHYSICS = {"USE_TS_FLUCT": False, "RECOMB_MODEL": "none"}


def _fixed_amplitudes(density: Array, inputs: p21.InputParameters) -> Array:
    """The same phases, with each mode's amplitude set to the root of the linear power."""
    cell = inputs.simulation_options.BOX_LEN / len(density)
    x, y, z = (2 * np.pi * np.fft.fftfreq(size, cell) for size in density.shape)
    k = np.sqrt(x[:, None, None] ** 2 + y[:, None] ** 2 + z[: len(z) // 2 + 1] ** 2)
    nodes = np.geomspace(k[k > 0].min(), k.max(), 500)
    power = np.interp(k, nodes, get_matter_power_values(inputs=inputs, k_values=nodes), left=0)
    phases = np.exp(1j * np.angle(np.fft.rfftn(density)))
    return np.fft.irfftn(phases * np.sqrt(power * density.size / cell**3)).astype(np.float32)


class Universe:
    """A 21cmFAST simulation on one set of initial conditions, for any astrophysics and redshift.

    Parameters
    ----------
    box : Box
        The size, the cells and the cosmology.
    seed : int
        It chooses the initial conditions.
    paired_sign : int, optional
        0 gives ordinary Gaussian initial conditions. +1 gives the same phases with fixed
        amplitudes, and -1 gives the negative of that field.
    full_physics : bool, optional
        Whether to compute the spin temperature and recombinations. Otherwise the spin temperature
        is saturated, and there are no recombinations.
    """

    def __init__(
        self, box: Box, seed: int, paired_sign: int = 0, full_physics: bool = False
    ) -> None:
        self._paired_sign, self._full_physics = paired_sign, full_physics
        self._cell = box.box_mpc / box.cells
        depth = (box.depth_cells or box.cells) / box.cells
        self._densities: dict[float, Any] = {}
        self._settings = {
            "random_seed": seed,
            "hlittle": box.cosmology.h,
            "OMm": box.cosmology.omega_matter,
            "OMb": box.cosmology.omega_baryon,
            "SIGMA_8": box.cosmology.sigma_8,
            "POWER_INDEX": box.cosmology.tilt,
            "BOX_LEN": box.box_mpc,
            "HII_DIM": box.cells,
            "DIM": box.cells * box.refinement,
            "NON_CUBIC_FACTOR": depth,
            "R_BUBBLE_MAX": min(LARGEST_BUBBLE_MPC, 0.999 * box.box_mpc * min(depth, 1) / 3),
            "N_THREADS": 1,  # the realisation depends on the number of threads
            **({} if full_physics else SIMPLE_PHYSICS),
        }

    def _inputs(self, astrophysics: Mapping[str, float], nodes: Any = ()) -> p21.InputParameters:
        renamed = {PARAMETERS[name]: value for name, value in astrophysics.items()}
        return p21.InputParameters.from_template(
            "Park19", node_redshifts=nodes, **self._settings, **renamed
        )

    @cached_property
    def initial(self) -> Any:
        """21cmFAST's initial conditions, which are computed once and then kept."""
        # With spin temperature, 21cmFAST wants the redshifts that it evolves over even here.
        inputs = self._inputs({}, [FIRST_HEATING_Z + 1, 5] if self._full_physics else ())
        made = p21.compute_initial_conditions(inputs=inputs)
        if not self._paired_sign:
            return made
        fixed = self._paired_sign * _fixed_amplitudes(made.get("hires_density"), inputs)
        return p21.compute_initial_conditions(inputs=inputs, initial_density=fixed)

    def coeval(
        self, z: float, astrophysics: Mapping[str, float], velocities: str = "none"
    ) -> tuple[Array, Array]:
        """Simulate the whole box at one redshift.

        Parameters
        ----------
        z : float
        astrophysics : mapping
            Values by the names in `PARAMETERS`.
        velocities : {"none", "gradient", "all"}, optional
            With "gradient", peculiar velocities change the optical depth. With "all", they also
            move the cells along the line of sight.

        Returns
        -------
        brightness, neutral_fraction : array [y, x, slice]
            The brightness temperature is in mK.
        """
        if z not in self._densities:
            self._densities[z] = p21.perturb_field(redshift=z, initial_conditions=self.initial)
        density, inputs = self._densities[z], self._inputs(astrophysics)
        ionised = p21.compute_ionization_field(
            perturbed_field=density, initial_conditions=self.initial, inputs=inputs
        )
        bright = p21.brightness_temperature(ionized_box=ionised, perturbed_field=density)
        cells = np.asarray(bright.get("brightness_temp"))
        motion = {"los_velocity": density.get("velocity_z"), "redshifts": z, "inputs": inputs}
        if velocities != "none":
            cubic = len(set(cells.shape)) == 1  # 21cmFAST's periodic gradient needs a cube
            cells = rsds.include_dvdr_in_tau21(cells, periodic=cubic, **motion)
        if velocities == "all":
            cells = rsds.apply_rsds(cells, periodic=True, **motion)
        return cells, np.asarray(ionised.get("neutral_fraction"))

    def lightcone(
        self,
        low_z: float,
        high_z: float,
        astrophysics: Mapping[str, float],
        distorted: bool = False,
    ) -> tuple[Array, Array, Array]:
        """Simulate a lightcone that covers a range of redshifts, with a small margin at each end.

        Parameters
        ----------
        low_z, high_z : float
        astrophysics : mapping
            Values by the names in `PARAMETERS`.
        distorted : bool, optional
            Whether peculiar velocities move the cells along the line of sight. Their gradient
            enters the optical depth in either case.

        Returns
        -------
        brightness, neutral_fraction : array [y, x, slice]
            The brightness temperature is in mK.
        redshifts : array [slice]
        """
        margin = (
            0.05 + self._cell / 50
        )  # a few cells in redshift, for the interpolation onto channels
        low, high = low_z - margin, high_z + margin
        room = 0.03 * distorted  # in 1 + z: the moving cells come from beyond the ends
        top = max((1 + high + margin) * (1 + room) - 1, FIRST_HEATING_Z * self._full_physics)
        nodes = p21.get_logspaced_redshifts((1 + low - 0.01) * (1 - room) - 1, NODE_STEP, top)
        inputs, quantities = (
            self._inputs(astrophysics, nodes),
            ("brightness_temp", "neutral_fraction"),
        )
        slices = p21.RectilinearLightconer.between_redshifts(
            low,
            high,
            self._cell * units.Mpc,
            cosmo=inputs.cosmo_params.cosmo,
            quantities=quantities,
        )
        made = p21.run_lightcone(
            lightconer=slices,
            inputs=inputs,
            initial_conditions=self.initial if self._paired_sign else None,
            apply_rsds=distorted,
            write=p21.CacheConfig.off(),
            cache=None,
        )
        return (
            made.lightcones[quantities[0]],
            made.lightcones[quantities[1]],
            np.asarray(made.lightcone_redshifts),
        )
