"""All the settings of a run."""

from dataclasses import fields, replace

from dawnsift.core.cosmology import redshift
from dawnsift.settings.cosmology import CosmologySettings
from dawnsift.settings.data import DataSettings, Night
from dawnsift.settings.declare import CountOrZero, Group, Name, Text, group, setting
from dawnsift.settings.denoiser import DenoiserSettings
from dawnsift.settings.gpr import GprSettings, VaeSettings, ValidationSettings
from dawnsift.settings.imaging import CleanRecipe, ImagingSettings, SubtractionSettings
from dawnsift.settings.inference import InferenceSettings
from dawnsift.settings.instrument import (
    BandSettings,
    FieldSettings,
    ObservationSettings,
    SnapshotSettings,
    TelescopeSettings,
    TrackSetup,
)
from dawnsift.settings.running import (
    ClusterSettings,
    DownloadSettings,
    EngineSettings,
    JobSettings,
    ProgramsSettings,
)
from dawnsift.settings.sky import CubeSeries, LightconeSettings, SkySettings
from dawnsift.settings.spectra import CubeSettings, SpectrumSettings


@group
class Settings(Group):
    """Everything that a config can hold. The defaults are the demo's."""

    name: Name = setting("demo", "The run's name. Its results go to results/<name>/.")
    seed: CountOrZero = setting(1, "Every random draw of the run follows from this seed.")
    cache: Text = setting(
        "cache", "The folder of what runs share: downloads, ensembles and the trained VAE."
    )
    data: DataSettings = DataSettings()
    cosmology: CosmologySettings = CosmologySettings()
    engines: EngineSettings = EngineSettings()
    field: FieldSettings = FieldSettings()
    band: BandSettings = BandSettings()
    telescope: TelescopeSettings = TelescopeSettings()
    observation: ObservationSettings = ObservationSettings()
    snapshot: SnapshotSettings = SnapshotSettings()
    sky: SkySettings = SkySettings()
    lightcone: LightconeSettings = LightconeSettings()
    imaging: ImagingSettings = ImagingSettings()
    subtraction: SubtractionSettings = SubtractionSettings()
    cube: CubeSettings = CubeSettings()
    spectrum: SpectrumSettings = SpectrumSettings()
    vae: VaeSettings = VaeSettings()
    gpr: GprSettings = setting(GprSettings, "")
    validation: ValidationSettings = ValidationSettings()
    denoiser: DenoiserSettings = DenoiserSettings()
    inference: InferenceSettings = InferenceSettings()
    jobs: JobSettings = JobSettings()
    programs: ProgramsSettings = ProgramsSettings()
    cluster: ClusterSettings = ClusterSettings()
    downloads: DownloadSettings = DownloadSettings()

    @property
    def simulated(self) -> bool:
        """Whether the observation is simulated, so that the true signal and null data exist."""
        return not self.data.given

    @property
    def subtracts_sources(self) -> bool:
        """Whether dawnsift does the subtraction itself, so that an injection can pass through it."""
        return self.simulated or self.data.subtract

    @property
    def forward_model(self) -> CubeSeries:
        """What each simulation of the inference is."""
        return self.inference.model.series(self.cosmology.universe)

    @property
    def track_setup(self) -> TrackSetup:
        """The settings that describe the simulated track."""
        return TrackSetup(self.telescope, self.field, self.band, self.observation)

    @property
    def snapshot_clean(self) -> CleanRecipe:
        """The deconvolution of the image in which sources are found."""
        return CleanRecipe(self.imaging.clean, self.snapshot.subbands)

    @property
    def extended_clean(self) -> CleanRecipe:
        """The deconvolution of what those sources leave."""
        extended = self.subtraction.extended
        limits = replace(self.imaging.clean, auto_mask=extended.auto_mask)
        return CleanRecipe(limits, extended.subbands, multiscale=True, terms=extended.terms)


# Where and how jobs run changes no result.
AFFECT_RESULTS = tuple(
    each.name for each in fields(Settings) if each.name not in ("programs", "cluster", "downloads")
)


@group
class Run(Settings):
    """The settings of the analysis of one band, once those that follow from the data are filled in.

    `planning.runs.plan_runs` makes these. For a user's data, `band` is that of their files.
    """

    nights: tuple[Night, ...] = ()  # a simulation has none
    caveats: tuple[str, ...] = ()  # a sentence for each thing to know about a user's data
    description: str = ""  # of those data
    telescope_digest: str | None = None  # of a user's own telescope folder

    @property
    def band_mhz(self) -> tuple[float, float] | None:
        """Which of `data.bands_mhz` this is, if there are any."""
        return self.nights[0].band_mhz if self.nights else None

    @property
    def data_name(self) -> str:
        """A user's data, as messages name them."""
        count = len(self.nights)
        return self.nights[0].name + (f" (the first of {count} nights)" if count > 1 else "")

    @property
    def redshift(self) -> float:
        """That of the 21-cm line at the middle of the band."""
        return float(redshift(self.band.freq_hz.mean()))

    @property
    def label(self) -> str:
        """The band, as the name of its folder. It is empty unless there are several bands."""
        if self.band_mhz is None or len(self.data.bands_mhz) < 2:
            return ""
        return "{:.9g}-{:.9g}MHz".format(*self.band_mhz)

    @property
    def folder(self) -> str:
        """Where the results go."""
        return f"results/{self.name}/{self.label}".rstrip("/")
