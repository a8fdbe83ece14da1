from dataclasses import replace

import numpy as np
import py21cmfast as p21
import pytest
from py21cmfast.wrapper.cfuncs import get_atomic_cooling_mass_threshold

from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.inference.external import External, Predicted
from dawnsift.inference.galaxies import log_photons, luminosity_function
from dawnsift.inference.history import REDSHIFTS, history, optical_depth
from dawnsift.settings.plain import plain
from dawnsift.settings.sky import Box
from dawnsift.sky.reionisation import PARAMETERS, Universe
from support import config

FIXED = plain(config().inference.fixed)


def columns(values):
    return {name: np.array([[value]], float) for name, value in values.items()}


@pytest.mark.parametrize("changes", [{}, {"log_f_star": -1.0, "alpha_star": 0.3, "t_star": 0.2}])
def test_luminosity_function_matches_21cmfast(changes):
    """That of 21cmFAST 4.3.1 turns over at the atomic cooling mass, whatever turnover it is given."""
    values, redshifts = FIXED | changes | {"log_m_turn": 6}, np.array([6.0, 8.0, 10.0])
    renamed = {PARAMETERS[name]: value for name, value in values.items()}
    inputs = p21.InputParameters.from_template("Park19", random_seed=1, **renamed)
    magnitudes, _, logs = p21.compute_luminosity_function(
        redshifts=redshifts, inputs=inputs, nbins=200
    )
    cooling = get_atomic_cooling_mass_threshold(inputs=inputs, redshifts=redshifts)
    for z, own, theirs, mass in zip(redshifts, magnitudes, logs, cooling, strict=True):
        fitted, turned = (own > -20) & (own < -11), values | {"log_m_turn": np.log10(mass)}
        ours = luminosity_function(columns(turned), z, own[fitted], PLANCK_2018)[0]
        np.testing.assert_allclose(ours, 10 ** theirs[fitted], rtol=0.08)


def test_optical_depth_matches_planck_and_21cmfast():
    """Planck 2018's tanh history, centred on z = 7.82, has an optical depth of 0.0561."""
    ionised = (1 + np.tanh((8.82**1.5 - (1 + REDSHIFTS) ** 1.5) / (0.75 * 8.82**0.5))) / 2
    assert optical_depth(ionised, PLANCK_2018) == pytest.approx(0.0561, rel=0.01)
    z = np.linspace(5, 25, 41)
    neutral = 1 - np.minimum(1, np.exp(0.6 * (6.5 - z)))
    inputs = p21.InputParameters.from_template("Park19", random_seed=1)
    theirs = p21.compute_tau(redshifts=z, global_xHI=neutral, inputs=inputs)
    few = np.isin(z, [5.5, 6, 7, 8, 9, 10.5, 14])
    assert optical_depth(history(z[few], neutral[None, few]), PLANCK_2018) == pytest.approx(
        [theirs], rel=0.01
    )


def test_photons_for_each_baryon_are_about_the_ionised_fraction():
    _, neutral = Universe(
        Box(box_mpc=128, cells=16, refinement=2, cosmology=PLANCK_2018), 1
    ).coeval(8.5, FIXED)
    assert np.exp(log_photons(columns(FIXED), [8.5], PLANCK_2018)[0, 0]) == pytest.approx(
        1 - neutral.mean(), rel=0.2
    )


def test_each_likelihood_has_its_published_width_and_can_be_switched_off():
    used = config().inference.likelihoods
    data = External.observed(used, PLANCK_2018)
    assert data.magnitude.min() > -20 and set(data.z) == {6, 7, 8, 10}
    galaxies = np.tile(data.galaxies, (5, 1))
    galaxies[4, 0] += 2 * data.sigma[0]
    model = Predicted(
        galaxies, 0.0569 + np.array([0, 0.0081, -0.0086, 0, 0]), np.array([0, 0, 0.06, 0.11, 0])
    )
    assert data.log_likelihood(model) == pytest.approx([0, -0.5, -0.5, -0.5, -2])
    off = External.observed(
        replace(used, optical_depth=False, luminosity_function=False), PLANCK_2018
    )
    assert off.log_likelihood(model) == pytest.approx([0, 0, 0, -0.5, 0])
