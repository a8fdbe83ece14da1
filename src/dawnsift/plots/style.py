"""What all figures share."""

import base64
import io
from pathlib import Path

from matplotlib.figure import Figure

from dawnsift.formats.atomic import atomic

# Okabe and Ito's palette, which colour-blind readers can tell apart.
MODEL_COLOURS = {
    "wedge": "#0072B2",
    "alpha_noise": "#E69F00",
    "alpha_varl": "#CC79A7",
    "analytic": "#D55E00",
    "unibaseline": "#009E73",
}
OTHER_COLOUR = "#56B4E9"
K_LABEL = "$k$ [$h$/Mpc]"
DELTA2_LABEL = r"$\Delta^2$ [mK$^2$]"


def colour(model: str) -> str:
    return MODEL_COLOURS.get(model, OTHER_COLOUR)


def _render(figure: Figure, kind: str) -> bytes:
    """With no date in it, so that the same figure is the same bytes."""
    buffer = io.BytesIO()
    metadata = {"CreationDate": None} if kind == "pdf" else {"Software": None}
    figure.savefig(buffer, format=kind, dpi=110, metadata=metadata)
    return buffer.getvalue()


def save(figure: Figure, path: Path) -> None:
    with atomic(path) as partial:
        partial.write_bytes(_render(figure, path.suffix[1:]))


def data_url(figure: Figure) -> str:
    return "data:image/png;base64," + base64.b64encode(_render(figure, "png")).decode()
