"""The settings of where and how jobs run."""

from typing import Annotated, Literal

from dawnsift.settings.declare import Allowed, Count, Group, Text, TwoOrMore, group, setting

Label = Annotated[str, Allowed(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.,@-]*$")]
Url = Annotated[str, Allowed(pattern=r"^https?://")]


@group
class EngineSettings(Group):
    """Both engines of each pair read and write the same files, so any mix works."""

    visibilities: Literal["embedded", "oskar"] = setting(
        "embedded", "What simulates the visibilities."
    )
    imaging: Literal["embedded", "wsclean"] = setting("embedded", "What images and CLEANs them.")


@group
class JobSettings(Group):
    """How the simulation is split into jobs."""

    channels: Count = setting(
        121, "The channels of each Measurement Set, and so of each job that simulates or images."
    )
    threads: Count = setting(
        1, "The threads of each job of OSKAR or WSClean. The embedded engines use one."
    )
    keep_visibilities: bool = setting(
        True, "false deletes each component's visibilities once nothing needs them."
    )


@group
class ProgramSettings(Group):
    """The program is taken from PATH, unless a container or a module is named."""

    container: Text | None = setting(None, "An Apptainer image file.")
    module: Text | None = setting(None, "An environment module to load first.")


@group
class OskarSettings(ProgramSettings):
    """OSKAR is taken from PATH, unless a container or a module is named."""

    gpu: bool = setting(False, "Run on a GPU, and ask the scheduler for one.")


@group
class PolyChordSettings(Group):
    """PolyChord runs in the Python environment that you built it in."""

    python: Text = setting("python", "The interpreter of that environment.")
    module: Text | None = setting(
        None, "An environment module to load first, such as the MPI that it was built with."
    )
    ranks: TwoOrMore = setting(2, "The MPI processes of each fit.")
    launcher: Text = setting("mpiexec", "What starts those processes. Under SLURM it is srun.")


@group
class ProgramsSettings(Group):
    """Where the outside programs are. These settings change no result, so they rerun nothing."""

    oskar: OskarSettings = OskarSettings()
    wsclean: ProgramSettings = ProgramSettings()
    polychord: PolyChordSettings = PolyChordSettings()


@group
class ClusterSettings(Group):
    """For `--profile slurm`. null leaves the choice to SLURM. These settings rerun nothing."""

    account: Label | None = setting(None, "The account that jobs are charged to.")
    partition: Label | None = setting(None, "The partition of the jobs that need no GPU.")
    gpu_partition: Label | None = setting(None, "The partition of the jobs that ask for a GPU.")
    train_on_gpu: bool = setting(
        False, "Ask for a GPU, and use the CUDA environment, to train networks."
    )


@group
class DownloadSettings(Group):
    """These are fetched on the login node, into the cache. These settings rerun nothing."""

    gleam: Url = setting(
        "https://cdsarc.cds.unistra.fr/ftp/VIII/100/gleamegc.dat.gz", "VizieR's table of GLEAM."
    )
    gsm2016: Url = setting(
        "https://zenodo.org/record/3835582/files/gsm2016_components.h5?download=1",
        "pygdsm's file of GSM2016.",
    )
