from _job import inputs, job, params

from dawnsift.ingest.visibility_files import copy_stokes, open_file
from dawnsift.settings.data import Night
from dawnsift.settings.plain import restore

night = restore(Night, params.night)
file = open_file(str(inputs[0]), night.column, night.field, night.pol_convention)
copy_stokes(file, job.output[0], night, params.reach_m)
