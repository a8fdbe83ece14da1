"""What is made from the declarations: the files in config/, `dawnsift init`, and a job's settings."""

import json
import subprocess
import sys
from dataclasses import replace

import jsonschema
import pytest

from dawnsift.errors import InputError
from dawnsift.settings.pages import generated_files
from dawnsift.settings.plain import excerpt, plain, restore
from dawnsift.settings.reading import load_settings, read_config
from dawnsift.settings.template import JOBS, write_template
from dawnsift.settings.whole import Settings
from support import ROOT

CONFIG = ROOT / "config"
OVERLAYS = sorted(set(CONFIG.glob("*.yaml")) - set(CONFIG.glob("config.*")))


def test_generated_files_are_current():
    for name, text in generated_files().items():
        assert (CONFIG / name).read_text(encoding="utf-8") == text, "Run `make settings`."


def test_default_config_holds_every_default():
    assert read_config(CONFIG / "config.yaml") == plain(Settings())


@pytest.mark.parametrize("path", OVERLAYS, ids=lambda path: path.name)
def test_schema_agrees_with_the_checks_on_a_shipped_config(path):
    schema = jsonschema.Draft202012Validator(read_config(CONFIG / "config.schema.yaml"))
    whole = plain(load_settings(read_config(path)))
    schema.validate(whole)
    assert not schema.is_valid(whole | {"band": {"channels": 3}})
    assert not schema.is_valid(whole | {"band": {"chanels": 8}})


@pytest.mark.parametrize("job", JOBS)
def test_init_writes_a_short_config_of_defaults_and_never_overwrites(tmp_path, job):
    write_template(path := tmp_path / "mine.yaml", job)
    assert load_settings(read_config(path)) == replace(Settings(), name="my-run")
    written = path.read_text()
    assert 20 < len(written.splitlines()) < 50
    with pytest.raises(InputError, match=r"mine\.yaml exists"):
        write_template(path, "simulation")
    assert path.read_text() == written


def test_settings_come_back_the_same_through_json():
    data = {
        "nights": [{"images": ["a", "b"], "noise": {"even": "c", "odd": ["d"]}}],
        "beam": {"gaussian_fwhm_deg": 9.3},
        "flagged_mhz": [150, [160, 161]],
    }
    settings = load_settings({"data": data, "denoiser": {"score": None}})
    assert restore(Settings, json.loads(json.dumps(plain(settings)))) == settings


def test_job_cannot_read_a_setting_that_its_rule_does_not_declare():
    settings = load_settings({"cube": {"field_deg": 3}})
    given = restore(Settings, excerpt(settings, "cube.field_deg", "cube.edge_deg", "band"))
    assert (given.cube.field_deg, given.cube.edge_deg, given.band) == (3, None, settings.band)
    for undeclared in (lambda: given.seed, lambda: given.cube.min_sampling):
        with pytest.raises(AttributeError):
            undeclared()


def test_jobs_need_neither_pydantic_nor_yaml():
    """The environment that a user built PolyChord in has neither."""
    code = (
        "import sys; sys.modules.update(pydantic=None, pydantic_core=None, yaml=None);"
        "import dawnsift.gpr.fit, dawnsift.settings.whole"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT / "src", check=True)
