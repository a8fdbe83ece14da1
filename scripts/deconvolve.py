from _engines import dataset, imager
from _job import job, params
from _settings import settings

from dawnsift.formats.sky import write_sky
from dawnsift.settings.imaging import CleanRecipe
from dawnsift.settings.plain import restore

image = settings.imaging.uniform if params.uniform else settings.imaging.natural
made = imager().clean(dataset(), image, restore(CleanRecipe, params.clean), params.channels)
for name, path in job.output.items():
    write_sky(path, getattr(made, name))
