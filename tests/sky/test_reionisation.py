import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT

SIMULATE = """
import hashlib, socket, sys
socket.socket.connect = None  # no network
from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.settings.sky import Box
from dawnsift.sky.reionisation import Universe
box = Box(box_mpc=96, cells=16, refinement=2, cosmology=PLANCK_2018)
cells, _, _ = Universe(box, int(sys.argv[1])).lightcone(9.0, 9.1, {"log_f_star": -1.3})
print(hashlib.sha256(cells.tobytes()).hexdigest(), cells.mean())
"""


def start(seed, folder):
    command = [sys.executable, "-c", SIMULATE, str(seed)]
    if os.geteuid() == 0 and shutil.which("setpriv"):  # or root would ignore the folder's mode
        command = ["setpriv", "--bounding-set=-dac_override", *command]
    names = {"PATH": os.environ["PATH"], "HOME": str(folder), "PYTHONPATH": str(ROOT / "src")}
    return subprocess.Popen(command, cwd=folder, env=names, stdout=subprocess.PIPE, text=True)


def finish(process):
    output, _ = process.communicate()
    assert process.returncode == 0
    return output.split()[-2:]


def test_four_at_once_in_a_read_only_home_give_what_one_gives_alone(tmp_path):
    tmp_path.chmod(0o555)
    together = [finish(process) for process in [start(seed, tmp_path) for seed in (1, 2, 1, 2)]]
    alone = finish(start(1, tmp_path))
    assert together[0] == together[2] == alone != together[1] == together[3]
    assert float(alone[1]) == pytest.approx(22, abs=6)  # mostly neutral gas gives about 27 mK
    assert not list(tmp_path.iterdir())
