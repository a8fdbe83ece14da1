"""Digests and records, without Snakemake. tests/workflow/test_out_of_date.py has whole runs."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from dawnsift.planning.runs import plan_runs
from dawnsift.stages import digests
from dawnsift.stages.declare import DEFAULT_COST, STAGES
from dawnsift.stages.plan import Change, Plan
from dawnsift.stages.records import RunningJob, overtaken
from support import ROOT, config

SOURCES = "results/demo/sky/sources.catalogue.fits"
OBSERVED = "results/demo/visibilities/sources/snapshot.ms"
JOBS = {
    SOURCES: ("point_sources", {"run": "demo"}),
    OBSERVED: ("observe", {"run": "demo", "component": "sources", "part": "snapshot"}),
}


def plan(**changes):
    return Plan(plan_runs(config(sky={"sources": {"catalogue": "mine.csv"}}, **changes)))


def pretend_to_make(result, made_by):
    running = RunningJob(made_by.recipe(*JOBS[result]), [result], made_by.memory)
    Path(result).parent.mkdir(parents=True, exist_ok=True)
    Path(result).touch()
    running.succeeded()


@pytest.fixture
def made(tmp_path, monkeypatch):
    """A user's catalogue, the sky that is made from it, and that sky's visibilities."""
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text("one")
    for result in JOBS:
        pretend_to_make(result, plan())


def changes(**settings):
    return [plan(**settings).change(result) for result in JOBS]


def test_only_the_settings_that_a_stage_declares_matter(made):
    assert changes() == changes(cube={"field_deg": 3}) == [None, None]
    assert changes(snapshot={"seconds": 20}) == [None, Change.SETTINGS]
    assert changes(seed=2) == [Change.SETTINGS, Change.INPUT]


def test_new_version_of_a_stage_outdates_what_follows_it(made, monkeypatch):
    monkeypatch.setitem(STAGES, "point_sources", replace(STAGES["point_sources"], version=99))
    assert changes() == [Change.VERSION, Change.INPUT]


def test_file_counts_by_its_content_and_not_by_its_date_or_size(made):
    before = os.stat("mine.csv")
    os.utime("mine.csv", (0, 0))
    assert changes() == [None, None]
    Path("mine.csv").write_text("two")
    os.utime("mine.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert changes() == [Change.INPUT, Change.INPUT]


def test_result_of_an_input_that_has_been_made_again_is_out_of_date(made):
    pretend_to_make(SOURCES, plan(seed=2))
    assert changes(seed=2) == [None, Change.INPUT]


def test_forced_rerun_outdates_what_follows_even_within_the_same_command(made):
    assert overtaken(JOBS) == set()
    pretend_to_make(SOURCES, plan())
    assert changes() == [None, Change.INPUT] and overtaken(JOBS) == {OBSERVED}


def test_renamed_run_is_up_to_date_until_its_settings_change(made):
    shutil.move("results/demo", "results/first")
    moved = [result.replace("demo", "first") for result in JOBS]
    assert [plan(name="first").change(each) for each in moved] == [None, None]
    assert plan(name="first", seed=2).change(moved[1]) == Change.INPUT


def test_input_in_another_runs_folder_counts_by_its_content(made):
    def other():
        return Plan(plan_runs(config(name="other", sky={"sources": {"catalogue": SOURCES}})))

    result = SOURCES.replace("demo", "other")
    RunningJob(other().recipe("point_sources", {"run": "other"}), [result], "digests").succeeded()
    assert other().change(result) is None
    Path(SOURCES).write_text("edited")
    assert other().change(result) == Change.INPUT


def test_cache_may_move_but_its_files_must_be_the_same(made):
    def with_cache(cache):
        return Plan(plan_runs(config(cache=cache, sky={"sources": {"catalogue": "gleam"}})))

    Path("cache/downloads").mkdir(parents=True)
    Path("cache/downloads/gleam.catalogue.fits").write_text("one")
    pretend_to_make(SOURCES, with_cache("cache"))
    shutil.move("cache", "moved")
    assert with_cache("moved").change(SOURCES) is None
    Path("moved/downloads/gleam.catalogue.fits").write_text("another")
    assert with_cache("moved").change(SOURCES) == Change.INPUT


def test_job_that_does_not_finish_leaves_no_record(made):
    RunningJob(plan(seed=2).recipe(*JOBS[SOURCES]), [SOURCES], "digests")
    assert changes() == [Change.NO_RECORD, Change.INPUT]


def test_copy_that_lost_its_dates_gets_their_order_back(made):
    shutil.move("results", "first")
    shutil.copytree("first", "results", copy_function=shutil.copy)
    for path in Path("results").rglob("*"):
        os.utime(path, (2e9, 2e9 + 100 * (path == Path(SOURCES))))
    assert changes() == [None, None]
    assert os.stat(SOURCES).st_mtime_ns < os.stat(OBSERVED).st_mtime_ns


def test_input_is_read_once(made, monkeypatch):
    monkeypatch.setattr(digests, "file_digest", lambda path: pytest.fail(f"{path} was read again"))
    assert changes() == [None, None]


def test_folder_digest_is_that_of_sha256sum(tmp_path):
    (folder := tmp_path / "a.ms" / "FIELD").mkdir(parents=True)
    for name in ("table.f0", "FIELD/table.dat", "FIELD/table.lock"):
        (folder.parent / name).write_text(name)
    command = "sha256sum FIELD/table.dat table.f0 | sha256sum"
    expected = subprocess.check_output(command, shell=True, cwd=folder.parent, text=True)[:64]
    assert digests.content_digest(folder.parent, tmp_path / "memory") == expected


def test_stage_with_no_cost_formula_has_default_resources(made, monkeypatch):
    monkeypatch.setitem(STAGES, "mine", STAGES["primary_beam"])
    assert plan().cost("mine", {"run": "demo"}) == DEFAULT_COST
    assert plan().cost("primary_beam", {"run": "demo"}) != DEFAULT_COST


def test_every_rule_that_runs_a_job_is_a_declared_stage():
    text = "".join(path.read_text() for path in ROOT.glob("rules/*.smk"))
    rules = re.findall(r"^ *rule (\w+):(.*?)^ *(?:script|shell):", text, re.M | re.S)
    assert {name for name, _ in rules} == set(STAGES)
    for name, body in rules:
        assert re.findall(r'(?:inputs|resources|recipe)\(\s*"(\w+)"', body) == [name] * 3
