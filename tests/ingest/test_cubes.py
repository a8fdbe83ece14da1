import contextlib
import json
import os
import shutil
from dataclasses import replace

import h5py
import numpy as np
import pytest

import dawnsift
import outside
from dawnsift.core.cube import WeightedCube
from dawnsift.errors import InputError
from dawnsift.formats.cube_hdf5 import read_cube, write_cube
from dawnsift.formats.ps_eor import write_ps_eor
from dawnsift.ingest.noise import smoothed
from dawnsift.spectra.gridding import to_images
from outside import FREQ, needs_ps_eor
from support import REFERENCE, gaussian_cube, uv_cells

THEIRS = REFERENCE / "ps_eor" / "vis_cube.h5"


def white(seed, freq=FREQ):
    cube = gaussian_cube(np.random.default_rng(seed), np.zeros((len(freq),) * 2), freq, 1e-4)
    return replace(cube, centre=(0.2, -0.4), beam_mean_square=0.5)


def test_reference_cube_gives_one_half_and_ps_eors_beam():
    cube = dawnsift.read_cube(THEIRS, "channel_differences", "ska_low")
    with h5py.File(THEIRS) as file:
        data, u, v = (file["ft_cube"][key][()] for key in ("data", "uu", "vv"))
        pixel = file["ft_cube/data"].attrs["CDELT2"]
    size = json.loads((THEIRS.parent / "vis_cube_ps3d.json").read_text())["npix"]
    assert np.degrees(cube.field) == pytest.approx(size * pixel)
    assert 2 * len(cube.u) == np.sum((np.hypot(u, v) >= 50) & (np.hypot(u, v) <= 250))
    theirs = np.argmin(np.hypot(u - cube.u[:, None], v + cube.v[:, None]), axis=1)
    np.testing.assert_array_equal(cube.data, data[:, theirs])
    assert 0.2 < cube.beam_mean_square < 0.6


def test_flags_of_every_kind_are_left_out(tmp_path):
    path = shutil.copyfile(THEIRS, tmp_path / "a.h5")
    whole = dawnsift.read_cube(path, "channel_differences")
    with h5py.File(path, "r+") as file:
        data, weights, u, v = (
            file[key] for key in ("ft_cube/data", "weights/data", "ft_cube/uu", "ft_cube/vv")
        )
        data[3], weights[3] = 1e30, 0
        data[5], data[6], data[20, ::2] = np.nan, 0, 0
        for cell in np.flatnonzero(np.isclose(np.abs(u), whole.u[0]) & np.isclose(v, 0)):
            weights[9, cell] = 0
    config = {"data": {"flagged_mhz": [[125, 125.2]]}}
    cube = dawnsift.read_cube(path, "channel_differences", config=config)
    kept = np.delete(np.arange(len(whole.freq_hz)), [3, 5, 6, 20, 30, 31, 32])
    np.testing.assert_array_equal(cube.freq_hz, whole.freq_hz[kept])
    assert np.argwhere(cube.data != whole.data[kept]).tolist() == [[6, 0]]  # which was filled in
    share = sum(each.share for each in cube.dropped)
    assert share == pytest.approx(7 / len(whole.freq_hz), abs=0.002)


def test_our_own_cube_keeps_its_noise_and_beam_even_from_the_first_release(tmp_path):
    write_cube(tmp_path / "a.h5", white(1))
    with h5py.File(tmp_path / "a.h5", "r+") as file:
        del file["centre"], file["noise_error"], file["dropped"]
    stored, cube = read_cube(tmp_path / "a.h5"), dawnsift.read_cube(tmp_path / "a.h5")
    np.testing.assert_array_equal(cube.data, stored.data)
    np.testing.assert_allclose(cube.noise_variance, 1e-4)
    assert cube.beam_mean_square == 0.5 and cube.noise_error == 0.1
    assert dawnsift.read_cube(tmp_path / "a.h5", beam="none").beam_mean_square == 1


def test_smoothing_keeps_trends_and_loud_channels_but_not_the_scatter():
    (u, v), freq, rng = uv_cells(high=250), 120e6 + 1e5 * np.arange(100), np.random.default_rng(0)
    weight = rng.uniform(1, 3, (len(freq), len(u)))
    true = (freq[:, None] / 120e6) ** -5.1 * np.hypot(u, v) ** 0.7 / weight
    true[[0, 40]] *= [[3], [1e6]]
    cube = WeightedCube(weight, weight, freq, u, v, 0.07, (0, 0))
    estimate = true * rng.exponential(size=true.shape)
    estimate[60:70] = np.nan
    ratio = smoothed(cube, estimate, "noise") / true
    assert np.abs(np.delete(ratio, [0, 40], axis=0) - 1).max() < 0.04  # a channel scatters by 0.05
    assert ratio[[0, 40]] == pytest.approx(1, abs=0.15)


@needs_ps_eor
def test_ps_eor_reads_our_cube_and_we_read_its_window_and_its_cube_of_deviations(tmp_path):
    ours = white(1)
    write_ps_eor(tmp_path / "ours.h5", ours)
    said = outside.ps_eor(
        """
cube = datacube.CartDataCube.load("ours.h5")
np.save("image.npy", cube.regrid().image().data.real)
cube.save("again.h5")
datacube.NoiseStdCube(cube.weights.get() ** -0.5, cube.uu, cube.vv, cube.freqs, cube.meta).save("std.h5")
datacube.WindowFunction(("tukey", 0.3)).to_meta(cube.meta)
cube.save("tapered.h5")
print(cube.meta.theta_fov, cube.meta.win_fct_power, *cube.meta.ra_dec_center_deg)
""",
        tmp_path,
    )
    field, window_power, *centre = map(float, said.splitlines()[-1].split())
    assert (field, *np.radians(centre)) == pytest.approx((ours.field, *ours.centre))
    again = dawnsift.read_cube(tmp_path / "again.h5", tmp_path / "std.h5")
    np.testing.assert_allclose([again.data, again.noise_variance], [ours.data, ours.noise_variance])
    tapered = dawnsift.read_cube(tmp_path / "tapered.h5", tmp_path / "std.h5")
    assert tapered.beam_mean_square == pytest.approx(window_power)
    np.testing.assert_allclose(np.load(tmp_path / "image.npy"), to_images(ours).data, atol=1e-6)


@pytest.mark.parametrize(
    ("noise", "changes", "message"),
    [
        (white(2, FREQ[1:]), {}, r"noise\.h5 is on other channels than the data.* 122 MHz"),
        (
            replace(white(2), u=2 * white(2).u, v=2 * white(2).v, field=0.035),
            {},
            r"noise\.h5 is on another uv grid",
        ),
        (replace(white(2), data=0 * white(2).data), {}, r"noise\.h5 gives no noise"),
        (white(1), {}, r"noise\.h5 is given as the noise, but holds the same values as the data"),
        (None, {}, r"vis\.h5 does not hold its noise"),
        (white(2), {"data": {"flagged_mhz": [[100, 127]]}}, r"vis\.h5 has 24 channels .* keeps 3"),
        (
            white(2),
            {"cube": {"min_baseline": 200}},
            r"vis\.h5 has no uv cell between .* Its own: 51.5",
        ),
        (
            white(2),
            {"spectrum": {"k_edges_h_mpc": [5, 9]}},
            r"k_edges_h_mpc holds no mode: .*vis\.h5",
        ),
        (white(2), {"data": {"psf": "a.fits"}}, r"data\.psf needs data\.images"),
        (
            white(2),
            {"data": {"beam": "lofar"}},
            r"data\.beam: lofar does not exist. Did you mean lofar_hba",
        ),
        (
            white(2),
            {"data": {"team": "us", "bands_mhz": [[122, 128]]}},
            "need baselines from 52 to 525",
        ),
    ],
)
def test_bad_input_is_named(tmp_path, noise, changes, message):
    write_ps_eor(tmp_path / "vis.h5", white(1))
    if noise:
        write_ps_eor(tmp_path / "noise.h5", noise)
    with pytest.raises(InputError, match=message):
        dawnsift.read_cube(tmp_path / "vis.h5", noise and tmp_path / "noise.h5", config=changes)


def test_truncated_file_and_other_hdf5(tmp_path):
    path = shutil.copyfile(THEIRS, tmp_path / "a.h5")
    os.truncate(path, 100_000)
    with pytest.raises(InputError, match=r"a\.h5 cannot be read .* truncated"):
        dawnsift.read_cube(path, THEIRS)
    h5py.File(path, "w").close()
    with pytest.raises(InputError, match=r"a\.h5 has no /ft_cube/data"):
        dawnsift.read_cube(path)


def test_a_run_cannot_take_its_own_output(tmp_path):
    write_cube(tmp_path / "results" / "demo" / "cubes" / "data.h5", white(1))
    with contextlib.chdir(tmp_path), pytest.raises(InputError, match="Give the run another name"):
        outside.settings(cube="results/demo/cubes/data.h5")
