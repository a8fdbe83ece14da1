"""A diagnosis for simulations: does a model's bias remain if its 21-cm kernel has the true shape?

If it does, the foreground kernels are the cause. Since this fit is told the truth, its result
enters no verdict and no reported spectrum.
"""

from dataclasses import dataclass, replace

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.seeds import stream
from dawnsift.core.units import Array
from dawnsift.formats.stored import Stored
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fit import fit
from dawnsift.gpr.model import Model
from dawnsift.gpr.specification import SIGNAL
from dawnsift.gpr.spectrum.recovery import recover_spectrum
from dawnsift.settings.gpr import Components, SamplerSettings
from dawnsift.settings.spectra import SpectrumSettings
from dawnsift.spectra.power import CubeSpectra


@dataclass(frozen=True)
class TrueShapeFit(Stored):
    """The recovered Delta^2 over the true one [k bin], for a kernel of the true shape."""

    KIND = "summary"

    k_h_mpc: Array
    recovered_over_true: Array


def with_true_shape(components: Components, truth: CubeSpectra) -> Components:
    """Replace a model's 21-cm kernel by one of the true spectrum's shape.

    Its variance keeps the prior that the model gave it.
    """
    shape = {"kernel": "table", "k_h_mpc": truth.k_h_mpc, "delta2": truth.delta2_mk2}
    return components | {SIGNAL: shape | {"variance": components[SIGNAL]["variance"]}}


def fit_true_shape(
    model: Model,
    cube: VisibilityCube,
    truth: CubeSpectra,
    sampler: SamplerSettings,
    spectrum: SpectrumSettings,
    seed: int,
) -> TrueShapeFit:
    """Fit a model from `with_true_shape`, and compare its spectrum with the `truth`.

    The model must be bound to the `cube`. The Hamiltonian sampler is used, whichever engine
    `sampler` names.
    """
    fitted, _ = fit(model, replace(sampler, engine="hamiltonian"), seed)
    estimator = Estimator.of(cube, model.data, spectrum)
    recovered = recover_spectrum(model, fitted, estimator, spectrum.draws, stream(seed))
    return TrueShapeFit(truth.k_h_mpc, recovered.delta2_mk2 / truth.delta2_mk2)
