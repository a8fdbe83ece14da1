from _job import job
from _settings import settings

from dawnsift.downloads import download
from dawnsift.formats.atomic import scratch_beside
from dawnsift.formats.fits_catalogue import write_catalogue
from dawnsift.formats.gleam import RECORDS, read_gleam_columns
from dawnsift.formats.survey import to_catalogue

with scratch_beside(job.output[0]) as folder:
    url, path = settings.downloads.gleam, folder / "gleamegc.dat.gz"
    download(url, path, "sky.sources.catalogue")
    columns = read_gleam_columns(path, RECORDS)
write_catalogue(job.output[0], to_catalogue(columns, columns.__getitem__, url))
