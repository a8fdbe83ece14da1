from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.errors import InputError
from dawnsift.gpr.summary import GprSummary
from dawnsift.inference.footprint import Footprint
from dawnsift.inference.forward import Prediction
from dawnsift.inference.hera import approximate_window
from dawnsift.inference.likelihood import SpectrumLikelihood, measure_correlation, measure_scale
from dawnsift.inference.measurements import from_gpr, read_measurements
from dawnsift.inference.simulations import model_grid
from dawnsift.spectra.power import DelayTransform, inverse_variance, spherical_bins
from support import config, gaussian_cube

CLEAN = "z,k_mpc,delta2,sigma,upper_limit\n7.9,0.2,12.5,3,0\n10.4,0.3,400,90,1\n"
GRID, REDSHIFTS = model_grid(config().forward_model), np.array([7.0, 9.0, 11.0])


def table(tmp_path, text=CLEAN):
    (tmp_path / "limits.csv").write_text(text)
    return read_measurements(tmp_path / "limits.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").upper(),
        "HERA, phase I\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
        "Redshift,k [1/Mpc],Delta2 [mK2],Error,Upper limit\n7.9,0.2,12.5,3,\n10.4,0.3,400,90,Yes\n",
        "z,k (h/Mpc),delta2,sigma,upper_limit\n"
        f"7.9,{0.2 / 0.6766},12.5,3,no\n10.4,{0.3 / 0.6766},400,90,true",
    ],
)
def test_table_reads_the_same_however_it_was_saved(tmp_path, text):
    data = table(tmp_path, text)
    values = [data.z, data.k, data.delta2, np.diag(data.covariance), data.is_limit]
    np.testing.assert_allclose(values, [[7.9, 10.4], [0.2, 0.3], [12.5, 400], [9, 8100], [0, 1]])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("k_mpc", "k", "must state the unit of k"),
        ("12.5,3", "12.5,0", "line 2: each row needs"),
        ("90,1", "90,maybe", "line 3: 'maybe' in upper_limit is not yes or no"),
        ("upper_limit", "is_limit", "must be named upper_limit"),
        ("10.4", "12", "redshifts run from 7.9 to 12"),
        ("0.3", "0.9", "k runs from 0.2 to 0.9"),
        ("0.2", "0.05", "k runs from 0.05"),
    ],
)
def test_bad_or_out_of_range_data_name_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        Footprint(GRID, REDSHIFTS, table(tmp_path, CLEAN.replace(old, new)), 0.97)


def kaiser(k_perp, k_par):
    k = np.hypot(k_perp, k_par)
    return 30 * k * (1 + (k_par / k) ** 2) ** 2


def spectra():
    """One simulation, which grows linearly with redshift."""
    return (kaiser(GRID.mean_k[0][:, None], GRID.mean_k[1]) * REDSHIFTS[:, None, None] / 10)[None]


def test_variants_see_different_modes(tmp_path):
    data = table(tmp_path)
    footprint, isotropic = Footprint(GRID, REDSHIFTS, data, 0.97), 3 * data.k * data.z
    (whole, small), (cut, large) = (
        footprint.observe(spectra(), each, None) for each in (True, False)
    )
    assert whole[0] / isotropic == pytest.approx([28 / 15] * 2, rel=0.12)
    assert cut[0] / isotropic == pytest.approx([3.87] * 2, rel=0.03)
    assert np.all(large / cut > 3 * small / whole)


def test_gpr_footprint_gives_what_its_estimator_gives():
    freq, settings = 122e6 + 1e5 * np.arange(121), config().spectrum
    cube = gaussian_cube(np.random.default_rng(1), np.zeros((121, 121)), freq, 1.0)
    transform = DelayTransform(cube)
    bins = spherical_bins(transform, settings.k_edges, inverse_variance(cube))
    k_perp, k_par = transform.k_perp, transform.k_par[:, None]
    power = kaiser(0.6766 * k_perp, 0.6766 * k_par) * 2 * np.pi**2 / np.hypot(k_perp, k_par) ** 3
    expected = bins.delta2(power) * 1.0097
    spectrum = {"delta2_mk2": expected, "covariance_mk4": 4 * np.eye(8)}
    bounds = {"model": "m", "upper_limit_95": [None, *range(51, 58)]}
    written = {"models": {"m": {"spectrum": spectrum}}, "upper_limits": bounds}
    summary, undetected = (
        GprSummary.from_mapping(written | {"detection": each}) for each in (True, False)
    )
    data = from_gpr(summary, cube, settings, 0.5)
    ours, _ = Footprint(GRID, REDSHIFTS, data, 0.97).observe(spectra(), False, None)
    np.testing.assert_allclose(ours[0], expected[:6], rtol=0.03)
    assert not data.is_limit.any() and np.array_equal(data.delta2, expected[:6])

    limits = from_gpr(undetected, cube, settings, 0.5)
    at_limits = np.arange(51.0, 56)[None]
    model = Prediction(None, None, at_limits, 0 * at_limits, 0 * at_limits, None)
    chance = SpectrumLikelihood(limits, np.eye(5), model)(limits.delta2[:, None])
    assert np.exp(chance.item()) == pytest.approx(0.05**5)


def test_likelihood_is_gaussian_for_measurements_and_one_sided_for_limits(tmp_path):
    data = table(tmp_path, CLEAN + "9,0.25,20,4,0\n")
    delta2 = np.array([[10, 5, 22], [10, 700, 22.0]])
    model = Prediction(None, None, delta2, 0.1 * delta2, np.ones((2, 3)), None)
    correlation = 0.5 + 0.5 * np.eye(3)
    ours = SpectrumLikelihood(data, correlation, model)(data.delta2[:, None])[:, 0]
    covariance = [[9 + 1 + 1, 1.1], [1.1, 16 + 2.2**2 + 1]]
    limits = norm.logcdf((400 - delta2[:, 1]) / np.sqrt(8100 + 1 + (0.1 * delta2[:, 1]) ** 2))
    np.testing.assert_allclose(
        ours, multivariate_normal([10, 22], covariance).logpdf([12.5, 20]) + limits
    )
    assert (
        SpectrumLikelihood(replace(data, is_limit=np.ones(3, bool)), correlation, model)(
            data.delta2[:, None]
        )[1]
        < -4
    )


def test_window_keeps_power_and_is_as_wide_as_the_taper():
    k = np.linspace(0.2, 0.8, 301)
    window = approximate_window(k, 8.0, 1.0, PLANCK_2018)
    np.testing.assert_allclose(window.sum(axis=1), 1)
    # 8 MHz is 135 Mpc at this redshift, and a Blackman-Harris taper's power has a sigma of 0.8 bins.
    assert np.sqrt(window[150] @ (k - 0.5) ** 2) == pytest.approx(0.8 * 2 * np.pi / 135, rel=0.06)


def test_size_and_correlation_of_errors_are_recovered_from_realisations(tmp_path):
    data = table(tmp_path, CLEAN + "7.9,0.4,1,1,0\n10.4,0.2,1,1,0\n")
    correlation = 0.8 * np.exp(-np.abs(np.log(data.k / data.k[:, None]))) + 0.2 * np.eye(4)
    drawn = np.random.default_rng(1).multivariate_normal(np.zeros(4), correlation, 4000) * [
        2,
        1,
        2,
        1,
    ]
    assert measure_scale(data, drawn, np.ones((4000, 4))) == pytest.approx([2, 1, 2, 1], rel=0.04)
    np.testing.assert_allclose(
        measure_correlation(data, drawn, np.ones((4000, 4))), correlation, atol=0.04
    )
