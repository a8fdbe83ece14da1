from _job import job
from _settings import settings

from dawnsift.downloads import download
from dawnsift.formats.atomic import atomic
from dawnsift.formats.gsm import read_gsm

with atomic(job.output[0]) as partial:
    download(settings.downloads.gsm2016, partial, "sky.diffuse.map")
    read_gsm(partial)  # HDF5 stores its own size, and refuses a file that is shorter
