import hashlib
import os
import tarfile
from pathlib import Path

import numpy as np
import pytest
from casacore import tables
from pyuvdata import UVData

import dawnsift
import outside
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import jy_per_kelvin
from dawnsift.errors import InputError
from dawnsift.formats.correlations import stokes, terms
from dawnsift.ingest.predict import from_pixels
from dawnsift.ingest.visibility_files import open_file
from dawnsift.planning.runs import checked_run
from dawnsift.spectra.power import cube_spectra
from dawnsift.stages.preflight import describe
from dawnsift.telescope.predict_catalogue import CataloguePredictor
from dawnsift.telescope.sources_on_baselines import source_visibilities
from outside import FREQ, SETTINGS, written
from support import DATA, config, needs_data, observation, sources_at

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
L, M = 0.012, -0.005


def point(**options):
    return outside.uvdata([L], [M], 2.0, **{"noise_jy": 1e-3, "every": 3} | options)


def noise_alone(**options):
    return outside.uvdata([0], [0], 0.0, **options)


def assert_holds_the_point(cube):
    expected = np.exp(2j * np.pi * (cube.u * L + cube.v * M))
    seen = cube.data * jy_per_kelvin(cube.freq_hz, cube.field**2)[:, None]
    assert np.median((seen / expected).real) == pytest.approx(2, rel=0.06)


def test_our_test_sky_is_where_pyuvdata_finds_it():
    made, source = point(), sources_at(outside.CENTRE, L, M)
    made.phase(ra=source.ra[0], dec=source.dec[0], cat_name="source")
    np.testing.assert_allclose(made.data_array[..., 0], 2, atol=0.02)


@pytest.mark.parametrize("suffix", ["ms", "uvfits", "uvh5"])
def test_off_centre_source_keeps_its_place_and_flux_with_descending_channels(tmp_path, suffix):
    made = point()
    if suffix != "uvfits":  # which pyuvdata does not write so
        made.reorder_freqs(channel_order="-freq")
    cube = outside.cube(visibilities=written(made, tmp_path / f"a.{suffix}"))
    np.testing.assert_array_equal(cube.freq_hz, FREQ)
    assert_holds_the_point(cube)


@pytest.mark.parametrize("kind", ["circular", "one", "summed"])
def test_other_correlations(tmp_path, kind):
    made = point()
    made.data_array[..., :2] += [0.5, -0.5] if kind != "one" else 0  # Stokes Q or V
    if kind == "circular":
        made.polarization_array = np.array([-1, -2, -3, -4])
    elif kind == "one":
        made.select(polarizations=["yy"])
    else:
        made.pol_convention, made.data_array = "sum", made.data_array / 2
    assert_holds_the_point(outside.cube(visibilities=written(made, tmp_path / "a.ms")))


def test_windows_fields_and_columns_of_one_measurement_set(tmp_path):
    made = point()
    made.flex_spw_id_array, made.spw_array, made.Nspws = (
        np.repeat([1, 0], [10, 14]),
        np.array([1, 0]),
        2,
    )
    made.phase(
        ra=1.0, dec=-0.5, cat_name="other", select_mask=made.time_array > made.time_array.mean()
    )
    path = written(made, tmp_path / "a.ms")
    with tables.table(path, readonly=False, ack=False) as table:
        table.addcols(
            tables.makecoldesc(
                "CORRECTED_DATA", table.getcoldesc("DATA") | {"dataManagerGroup": "own"}
            )
        )
        for window in table.iter("DATA_DESC_ID"):
            window.putcol("CORRECTED_DATA", 3 * window.getcol("DATA"))
    with pytest.raises(InputError, match=r"a\.ms has the fields .*\(other\)\. Set data.field"):
        outside.settings(visibilities=path)
    plain = point()
    plain.select(times=np.unique(plain.time_array)[:2])
    expected = outside.cube(visibilities=written(plain, tmp_path / "plain.uvh5")).data
    for column, factor in [(None, 3), ("DATA", 1)]:
        cube = outside.cube(visibilities=path, field="field", column=column)
        np.testing.assert_array_equal(cube.freq_hz, FREQ)
        np.testing.assert_allclose(cube.data, factor * expected, rtol=1e-3)


@pytest.mark.parametrize("noise", ["time_differences", "stokes_v", "channel_differences"])
def test_noise_is_that_of_the_data_whatever_the_sky_and_the_weights_scale(tmp_path, noise):
    sky, alone = outside.uvdata([L], [M], 2.0), noise_alone()
    for made in (sky, alone):
        made.nsample_array *= 37
    paths = written(sky, tmp_path / "sky.uvh5"), written(alone, tmp_path / "alone.uvh5")
    said, real = (outside.cube(visibilities=path, noise=noise) for path in paths)
    assert np.mean(np.abs(real.data) ** 2 / 2 / said.noise_variance) == pytest.approx(1, abs=0.07)


def test_weights_are_honoured_and_nights_combine_by_inverse_variance(tmp_path):
    quiet, loud = noise_alone(), noise_alone(noise_jy=3 * outside.NOISE_JY, seed=2)
    loud.time_array = loud.time_array + 0.99727
    quiet.data_array[::5] *= 100
    quiet.nsample_array[::5] /= 100**2
    halves = [loud.select(freq_chans=part, inplace=False) for part in (range(12, 24), range(12))]
    paths = [written(made, tmp_path / f"{n}.ms") for n, made in enumerate([*halves, quiet])]
    one, both = (outside.cube(visibilities=some) for some in (paths[2], paths))
    gain = np.median(both.noise_variance) / np.median(one.noise_variance)
    assert gain == pytest.approx(0.8 / (0.8 + 1 / 9), abs=0.03)
    assert np.mean(np.abs(both.data) ** 2 / 2 / both.noise_variance) == pytest.approx(1, abs=0.07)


def test_inputs_are_left_as_they_were(tmp_path):
    def state():
        files = sorted(path for path in (tmp_path / "in").rglob("*") if path.is_file())
        return [(p, p.stat().st_mtime_ns, hashlib.sha256(p.read_bytes()).digest()) for p in files]

    (tmp_path / "in").mkdir()
    paths = [written(point(), tmp_path / "in" / f"a.{kind}") for kind in ("ms", "uvfits", "uvh5")]
    before = state()
    outside.cube(visibilities=paths)
    assert state() == before


def flag_all(made):
    made.flag_array[...] = True


def far_apart(made):
    made.select(times=np.unique(made.time_array)[::2])


def in_kelvin(made):
    made.vis_units = "K str"


def uncalibrated(made):
    made.vis_units = "uncalib"


def cross_hands(made):
    made.select(polarizations=["xy", "yx"])


def drifting(made):
    made.unproject_phase()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (flag_all, ": everything is flagged"),
        (far_apart, " gives no noise by time_differences.* Set data.noise to stokes_v"),
        (in_kelvin, " has unknown units: 'K str'"),
        (cross_hands, " has the correlations XY, YX, which do not give Stokes I"),
        (drifting, " is a drift scan, .* needs a beam"),
        (uncalibrated, " is uncalibrated"),
    ],
)
def test_unusable_file_is_named(tmp_path, spoil, message):
    made = point(every=12)
    spoil(made)
    with pytest.raises(InputError, match=rf"a\.uvh5{message}"):
        outside.cube(visibilities=written(made, tmp_path / "a.uvh5"))


@pytest.mark.parametrize("suffix", ["ms", "uvfits", "uvh5"])
def test_truncated_file(tmp_path, suffix):
    path = Path(written(point(every=6), tmp_path / f"a.{suffix}"))
    largest = max(path.glob("table.f*"), key=os.path.getsize) if path.is_dir() else path
    os.truncate(largest, largest.stat().st_size // 2)
    with pytest.raises(InputError, match=rf"a\.{suffix} cannot be read .* truncated"):
        outside.settings(visibilities=str(path))


def test_missing_column_and_other_phase_centre(tmp_path):
    made = point(every=12)
    path = written(made, tmp_path / "a.ms")
    with pytest.raises(InputError, match=r"a\.ms has no column DI_DATA\. Its data columns: DATA"):
        outside.settings(visibilities=path, column="DI_DATA")
    made.phase(ra=0.31, dec=outside.CENTRE[1], cat_name="beside")
    with pytest.raises(InputError, match=r"a\.ms and .*b\.ms have different phase centres"):
        outside.settings(visibilities=[path, written(made, tmp_path / "b.ms")])
    with tables.table(f"{path}/FIELD", readonly=False, ack=False) as fields:
        fields.putcolkeyword("PHASE_DIR", "MEASINFO", {"type": "direction", "Ref": "B1950"})
    with pytest.raises(InputError, match=r"a\.ms has its phase centre in the frame B1950"):
        outside.settings(visibilities=path)


def test_check_gives_the_band_the_times_and_the_flagged_share(tmp_path):
    made = point(every=12)
    made.flag_array[:, :6, 1] = True
    data = {"visibilities": [written(made, tmp_path / "a.uvfits")]}
    said = "\n".join(describe(checked_run(config(**SETTINGS, data=data))))
    assert "24 channels from 122 to 127.75 MHz; 4 times from 2021-09-21 16:16:48 to " in said
    assert "25.0% flagged" in said and "at redshift 10.37" in said


def test_catalogue_is_predicted_as_the_simulator_predicts_it():
    track, shape = observation(every=8), np.array([[0.004, 0.002, 1.0], [0, 0, 0], [0, 0, 0]])
    sky = sources_at(track.centre, [0.03, -0.02, 0.01], [0.01, 0.05, 0], [1, 2, 3], -0.7, shape)
    mjd = track.times_mjd[0]
    expected = CataloguePredictor(track, sky, beam=False, dtype=complex)(mjd).T
    made = source_visibilities(sky, track.centre, track.uvw(mjd), track.freq_hz).T
    np.testing.assert_allclose(made, expected, atol=1e-5)


def test_injected_pixel_is_a_point_source_seen_through_the_beam():
    grid, pixels = Grid(32, 0.001, outside.CENTRE), np.zeros((len(FREQ), 32, 32))
    pixels[:, 16 - 5, 16 - 12] = 2  # at L and M
    made = point(noise_jy=0, every=6)
    vis = from_pixels(ImageCube(pixels, FREQ, grid, "Jy/pixel"), "nenufar", made.uvw_array, FREQ)
    beam = 0.5 ** (2 * np.hypot(L, M) * FREQ * 25 / 1.02 / 299_792_458) ** 2
    np.testing.assert_allclose(vis, beam * made.data_array[..., 0], atol=1e-5)


def real_file(name, folder):
    if not name.endswith(".gz"):
        return str(DATA / "telescopes" / name)
    with tarfile.open(DATA / "telescopes" / name) as archive:
        archive.extractall(folder, filter="data")
    return str(next(folder.glob("[!.]*.ms")))


def theirs(path):
    """uvw, and the two parallel hands' data, weights and flags."""
    if not path.endswith(".ms"):
        read = UVData.from_file(path)
        seconds = read.integration_time[:, None, None] if path.endswith("uvh5") else 1
        columns = read.data_array, read.nsample_array * seconds, read.flag_array
        return read.uvw_array, *(column[..., :2] for column in columns)
    with tables.table(path, ack=False) as table:
        data, flag = table.getcol("DATA"), table.getcol("FLAG")
        spectral = "WEIGHT_SPECTRUM" in table.colnames()
        weight = table.getcol("WEIGHT_SPECTRUM") if spectral else table.getcol("WEIGHT")[:, None]
        columns = data, np.broadcast_to(weight, data.shape), flag
        return table.getcol("UVW"), *(column[..., [0, 3]] for column in columns)


@needs_data
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("hera_drift.uvh5", "is uncalibrated"),
        ("mwa_cotter.uvfits", "everything is flagged"),
        ("lwa_sv.ms.tar.gz", "A fit needs 8"),
        ("mwa_birli.ms.tar.gz", "everything is flagged"),
        ("vla_circular.ms.tar.gz", "no redshift of the 21-cm line"),
    ],
)
def test_real_telescopes_files(tmp_path, name, said):
    path = real_file(name, tmp_path)
    file, (uvw, data, weight, flag) = open_file(path), theirs(path)
    (window,) = file.windows
    rows, factors = file.read(window, slice(0, file.rows), slice(None)), terms(file, window, "I")
    np.testing.assert_array_equal(rows.uvw, uvw)
    for ours, expected in [(rows.data, data), (rows.weight, weight), (rows.flag, flag)]:
        np.testing.assert_array_equal(ours[..., list(factors)], expected)
    vis, combined = stokes(rows, factors)
    good = ~flag.any(axis=2) & (data != 0).all(axis=2)
    np.testing.assert_array_equal(combined > 0, good)
    np.testing.assert_allclose(vis[good], data[good].mean(axis=1), rtol=1e-5)
    np.testing.assert_allclose(combined[good], 4 / np.sum(1 / weight[good], axis=1), rtol=1e-5)
    lines = describe(checked_run(config(data={"visibilities": [path]})))
    assert "% flagged" in next(lines)
    with pytest.raises(InputError, match=said):
        next(lines)


def test_a_file_for_each_channel_with_uneven_gaps_can_be_fitted(tmp_path):
    """As LOFAR's sub-bands are, once their edges are cut off."""
    made, paths = outside.field(), []
    for channel in range(12):
        one = made.select(freq_chans=[channel], polarizations=["xx"], inplace=False)
        one.freq_array += 5e4 * (channel // 3)
        paths.append(written(one, tmp_path / f"{channel}.uvh5"))
    cube = outside.cube(visibilities=paths)
    np.testing.assert_array_equal(cube.freq_hz, FREQ[:12] + 5e4 * (np.arange(12) // 3))
    direct = cube_spectra(cube, np.array([30, 70, 110]), np.array([0.5, 1]), "hann")
    assert 1 < direct.delta2_mk2 / direct.noise_mk2 < 100
    assert np.isfinite(dawnsift.fit_model(cube, config=SETTINGS).log_z)
