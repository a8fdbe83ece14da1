import numpy as np

from _job import inputs, job
from _settings import settings

from dawnsift.formats.atomic import atomic
from dawnsift.formats.chains import read_fit
from dawnsift.inference.forward import Space

fitted = read_fit(inputs[0])
with atomic(job.output[0]) as partial:
    header = ",".join(["weight", *Space(settings.inference.free, settings.inference.fixed).names])
    np.savetxt(
        partial, np.c_[fitted.weights, fitted.samples], "%.8g", ",", header=header, comments=""
    )
