"""What a user sees when something is wrong."""

import gzip
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from dawnsift.formats import gleam
from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.settings.reading import read_config
from support import ROOT, planned, workflow

GLEAM = "cache/downloads/gleam.catalogue.fits"


def test_mistyped_key_stops_the_run_before_any_job(tmp_path):
    said = workflow(tmp_path, overlay={"band": {"chanels": 8}}, fails=True)
    assert "band.chanels is not a setting. Did you mean channels?" in said
    assert not (tmp_path / "results").exists()


def test_key_that_is_set_twice_stops_the_run(tmp_path):
    (tmp_path / "mine.yaml").write_text("band: {channels: 16}\nseed: 2\nband: {start_mhz: 150}\n")
    command = [sys.executable, "-m", "dawnsift", "run", "-n", "--configfile", "mine.yaml"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and "band is set twice, on lines 1 and 3" in done.stderr


def test_missing_program_stops_the_run_before_any_job(tmp_path):
    overlay = {"engines": {"visibilities": "oskar"}, "programs": {"oskar": {"container": "no.sif"}}}
    said = workflow(tmp_path, overlay=overlay, fails=True)
    assert "programs.oskar.container, no.sif, does not exist" in said
    assert not (tmp_path / "results").exists()


def test_failed_job_shows_its_error_and_leaves_no_output(tmp_path):
    (tmp_path / "mine.csv").write_text(
        "ra_deg,dec_deg,flux_150mhz_jy,spectral_index\n0,-30,one,0\n"
    )
    overlay = {"sky": {"sources": {"catalogue": "mine.csv"}}}
    said = workflow(
        tmp_path, "results/tiny/sky/sources.catalogue.fits", overlay=overlay, fails=True
    )
    assert "mine.csv, line 2: 'one' in flux_150mhz_jy is not a number" in said
    assert not list(tmp_path.glob("results/tiny/sky/*"))


def test_full_size_experiment_has_at_most_2000_jobs_and_asks_for_gpus_and_ranks(tmp_path):
    paper = read_config(ROOT / "config" / "paper-gpr.yaml")
    plan = workflow(tmp_path, "gpr", "-n", overlay=paper, tiny=False)
    assert planned(plan)["total"] <= 2000
    assert planned(plan)["fit"] == 18
    assert "gpu=1" in plan and "mpi=srun" in plan and "tasks=16" in plan


@pytest.fixture
def server():
    """Serves `body` on loopback, and promises `length` bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(made.length or len(made.body)))
            self.end_headers()
            self.wfile.write(made.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as made:
        made.length, url = None, f"http://127.0.0.1:{made.server_port}/file"
        made.overlay = {"downloads": {"gleam": url, "gsm2016": url}}
        threading.Thread(target=made.serve_forever, daemon=True).start()
        yield made
        made.shutdown()


def gleam_records(count):
    line = bytearray(b"GLEAM".ljust(3155) + b"\n")
    for span, value in zip(
        gleam.COLUMNS.values(), (b"1.5", b"-28.0", b"-0.8", b"2.0"), strict=True
    ):
        line[span] = value.rjust(span.stop - span.start)
    thousands, rest = divmod(count, 1000)
    return gzip.compress(bytes(line) * 1000) * thousands + gzip.compress(bytes(line) * rest)


def test_gleam_is_downloaded_into_the_cache(tmp_path, server):
    server.body = gleam_records(gleam.RECORDS)
    workflow(tmp_path, GLEAM, overlay=server.overlay)
    assert read_catalogue(tmp_path / GLEAM).flux_jy.sum() == 2 * gleam.RECORDS


@pytest.mark.parametrize(
    ("target", "body", "length", "message"),
    [
        (GLEAM, gleam_records(5), 10**6, "was cut short"),
        (GLEAM, gleam_records(5)[:-9], None, "is damaged or cut short"),
        (GLEAM, gleam_records(5), None, "has 5 of GLEAM's 307455 records"),
        ("cache/downloads/gsm2016_components.h5", b"<html>", None, "is not GSM2016's components"),
    ],
    ids=["connection", "archive", "records", "not the file"],
)
def test_truncated_download_is_an_error_and_is_not_cached(
    tmp_path, server, target, body, length, message
):
    server.body, server.length = body, length
    assert message in workflow(tmp_path, target, overlay=server.overlay, fails=True)
    assert not (tmp_path / target).exists()
