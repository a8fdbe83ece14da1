import json

import numpy as np
import pytest

from dawnsift.errors import InputError
from dawnsift.formats.measurement_set import write_ms
from dawnsift.formats.records import read_json, write_json
from support import observation


def test_failure_midway_leaves_nothing(tmp_path):
    track = observation()

    def samples():
        yield np.zeros((4, len(track.baselines[0])), complex)
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        write_ms(tmp_path / "a.ms", track, samples())
    assert not list(tmp_path.iterdir())


def test_what_is_not_a_number_is_stored_as_null(tmp_path):
    write_json(tmp_path / "a.json", "summary", {"z": np.array([1.0, np.nan, np.inf])})
    assert read_json(tmp_path / "a.json", "summary") == {"z": [1.0, None, None]}


def test_file_of_a_later_release_is_refused_by_name(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"format": "dawnsift-fit-99"}))
    with pytest.raises(InputError, match=r"a\.json has the format 'dawnsift-fit-99'"):
        read_json(tmp_path / "a.json", "fit")
