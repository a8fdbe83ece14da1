import os
import subprocess
import sys

import pytest

from dawnsift.errors import ProgramError
from dawnsift.programs import Program
from dawnsift.settings.running import OskarSettings, PolyChordSettings, ProgramSettings


@pytest.fixture
def fake(tmp_path, monkeypatch):
    """Puts a shell script on PATH under a program's name."""
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    def install(name, body):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    return install


def test_container_command_passes_the_gpu_and_the_folder(tmp_path):
    program = Program("oskar", OskarSettings(container="/images/my oskar.sif", gpu=True))
    assert program.command(["oskar_sim_interferometer", "run.ini"], tmp_path) == [
        *("apptainer", "exec", "--nv", "--bind", f"{tmp_path}:/job", "--pwd", "/job"),
        *("/images/my oskar.sif", "oskar_sim_interferometer", "run.ini"),
    ]


def test_module_is_loaded_first_and_its_name_stays_text(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".bash_profile").write_text('module() { export LOADED="$2"; }\n')
    program = Program("wsclean", ProgramSettings(module="wsclean/3.4; $(touch x)"))
    monkeypatch.chdir(tmp_path)
    assert program.ask("printenv", "LOADED").endswith("wsclean/3.4; $(touch x)\n")
    assert not (tmp_path / "x").exists()


def test_version_is_read(fake):
    fake("wsclean", "echo; echo 'WSClean version 3.4 (2023-10-11)'")
    assert Program("wsclean", ProgramSettings()).version() == "3.4"


def test_old_version_says_what_to_do(fake):
    fake("oskar_sim_interferometer", "echo 2.8.3; exit 1")
    with pytest.raises(ProgramError, match=r"(?s)version is 2\.8\.3.*2\.12.*OxfordSKA/OSKAR"):
        Program("oskar", OskarSettings()).version()


def test_missing_program_says_how_to_get_it():
    with pytest.raises(ProgramError, match=r"(?s)/no/python was not found.*PolyChordLite"):
        Program("polychord", PolyChordSettings(python="/no/python")).version()


def test_failure_shows_the_end_of_the_log(fake):
    fake("wsclean", "seq 1000; echo out of memory >&2; exit 3")
    with pytest.raises(ProgramError, match=r"(?s)status 3.*1000\nout of memory") as caught:
        Program("wsclean", ProgramSettings()).run(["wsclean"])
    assert "\n900\n" not in str(caught.value)


def check(folder, text):
    (folder / "mine.yaml").write_text(text)
    command = [sys.executable, "-m", "dawnsift", "check", "--configfile", folder / "mine.yaml"]
    return subprocess.run(command, capture_output=True, text=True)


def test_check_estimates_grow_with_the_track(tmp_path):
    def disk(samples):
        said = check(tmp_path, f"observation: {{time_samples: {samples}}}").stdout
        return float(said.split("disk: ")[1].split()[0])

    assert 8 < disk(80) / disk(8) < 10


def test_check_fails_with_a_message_and_no_traceback(tmp_path):
    done = check(tmp_path, "engines: {imaging: wsclean}\nprograms: {wsclean: {container: no.sif}}")
    assert done.returncode == 1 and "core-hours" in done.stdout
    assert "no.sif, does not exist" in done.stderr and "Traceback" not in done.stderr
    assert "mine.yaml cannot be read" in check(tmp_path, "band: [").stderr
