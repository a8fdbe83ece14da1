"""One whole run on the tiny config, which the tests of the group `run` share."""

import shutil

import pytest

from support import workflow


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Its name has a space."""
    made = tmp_path_factory.mktemp("run") / "my field"
    workflow(made)
    return made


@pytest.fixture
def copy(folder, tmp_path):
    """That run, to change. It lacks `.snakemake/`, as a copy from a cluster does."""
    shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    return tmp_path / "copy"
