"""21cmFAST, with the model of Park et al. 2019, this project's cosmology, and no disk cache."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import py21cmfast as p21
from astropy import units

from dawnsift import cosmology
from dawnsift.units import Array, Settings

PARAMETERS = {
    "log_f_star": "F_STAR10_ACG",
    "alpha_star": "ALPHA_STAR_ACG",
    "log_f_esc": "F_ESC10_ACG",
    "alpha_esc": "ALPHA_ESC",
    "log_m_turn": "M_TURN_STELLAR_FEEDBACK",
    "t_star": "t_STAR",
}
LARGEST_BUBBLE_MPC = 50.0
NODE_STEP = 1.02  # in 1 + z, between the coeval boxes that a lightcone is interpolated from


def _renamed(astrophysics: Settings) -> dict[str, float]:
    return {PARAMETERS[name]: value for name, value in astrophysics.items()}


def _inputs(box: Settings, seed: int, **changes: Any) -> p21.InputParameters:
    """Saturated spin temperature and no recombinations, in a box of the given settings."""
    depth = box.get("depth_cells") or box["cells"]
    return p21.InputParameters.from_template(
        "Park19",
        random_seed=seed,
        hlittle=cosmology.LITTLE_H,
        OMm=cosmology.OMEGA_MATTER,
        OMb=cosmology.OMEGA_BARYON,
        BOX_LEN=box["box_mpc"],
        HII_DIM=box["cells"],
        DIM=box["cells"] * box["refinement"],
        NON_CUBIC_FACTOR=depth / box["cells"],
        R_BUBBLE_MAX=min(LARGEST_BUBBLE_MPC, 0.999 * box["box_mpc"] * depth / box["cells"] / 3),
        USE_TS_FLUCT=False,
        RECOMB_MODEL="none",
        N_THREADS=1,  # the realisation depends on the number of threads
        **changes,
    )


def lightcone(
    box: Settings, astrophysics: Settings, low_z: float, high_z: float, seed: int
) -> tuple[Array, Array]:
    """Brightness temperature [y, x, slice] in mK, and each slice's distance in Mpc."""
    cell = box["box_mpc"] / box["cells"]
    margin = 0.05 + cell / 50  # a few cells in redshift, for the interpolation onto channels
    low, high = low_z - margin, high_z + margin
    nodes = p21.get_logspaced_redshifts(low - 0.01, NODE_STEP, high + margin)
    inputs = _inputs(box, seed, node_redshifts=nodes, **_renamed(astrophysics))
    slices = p21.RectilinearLightconer.between_redshifts(
        low, high, cell * units.Mpc, cosmo=inputs.cosmo_params.cosmo
    )
    made = p21.run_lightcone(
        lightconer=slices, inputs=inputs, write=p21.CacheConfig.off(), cache=None
    )
    # 21cmFAST's distances include radiation, so go to ours by way of the redshifts.
    return made.lightcones["brightness_temp"], cosmology.comoving_distance(slices.lc_redshifts)


def coeval_boxes(box: Settings, z: float, models: Iterable[Settings], seed: int) -> Iterator[Array]:
    """Brightness temperature in mK for each set of astrophysics, on one density field."""
    inputs = _inputs(box, seed, node_redshifts=[])
    initial = p21.compute_initial_conditions(inputs=inputs)
    density = p21.perturb_field(redshift=z, initial_conditions=initial)
    for astrophysics in models:
        ionised = p21.compute_ionization_field(
            perturbed_field=density,
            initial_conditions=initial,
            inputs=inputs.evolve_input_structs(**_renamed(astrophysics)),
        )
        bright = p21.brightness_temperature(ionized_box=ionised, perturbed_field=density)
        yield np.asarray(bright.get("brightness_temp"))
