from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from dawnsift.core.result import Result
from dawnsift.gpr.checks.comparison import FitPair, null_test, z_scores
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fit import fit
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import without_signal
from dawnsift.gpr.spectrum.recovery import power_draws, recover_spectrum
from dawnsift.spectra.power import cube_spectra
from scenes import EDGES, MODEL, SAMPLER, SPECTRUM, scene


def test_bands_of_a_correct_model_hold_the_truth():
    scores = []
    for seed in range(6):
        cube, signal = scene(seed)
        model = Model(MODEL, GroupedData.of(cube, EDGES))
        fitted, estimator = fit(model, SAMPLER, seed)[0], Estimator.of(cube, model.data, SPECTRUM)
        ours = recover_spectrum(model, fitted, estimator, SPECTRUM.draws, np.random.default_rng(0))
        truth = cube_spectra(replace(cube, data=signal), EDGES, SPECTRUM.k_edges, "hann").delta2_mk2
        scores += list(z_scores(ours.delta2_mk2, ours.lower_68, ours.upper_68, truth))
        assert np.mean(ours.upper_68_paper / ours.upper_68) > 1
        assert np.all(ours.model_limit_95 > ours.upper_68_paper)
    assert 0.6 < np.sqrt(np.mean(np.square(scores))) < 1.5


def test_draws_have_the_mean_and_the_scatter_of_the_conditional_field():
    """The textbook's formulas, where a vast constant in the covariance stands for the unknown mean."""
    (cube, _), rng = scene(1), np.random.default_rng(0)
    model = Model(MODEL, GroupedData.of(cube, EDGES))
    data, point = model.data, fit(model, SAMPLER, 1)[0].best
    (own,) = model.covariances(point[None], ["signal"]).coherent
    fields = np.zeros((400, *cube.data.shape), complex)
    for process in model.processes(point):
        group, total = process.group, process.total
        signal = own[group.lag_index, group.bin]
        gain = np.linalg.solve(total + 1e4, signal).T
        left = signal - gain @ signal
        shape = len(fields), group.column_count
        scatter = rng.multivariate_normal(0 * left[0], (left + left.T) / 2, shape).mT
        real, imaginary = np.split(data.scale_k * (gain @ group.columns[0] + scatter), 2, axis=2)
        fields[..., group.cells] = real + 1j * imaginary
    estimator = Estimator.of(cube, data, SPECTRUM)
    expected = np.array([estimator.delta2(field) for field in fields])
    only = Result(0, 0, np.array([point, point]), np.ones(2), np.zeros(2), "none")
    ours = power_draws(model, only, estimator, (2, 200), rng)
    assert np.all(np.abs(ours.mean(0) - expected.mean(0)) < 0.3 * expected.std(0))
    np.testing.assert_allclose(ours.std(0), expected.std(0), rtol=0.2)


@pytest.mark.parametrize(("amplitude", "verdict"), [(0.0, "pass"), (1e-4, "fail")])
def test_null_test_fails_when_the_data_hold_a_signal(amplitude, verdict):
    data = GroupedData.of(scene(2, amplitude)[0], EDGES)
    fits = [fit(Model(each, data), SAMPLER, 1)[0] for each in (MODEL, without_signal(MODEL))]
    assert null_test(FitPair(*fits)).verdict == verdict


def test_null_verdict_within_twice_the_error_is_inconclusive():
    pair = FitPair(
        SimpleNamespace(log_z=0.0, log_z_err=0.3), SimpleNamespace(log_z=0.9, log_z_err=0.4)
    )
    assert null_test(pair).verdict == "inconclusive"
    assert null_test(pair).delta_log_z == 0.9


def test_z_score_uses_the_side_that_faces_the_truth():
    assert z_scores(np.full(2, 10.0), 8.0, 14.0, np.array([6.0, 14.0])).tolist() == [2, 1]
