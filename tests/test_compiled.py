import os
import shutil
import subprocess
import sys

KERNEL = """
import sys
from dawnsift.core.compiled import kernel

@kernel()
def twice(x):
    return 2 * x

print(twice({"int": 3, "float": 1.25}[sys.argv[1]]), sum(twice.stats.cache_hits.values()))
"""


def run(script, kind, cache, **more):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)} | more
    return subprocess.check_output(
        [sys.executable, script, kind], env=environment, text=True
    ).split()


def test_jobs_that_compile_unaware_of_each_other_share_a_cache(tmp_path):
    (script := tmp_path / "kernel.py").write_text(KERNEL)
    assert run(script, "int", tmp_path / "one") == ["6", "0"]
    assert run(script, "float", tmp_path / "other") == ["2.5", "0"]
    shutil.copytree(tmp_path / "other", tmp_path / "one", dirs_exist_ok=True)
    assert run(script, "int", tmp_path / "one") == ["6", "0"]
    assert run(script, "int", tmp_path / "one") == ["6", "1"]
    assert run(script, "float", tmp_path / "one") == ["2.5", "1"]


def test_damaged_file_in_the_cache_is_rebuilt(tmp_path):
    (script := tmp_path / "kernel.py").write_text(KERNEL)
    run(script, "int", cache := tmp_path / "cache")
    (archive,) = cache.iterdir()
    whole = archive.read_bytes()
    middle = len(whole) // 2
    for damaged in (whole[:middle], whole[:middle] + bytes(64) + whole[middle + 64 :]):
        archive.write_bytes(damaged)
        assert run(script, "int", cache) == ["6", "0"]
    assert run(script, "int", cache) == ["6", "1"]


def test_kernel_runs_where_no_cache_can_be_written(tmp_path):
    (script := tmp_path / "kernel.py").write_text(KERNEL)
    (blocked := tmp_path / "__pycache__").touch()  # a file stops even root from making the folder
    home = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    assert run(script, "int", blocked, **home) == ["6", "0"]
