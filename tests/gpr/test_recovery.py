from dataclasses import replace

import numpy as np
import pytest

from dawnsift.gpr.comparison import Pair, null_test, z_scores
from dawnsift.gpr.data import BinnedData
from dawnsift.gpr.fit import fit
from dawnsift.gpr.model import Model
from dawnsift.gpr.recovery import recover_spectrum
from dawnsift.gpr.specification import twin
from dawnsift.spectra.power import cube_spectra
from scenes import EDGES, MODEL, SAMPLER, SPECTRUM, scene


def test_bands_of_a_correct_model_hold_the_truth():
    scores = []
    for seed in range(6):
        cube, signal = scene(seed)
        model = Model(MODEL, BinnedData.of(cube, EDGES))
        ours = recover_spectrum(
            model, fit(model, SAMPLER, seed)[0], cube, SPECTRUM, np.random.default_rng(0)
        )
        truth = cube_spectra(
            replace(cube, data=signal), EDGES, np.array(SPECTRUM["k_edges_h_mpc"]), "hann"
        )["delta2_mk2"]
        scores += list(z_scores(ours["delta2_mk2"], ours["lower_68"], ours["upper_68"], truth))
        assert np.mean(ours["upper_68_paper"] / ours["upper_68"]) > 1
        assert np.all(ours["upper_limit_95"] > ours["upper_68_paper"])
    assert 0.6 < np.sqrt(np.mean(np.square(scores))) < 1.5


@pytest.mark.parametrize(("amplitude", "verdict"), [(0.0, "pass"), (1e-4, "fail")])
def test_null_test_fails_when_the_data_hold_a_signal(amplitude, verdict):
    data = BinnedData.of(scene(2, amplitude)[0], EDGES)
    fits = [vars(fit(Model(each, data), SAMPLER, 1)[0]) for each in (MODEL, twin(MODEL))]
    assert null_test(Pair(*fits))["verdict"] == verdict


def test_null_verdict_within_twice_the_error_is_inconclusive():
    pair = Pair({"log_z": 0.0, "log_z_err": 0.3}, {"log_z": 0.9, "log_z_err": 0.4})
    assert null_test(pair)["verdict"] == "inconclusive"
    assert null_test(pair)["delta_log_z"] == 0.9


def test_z_score_uses_the_side_that_faces_the_truth():
    assert z_scores(np.full(2, 10.0), 8.0, 14.0, np.array([6.0, 14.0])).tolist() == [2, 1]
