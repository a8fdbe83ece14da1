from dataclasses import replace

from _job import job, params
from _settings import settings

from dawnsift.core.seeds import stream
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.records import write_json
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.fit import fit, load_model
from dawnsift.gpr.specification import SIGNAL
from dawnsift.gpr.spectrum.recovery import recover_spectrum
from dawnsift.spectra.power import CubeSpectra

truth, components = CubeSpectra.read(job.input.truth), params.components
shape = {"kernel": "table", "k_h_mpc": truth.k_h_mpc, "delta2": truth.delta2_mk2}
components[SIGNAL] = shape | {"variance": components[SIGNAL]["variance"]}
bound = load_model(components, settings.cube, job.input.cube)
fitted, _ = fit(bound, replace(settings.gpr.sampler, engine="hamiltonian"), params.seed)
cube, rng = read_cube(job.input.cube), stream(params.seed)
estimator = Estimator.of(cube, bound.data, settings.spectrum)
spectrum = recover_spectrum(bound, fitted, estimator, settings.spectrum.draws, rng)
ratio = spectrum.delta2_mk2 / truth.delta2_mk2
write_json(job.output[0], "summary", {"k_h_mpc": truth.k_h_mpc, "recovered_over_true": ratio})
