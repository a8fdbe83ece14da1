from _job import job

from dawnsift.ingest.visibility_files import copy_stokes, open_file

data = job.params.data
file = open_file(str(job.input[0]), data["column"], data["field"], data["pol_convention"])
copy_stokes(file, job.output[0], data, job.params.reach_m)
