import numpy as np
import pytest
from astropy.table import Table

from dawnsift.core.image import Grid
from dawnsift.errors import InputError
from dawnsift.formats.gsm import read_gsm
from dawnsift.formats.survey import read_survey
from dawnsift.sky.gsm import gsm_sky
from support import DATA, needs_data

CLEAN = "ra_deg,dec_deg,flux_150mhz_jy,spectral_index\n1.5,-30.25,2,-0.8\n3,-29,1,\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        "My sources, 2026\n\n" + CLEAN.upper().replace("\n", "\n,,,\n\n"),
        "# RA (deg), Dec (deg), Flux 150 MHz (Jy), Spectral index\n1.5, -30.25, 2, -0.8\n",
        "ra  dec  Fint150  alpha\n 1.5  -30.25  2  -0.8\n",
    ],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    sky = read_survey(tmp_path / "a.csv")
    np.testing.assert_allclose(np.degrees([sky.ra, sky.dec]), [[1.5], [-30.25]])
    np.testing.assert_allclose(sky.flux_at(np.array([300e6])), [[2 * 2**-0.8]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ra,dec\n1,2\n", "no header with the columns"),
        (CLEAN + "1,5,-30,25,2,-0,8\n", "line 4 has 7 fields"),
        (CLEAN + "#DIV/0!,1,1,0\n", "line 4: '#DIV/0!' in ra_deg is not a number"),
        (CLEAN + "Total,1,1,0\n", "line 4 is a row of totals"),
        (CLEAN.replace(",", ";") + "1;2;1,044;0\n", "line 4: '1,044' in flux_150mhz_jy is not"),
        (CLEAN + "1,95,1,0\n", "out of range"),
        (CLEAN.splitlines()[0], "no source"),
    ],
)
def test_bad_text_names_the_file_and_the_cause(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=rf"a\.csv.*{message}"):
        read_survey(tmp_path / "a.csv")


@pytest.mark.parametrize(("name", "kind"), [("a.fits", "fits"), ("a.vot", "votable")])
def test_units_of_a_binary_table_are_honoured(tmp_path, name, kind):
    columns = {"RAJ2000": [1.0], "DEJ2000": [-0.5], "Fintfit200": [500.0], "alpha": [-1.0]}
    units = {"RAJ2000": "rad", "DEJ2000": "rad", "Fintfit200": "mJy"}
    Table(columns, units=units).write(tmp_path / name, format=kind)
    sky = read_survey(tmp_path / name)
    assert (sky.ra[0], sky.flux_jy[0], sky.reference_hz[0]) == pytest.approx((1, 0.5, 200e6))


@needs_data
def test_real_catalogues():
    fixed = read_survey(DATA / "gleamegc_5rows.dat")
    assert np.degrees([fixed.ra[0], fixed.dec[0]]) == pytest.approx([1.493858, -27.983007])
    assert (fixed.flux_jy[0], fixed.terms[0, 0]) == (1.201093, -0.795477)
    assert len(read_survey(DATA / "gleam_4jy.csv")) == 1960 - 290
    assert len(read_survey(DATA / "gleam_kgs_180mhz.csv.gz")) == 157_612
    assert read_survey(DATA / "gleam_50srcs.vot").reference_hz[0] == 200e6


@needs_data
def test_real_sky_map_has_its_known_brightness_and_no_pixel_edges():
    grid = Grid(256, np.radians(1 / 30), (0, np.radians(-30)))
    low, high = gsm_sky(*read_gsm(DATA / "gsm2016_lowres.npz"), grid, np.array([122e6, 134e6]))
    inner = grid.within(np.radians(4.15))
    assert (low[inner].mean(), high[inner].mean()) == pytest.approx((439.4, 338.9), rel=0.02)
    window = np.outer(*[np.kaiser(256, 20)] * 2)
    spectrum = np.abs(np.fft.fft2(low * window)) / window.sum()
    baseline = np.hypot(*np.meshgrid(*[np.fft.fftfreq(256, grid.pixel)] * 2))
    assert spectrum[baseline > 70].max() < 1e-4  # kelvin
