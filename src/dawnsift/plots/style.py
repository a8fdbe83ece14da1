"""What all figures share."""

import base64
import io

from matplotlib.figure import Figure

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


def png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110, metadata={"Software": None})
    return buffer.getvalue()


def data_url(figure: Figure) -> str:
    return "data:image/png;base64," + base64.b64encode(png(figure)).decode()
