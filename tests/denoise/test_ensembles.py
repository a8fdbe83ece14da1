from dataclasses import replace

import numpy as np
import pytest

from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.denoise.ensembles import Realisation, draw_parameters, simulate
from dawnsift.errors import InputError
from dawnsift.settings.sky import Box
from dawnsift.sky.reionisation import Universe
from support import config

PRIORS = config().denoiser.priors
BOX = Box(box_mpc=64, cells=16, refinement=2, cosmology=PLANCK_2018)


def test_posterior_replaces_the_priors_of_its_own_parameters(tmp_path):
    (tmp_path / "p.csv").write_text("Chain 1\nLog_F_esc;Weight\n-0,5;3\n\n-2,5;1\n-9;0\n")
    sets = draw_parameters(PRIORS, 2000, 1, tmp_path / "p.csv")
    assert set(sets[:, 1]) == {-0.5, -2.5}
    assert np.mean(sets[:, 1] == -0.5) == pytest.approx(0.75, abs=0.04)
    assert (sets[:, 3].min(), sets[:, 3].max()) == pytest.approx((38, 42), abs=0.05)
    (tmp_path / "p.csv").write_text("log_f_esc,weight\n,1\n")
    with pytest.raises(InputError, match=r"p\.csv needs a number in every row"):
        draw_parameters(PRIORS, 1, 1, tmp_path / "p.csv")


def test_paired_initial_conditions_have_fixed_amplitudes_and_opposite_signs():
    plain, fixed, paired = (
        Universe(BOX, 1, sign).initial.get("hires_density") for sign in (0, 1, -1)
    )
    other = Universe(BOX, 2, 1).initial.get("hires_density")
    np.testing.assert_allclose(fixed, -paired, atol=1e-4)
    np.testing.assert_allclose(
        *(np.abs(np.fft.rfftn(each)) for each in (fixed, other)), rtol=1e-3, atol=0.1
    )
    assert fixed.std() == pytest.approx(plain.std(), rel=0.03)
    assert np.corrcoef(fixed.ravel(), plain.ravel())[0, 1] == pytest.approx(
        np.sqrt(np.pi) / 2, abs=0.02
    )


def test_lightcone_with_full_physics_is_in_absorption_before_it_is_heated():
    """Unheated gas is far colder than the background, so its power far exceeds saturated gas's."""
    ensemble = replace(
        config().denoiser.ensembles["unseen"], box_mpc=160, cells=16, redshifts=(11, 12)
    )
    parameters = np.array([[-1.2, -1.0, 8.2, 38.0, 500.0]])
    cone, box = (
        simulate(
            replace(ensemble, physics=physics), parameters, [Realisation(0, 0, -1)], PLANCK_2018, 1
        )
        for physics in ("lightcone", "coeval")
    )
    assert cone.delta2.shape == (2, 32, 16) and np.all(cone.neutral_fraction > 0.7)
    assert np.nanmedian(cone.delta2 / box.delta2) > 5
