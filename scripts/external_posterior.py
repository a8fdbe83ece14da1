import numpy as np

from _job import job

from dawnsift.formats.atomic import atomic
from dawnsift.formats.chains import read_fit

fitted = read_fit(job.input[0])
with atomic(job.output[0]) as partial:
    header = ",".join(["weight", *job.params.names])
    np.savetxt(
        partial, np.c_[fitted.weights, fitted.samples], "%.8g", ",", header=header, comments=""
    )
