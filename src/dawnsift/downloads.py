"""Fetching a published file, whole or not at all."""

import http.client
import shutil
import urllib.request
from pathlib import Path

from dawnsift.errors import InputError

TIMEOUT_S = 120


def download(url: str, path: Path, setting: str) -> None:
    """Save a URL, and check its size against the server's. `setting` can name a copy instead."""
    advice = f"Try again on a machine with network access, or set {setting} to your own copy."
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_S) as reply, path.open("wb") as file:
            shutil.copyfileobj(reply, file)
            promised = reply.headers.get("Content-Length")
    except (OSError, http.client.HTTPException) as error:
        raise InputError(f"{url} could not be downloaded: {error}. {advice}") from None
    if promised and int(promised) != (size := path.stat().st_size):
        raise InputError(f"{url} was cut short, at {size} of {promised} bytes. {advice}")
