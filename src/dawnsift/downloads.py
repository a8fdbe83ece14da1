"""Downloading a published file, with a check that all of it arrived."""

import http.client
import shutil
import urllib.request
from pathlib import Path

from dawnsift.errors import InputError

TIMEOUT_S = 120


def download(url: str, path: Path, setting: str) -> None:
    """Save a URL at `path`, and check its size against the one that the server gives.

    Raises
    ------
    InputError
        If the download fails or is cut short, which may leave a partial file at `path`. The message
        names `setting`, with which the user can give a local copy instead.
    """
    advice = f"Try again on a machine with network access, or set {setting} to your own copy."
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_S) as reply, path.open("wb") as file:
            shutil.copyfileobj(reply, file)
            promised = reply.headers.get("Content-Length")
    except (OSError, http.client.HTTPException) as error:
        raise InputError(f"{url} could not be downloaded: {error}. {advice}") from None
    if promised and int(promised) != (size := path.stat().st_size):
        raise InputError(f"{url} was cut short, at {size} of {promised} bytes. {advice}")
