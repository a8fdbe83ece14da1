"""Several nights' cubes, their noise, their outliers, and values that are flagged one by one."""

import logging
import shutil
from dataclasses import replace

import h5py
import numpy as np
import pytest

import dawnsift
from dawnsift.errors import InputError
from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.formats.ps_eor import write_ps_eor
from scenes import FREQ, LAG, NOISE, rbf
from support import gaussian_cube

BRIGHT = 100 * rbf(30) + rbf(4)  # a million times the noise


def nights(count, signal=NOISE, seed=0, excess=0.0, noises=None):
    rng = np.random.default_rng(seed)
    sky = gaussian_cube(rng, BRIGHT + signal * np.exp(-LAG / 0.3), FREQ, 0.0).data
    own = [gaussian_cube(rng, excess * rbf(1), FREQ, each) for each in noises or [NOISE] * count]
    return [replace(each, data=each.data + sky) for each in own]


def part(cube, channels=slice(None), cells=slice(None)):
    values = {key: getattr(cube, key)[channels][:, cells] for key in ("data", "noise_variance")}
    return replace(cube, **values, freq_hz=cube.freq_hz[channels], u=cube.u[cells], v=cube.v[cells])


def read(folder, cubes, write=write_cube, **data):
    for number, cube in enumerate(cubes):
        write(folder / f"{number}.h5", cube)
    entries = [{"cube": folder / f"{number}.h5"} for number in range(len(cubes))]
    return dawnsift.read_nights(entries, "none", {"data": data})


def test_each_night_keeps_its_own_channels_cells_and_noise(tmp_path):
    first, second = nights(2, noises=[NOISE, 3 * NOISE])
    cube = read(tmp_path, [part(first, cells=slice(20, None)), part(second, np.r_[3:10, 12:48])])
    held = np.ones((2, 48, len(first.u)), bool)
    held[0, :, :20] = held[1, [0, 1, 2, 10, 11]] = False
    order = np.argmin(np.hypot(cube.u - first.u[:, None], cube.v - first.v[:, None]), axis=1)
    np.testing.assert_array_equal(cube.night_data[..., order], held * [first.data, second.data])
    variance = np.where(held, [first.noise_variance, second.noise_variance], np.inf)
    np.testing.assert_allclose(cube.night_variance[..., order], variance)
    np.testing.assert_allclose(cube.data[20, order[30]], (3 * first.data + second.data)[20, 30] / 4)
    assert np.isfinite(cube.data).all() and np.isfinite(cube.noise_variance).all()

    write_cube(tmp_path / "joined.h5", cube)
    again = dawnsift.read_cube(tmp_path / "joined.h5")
    np.testing.assert_array_equal(again.night_data, cube.night_data)


@pytest.mark.parametrize("count", [2, 3])
def test_differences_of_nights_give_each_its_noise_whatever_the_signal(tmp_path, count):
    noises = [NOISE, 4 * NOISE, 2 * NOISE][:count]

    def without_noise(path, cube):
        write_ps_eor(path, replace(cube, noise_variance=np.ones(cube.data.shape)))

    cube = read(
        tmp_path, nights(count, 10 * NOISE, excess=10 * NOISE, noises=noises), without_noise
    )
    np.testing.assert_allclose(cube.night_variance.mean(axis=(1, 2)), noises, rtol=0.15)


def test_even_and_odd_time_steps_give_the_noise_of_their_mean(tmp_path):
    even, odd = nights(2, 10 * NOISE)
    for name, cube in {
        "even": even,
        "odd": odd,
        "a": replace(even, data=(even.data + odd.data) / 2),
    }.items():
        write_ps_eor(tmp_path / f"{name}.h5", cube)
    noise = {half: tmp_path / f"{half}.h5" for half in ("even", "odd")}
    cube = dawnsift.read_cube(tmp_path / "a.h5", noise)
    assert cube.noise_variance.mean() == pytest.approx(NOISE / 2, rel=0.04)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"centre": (0.1, 0)}, r"0\.h5 and .*1\.h5 have different phase centres"),
        (
            {"freq_hz": 122e6 + 1e5 * np.arange(48)},
            r"1\.h5 have different channel widths: 200 and 100",
        ),
        ({"freq_hz": FREQ + 1e5}, r"1\.h5 have channels that do not line up"),
        ({"freq_hz": FREQ + 1e7}, r"0\.h5 has no unflagged channel and cell in common"),
        ({"field": 0.08}, r"1\.h5 are on different uv grids"),
        ({"data": nights(2)[0].data}, r"0\.h5 and .*1\.h5 hold the same values"),
    ],
)
def test_nights_that_do_not_go_together_are_named(tmp_path, changes, message):
    first, second = nights(2)
    with pytest.raises(InputError, match=message):
        read(tmp_path, [first, replace(second, **changes)])


def test_one_file_is_not_two_nights_even_if_its_noise_is_unknown(tmp_path):
    write_ps_eor(tmp_path / "a.h5", nights(1)[0])
    shutil.copy(tmp_path / "a.h5", tmp_path / "b.h5")
    for other, message in (("a.h5", r"names .*a\.h5 twice"), ("b.h5", "hold the same values")):
        with pytest.raises(InputError, match=message):
            dawnsift.read_nights([{"cube": tmp_path / "a.h5"}, {"cube": tmp_path / other}])


@pytest.mark.parametrize("signal", [0, NOISE, 1e4 * NOISE])
def test_no_signal_is_flagged_however_strong(tmp_path, signal):
    cubes = nights(3, signal, excess=10 * NOISE, noises=[NOISE, 30 * NOISE, NOISE / 10])
    assert read(tmp_path, cubes).dropped == ()


def test_outlying_channels_cells_and_nights_go_and_are_reported(tmp_path, caplog):
    cubes, rng = nights(4), np.random.default_rng(1)

    def interference(shape, sigmas):
        return sigmas * NOISE**0.5 * (rng.standard_normal((*shape, 2)) @ [1, 1j])

    cubes[0].data[[7, 30]] += interference((2, len(cubes[0].u)), np.array([[5], [3000]]))
    cubes[1].data[:, 11] += interference((48,), 6)
    cubes[3].data[...] += gaussian_cube(rng, 100 * NOISE * rbf(1), FREQ, 0.0).data
    with caplog.at_level(logging.WARNING):
        cube = read(tmp_path, cubes)
    held = np.isfinite(cube.night_variance)
    assert [name[-4:] for name in cube.nights.names] == ["0.h5", "1.h5", "2.h5"]
    assert np.flatnonzero(~held[0].any(axis=1)).tolist() == [7, 30] and held[2].all()
    assert np.flatnonzero(~held[1].any(axis=0)).tolist() == [11]
    assert cube.dropped[0].which == "123.4, 128 MHz"
    assert "26% of the data were dropped: 25.0% in an outlying night" in caplog.text
    assert read(tmp_path, cubes, flag_outliers=False).dropped == ()


@pytest.mark.parametrize(("count", "share"), [(1, 0.02), (1, 0.15), (3, 0.1)])
def test_scattered_nans_cost_only_their_own_values(tmp_path, count, share):
    """The foregrounds are a million times the noise, so a poor filling would swamp the spectrum."""
    cubes, rng = nights(count, 3 * NOISE), np.random.default_rng(2)
    whole = read(tmp_path, cubes)
    for number in range(count):
        with h5py.File(tmp_path / f"{number}.h5", "r+") as file:
            file["data"][...] = np.where(rng.random(whole.data.shape) < share, np.nan, file["data"])
    cube = dawnsift.read_nights([{"cube": tmp_path / f"{n}.h5"} for n in range(count)], "none")
    assert cube.data.size > 0.98 * whole.data.size
    assert sum(each.share for each in cube.dropped) == pytest.approx(share, abs=0.02)
    for signs in ([1, 1, 1], [1, -1, 0])[:count]:  # what the nights share, and what they do not
        made, expected = (
            np.mean(
                np.abs(np.diff(np.tensordot(signs[:count], each.night_data, 1), 6, axis=0)) ** 2
            )
            for each in (cube, whole)
        )
        assert made == pytest.approx(expected, rel=0.06)
