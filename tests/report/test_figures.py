import numpy as np
import pytest
from astropy.table import Table
from matplotlib.backends.backend_agg import FigureCanvasAgg

from dawnsift.core.image import Grid, ImageCube
from dawnsift.report.corner import density
from dawnsift.report.exhibit import Exhibit, publish, stack
from dawnsift.report.provenance import stage_costs
from dawnsift.report.sky import sky_image
from dawnsift.report.style import MODEL_STYLES, model_styles


@pytest.mark.parametrize("mass", [0.68, 0.95])
def test_credible_region_of_a_weighted_gaussian_has_the_analytic_area(mass):
    samples = 1.5 * np.random.default_rng(0).standard_normal((100_000, 2))
    weights = np.exp(-np.sum(samples**2, axis=1) * (1 - 1.5**-2) / 2)  # leaves a unit Gaussian
    centres, smooth, (level,) = density(samples, weights, np.array([[-3.3] * 2, [3.3] * 2]), [mass])
    area = np.sum(smooth > level) * np.diff(centres[0])[0] ** 2
    assert area == pytest.approx(-2 * np.pi * np.log(1 - mass), rel=0.04)


def test_source_to_the_north_east_is_drawn_and_listed_there():
    grid = Grid(64, np.radians(0.1), (0.0, -0.5))
    l, m = np.degrees(grid.lm)
    pixels = np.exp(-((l - 1.5) ** 2 + (m - 0.5) ** 2) / 0.1)
    made = sky_image(ImageCube(pixels[None], np.array([1e8]), grid, "Jy/beam"), "", field_deg=4)
    listed = made.table["brightness_mjy_beam"]
    row, column = np.unravel_index(listed.argmax(), listed.shape)
    place = made.table.meta["east_deg"][column], made.table["north_deg"][row]
    np.testing.assert_allclose([*place, listed.max()], [1.5, 0.5, 1000])

    canvas, to_screen = FigureCanvasAgg(made.figure), made.figure.axes[0].transData.transform
    canvas.draw()
    (x, y), (mirrored, _) = to_screen([(1.5, 0.5), (-1.5, 0.5)]).astype(int)
    green = np.asarray(canvas.buffer_rgba())[::-1, :, 1]
    assert x < mirrored and green[y, x] < 50 and green[y, mirrored] > 200


def test_models_keep_distinct_colours_whatever_their_order():
    names = [*MODEL_STYLES, "mine", "yours", "excess", "a", "b"]
    styles = model_styles(names)
    assert len({styles[name][0] for name in names}) == len(names)
    assert styles == model_styles(names[::-1])
    assert model_styles(["mine"])["mine"] == model_styles(["wedge", "mine"])["mine"]


def test_table_is_written_with_its_caption_and_its_text_as_typed(tmp_path):
    table = stack([{"name": r"$\bad$", "k": [0.1, 0.2], "truth": None}])
    publish(Exhibit(table, note=r"$\x$."), f"{tmp_path}/a.b", "Two\nrows.", "", ["Small."])
    read = Table.read(tmp_path / "a.b.ecsv")
    assert list(read["k"]) == [0.1, 0.2] and np.isnan(read["truth"]).all()
    assert read.meta["caption"] == r"Two rows. $\x$." and read.meta["stand_ins"] == ["Small."]
    assert r"| $\bad$ | 0.2 | - |" in (tmp_path / "a.b.md").read_text()


def test_costs_add_up_by_rule_and_skip_what_was_not_sampled(tmp_path):
    (tmp_path / "fit" / "data").mkdir(parents=True)
    rows = {"fit/data/a": "2\t90\t1.5", "fit/data/b": "3\t70\t2", "quick": "0.1\tNA\tNA"}
    for name, row in rows.items():
        (tmp_path / f"{name}.tsv").write_text(f"s\tmax_rss\tcpu_time\n{row}\n")
    assert [list(vars(cost).values()) for cost in stage_costs(tmp_path)] == [
        ["fit", 2, 5, 3.5, 90],
        ["quick", 1, 0.1, 0, None],
    ]
