import numpy as np
import pytest

from dawnsift.formats.text_table import read_table

ROWS = [["1", "", "3"], ["", "2", "3"], ["", "", "3"], ["1", "2", ""], ['"1"', " 2", "3 "]]


@pytest.mark.parametrize("separator", ",;|\t")
def test_blank_cell_keeps_its_place(separator, tmp_path):
    (path := tmp_path / "a.txt").write_text("\n".join(map(separator.join, ["abc", *ROWS])))
    table = read_table(path, lambda names: names == list("abc"), "a, b and c")
    expected = [[float(cell.strip('"') or "nan") for cell in row] for row in ROWS]
    np.testing.assert_array_equal(np.transpose([table.numbers(name) for name in "abc"]), expected)
